"""An article with all that was found in it. Spans count code points in its text."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, msgpack
from msgspec.structs import replace

from framekb.kb.decisions.fixes import made_on
from framekb.kb.decisions.records import Decision
from framekb.kb.facts.listing import in_brief
from framekb.kb.facts.records import Named, Stated
from framekb.kb.facts.relations import relations_of
from framekb.kb.search.lookup import by_id
from framekb.kb.store import Store
from framekb.ontology.annotation import Article, Origin, Sentence, Span
from framekb.ontology.extraction import Extraction, Filling, MentionKind, Modality
from framekb.ontology.inventory import framenet
from framekb.ontology.relations import news_frames
from framekb.queries.verbalising import Said, verbalise


class MarkedRole(Struct, frozen=True, kw_only=True):
    name: str
    span: Span
    words: str
    is_core: bool
    confidence: float | None
    entities: tuple[Named, ...]
    """Those that head it."""


class MarkedFrame(Struct, frozen=True, kw_only=True):
    frame: str
    target: tuple[Span, ...]
    words: str
    sentence: int
    roles: tuple[MarkedRole, ...]
    origin: Origin
    confidence: float | None
    is_news: bool
    is_claim: bool
    negated: bool
    modality: Modality | None
    speaker: Named | None


class MarkedMention(Struct, frozen=True, kw_only=True):
    span: Span
    words: str
    kind: MentionKind
    entity: Named
    """It has no id if it is new to the knowledge base."""


class Annotated(Struct, frozen=True, kw_only=True):
    article: str
    title: str
    date: str
    source: str
    url: str
    lang: str
    text: str
    is_stored: bool
    sentences: tuple[Span, ...]
    frames: tuple[MarkedFrame, ...]
    """Those in the graph, in the order of their targets."""
    mentions: tuple[MarkedMention, ...]
    said: tuple[Said, ...]
    """If it is stored, the facts and claims that it gives, once for each sentence that does."""
    fixes: tuple[Decision, ...]
    """Those of its frames and roles that are not undone, the latest first."""


def annotated(
    store: Store,
    article: Article,
    extraction: Extraction,
    entities: Sequence[str | None],
    *,
    is_stored: bool,
) -> Annotated:
    """`entities` has the id of each referent, or None for one that is not known."""
    named = [
        by_id(store, entity or "") or Named(name=referent.name, type=referent.type)
        for entity, referent in zip(entities, extraction.referents, strict=True)
    ]
    news, sentences = news_frames(relations_of(store)), article.sentences
    frames = (_frame(sentences[own.sentence], own, named, news) for own in extraction.fillings)
    return Annotated(
        article=article.id,
        title=article.title,
        date=article.date,
        source=article.source,
        url=article.url,
        lang=article.lang,
        text=article.text,
        is_stored=is_stored,
        sentences=tuple((own.start, own.start + len(own.text)) for own in sentences),
        frames=tuple(sorted(frames, key=lambda own: (own.sentence, own.target))),
        mentions=tuple(sorted(_mentions(article, extraction, named), key=lambda own: own.span)),
        said=tuple(said_in(store, article.id) if is_stored else ()),
        fixes=tuple(made_on(store, article.id) if is_stored else ()),
    )


def said_in(store: Store, article_id: str) -> list[Said]:
    """An article's facts and claims as the graph has them, each with this article's evidence."""
    rows = store.db.execute(
        "SELECT a.key, e.stated FROM evidence e JOIN assertions a ON a.id = e.supports"
        " WHERE e.article = ? ORDER BY e.key",
        [article_id],
    )
    relations, found = relations_of(store), {}
    for key, packed in rows.fetchall():
        stated = msgpack.decode(packed, type=Stated)
        assertion, evidence = stated.assertion, stated.evidence
        if relations[assertion.relation].symmetric and evidence.object_span < evidence.subject_span:
            listed, evidence = in_brief(store, key, assertion.object), evidence.reversed()
        else:
            listed = in_brief(store, key)
        found[evidence.sentence_start, key] = replace(
            verbalise(listed, relations), evidence=evidence
        )
    return [found[place] for place in sorted(found, key=lambda place: place[0])]


def _mentions(
    article: Article, extraction: Extraction, named: list[Named]
) -> Iterator[MarkedMention]:
    for mention in dict.fromkeys(extraction.mentions):
        sentence = article.sentences[mention.sentence]
        yield MarkedMention(
            span=sentence.in_article(mention.span),
            words=sentence.at(mention.span),
            kind=mention.kind,
            entity=named[mention.referent],
        )


def _frame(
    sentence: Sentence, filling: Filling, named: list[Named], news: frozenset[str]
) -> MarkedFrame:
    instance, stance = sentence.frames[filling.instance], filling.stance
    known = framenet().frames.get(instance.frame)
    core = {role.name for role in known.elements.values() if role.is_core} if known else set()
    roles = (
        MarkedRole(
            name=element.name,
            span=sentence.in_article(element.span),
            words=sentence.at(element.span),
            is_core=element.name in core,
            confidence=element.confidence,
            entities=tuple(named[referent] for referent in value.referents),
        )
        for element, value in zip(instance.elements, filling.values, strict=True)
    )
    speaker = Named(name=sentence.at(stance.speaker_span)) if stance.speaker_span else None
    return MarkedFrame(
        frame=instance.frame,
        target=tuple(sentence.in_article(span) for span in sorted(instance.target)),
        words=" … ".join(map(sentence.at, sorted(instance.target))),
        sentence=filling.sentence,
        roles=tuple(sorted(roles, key=lambda role: role.span)),
        origin=instance.origin,
        confidence=instance.confidence,
        is_news=instance.frame in news,
        is_claim=stance.is_claim,
        negated=stance.negated,
        modality=stance.modality,
        speaker=speaker if stance.speaker is None else named[stance.speaker],
    )
