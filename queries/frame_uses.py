"""How a frame is used in the articles: its counts, words and instances, with claims apart."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import pyoxigraph as ox
from msgspec import Struct

from framekb.kb.rdf.terms import term
from framekb.ontology.annotation import Span
from framekb.ontology.iris import local_name
from framekb.ontology.vocabulary import ENTITY_CLASSES, PREFIXES
from framekb.queries.answers import plain, plain_rows
from framekb.queries.parameters import string

_LINKS = {False: "a", True: "kb:frame"}
"""What ties an instance to its frame, by whether it is a claim."""
_IN_ARTICLE = ("?instance kb:sentence ?s", "?s prov:wasQuotedFrom ?a")
_WIDE = 1 / 25
"""The share of all instances from which scanning everyone's triples beats looking up a frame's."""


class Filler(Struct, frozen=True):
    role: str
    span: Span
    """In the sentence."""
    words: str
    entity: str | None
    """The id of an entity that it stands for."""


class FrameUse(Struct, frozen=True, kw_only=True):
    """One instance of a frame, in its sentence."""

    article: str
    title: str
    outlet: str
    date: str
    lang: str
    sentence: str
    sentence_start: int
    target: Span
    """In the sentence. Of words that stand apart, the first."""
    roles: tuple[Filler, ...]
    confidence: float
    stance: tuple[str, ...]
    """What makes it a claim: `negated`, a modality, or both."""
    speaker: str


class FrameUses:
    """The queries are ours, so they need no process of their own."""

    def __init__(self, snapshot: Path, instances: int) -> None:
        self._snapshot, self._graph = snapshot, ox.Store.read_only(str(snapshot))
        self._instances = instances

    def counts(self, *, claims: bool) -> Counter[str]:
        """The instances of each frame."""
        return _counts(self._snapshot, self._snapshot.stat().st_mtime_ns, claims).copy()

    def words(self, frame: str, *, claims: bool) -> Counter[tuple[str, str]]:
        """The instances of `frame` by language and lemma. Those with no lemma are under neither."""
        steps = "?instance kb:word ?word", *_IN_ARTICLE
        found = self._where(frame, claims, *steps, optional="?a schema:inLanguage ?lang")
        query = f"SELECT ?lang ?word (COUNT(*) AS ?n) {found} GROUP BY ?lang ?word"
        words = Counter({(lang, word): int(n) for lang, word, n in _rows(self._graph, query)})
        return words + Counter({("", ""): self._count(frame, claims) - words.total()})

    def roles(self, frame: str) -> Counter[str]:
        """How many asserted instances fill each role."""
        found = self._where(frame, False, "?instance kb:element ?element", "?element kb:role ?role")
        query = f"SELECT ?role (COUNT(DISTINCT ?instance) AS ?n) {found} GROUP BY ?role"
        return Counter({local_name(role): int(n) for role, n in _rows(self._graph, query)})

    def latest(
        self, frame: str, *, claims: bool, word: str, limit: int, offset: int
    ) -> list[FrameUse]:
        steps = [f"?instance kb:word {string(word)}"] * bool(word) + [*_IN_ARTICLE]
        found = self._where(frame, claims, *steps, optional="?a schema:datePublished ?day")
        order = f"ORDER BY DESC(STR(?day)) ?instance LIMIT {limit} OFFSET {offset}"
        rows = _rows(self._graph, f"SELECT ?instance {found} {order}")
        return [self._use(ox.NamedNode(iri), claims) for [iri] in rows]

    def _count(self, frame: str, claims: bool) -> int:
        return int(_rows(self._graph, f"SELECT (COUNT(*) AS ?n) {{ {_of(frame, claims)} }}")[0][0])

    def _where(self, frame: str, claims: bool, *steps: str, optional: str = "") -> str:
        """Oxigraph scans a subquery's pattern, and looks any other up for each row."""
        is_wide = self._count(frame, claims) > _WIDE * self._instances
        step = "{{ SELECT * {{ {} }} }}" if is_wide else "{} ."
        joined = " ".join(map(step.format, (_of(frame, claims), *steps)))
        return f"{{ {joined} {f'OPTIONAL {{ {step.format(optional)} }}' if optional else ''} }}"

    def _use(self, instance: ox.NamedNode, is_claim: bool) -> FrameUse:
        [within] = self._nodes(instance, "kb:sentence")
        [article] = self._nodes(within, "prov:wasQuotedFrom")
        text, start = self._value(within, "kb:text"), int(self._value(within, "nif:beginIndex"))
        begin = int(self._value(instance, "nif:beginIndex")) - start
        target = self._value(instance, "kb:target")
        length = len(target if text.startswith(target, begin) else target.partition(" ")[0])
        voice = "claimed" if is_claim else "kb"
        fillers = (self._filler(e, voice, start) for e in self._nodes(instance, f"{voice}:element"))
        is_negated = self._value(instance, "kb:polarity") == term("kb:Negative").value
        stance = ("negated" * is_negated, local_name(self._value(instance, "kb:modality")).lower())
        speakers = self._nodes(instance, "kb:accordingTo")
        return FrameUse(
            article=self._value(article, "schema:identifier"),
            title=self._value(article, "schema:headline"),
            outlet=self._value(article, "kb:source"),
            date=self._value(article, "schema:datePublished"),
            lang=self._value(article, "schema:inLanguage"),
            sentence=text,
            sentence_start=start,
            target=(begin, begin + length),
            roles=tuple(sorted(fillers, key=lambda filler: filler.span)),
            confidence=float(self._value(instance, "kb:confidence") or 1),
            stance=tuple(filter(None, stance)),
            speaker=self._value(speakers[0], "rdfs:label") if speakers else "",
        )

    def _filler(self, element: ox.NamedNode, voice: str, start: int) -> Filler:
        begin, end = (int(self._value(element, f"nif:{edge}Index")) for edge in ("begin", "end"))
        classes = set(map(term, ENTITY_CLASSES.values()))
        values = self._nodes(element, f"{voice}:value")
        entities = [own for own in values if classes.intersection(self._nodes(own, "rdf:type"))]
        return Filler(
            local_name(self._value(element, f"{voice}:role")),
            (begin - start, end - start),
            self._value(element, "rdfs:label"),
            local_name(entities[0].value) if len(entities) == 1 else None,
        )

    def _objects(self, subject: ox.NamedNode, predicate: str) -> Iterator[object]:
        return (q.object for q in self._graph.quads_for_pattern(subject, term(predicate), None))

    def _nodes(self, subject: ox.NamedNode, predicate: str) -> list[ox.NamedNode]:
        return [own for own in self._objects(subject, predicate) if isinstance(own, ox.NamedNode)]

    def _value(self, subject: ox.NamedNode, predicate: str) -> str:
        return plain(next(self._objects(subject, predicate), None))


@lru_cache(maxsize=4)
def _counts(snapshot: Path, made: int, claims: bool) -> Counter[str]:
    """This reads the whole graph. A snapshot never changes, but its name may be used again."""
    rows = _rows(
        ox.Store.read_only(str(snapshot)),
        f"SELECT ?frame (COUNT(*) AS ?n) {{ ?instance {_LINKS[claims]} ?frame }} GROUP BY ?frame",
    )
    return Counter(
        {local_name(iri): int(n) for iri, n in rows if iri.startswith(PREFIXES["frame"])}
    )


def _rows(graph: ox.Store, sparql: str) -> list[list[str]]:
    answer = graph.query(sparql, prefixes=PREFIXES)
    assert isinstance(answer, ox.QuerySolutions)
    return plain_rows(answer)


def _of(frame: str, claims: bool) -> str:
    return f"?instance {_LINKS[claims]} {term(f'frame:{frame}')}"
