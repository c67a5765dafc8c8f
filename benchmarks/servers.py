"""Time publishing to a SPARQL server: everything, and then only what changed.

    python benchmarks/servers.py KB URL [UPDATE_URL]

It works on a copy of the knowledge base, and in two new graphs that it empties afterwards.
"""

import shutil
import sys
import tempfile
import time
import uuid
from pathlib import Path

from framekb import KnowledgeBase
from framekb.kb.remote.graph import NamedGraph
from framekb.kb.remote.record import NODE
from framekb.kb.remote.server import Server
from framekb.queries.answers import tabulate
from framekb.queries.remote import Endpoint


def triples(url: str, graph: str) -> set[tuple[object, ...]]:
    sparql = f"SELECT ?s ?p ?o {{ ?s ?p ?o FILTER(?s != {NODE}) }}"
    with Endpoint(url, graph).query(sparql, 3600) as answer:
        return {tuple(row) for row in tabulate(answer)[1]}


def main(folder: str, url: str, update_url: str | None = None) -> None:
    server = Server(url, update_url, timeout=600)
    kept, fresh = (NamedGraph(server, f"urn:uuid:{uuid.uuid4()}") for _ in range(2))
    with tempfile.TemporaryDirectory() as scratch:
        kb = KnowledgeBase(shutil.copytree(folder, Path(scratch) / "kb"))
        ids = sorted(str(r[0]) for r in kb.query("SELECT ?id { ?a schema:identifier ?id }"))

        def timed(label: str, graph: NamedGraph) -> None:
            start = time.perf_counter()
            done = kb.publish(url, update_url=update_url, graph=graph.iri)
            seconds = time.perf_counter() - start
            print(f"{label}: {done.articles} articles, {seconds:.2f} s, {graph.size():,} triples")

        timed("first", kept)
        timed("no change", kept)
        kb.retract(ids[1])
        timed("one retracted", kept)
        kb.retract(ids[::10])
        timed("a tenth retracted", kept)
        timed("fresh", fresh)
        print("equals a fresh copy:", triples(url, kept.iri) == triples(url, fresh.iri))
    for graph in (kept, fresh):
        server.update(f"CLEAR GRAPH <{graph.iri}>")


if __name__ == "__main__":
    main(*sys.argv[1:])
