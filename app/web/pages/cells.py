"""A query's answer as a table, with a link wherever a term has a page."""

from functools import cache, partial
from urllib.parse import urlencode

import pyoxigraph as ox
from msgspec import Struct

from framekb.kb import articles
from framekb.kb.search.lookup import by_id
from framekb.kb.store import Store
from framekb.ontology.vocabulary import BASE, PREFIXES
from framekb.queries.answers import abbreviated, plain, tabulate
from framekb.queries.runner import Answer
from framekb.web.pages.filters import article_url, entity_url, web_address

_NUMBERS = {PREFIXES["xsd"] + kind for kind in ("integer", "decimal", "double", "float")}
_LONG = 80


class Cell(Struct, frozen=True):
    text: str
    kind: str = ""
    """`iri`, `number` or `long`, for the stylesheet."""
    link: str = ""
    term: str = ""
    """As a query would have it, if `text` is not that."""


class Table(Struct, frozen=True):
    columns: list[str]
    rows: list[list[Cell]]
    is_graph: bool


def table(store: Store, answer: Answer) -> Table:
    columns, rows = tabulate(answer)
    cell = cache(partial(_cell, store))
    is_article = [column == "article" for column in columns]
    cells = [list(map(cell, row, is_article)) for row in rows]
    return Table(columns, cells, isinstance(answer, ox.QuadParser))


def _cell(store: Store, term: object, is_article: bool) -> Cell:
    if isinstance(term, ox.NamedNode):
        return _node(store, term)
    text = plain(term)
    if not isinstance(term, ox.Literal):
        return Cell(text)
    if term.datatype.value in _NUMBERS:
        return Cell(text, "number")
    if is_article and articles.version_of(store, text):
        return Cell(text, link=article_url(text))
    return Cell(text, "long") if len(text) > _LONG else Cell(text, link=_by_name(store, text))


def _node(store: Store, node: ox.NamedNode) -> Cell:
    short = abbreviated(node)
    prefix, _, local = short.partition(":")
    if prefix == "id" and (entity := by_id(store, local)):
        return Cell(entity.name, link=entity_url(local), term=short)
    if prefix == "id" and local.startswith(("f-", "c-")):
        return Cell(short, "iri", f"/fact/{local}")
    if prefix == "frame":
        return Cell(short, "iri", f"/frames/{local}")
    if prefix == "id":
        return Cell(short, "iri", f"/query?{urlencode({'sparql': f'DESCRIBE {node}'})}")
    return Cell(short, "iri", "" if node.value.startswith(BASE) else web_address(node.value))


def _by_name(store: Store, name: str) -> str:
    """Words are no proof of who is meant, so a name that is shared or bare leads to the search."""
    query = "SELECT id, bare FROM entities WHERE name = ? AND mentioned AND type != 'POST' LIMIT 2"
    match store.db.execute(query, [name]).fetchall():
        case []:
            return ""
        case [(entity, 0)]:
            return entity_url(entity)
    return f"/?{urlencode({'q': name})}"
