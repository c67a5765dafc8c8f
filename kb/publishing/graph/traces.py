"""Finding a unit's triples again on a server, with no memory of what was sent.

A server need not apply even one request as a whole. So the links by which a node is found are
written before its other triples and removed after them, and a run may stop anywhere.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby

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
NODES_AT_ONCE = 400

Step = tuple[str, str]
"""A triple pattern to remove, and a condition on it."""

_ALL: Step = ("?s ?p ?o", "")
_SENTENCES = "?sentence prov:wasQuotedFrom ?article ."
_PARTS = f"{_SENTENCES} ?part kb:sentence ?sentence ."  # frame instances and evidence


def _all_but(predicate: str) -> Step:
    return "?s ?p ?o", f"FILTER(?p != {predicate})"


def _with_last(link: str) -> list[Step]:
    return [_all_but(link), (f"?s {link} ?o", "")]


# An article's nodes, from the outermost in. They are looked up before they are removed, since
# Virtuoso would scan the whole graph for one pattern that did both.
_ARTICLE: list[tuple[str, list[Step]]] = [
    (f"{_PARTS} ?part kb:element ?s", [_ALL]),
    (f"{_PARTS} ?part claimed:element ?s", [_ALL]),
    # The words for a speaker, and not an entity.
    (f"{_PARTS} ?part kb:accordingTo ?s FILTER(STRSTARTS(STR(?s), STR(?part)))", [_ALL]),
    (
        f"{_SENTENCES} ?s kb:sentence ?sentence",
        [("?assertion kb:evidence ?s", ""), *_with_last("kb:sentence")],
    ),
    ("?s prov:wasQuotedFrom ?article", _with_last("prov:wasQuotedFrom")),
]
# Whatever else leads from an entity to one of our nodes is a shortcut, and its pair's.
_ENTITY: list[Step] = [
    ("?s kb:mergedInto ?o", ""),
    ("?s ?p ?o", "FILTER(isLiteral(?o) || !STRSTARTS(STR(?o), STR(id:)))"),
]


def waves(quads: Iterable[Quad]) -> Iterable[Iterable[Quad]]:
    """Whole units' triples, in groups of which each must be written before the next."""

    def turn(quad: Quad) -> int:
        return 0 if quad.object == _PERIOD else _LINKS.get(quad.predicate, _LAST)

    return (wave for _, wave in groupby(sorted(quads, key=turn), turn))


class Eraser:
    def __init__(self, graph: NamedGraph, base: str) -> None:
        self._graph, self._base = graph, base
        self._prologue = " ".join(f"PREFIX {name}: <{iri}>" for name, iri in prefixes(base).items())

    def units(self, kind: Kind, ids: Sequence[str]) -> None:
        """Remove whatever these units gave, except the periods, which they share."""
        match kind:
            case "article":
                articles = self._written(map(article_node, ids))
                for pattern, steps in _ARTICLE:
                    found = self._found(f"VALUES ?article {{ {' '.join(articles)} }} {pattern}")
                    self._remove(found, steps)
                self._remove(articles, [_ALL])
            case "entity":
                self._remove(self._written(map(node, ids)), _ENTITY)
            case "assertion":
                nodes = [*map(node, ids), *(speaker_node(node(own)) for own in ids)]
                self._remove(self._written(nodes), [_all_but("kb:evidence")])
            case "pair":
                pairs = [self._written(map(end_node, pair.split())) for pair in ids]
                rows = [" ".join(ends[::way]) for ends in pairs for way in (1, -1)]
                self._remove(rows, [_all_but("kb:mergedInto")], "?s ?o")
            case _:
                raise AssertionError(f"a change of the kind {kind} makes the copy anew")

    def unused_periods(self) -> None:
        # Virtuoso takes minutes over the same as NOT EXISTS.
        used = set(self._found("?s a kb:Period . ?user ?uses ?s"))
        unused = [period for period in self._found("?s a kb:Period") if period not in used]
        self._remove(unused, _with_last("rdf:type"))

    def _written(self, nodes: Iterable[NamedNode]) -> list[str]:
        return [f"<{rebased_iri(own.value, self._base)}>" for own in nodes]

    def _found(self, pattern: str) -> list[str]:
        return self._graph.subjects(pattern, self._prologue)

    def _remove(self, rows: list[str], steps: list[Step], variables: str = "?s") -> None:
        for start in range(0, len(rows), NODES_AT_ONCE):
            values = " ".join(f"({row})" for row in rows[start : start + NODES_AT_ONCE])
            for triple, condition in steps:
                pattern = f"VALUES ({variables}) {{ {values} }} {triple} {condition}"
                self._graph.delete(pattern, triple, self._prologue)
