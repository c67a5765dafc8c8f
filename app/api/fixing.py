"""From an editor's words to a fix of a frame or a role, and from that to the graph."""

from difflib import get_close_matches

from msgspec.structs import replace

from framekb.api.completing import is_complete, whole
from framekb.api.pointing import Place, Words, point
from framekb.api.rules import remembered_extractor
from framekb.kb import articles
from framekb.kb.decisions import fixes
from framekb.kb.decisions.correcting import overlap, target_of
from framekb.kb.decisions.records import FixFrame, FixRole
from framekb.kb.deriving import derive
from framekb.kb.store import Store
from framekb.ontology.annotation import Article, Element, FrameInstance
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError
from framekb.ontology.inventory import Frame, framenet
from framekb.pipeline.parser.frames import lexical_unit


def frame_fix(
    article: Article, target: Words, frame: str | None, *, with_roles: bool
) -> tuple[FixFrame, str]:
    """The fix, and its summary."""
    name = None if frame is None else _frame(frame).name
    place, old = _target(article, target, must_exist=name is None or with_roles)
    if with_roles and old and old.frame != name:
        raise FramekbError(
            f"{place.words!r} evokes {old.frame}; confirm roles only under the frame that has them"
        )
    words = [own for own in place.sentence.words if overlap((own.span,), place.spans)]
    fix = FixFrame(
        article=article.id,
        sentence=digest(place.sentence.text),
        target=place.spans,
        words=place.words,
        lu=(old and old.lu) or lexical_unit([], words),
        frame=name,
        was=old.frame if old else None,
        confirmed=tuple(Element(own.name, own.span) for own in old.elements)
        if old and with_roles
        else None,
    )
    if not name:
        told = f"does not evoke {fix.was}"
    elif fix.was and fix.was != name:
        told = f"evokes {name}, not {fix.was}"
    else:
        told = f"evokes {name}{', with the roles as marked' if with_roles else ''}"
    return fix, f"“{place.words}” {told} (article {article.id})"


def role_fix(
    article: Article, parsed: Article, target: Words, role: str, words: Words | None
) -> tuple[FixRole, str]:
    """The fix, and its summary. `parsed` is the article with no fix applied."""
    place, instance = _target(article, target, must_exist=True)
    assert instance
    name = _role(_frame(instance.frame), role)
    filler = None if words is None else point(article, words, sentence=place.number)
    fix = FixRole(
        article=article.id,
        sentence=digest(place.sentence.text),
        target=place.spans,
        words=place.words,
        lu=instance.lu,
        frame=instance.frame,
        vouches=any(
            own.frame == instance.frame and target_of(own) == place.spans
            for own in parsed.sentences[place.number].frames
        ),
        role=name,
        spans=filler.spans if filler else (),
        filler=filler.words if filler else "",
    )
    told = f"has “{fix.filler}” as its {name}" if filler else f"has no {name}"
    return fix, f"“{place.words}”, {instance.frame}, {told} (article {article.id})"


def extract_again(store: Store, article_id: str) -> None:
    """Store an article with the fixes that are now in force. Call it inside a transaction."""
    parsed, version = fixes.as_parsed(store, article_id), articles.version_of(store, article_id)
    if parsed and version:
        extractor, fixed = remembered_extractor(store), fixes.correct(store, whole(store, parsed))
        extraction = extractor(fixed.article, fixed.corrections)
        articles.put(store, fixed.article, extraction, replace(version, extractor=extractor.name))
        derive(store)


def make_fixable(store: Store, article_id: str) -> None:
    """Find any roles that a build skipped. Call it inside a transaction, before making a fix."""
    if (parsed := fixes.as_parsed(store, article_id)) and not is_complete(parsed):
        extract_again(store, article_id)


def corrected(store: Store, parsed: Article) -> fixes.Corrected:
    """Apply the fixes in force, inside the transaction that stores the result.

    A fix can move any instance's roles into a frame that counts, so all must have theirs.
    """
    has_fixes = store.row("SELECT 1 FROM fixes WHERE article = ?", parsed.id)
    return fixes.correct(store, whole(store, parsed) if has_fixes else parsed)


def _target(
    article: Article, words: Words, *, must_exist: bool
) -> tuple[Place, FrameInstance | None]:
    """Any part of a target stands for the whole."""
    place = point(article, words, prefer=_instance_at if must_exist else bool)
    if instance := _instance_at(place):
        return replace(place, spans=target_of(instance)), instance
    if must_exist:
        others = (replace(place, spans=target_of(own)).words for own in place.sentence.frames)
        raise FramekbError(
            f"{place.words!r} evokes no frame; give it one with `framekb fix-frame`, or name one "
            f"of its sentence's targets: {', '.join(map(repr, others)) or 'it has none'}"
        )
    return place, None


def _instance_at(place: Place) -> FrameInstance | None:
    def covers(instance: FrameInstance) -> bool:
        # A corpus's target may be a part of one of the parser's words.
        words = (own.span for own in place.sentence.words if overlap((own.span,), place.spans))
        return all(overlap((word,), instance.target) for word in words)

    covering = filter(covers, place.sentence.frames)
    return min(covering, key=lambda own: sum(b - a for a, b in own.target), default=None)


def _spelled(name: str) -> str:
    return "_".join(name.split()).casefold()


def _frame(name: str) -> Frame:
    known = {_spelled(own): own for own in framenet().frames}
    return framenet().frame(known.get(_spelled(name), name))


def _role(frame: Frame, name: str) -> str:
    known = {_spelled(own): own for own in frame.elements}
    if found := known.get(_spelled(name)):
        return found
    close = " or ".join(known[own] for own in get_close_matches(_spelled(name), known, 2))
    hint = f" Did you mean {close}?" if close else ""
    raise FramekbError(
        f"{frame.name} has no role {name!r}.{hint} Its roles: {', '.join(frame.elements)}."
    )
