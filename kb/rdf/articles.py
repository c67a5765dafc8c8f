"""An article's triples: the article, its sentences, their frame instances and their evidence."""

from collections.abc import Container, Iterator, Mapping

from msgspec import msgpack
from pyoxigraph import NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb import articles
from framekb.kb.entities import entities_of
from framekb.kb.facts.records import Stated
from framekb.kb.rdf.assertions import according_to, speaker_node
from framekb.kb.rdf.instances import SentenceNodes, kept_by_sentence
from framekb.kb.rdf.periods import dated
from framekb.kb.rdf.terms import (
    about,
    article_node,
    date_literal,
    decimal,
    evidence_node,
    node,
    own_quads,
    term,
)
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.extraction import Extraction


def triples(store: Store, article_id: str) -> Iterator[Quad]:
    stored = articles.get(store, article_id)
    return triples_of(store, *stored) if stored else iter(())


def triples_of(
    store: Store, article: Article, extraction: Extraction, without: Container[str] = ()
) -> Iterator[Quad]:
    """Those of a stored article, less the evidence for the assertions in `without`."""
    entities, subject = entities_of(store, article.id), article_node(article.id)
    kept = kept_by_sentence(extraction)
    yield from own_triples(subject, article)
    by_start = {}
    for number, sentence in enumerate(article.sentences):
        nodes = by_start[sentence.start] = SentenceNodes(
            article.id, sentence, kept[number], entities
        )
        yield from about(
            nodes.node,
            ("rdf:type", term("kb:Sentence")),
            ("kb:text", sentence.text),
            ("prov:wasQuotedFrom", subject),
            ("nif:beginIndex", sentence.start),
        )
        yield from nodes.triples()
    for mention in extraction.mentions:
        within = by_start[article.sentences[mention.sentence].start].node
        yield Quad(within, term("kb:mentions"), node(entities[mention.referent]))
    yield from _evidence(store, article.id, by_start, without)


def written(graph: Graph, article_id: str) -> Iterator[Quad]:
    """What `triples` gave when `graph` last took this article in, less the periods' own."""
    yield from own_quads(graph, article := article_node(article_id))
    for quoted in graph.quads_for_pattern(None, term("prov:wasQuotedFrom"), article):
        yield from own_quads(graph, quoted.subject)
        for found in graph.quads_for_pattern(None, term("kb:sentence"), quoted.subject):
            part = found.subject  # a frame instance, or evidence
            assert isinstance(part, NamedNode)
            yield from graph.quads_for_pattern(None, term("kb:evidence"), part)
            yield from own_quads(graph, speaker_node(part))
            for quad in own_quads(graph, part):
                yield quad
                if quad.predicate in (term("kb:element"), term("claimed:element")):
                    yield from own_quads(graph, quad.object)


def own_triples(subject: NamedNode, article: Article) -> Iterator[Quad]:
    yield from about(
        subject,
        ("rdf:type", term("kb:Exemplars" if article.exemplar else "schema:Article")),
        ("rdfs:label", article.title or article.id),
        ("schema:identifier", article.id),
        ("schema:headline", article.title),
        ("schema:datePublished", date_literal(article.date)),
        ("schema:inLanguage", article.lang),
        ("schema:url", article.url),
        ("kb:source", article.source),
    )


def _evidence(
    store: Store, article_id: str, by_start: Mapping[int, SentenceNodes], without: Container[str]
) -> Iterator[Quad]:
    query = "SELECT supports, stated FROM evidence WHERE article = ?"
    for supports, packed in store.db.execute(query, [article_id]):
        if supports in without:
            continue
        stated = msgpack.decode(packed, type=Stated)
        evidence, nodes = stated.evidence, by_start[stated.evidence.sentence_start]
        subject = evidence_node(stated)
        instance = None if evidence.instance is None else nodes.instances.get(evidence.instance)
        yield Quad(node(supports), term("kb:evidence"), subject)
        yield from about(
            subject,
            ("rdf:type", term("kb:Evidence")),
            ("kb:sentence", nodes.node),
            ("kb:instance", instance),
            ("kb:confidence", decimal(evidence.confidence)),
            *(("kb:method", method) for method in evidence.methods),
        )
        yield from dated(subject, "kb:date", evidence.date)
        if evidence.speaker:
            yield from according_to(subject, evidence.speaker.id, evidence.speaker.name)
