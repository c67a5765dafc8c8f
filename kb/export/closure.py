"""The triples that can be reached from some nodes."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from pyoxigraph import NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.rdf.terms import own_quads, term

_TABLES = """
    CREATE TABLE nodes (turn INTEGER PRIMARY KEY, iri TEXT UNIQUE);
    CREATE TABLE shortcuts (triple TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_ADD = "INSERT OR IGNORE INTO nodes (iri) VALUES (?)"
_BATCH = 1000


def closure(graph: Graph, seeds: Iterable[NamedNode | Quad]) -> Iterator[Quad]:
    """Each seed's triples, then those of their objects, and so on, in a repeatable order.

    Shortcuts would lead from any entity to most others, so only those among `seeds` are kept.
    """
    short = {quad.object for quad in graph.quads_for_pattern(None, term("kb:shortcut"), None)}
    # A database with no name spills to a temporary file, so memory does not grow with the slice.
    with closing(sqlite3.connect("")) as db:
        db.executescript(_TABLES)
        for seed in seeds:
            if isinstance(seed, Quad):
                db.execute("INSERT OR IGNORE INTO shortcuts VALUES (?)", [str(seed)])
            else:
                db.execute(_ADD, [seed.value])

        def is_kept(shortcut: Quad) -> bool:
            query = "SELECT 1 FROM shortcuts WHERE triple = ?"
            return db.execute(query, [str(shortcut)]).fetchone() is not None

        done, query = 0, f"SELECT turn, iri FROM nodes WHERE turn > ? ORDER BY turn LIMIT {_BATCH}"
        while batch := db.execute(query, [done]).fetchall():
            done = batch[-1][0]
            reached: dict[str, None] = {}
            for _, iri in batch:
                for quad in own_quads(graph, NamedNode(iri)):
                    if quad.predicate not in short or is_kept(quad):
                        yield quad
                        if isinstance(value := quad.object, NamedNode):
                            reached[value.value] = None
            db.executemany(_ADD, zip(reached))
