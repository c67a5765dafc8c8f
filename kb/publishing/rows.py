"""The rows of each thing in the store, in the order of the columns in tables.py.

Their ids are taken from the graph's nodes.
"""

from collections.abc import Iterator, Sequence

from msgspec import json, msgpack

from framekb.kb import articles
from framekb.kb.entities import entities_of
from framekb.kb.facts.listing import added_by
from framekb.kb.facts.records import Stated
from framekb.kb.facts.relations import relations_of
from framekb.kb.publishing.withheld import Withheld
from framekb.kb.rdf.instances import SentenceNodes, element_node, kept_by_sentence, word_of
from framekb.kb.rdf.terms import article_node, evidence_node, id_of
from framekb.kb.store import Store
from framekb.ontology.annotation import Sentence
from framekb.ontology.extraction import Filling
from framekb.ontology.names import tidy

Row = tuple[str | float | None, ...]
Rows = Iterator[tuple[str, Row]]
"""Each with the name of its table."""


def article_key(article_id: str) -> str:
    return id_of(article_node(article_id))


def of_relations(store: Store) -> Rows:
    for name, r in relations_of(store).items():
        yield "relations", (name, r.says, r.said or None, r.symmetric, r.covers_past, r.harmful)


def of_entity(store: Store, entity: str) -> Rows:
    if not (row := store.row("SELECT * FROM entities WHERE id = ?", entity)):
        return
    if row["redirect"]:
        yield "merged_entities", (entity, row["redirect"])
    elif row["mentioned"]:
        yield "entities", (entity, row["name"], row["type"], row["wikidata"] or None)
        for number, name in enumerate(dict.fromkeys([row["name"], *json.decode(row["aliases"])])):
            yield "names", (entity, number, name)
        for number, link in enumerate(json.decode(row["links"])):
            yield "links", (entity, number, link)


def of_assertion(store: Store, assertion: str, withheld: Withheld) -> Rows:
    row = store.row("SELECT * FROM assertions WHERE id = ?", assertion)
    if not row or assertion in withheld.facts:
        return
    shared = (
        *(assertion, row["subject"], row["relation"]),
        *((None, row["object"]) if row["is_dated"] else (row["object"], None)),
        *(row["at"] or None, row["start"] or None, row["end"] or None, bool(row["ended"])),
        *(row["sources"], row["confidence"]),
        *(row["first_reported"] or None, row["last_reported"] or None),
    )
    if row["is_claim"]:
        speaker = row["speaker"] or None, row["speaker_words"] or None
        yield "claims", (*shared, bool(row["negated"]), row["modality"], *speaker)
    else:
        added = added_by(store, row["decision"])
        yield "facts", (*shared, bool(row["approved"]), added.by if added else None)


def of_article(store: Store, article_id: str, withheld: Withheld) -> Rows:
    if not (stored := articles.get(store, article_id)):
        return
    article, extraction = stored[0], withheld.released(*stored)
    key, entities = article_key(article_id), entities_of(store, article_id)
    details = (article.title, article.date, article.lang, article.source, article.url)
    yield "articles", (key, article.id, *(text or None for text in details), article.exemplar)

    kept = kept_by_sentence(extraction)
    sentences = [
        _SentenceRows(article_id, sentence, kept[number], entities)
        for number, sentence in enumerate(article.sentences)
    ]
    parts = [row for sentence in sentences for row in sentence.rows()]
    for mention in extraction.mentions:
        within = sentences[mention.sentence]
        place = (within.id, *within.sentence.in_article(mention.span), entities[mention.referent])
        parts.append(("mentions", (*place, within.sentence.at(mention.span), mention.kind)))
    parts += _evidence(store, article_id, sentences, withheld)
    yield from ((table, (*row, key)) for table, row in parts)


class _SentenceRows:
    def __init__(
        self, article_id: str, sentence: Sentence, kept: Sequence[Filling], entities: Sequence[str]
    ) -> None:
        self.sentence, self._entities = sentence, entities
        self._kept = {filling.instance: filling for filling in kept}
        nodes = SentenceNodes(article_id, sentence, kept, entities)
        self.id = id_of(nodes.node)
        self._nodes = nodes.instances

    def instance(self, number: int | None) -> tuple[str | None, str | None]:
        """An instance's id, in the column for those asserted or for those claimed."""
        if number is None or number not in self._kept:
            return None, None
        own = id_of(self._nodes[number])
        return (None, own) if self._kept[number].stance.is_claim else (own, None)

    def rows(self) -> Rows:
        sentence, original = self.sentence, self.sentence.original
        source = (original.text, original.lang) if original else (None, None)
        yield "sentences", (self.id, sentence.start, sentence.text, *source)
        for filling in self._kept.values():
            yield self._instance(filling)
            yield from self._elements(filling)

    def _instance(self, filling: Filling) -> tuple[str, Row]:
        sentence, stance = self.sentence, filling.stance
        instance = sentence.frames[filling.instance]
        row = (
            *(id_of(self._nodes[filling.instance]), self.id, instance.frame),
            word_of(instance) or None,
            tidy(" ".join(map(sentence.at, instance.target))),
            sentence.start + min(instance.target)[0],
            *(instance.origin, _rounded(instance.confidence)),
        )
        speaker = (
            None if stance.speaker is None else self._entities[stance.speaker],
            tidy(sentence.at(stance.speaker_span)) if stance.speaker_span else None,
        )
        if stance.is_claim:
            return "claimed_instances", (*row, stance.negated, stance.modality, *speaker)
        return "frame_instances", (*row, *speaker)

    def _elements(self, filling: Filling) -> Rows:
        instance, voice = self._nodes[filling.instance], "claimed_" * filling.stance.is_claim
        pairs = zip(self.sentence.frames[filling.instance].elements, filling.values, strict=True)
        for number, (element, value) in enumerate(pairs):
            own = id_of(element_node(instance, number))
            period = None if value.referents else value.period
            row = (
                *(own, id_of(instance), element.name, tidy(self.sentence.at(element.span))),
                *(*self.sentence.in_article(element.span), _rounded(element.confidence)),
                *((period.start, period.end) if period else (None, None)),
                *self.instance(None if value.referents or period else value.instance),
            )
            yield f"{voice}elements", row
            for referent in value.referents:
                yield f"{voice}element_entities", (own, self._entities[referent])


def _evidence(
    store: Store, article_id: str, sentences: Sequence[_SentenceRows], withheld: Withheld
) -> Rows:
    by_start = {rows.sentence.start: rows for rows in sentences}
    query = (
        "SELECT supports, is_claim, stated FROM evidence e"
        " CROSS JOIN assertions a ON a.id = e.supports WHERE article = ?"
    )
    for supports, is_claim, packed in store.db.execute(query, [article_id]):
        if supports in withheld.facts:
            continue
        stated = msgpack.decode(packed, type=Stated)
        evidence, within = stated.evidence, by_start[stated.evidence.sentence_start]
        row = (
            *(
                id_of(evidence_node(stated)),
                supports,
                within.id,
                *within.instance(evidence.instance),
            ),
            *(*evidence.subject_span, *evidence.object_span),
            *(_rounded(evidence.confidence), ",".join(evidence.methods)),
            *(evidence.date or None, evidence.start or None, evidence.end or None, evidence.ended),
            *((evidence.speaker.id, evidence.speaker.name) if evidence.speaker else (None, None)),
        )
        yield "claim_evidence" if is_claim else "evidence", row


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)
