"""Finding a unit's triples again on a server, with no memory of what was sent.

A server need not apply even one request as a whole. So the links by which a node is found are
written before its other triples and removed after them, and a run may stop anywhere.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from msgspec import Struct
from pyoxigraph import NamedNode, Quad

from framekb.kb.export.base import prefixes, rebased_iri
from framekb.kb.rdf.assertions import speaker_node
from framekb.kb.rdf.terms import article_node, end_node, node, term
from framekb.kb.remote.graph import NamedGraph
from framekb.kb.store import Kind

_LINKS = {
    term("prov:wasQuotedFrom"): 0,
    term("kb:sentence"): 1,
    term("kb:element"): 2,
    term("claimed:element"): 2,
    term("kb:accordingTo"): 2,
}
_LAST, _PERIOD = 3, term("kb:Period")


class _Step(Struct, frozen=True):
    pattern: str
    triple: str = "?s ?p ?o"


class _Trace(Struct, frozen=True):
    variables: str
    starts: Callable[[str], Iterable[Sequence[NamedNode]]]
    """The values of `variables` for one unit."""
    steps: tuple[_Step, ...]


def _in_order(found: str, link: str) -> tuple[_Step, _Step]:
    """The triples of `?s`, with the `link` by which it is found last."""
    others = f"{found} ?s ?p ?o FILTER(?p != {link.split()[0]})"
    return _Step(others), _Step(found, f"?s {link}")


def _both_ways(pair: str) -> list[list[NamedNode]]:
    ends = [end_node(end) for end in pair.split()]
    return [ends, ends[::-1]]


_SENTENCE = "?sentence prov:wasQuotedFrom ?article ."
_PART = f"{_SENTENCE} ?part kb:sentence ?sentence ."  # a frame instance, or evidence

_TRACES: dict[Kind, _Trace] = {
    "article": _Trace(
        "?article",
        lambda own: [[article_node(own)]],
        (
            _Step(f"{_PART} ?part kb:element ?s . ?s ?p ?o"),
            _Step(f"{_PART} ?part claimed:element ?s . ?s ?p ?o"),
            _Step(
                f"{_PART} ?part kb:accordingTo ?s . ?s rdfs:label ?o"
                " FILTER(STRSTARTS(STR(?s), STR(?part)))",  # the speaker's words, not an entity
                "?s rdfs:label ?o",
            ),
            _Step(f"{_PART} ?s kb:evidence ?part", "?s kb:evidence ?part"),
            *_in_order(f"{_SENTENCE} ?s kb:sentence ?sentence .", "kb:sentence ?sentence"),
            *_in_order("?s prov:wasQuotedFrom ?article .", "prov:wasQuotedFrom ?article"),
            _Step("?article ?p ?o", "?article ?p ?o"),
        ),
    ),
    # Whatever else leads from an entity to one of our nodes is a shortcut, and its pair's.
    "entity": _Trace(
        "?s",
        lambda own: [[node(own)]],
        (
            _Step("?s kb:mergedInto ?o", "?s kb:mergedInto ?o"),
            _Step("?s ?p ?o FILTER(isLiteral(?o) || !STRSTARTS(STR(?o), STR(id:)))"),
        ),
    ),
    "assertion": _Trace(
        "?s",
        lambda own: [[node(own)], [speaker_node(node(own))]],
        (_Step("?s ?p ?o FILTER(?p != kb:evidence)"),),
    ),
    "pair": _Trace("?s ?o", _both_ways, (_Step("?s ?p ?o FILTER(?p != kb:mergedInto)"),)),
}

_UNUSED_PERIODS = _in_order(
    "?s a kb:Period . FILTER NOT EXISTS { ?user ?uses ?s }", "rdf:type kb:Period"
)


def waves(quads: Iterable[Quad]) -> Iterable[Iterable[Quad]]:
    """Whole units' triples, in groups of which each must be written before the next."""

    def turn(quad: Quad) -> int:
        return 0 if quad.object == _PERIOD else _LINKS.get(quad.predicate, _LAST)

    return (wave for _, wave in groupby(sorted(quads, key=turn), turn))


def erase(graph: NamedGraph, base: str, kind: Kind, ids: Iterable[str]) -> None:
    """Remove what these units ever gave, except the periods, which they share."""
    trace = _TRACES[kind]
    rows = (
        " ".join(f"<{rebased_iri(start.value, base)}>" for start in row)
        for own in ids
        for row in trace.starts(own)
    )
    values = f"VALUES ({trace.variables}) {{ {' '.join(f'({row})' for row in rows)} }}"
    _take(graph, base, trace.steps, values)


def erase_unused_periods(graph: NamedGraph, base: str) -> None:
    _take(graph, base, _UNUSED_PERIODS)


def _take(graph: NamedGraph, base: str, steps: Iterable[_Step], values: str = "") -> None:
    prologue = " ".join(f"PREFIX {prefix}: <{iri}>" for prefix, iri in prefixes(base).items())
    for step in steps:
        graph.delete(f"{values} {step.pattern}", step.triple, prologue)
