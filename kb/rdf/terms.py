"""RDF terms, and triples grouped by subject."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache

from pyoxigraph import Literal, NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.facts.records import Stated
from framekb.ontology.digest import digest
from framekb.ontology.owl.triples import Object as Object
from framekb.ontology.owl.triples import about as about
from framekb.ontology.owl.triples import term as term
from framekb.ontology.vocabulary import PREFIXES

_IDS = PREFIXES["id"]


def node(identifier: str) -> NamedNode:
    return NamedNode(_IDS + identifier)


def id_of(own: NamedNode) -> str:
    return own.value.removeprefix(_IDS)


def article_node(article_id: str) -> NamedNode:
    return node(f"a-{digest(article_id)}")


def evidence_node(stated: Stated) -> NamedNode:
    return node(f"v-{digest(stated.assertion, stated.evidence)}")


def end_node(end: str) -> NamedNode:
    """The node of an entity's id, or of an ISO date."""
    return node(f"t-{end}" if end[0].isdigit() else end)


def date_literal(date: str) -> Literal | str:
    # A month or a year alone would compare with no day, so it is kept as text.
    return Literal(date, datatype=term("xsd:date")) if len(date) == len("YYYY-MM-DD") else date


def decimal(value: float | None) -> Literal | None:
    return None if value is None else _decimal(f"{value:.3f}")


@cache
def _decimal(digits: str) -> Literal:
    return Literal(f"{Decimal(digits).normalize():f}", datatype=term("xsd:decimal"))


def own_quads(graph: Graph, subject: object) -> Iterator[Quad]:
    assert isinstance(subject, NamedNode)
    return graph.quads_for_pattern(subject, None, None)


def quads_with(graph: Graph, subject: NamedNode, predicates: Iterable[str]) -> Iterator[Quad]:
    """For a subject whose other triples may be too many to read."""
    for predicate in predicates:
        yield from graph.quads_for_pattern(subject, term(predicate), None)
