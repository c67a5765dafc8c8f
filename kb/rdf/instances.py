"""The triples of one sentence's frame instances and their elements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyoxigraph import NamedNode, Quad

from framekb.kb.rdf.assertions import according_to, as_claim
from framekb.kb.rdf.periods import dated, period_node
from framekb.kb.rdf.terms import about, decimal, node, term
from framekb.ontology.annotation import FrameInstance, Sentence, Span
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Extraction, Filling, Value
from framekb.ontology.names import tidy


# A translation names the nodes of its original, which need not be stored. So these ids come only
# from what it knows of them, and neither article's triples depend on the other's.
def _sentence_node(article_id: str, start: int, text: str) -> NamedNode:
    return node(f"s-{digest(article_id, start, text)}")


def _instance_node(sentence: NamedNode, frame: str, target: Sequence[Span]) -> NamedNode:
    return node(f"i-{digest(sentence.value, frame, sorted(target))}")


def element_node(instance: NamedNode, number: int) -> NamedNode:
    return NamedNode(f"{instance.value}-{number}")


def word_of(instance: FrameInstance) -> str:
    """Its lexical unit, less the part of speech."""
    return instance.lu.rpartition(".")[0] or instance.lu


def kept_by_sentence(extraction: Extraction) -> defaultdict[int, list[Filling]]:
    kept = defaultdict(list)
    for filling in extraction.fillings:
        kept[filling.sentence].append(filling)
    return kept


class SentenceNodes:
    """A sentence's node, and those of the frame instances that were kept."""

    def __init__(
        self, article_id: str, sentence: Sentence, kept: Sequence[Filling], entities: Sequence[str]
    ) -> None:
        self._sentence, self._kept, self._entities = sentence, kept, entities
        self.node = _sentence_node(article_id, sentence.start, sentence.text)
        self.instances = {f.instance: self._node_of(sentence.frames[f.instance]) for f in kept}
        original = sentence.original
        self._original = (
            _sentence_node(original.article, original.start, original.text)
            if original and original.article
            else None
        )

    def triples(self) -> Iterator[Quad]:
        if original := self._sentence.original:
            yield from about(
                self.node,
                ("kb:originalText", original.text),
                ("kb:originalLanguage", original.lang),
                ("kb:translationOf", self._original),
            )
        labels: dict[NamedNode, str] = {}
        for filling in self._kept:
            yield from self._instance(filling)
            yield from self._elements(filling)
            elements = self._sentence.frames[filling.instance].elements
            for element, value in zip(elements, filling.values, strict=True):
                if nested := self._nested(value):
                    words = tidy(self._sentence.at(element.span))
                    labels[nested] = min(labels.get(nested, words), words, key=len)
        for nested, words in labels.items():
            yield from about(nested, ("rdfs:label", words))

    def _node_of(self, instance: FrameInstance) -> NamedNode:
        """Instances that differ, but not in frame or target, are numbered."""
        first = _instance_node(self.node, instance.frame, instance.target)
        alike = [
            own
            for own in self._sentence.frames
            if own.frame == instance.frame and sorted(own.target) == sorted(instance.target)
        ]
        number = len(set(alike[: alike.index(instance)]))
        return NamedNode(f"{first.value}.{number}") if number else first

    def _instance(self, filling: Filling) -> Iterator[Quad]:
        sentence, stance, subject = self._sentence, filling.stance, self.instances[filling.instance]
        instance = sentence.frames[filling.instance]
        yield from about(
            subject,
            ("kb:frame" if stance.is_claim else "rdf:type", term(f"frame:{instance.frame}")),
            ("kb:target", tidy(" ".join(map(sentence.at, instance.target)))),
            ("kb:word", word_of(instance)),
            ("kb:origin", term(f"kb:{instance.origin.title()}")),
            ("kb:confidence", decimal(instance.confidence)),
            ("kb:sentence", self.node),
            ("nif:beginIndex", sentence.start + min(instance.target)[0]),
        )
        if sentence.original and instance.original:
            words = " ".join(sentence.original.text[start:end] for start, end in instance.original)
            source = self._original and _instance_node(
                self._original, instance.frame, instance.original
            )
            yield from about(
                subject, ("kb:originalTarget", tidy(words)), ("kb:projectedFrom", source)
            )
        if stance.is_claim:
            yield from as_claim(subject, stance.negated, stance.modality)
        speaker = None if stance.speaker is None else self._entities[stance.speaker]
        words = tidy(sentence.at(stance.speaker_span)) if stance.speaker_span else ""
        yield from according_to(subject, speaker, words)

    def _elements(self, filling: Filling) -> Iterator[Quad]:
        sentence, subject = self._sentence, self.instances[filling.instance]
        voice, roles = ("claimed", "claimed") if filling.stance.is_claim else ("kb", "role")
        pairs = zip(sentence.frames[filling.instance].elements, filling.values, strict=True)
        for number, (element, value) in enumerate(pairs):
            words, role = element_node(subject, number), f"{roles}:{element.name}"
            stands_for = self._stands_for(value)
            yield from about(
                subject,
                (f"{voice}:element", words),
                *((role, filler) for filler in stands_for or [words]),
            )
            yield from about(
                words,
                ("rdfs:label", tidy(sentence.at(element.span))),
                (f"{voice}:role", term(role)),
                ("nif:beginIndex", sentence.start + element.span[0]),
                ("nif:endIndex", sentence.start + element.span[1]),
                ("kb:confidence", decimal(element.confidence)),
                *((f"{voice}:value", filler) for filler in stands_for),
            )
            if value.period and not value.referents:
                yield from dated(subject, role, value.period)

    def _stands_for(self, value: Value) -> list[NamedNode]:
        if value.referents:
            return [node(self._entities[referent]) for referent in value.referents]
        found = period_node(value.period) if value.period else self._nested(value)
        return [found] if found else []

    def _nested(self, value: Value) -> NamedNode | None:
        if value.referents or value.period or value.instance is None:
            return None
        return self.instances.get(value.instance)
