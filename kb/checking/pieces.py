"""The facts' part of the graph, in pieces that can each be validated alone.

A piece answers for some entities. It has their facts and claims, the dates of everyone whom those
name and of their namesakes, and the chains of parents and owners that lead on from them.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

from msgspec import Struct
from pyoxigraph import NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.checking.places import are_apart
from framekb.kb.facts.relations import relations_of
from framekb.kb.rdf import assertions, entities, relations
from framekb.kb.rdf.terms import node
from framekb.kb.store import Store
from framekb.ontology.shapes import CHECK

SIZE = 500
"""Entities a piece. Oxigraph may scan a piece for each focus node, so larger ones cost more."""

_GIVEN = "(SELECT value FROM json_each(:given))"
_SYMMETRIC = "relation IN (SELECT value FROM json_each(:symmetric))"
_ROW = "SELECT id, subject, relation, object, is_dated, at FROM assertions"
_OWN = f"{_ROW} WHERE subject IN {_GIVEN} OR (object IN {_GIVEN} AND {_SYMMETRIC})"
_ANY = f"{_ROW} WHERE subject IN {_GIVEN} OR object IN {_GIVEN} OR at IN {_GIVEN}"
_DATES = f"{_ROW} WHERE subject IN {_GIVEN} AND is_dated AND NOT is_claim"
_CHAINS = (
    f"WITH RECURSIVE reached (entity, by) AS (SELECT subject, relation FROM assertions"
    f" WHERE subject IN {_GIVEN} AND relation IN ('child_of', 'owns')"
    " UNION SELECT object, by FROM reached JOIN assertions"
    " ON subject = entity AND relation = by AND NOT is_claim)"
    f" {_ROW} JOIN reached ON subject = entity AND relation = by AND NOT is_claim"
)
_NAMESAKES = (
    "SELECT id FROM entities WHERE mentioned AND name IN"
    f" (SELECT name FROM entities WHERE id IN {_GIVEN})"
    " UNION SELECT i.entity FROM entities e, json_each(e.links) link"
    " JOIN blocks b ON b.block = link.value JOIN identities i ON i.key = b.identity"
    f" WHERE e.id IN {_GIVEN} AND i.uses AND i.entity IS NOT NULL"
)
_APART = NamedNode(f"{CHECK}apartFrom")


class _Row(Struct, frozen=True, gc=False):
    id: str
    subject: str
    relation: str
    object: str
    is_dated: bool
    at: str

    @property
    def parties(self) -> set[str]:
        return {self.subject, "" if self.is_dated else self.object, self.at} - {""}


class Piece(Struct, frozen=True):
    graph: Graph
    context: frozenset[str]
    """The ids in it that another piece answers for. Their own surroundings may be missing."""


class Cutter:
    """With `wide`, every entity is in a piece, with the facts that it is the object of too.

    The built-in shapes need neither, and a user's may.
    """

    def __init__(self, store: Store, *, wide: bool) -> None:
        self._store, self._wide, self._relations = store, wide, relations_of(store)
        self._symmetric = json.dumps([n for n, own in self._relations.items() if own.symmetric])

    def everyone(self) -> list[str]:
        """The entities whose pieces hold all that there is to check."""
        if self._wide:
            return self._ids("SELECT id FROM entities WHERE mentioned")
        objects = f"SELECT object FROM assertions WHERE {_SYMMETRIC}"
        return self._ids(f"SELECT subject FROM assertions UNION {objects}")

    def subjects(self, ids: Iterable[str]) -> set[str]:
        """The entities whose pieces answer for these facts and claims."""
        return set(self._ids(f"SELECT subject FROM assertions WHERE id IN {_GIVEN}", ids))

    def around(self, given: Collection[str]) -> set[str]:
        """The entities whose pieces hold the findings that those `given` take part in."""
        named = {*given, *self._ids(_NAMESAKES, given)}
        for row in self._rows(_ANY, named):
            named |= row.parties if self._relations[row.relation].symmetric else {row.subject}
        return named

    def pieces(self, owners: Iterable[str]) -> Iterator[Piece]:
        ordered = sorted(owners)
        for start in range(0, len(ordered), SIZE):
            yield self._piece(frozenset(ordered[start : start + SIZE]))

    def _piece(self, owners: frozenset[str]) -> Piece:
        store, rows = self._store, self._rows(_ANY if self._wide else _OWN, owners)
        parties = set(owners).union(*(row.parties for row in rows))
        parties.update(self._ids(_NAMESAKES, parties))
        rows |= self._rows(_DATES, parties) | self._rows(_CHAINS, owners)
        parties.update(*(row.parties for row in rows))
        graph = Graph()
        for triples, ids in (
            (relations.triples, self._relations),
            (entities.triples, parties),
            (assertions.triples, (row.id for row in rows)),
            (relations.shortcuts, {f"{row.subject} {row.object}" for row in rows}),
        ):
            graph.extend(quad for own in ids for quad in triples(store, own))
        graph.extend(self._geography(rows))
        others = (row.id for row in rows if row.subject not in owners)
        return Piece(graph, frozenset(parties - owners).union(others))

    def _geography(self, rows: Iterable[_Row]) -> Iterator[Quad]:
        places: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for row in rows:
            if row.relation in ("born_in", "died_in"):
                places[row.subject, row.relation].add(row.object)
        query = f"SELECT id, name FROM entities WHERE id IN {_GIVEN} AND links != '[]'"
        for several in (own for own in places.values() if len(own) > 1):
            linked = self._store.db.execute(query, {"given": json.dumps(list(several))})
            for (one, name), (other, rival) in combinations(linked, 2):
                if are_apart(name, rival):
                    yield Quad(node(one), _APART, node(other))
                    yield Quad(node(other), _APART, node(one))

    def _ids(self, query: str, given: Iterable[str] = ()) -> list[str]:
        return [own for (own,) in self._store.db.execute(query, self._values(given))]

    def _rows(self, query: str, given: Iterable[str]) -> set[_Row]:
        return {_Row(*row) for row in self._store.db.execute(query, self._values(given))}

    def _values(self, given: Iterable[str]) -> dict[str, str]:
        return {"given": json.dumps(list(given)), "symmetric": self._symmetric}
