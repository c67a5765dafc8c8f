"""The sentences behind a profile's count of an entity's roles in a frame."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from framekb.kb import articles
from framekb.kb.store import Store
from framekb.ontology.annotation import Article, Span
from framekb.ontology.extraction import Extraction


class RoleSentence(Struct, frozen=True, kw_only=True):
    """Its spans count in the sentence."""

    role: str
    sentence: str
    sentence_start: int
    target: tuple[Span, ...]
    filler: Span
    article: str
    title: str
    lang: str
    outlet: str
    reported: str


def role_sentences(
    store: Store, entity: str, frame: str, limit: int, offset: int
) -> list[RoleSentence]:
    """Those of the articles that were stored last come first."""
    rows = store.db.execute(
        "SELECT a.id, r.number, json_extract(p.value, '$[1]'), json_extract(p.value, '$[2]')"
        " FROM identities i CROSS JOIN referents r ON r.identity = i.key"
        " CROSS JOIN json_each(r.roles) p CROSS JOIN articles a ON a.key = r.article"
        " WHERE i.entity = ? AND json_extract(p.value, '$[0]') = ?"
        " ORDER BY r.article DESC, 4, 3, 2 LIMIT ? OFFSET ?",
        [entity, frame, limit, offset],
    ).fetchall()
    found: list[RoleSentence] = []
    for article_id, parts in groupby(rows, lambda row: row[0]):
        stored = articles.as_extracted(store, article_id)
        assert stored
        for _, referent, role, sentence in parts:
            found += _filled(*stored, sentence, frame, role, referent)
    return found


def _filled(
    article: Article, extraction: Extraction, number: int, frame: str, role: str, referent: int
) -> Iterator[RoleSentence]:
    """At most one, as a sentence is counted once."""
    sentence = article.sentences[number]
    for filling in extraction.fillings:
        if filling.sentence != number or filling.stance.is_claim:
            continue
        instance = sentence.frames[filling.instance]
        for element, value in zip(instance.elements, filling.values, strict=True):
            if (instance.frame, element.name) == (frame, role) and referent in value.referents:
                yield RoleSentence(
                    role=role,
                    sentence=sentence.text,
                    sentence_start=sentence.start,
                    target=tuple(instance.target),
                    filler=element.span,
                    article=article.id,
                    title=article.title,
                    lang=article.lang,
                    outlet=article.source,
                    reported=article.date,
                )
                return
