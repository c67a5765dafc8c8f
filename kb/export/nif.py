"""Articles as NIF 2.1: each one's text, and what is marked in it by offsets in code points."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO

from pyoxigraph import Literal, NamedNode, Quad

from framekb.kb.export.base import prefixes, rebased
from framekb.kb.export.job import Job
from framekb.kb.export.members import Members, members_of
from framekb.kb.export.rdf import as_turtle
from framekb.kb.export.stories import Story
from framekb.kb.export.whole import distinct
from framekb.kb.rdf import articles, entities
from framekb.kb.rdf.instances import element_node
from framekb.kb.rdf.terms import about, article_node, node, term
from framekb.ontology.annotation import Span
from framekb.ontology.extraction import Mention
from framekb.ontology.vocabulary import ENTITY_CLASSES

_ITS = "http://www.w3.org/2005/11/its/rdf#"
_IDENTITY, _CLASS, _CONFIDENCE = (
    NamedNode(_ITS + name) for name in ("taIdentRef", "taClassRef", "taConfidence")
)
_COLLECTION = node("contexts")
_CONFORMANCE = Quad(
    _COLLECTION,
    NamedNode("http://purl.org/dc/terms/conformsTo"),
    NamedNode("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core/2.1"),
)
_OFFSETS = (term("nif:beginIndex"), term("nif:endIndex"))


def write_nif(job: Job, output: IO[bytes]) -> None:
    # With a prefix, a string would be written `id:a-1\#char\=0\,4`.
    namespaces = {name: iri for name, iri in prefixes(job.base).items() if name != "id"}
    with members_of(job) as members:
        parts = chain(
            [[*about(_COLLECTION, ("rdf:type", term("nif:ContextCollection"))), _CONFORMANCE]],
            (_Context(story, members).triples() for story in members.stories()),
            (entities.triples(job.store, entity.id) for entity in members.entities()),
        )
        as_turtle(rebased(distinct(parts), job.base), output, namespaces | {"itsrdf": _ITS})


class _Context:
    def __init__(self, story: Story, members: Members) -> None:
        self._story, self._members = story, members
        self._article, self._text = article_node(story.article.id), story.article.text
        self._node = self._string((0, len(self._text)))
        self._spans: set[Span] = set()

    def triples(self) -> Iterator[Quad]:
        story = self._story
        yield from about(_COLLECTION, ("nif:hasContext", self._node))
        yield from articles.own_triples(self._article, story.article)
        yield from self._located((0, len(self._text)))
        yield from about(
            self._node,
            ("rdf:type", term("nif:Context")),
            ("nif:isString", Literal(self._text)),
            ("prov:wasDerivedFrom", self._article),
        )
        with suppress(ValueError):  # what is no IRI is still the article's schema:url
            yield from about(self._node, ("nif:sourceUrl", NamedNode(story.article.url)))
        mentions = defaultdict(list)
        for mention in story.extraction.mentions:
            if mention.kind != "dropped":  # which is marked on its verb
                mentions[mention.sentence].append(mention)
        for number, sentence in enumerate(story.article.sentences):
            if story.nodes(number).node in self._members:
                whole = yield from self._marked(number, (0, len(sentence.text)), "nif:Sentence")
                yield from self._mentions(mentions[number])
                yield from self._frames(number, whole)

    def _mentions(self, mentions: list[Mention]) -> Iterator[Quad]:
        story, confidences = self._story, dict[NamedNode, float]()
        for mention in mentions:
            words = yield from self._marked(mention.sentence, mention.span, "nif:Phrase")
            type_ = story.extraction.referents[mention.referent].type
            yield from about(words, ("rdf:type", term("nif:EntityOccurrence")))
            yield Quad(words, _IDENTITY, node(story.entities[mention.referent]))
            yield Quad(words, _CLASS, term(ENTITY_CLASSES[type_]))
            confidences[words] = min(mention.confidence, confidences.get(words, 1.0))
        for words, confidence in confidences.items():
            yield Quad(words, _CONFIDENCE, Literal(round(confidence, 3)))

    def _frames(self, number: int, sentence: NamedNode) -> Iterator[Quad]:
        """The graph's own instances and elements, as units that annotate their words.

        Strings could not carry these themselves, since the same words take part in several frames.
        """
        nodes = self._story.nodes(number)
        frames = self._story.article.sentences[number].frames
        for index, instance in nodes.instances.items():
            if instance in self._members:
                units = [(instance, span) for span in frames[index].target]
                for place, element in enumerate(frames[index].elements):
                    units.append((element_node(instance, place), element.span))
                for unit, span in units:
                    words = yield from self._marked(number, span, "nif:Phrase")
                    yield from about(words, ("nif:annotationUnit", unit))
                    yield from about(unit, ("rdf:type", term("nif:AnnotationUnit")))
        for quad in nodes.triples():
            subject = quad.subject
            if quad.predicate in _OFFSETS or subject not in self._members:
                continue
            if quad.object == nodes.node:
                yield Quad(subject, quad.predicate, sentence)
            elif subject != nodes.node:
                yield quad

    def _marked(self, number: int, span: Span, kind: str) -> Generator[Quad, None, NamedNode]:
        """The triples of words in a sentence. It returns their node."""
        sentence = self._story.article.sentences[number]
        start, end = span = sentence.in_article(span)
        words = self._string(span)
        yield Quad(words, term("rdf:type"), term(kind))
        if span not in self._spans:
            self._spans.add(span)
            within = self._string(sentence.in_article((0, len(sentence.text))))
            yield from self._located(span)
            yield from about(
                words,
                ("nif:referenceContext", self._node),
                ("nif:anchorOf", self._text[start:end]),
                ("nif:superString", None if within == words else within),
            )
        return words

    def _located(self, span: Span) -> Iterator[Quad]:
        start, end = (Literal(str(at), datatype=term("xsd:nonNegativeInteger")) for at in span)
        return about(
            self._string(span),
            ("rdf:type", term("nif:RFC5147String")),
            ("nif:beginIndex", start),
            ("nif:endIndex", end),
        )

    def _string(self, span: Span) -> NamedNode:
        return NamedNode(f"{self._article.value}#char={span[0]},{span[1]}")
