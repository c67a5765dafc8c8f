"""Which nodes a slice has, for formats that are written from the store and not from triples."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby

from msgspec import Struct, json
from pyoxigraph import NamedNode

from framekb.kb.export.job import Job
from framekb.kb.export.stories import Story
from framekb.kb.rdf.terms import article_node, node
from framekb.kb.store import Store


class Entity(Struct, frozen=True):
    id: str
    name: str
    type: str
    wikidata: str | None
    aliases: list[str]
    links: list[str]


class Members:
    def __init__(self, store: Store, nodes: sqlite3.Connection | None) -> None:
        self._store, self._nodes = store, nodes

    def __contains__(self, subject: object) -> bool:
        assert isinstance(subject, NamedNode)
        query = "SELECT 1 FROM nodes WHERE node = ?"
        return not self._nodes or bool(self._nodes.execute(query, [str(subject)]).fetchone())

    def stories(self) -> Iterator[Story]:
        for (own,) in self._store.db.execute("SELECT id FROM articles ORDER BY id"):
            if article_node(own) in self:
                yield Story(self._store, own)

    def entities(self) -> Iterator[Entity]:
        for own, name, type_, wikidata, aliases, links in self._store.db.execute(
            "SELECT id, name, type, wikidata, aliases, links FROM entities"
            " WHERE mentioned AND redirect IS NULL ORDER BY name, id"
        ):
            if node(own) in self:
                yield Entity(own, name, type_, wikidata, json.decode(aliases), json.decode(links))


@contextmanager
def members_of(job: Job) -> Iterator[Members]:
    if job.selection.is_everything:
        yield Members(job.store, None)
        return
    with closing(sqlite3.connect("")) as nodes:  # which spills to a temporary file
        nodes.execute("CREATE TABLE nodes (node TEXT PRIMARY KEY) WITHOUT ROWID")
        subjects = groupby(quad.subject for quad in job.quads())
        nodes.executemany("INSERT INTO nodes VALUES (?)", ([str(own)] for own, _ in subjects))
        yield Members(job.store, nodes)
