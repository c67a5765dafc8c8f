"""The operations that are not methods of `KnowledgeBase` as they stand."""

from typing import Annotated, Literal

import pyoxigraph as ox
from msgspec import Meta, Struct

from framekb.api.previewing import Preview
from framekb.ontology.errors import FramekbError, NotFoundError
from framekb.queries.answers import plain, tabulate
from framekb.queries.library import library
from framekb.queries.template import NamedQuery
from framekb.web.desk import ServedBase

LONGEST_TEXT = 20_000

_KINDS: dict[type, Literal["uri", "bnode", "triple"]] = {
    ox.NamedNode: "uri",
    ox.BlankNode: "bnode",
    ox.Triple: "triple",
}


class Term(Struct, frozen=True, omit_defaults=True):
    type: Literal["uri", "literal", "bnode", "triple"]
    value: str
    datatype: str | None = None
    language: str | None = None


class Table(Struct, frozen=True):
    """A query's answer. `cut` says that it had more rows, and null stands for what is unbound."""

    columns: list[str]
    rows: list[list[Term | None]]
    cut: bool
    notices: list[str]
    sparql: str


def parse(
    kb: ServedBase,
    text: Annotated[str, Meta(max_length=LONGEST_TEXT)],
    lang: str = "",
    date: str = "",
) -> Preview:
    """A text's frames, roles and entities, and the facts that it would add. It is not stored."""
    return kb.preview({"text": text, "date": date}, lang=lang)


def queries(kb: ServedBase) -> list[NamedQuery]:
    """The named queries, with their parameters."""
    return list(library().values())


def query(
    kb: ServedBase,
    name: str = "",
    sparql: str = "",
    values: dict[str, str | int] | None = None,
    rows: Annotated[int, Meta(ge=1)] = 1_000,
) -> Table:
    """The first `rows` of a named query, or of `sparql`, with its parameters' `values`."""
    if bool(name) == bool(sparql):
        raise FramekbError("give either a query's `name` or its `sparql`")
    # Never `kb.query(text)`, which would take "x.rq" for a file on the server.
    if not (found := library().get(name) if name else NamedQuery.parse("the query", sparql)):
        raise NotFoundError(f"there is no query named {name!r}; GET /api/queries lists them")
    text = found.bound(kb.names(), (), values or {})
    with kb.answer(text, rows=rows) as answer:
        columns, table = tabulate(answer)
        terms = [[_term(own) for own in row] for row in table]
    return Table(columns, terms, kb.was_cut, [own.message for own in kb.notices], text)


def _term(term: object) -> Term | None:
    if isinstance(term, ox.Literal):
        return Term("literal", term.value, term.datatype.value, term.language)
    return None if term is None else Term(_KINDS[type(term)], plain(term))
