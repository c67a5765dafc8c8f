"""An answer as rows of text, as CSV or as JSON."""

import csv
import io
from collections.abc import Iterator
from typing import IO

import pyoxigraph as ox

from framekb.kb.export.base import prefixed
from framekb.kb.export.cells import spreadsheet_text
from framekb.ontology.vocabulary import PREFIXES
from framekb.queries.runner import Answer

_TRIPLE = ["subject", "predicate", "object"]


def tabulate(answer: Answer) -> tuple[list[str], Iterator[list[object]]]:
    """Column names, and rows of terms with None for what is unbound."""
    if isinstance(answer, ox.QueryBoolean):
        return ["answer"], iter([[ox.Literal(bool(answer))]])
    if isinstance(answer, ox.QuerySolutions):
        return [variable.value for variable in answer.variables], (list(row) for row in answer)
    return _TRIPLE, ([quad.subject, quad.predicate, quad.object] for quad in answer)


def plain(term: object) -> str:
    if isinstance(term, ox.NamedNode | ox.Literal):
        return term.value
    return "" if term is None else str(term)


def plain_rows(answer: Answer) -> list[list[str]]:
    return [list(map(plain, row)) for row in tabulate(answer)[1]]


def abbreviated(term: object) -> str:
    """As `plain`, but an IRI is written as it would be in a query."""
    if not isinstance(term, ox.NamedNode):
        return plain(term)
    return prefixed(term.value, PREFIXES) or str(term)


def write_csv(answer: Answer, output: IO[bytes]) -> None:
    columns, rows = tabulate(answer)
    text = io.TextIOWrapper(output, encoding="utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([spreadsheet_text(plain(term)) for term in row] for row in rows)
    text.detach()


def write_json(answer: Answer, output: IO[bytes]) -> None:
    """The W3C results format, or JSON-LD for an answer that is a graph."""
    if isinstance(answer, ox.QuadParser):
        ox.serialize(answer, output, ox.RdfFormat.JSON_LD)
    else:
        answer.serialize(output, ox.QueryResultsFormat.JSON)
    output.write(b"\n")
