"""Fixes of frames and roles.

An article is stored as corrected, so that all that reads it follows. The parser's own frames for
each fixed sentence are kept aside, and the fixes are applied to those whenever it is stored again.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct, json
from msgspec.structs import replace

from framekb.kb import articles
from framekb.kb.decisions import log
from framekb.kb.decisions.correcting import Corrector, target_of
from framekb.kb.decisions.records import Decision, Fix, Retract
from framekb.kb.store import Store
from framekb.ontology.annotation import Article, FrameInstance, Sentence
from framekb.ontology.correction import Correction
from framekb.ontology.digest import digest


class Corrected(Struct, frozen=True):
    article: Article
    corrections: tuple[Correction, ...] = ()
    applied: frozenset[int] = frozenset()
    """The decisions that found their place."""


def enrol(store: Store, decision: int, fix: Fix) -> None:
    """It takes effect when its article is next stored."""
    row = [fix.article, decision, fix.sentence]
    store.db.execute("INSERT INTO fixes VALUES (?, ?, ?, 0)", row)


def as_parsed(store: Store, article_id: str) -> Article | None:
    """A stored article with no fix applied. Call it inside a transaction, if only to read."""
    if not (stored := articles.as_extracted(store, article_id)):
        return None
    query = "SELECT sentence, copy, frames FROM uncorrected WHERE article = ?"
    kept = {(own, copy): frames for own, copy, frames in store.db.execute(query, [article_id])}
    if not kept:
        return stored[0]
    sentences = (
        replace(own, frames=json.decode(kept[key], type=tuple[FrameInstance, ...]))
        if key in kept
        else own
        for key, own in _keyed(stored[0])
    )
    return replace(stored[0], sentences=tuple(sentences))


def correct(store: Store, parsed: Article) -> Corrected:
    """Apply the fixes in force. Call it inside the transaction that stores the result."""
    if not store.row("SELECT 1 FROM fixes WHERE article = ?", parsed.id):
        return Corrected(parsed)
    _keep_aside(store, parsed)
    corrected = _corrected(store, parsed)
    store.db.execute("UPDATE fixes SET applied = 0 WHERE article = ?", [parsed.id])
    query = "UPDATE fixes SET applied = 1 WHERE decision = ?"
    store.db.executemany(query, [(decision,) for decision in corrected.applied])
    return corrected


def _keep_aside(store: Store, parsed: Article) -> None:
    # A retracted copy still has the fixes that it was stored with, undone or not.
    needed = (
        "SELECT sentence FROM fixes JOIN decisions d ON d.id = decision WHERE article = ?1"
        " AND (undone_by IS NULL OR EXISTS (SELECT 1 FROM retracted r WHERE r.id = ?1))"
    )
    query = f"DELETE FROM uncorrected WHERE article = ?1 AND sentence NOT IN ({needed})"
    store.db.execute(query, [parsed.id])
    fixed = {own for (own,) in store.db.execute(needed, [parsed.id])}
    for (text, copy), sentence in _keyed(parsed):
        if text in fixed:
            row = [parsed.id, text, copy, json.encode(sentence.frames).decode()]
            store.db.execute("REPLACE INTO uncorrected VALUES (?, ?, ?, ?)", row)


def made_on(store: Store, article_id: str) -> list[Decision]:
    """The fixes of an article that are not undone, the latest first."""
    return [log.get(store, decision) for decision, _ in reversed(_in_force(store, article_id))]


def outdated_by_undoing(store: Store, decision: int) -> list[str]:
    """The articles to correct again. A retracted one may have lost a fix while it was out."""
    match action := log.action_of(store, decision):
        case Fix():
            return [action.article]
        case Retract():
            query = "SELECT 1 FROM fixes WHERE article = ?"
            return [article for article in action.articles if store.row(query, article)]
    return []


def training_data(store: Store) -> Iterator[Article]:
    """The fixed sentences of each article, with nothing marked that only the model vouches for."""
    for (article_id,) in store.db.execute("SELECT DISTINCT article FROM fixes WHERE applied"):
        if not (parsed := as_parsed(store, article_id)):
            continue
        corrected = _corrected(store, parsed)
        settled: dict[int, list[Correction]] = {}
        for correction in corrected.corrections:
            settled.setdefault(correction.sentence, []).append(correction)
        sentences = (_vouched(corrected.article.sentences[n], own) for n, own in settled.items())
        if settled:
            yield replace(parsed, sentences=tuple(sentences), names_only=False)


def _vouched(sentence: Sentence, corrections: list[Correction]) -> Sentence:
    frames = (
        replace(
            instance,
            elements=tuple(
                role for role in instance.elements if own.is_whole or role.name in own.roles
            ),
            unann=not own.is_whole,
            original=(),
        )
        for instance in sorted(sentence.frames, key=target_of)
        for own in corrections
        if (own.target, own.frame) == (instance.target, instance.frame)
    )
    return Sentence(sentence.text, sentence.lang, sentence.start, tuple(frames))


def _in_force(store: Store, article_id: str) -> list[tuple[int, str]]:
    return store.db.execute(
        "SELECT decision, sentence FROM fixes JOIN decisions ON id = decision"
        " WHERE article = ? AND undone_by IS NULL ORDER BY decision",
        [article_id],
    ).fetchall()


def _corrected(store: Store, parsed: Article) -> Corrected:
    rows = _in_force(store, parsed.id)
    sentences, corrections, applied = list(parsed.sentences), list[Correction](), set()
    for number, sentence in enumerate(parsed.sentences):
        corrector, text = Corrector(number, sentence), digest(sentence.text)
        for decision in (decision for decision, own in rows if own == text):
            if isinstance(fix := log.action_of(store, decision), Fix) and corrector.apply(fix):
                applied.add(decision)
        sentences[number] = replace(sentence, frames=tuple(corrector.frames))
        corrections += corrector.corrections.values()
    article = replace(parsed, sentences=tuple(sentences))
    return Corrected(article, tuple(corrections), frozenset(applied))


def _keyed(article: Article) -> Iterator[tuple[tuple[str, int], Sentence]]:
    """Each sentence by its digest, and by which it is of those that have the same text."""
    copies: Counter[str] = Counter()
    for sentence in article.sentences:
        copies[text := digest(sentence.text)] += 1
        yield (text, copies[text]), sentence
