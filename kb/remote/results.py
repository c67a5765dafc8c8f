"""A server's JSON results as the terms that the embedded store would give."""

from functools import lru_cache

import msgspec
import pyoxigraph as ox
from msgspec import Struct

from framekb.kb.remote.server import Server
from framekb.ontology.errors import FramekbError

Term = ox.NamedNode | ox.BlankNode | ox.Literal
Row = tuple[Term | None, ...]

_ANY = ox.NamedNode("urn:any")


class _Value(Struct, frozen=True):
    type: str
    value: str
    datatype: str | None = None
    language: str | None = msgspec.field(name="xml:lang", default=None)


class _Results(Struct, frozen=True):
    bindings: list[dict[str, _Value]]


class _Selected(Struct, frozen=True):
    results: _Results


class _Asked(Struct, frozen=True):
    boolean: bool


def ask(server: Server, sparql: str, graph: str | None = None) -> bool:
    try:
        return msgspec.json.decode(server.query(sparql, graph), type=_Asked).boolean
    except (msgspec.DecodeError, ValueError) as error:
        raise _unreadable(server, error) from None


def page(server: Server, sparql: str, columns: list[str], graph: str | None) -> list[Row]:
    """The rows that the server sends, which may not be all."""
    try:
        found = msgspec.json.decode(server.query(sparql, graph), type=_Selected).results.bindings
        return [tuple(_term(row[c]) if c in row else None for c in columns) for row in found]
    except (msgspec.DecodeError, ValueError) as error:
        raise _unreadable(server, error) from None


def _unreadable(server: Server, error: Exception) -> FramekbError:
    return FramekbError(
        f"the answer from {server.name} is cut short, or is not SPARQL results in JSON ({error}); "
        "check that this is the address of a query service"
    )


def _term(value: _Value) -> Term:
    if value.type == "uri":
        return ox.NamedNode(value.value)
    if value.type == "bnode":  # Virtuoso's labels, such as nodeID://b1, are not legal ones
        return ox.BlankNode(f"b{value.value.encode().hex()}")
    if value.datatype and not value.language:
        return _canonical(value.value, value.datatype)
    return ox.Literal(value.value, language=value.language or None)


@lru_cache(maxsize=2**14)
def _canonical(text: str, datatype: str) -> ox.Literal:
    """A store keeps values, not spellings: the boolean 1 comes back as true, and 0.50 as 0.5."""
    store = ox.Store()
    store.add(ox.Quad(_ANY, _ANY, ox.Literal(text, datatype=ox.NamedNode(datatype))))
    (quad,) = store
    assert isinstance(quad.object, ox.Literal)
    return quad.object
