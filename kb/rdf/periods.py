"""Periods as nodes, shared by all that refer to them.

They have dateTime bounds and an integer year, because reasoners know no xsd:date or xsd:gYear.
"""

from calendar import monthrange
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.rdf.terms import about, node, term
from framekb.ontology.extraction import Period

_PREFIX = node("t-").value


def period_label(period: Period) -> str:
    return period.start if period.start == period.end else f"{period.start}/{period.end}"


def period_node(period: Period) -> NamedNode:
    return node(f"t-{period_label(period).replace('/', '--')}")


def dated(subject: NamedNode, predicate: str, when: Period | str) -> Iterator[Quad]:
    """The triple from `subject` to a period or an ISO date, if one is given, and its own."""
    if not when:
        return
    period = Period(when, when) if isinstance(when, str) else when
    yield Quad(subject, term(predicate), period_node(period))
    year, month, day = [*map(int, period.start.split("-")), 1, 1][:3]
    last_year, last_month = [*map(int, period.end.split("-")), 12][:2]
    last_day = period.end.split("-")[2:] or [str(monthrange(last_year, last_month)[1])]
    yield from about(
        period_node(period),
        ("rdf:type", term("kb:Period")),
        ("rdfs:label", period_label(period)),
        ("kb:from", _moment(f"{year:04}-{month:02}-{day:02}T00:00:00")),
        ("kb:to", _moment(f"{last_year:04}-{last_month:02}-{last_day[0]}T23:59:59")),
        ("kb:year", year if year == last_year else None),
    )


def is_period(value: object) -> bool:
    return isinstance(value, NamedNode) and value.value.startswith(_PREFIX)


def unused(graph: Graph, periods: Iterable[Any]) -> Iterator[Quad]:
    """The triples of those `periods` that nothing refers to."""
    for period in periods:
        if next(graph.quads_for_pattern(None, None, period), None) is None:
            yield from graph.quads_for_pattern(period, None, None)


def _moment(text: str) -> Literal:
    return Literal(text, datatype=term("xsd:dateTime"))
