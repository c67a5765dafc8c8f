"""Time each named query beside rdflib's in-memory store, and the commands that need no SPARQL.

Usage: python benchmarks/queries.py KB [--cap SECONDS] [--repeat N]

The values are the knowledge base's most mentioned entities, which cost the most.
"""

import argparse
import io
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

import rdflib

import framekb
from framekb.ontology.vocabulary import PREFIXES

MOST_MENTIONED = """SELECT ?entity { ?entity a schema:%s . ?sentence kb:mentions ?entity }
    GROUP BY ?entity ORDER BY DESC(COUNT(*)) ?entity LIMIT 1"""
LATEST = "SELECT ?id ?day { [] schema:identifier ?id ; schema:datePublished ?day }"


class OverCapError(BaseException):
    """Not an Exception, which rdflib would take for a failed expression."""


def seconds(action: Callable[[], object], repeat: int) -> float:
    times = []
    for _ in range(repeat):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return median(times)


def command(*arguments: object) -> None:
    line = [sys.executable, "-P", "-m", "framekb", *map(str, arguments)]
    if (done := subprocess.run(line, capture_output=True, text=True)).returncode:
        sys.exit(f"{arguments[0]} failed: {done.stderr}")


def in_memory(graph: rdflib.Graph, sparql: str, cap: float) -> float:
    """rdflib's time for all the rows, or `cap` if it needs more."""

    def stop(*_: object) -> None:
        raise OverCapError

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, cap)
    try:
        return seconds(lambda: list(graph.query(sparql, initNs=PREFIXES)), 1)
    except OverCapError:
        return cap
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def loaded(kb: framekb.KnowledgeBase) -> rdflib.Graph:
    kb.export(triples := io.BytesIO(), "ntriples")
    started = time.perf_counter()
    graph = rdflib.Graph().parse(data=triples.getvalue(), format="nt")
    print(f"rdflib loads {len(graph):,} triples in {time.perf_counter() - started:.1f} s")
    return graph


def time_queries(
    kb: framekb.KnowledgeBase, values: dict[str, str], cap: float, repeat: int
) -> None:
    graph, ratios = loaded(kb) if cap else None, []
    print(f"{'query':14}{'rows':>6}{'command':>9}{'Python':>9}{'rdflib':>9}{'ratio':>9}")
    for name, query in framekb.library().items():
        own = {p.name: values[p.name] for p in query.parameters if p.default is None}
        own |= {"since": values["year"]} if name == "new" else {}
        ask, rows = partial(kb.query, name, **own), len(kb.query(name, **own))
        assigned = [f"{parameter}={value}" for parameter, value in own.items()]
        whole = seconds(partial(command, "query", "--kb", kb.folder, name, *assigned), repeat)
        line = f"{name:14}{rows:6}{whole:9.2f}{(ours := seconds(ask, repeat)):9.2f}"
        if graph is not None:
            theirs = in_memory(graph, kb.sparql(name, **own), cap)
            ratios.append(theirs / ours)
            line += f"{theirs:9.2f}{ratios[-1]:9.1f}{'+' if theirs == cap else ''}"
        print(line, flush=True)
    if ratios:
        print(f"rdflib over Python, geometric mean: {geometric_mean(ratios):.1f} (+ is capped)")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("kb", type=Path)
    options.add_argument("--cap", type=float, default=10, help="for rdflib; 0 leaves it out")
    options.add_argument("--repeat", type=int, default=3, help="runs, of which the median counts")
    given = options.parse_args()
    kb = framekb.KnowledgeBase(given.kb)
    [[person]], [[body]] = (kb.query(MOST_MENTIONED % kind) for kind in ("Person", "Organization"))
    person, body = (iri.rpartition("/")[2] for iri in (person, body))
    day, article = max((str(row.day), str(row.id)) for row in kb.query(LATEST))
    values = {
        **dict.fromkeys(("person", "speaker", "entity"), person),
        **dict.fromkeys(("organisation", "owner"), body),
        "year": day[:4],
        "frame": "Intentionally_act",
        "relation": "works_for",
        "word": "say",
    }
    time_queries(kb, values, given.cap, given.repeat)
    [[name]] = kb.query(f"SELECT ?name {{ id:{person} rdfs:label ?name }}")
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft.txt")
        draft.write_text(kb.article(article).text, "utf-8")
        for label, *arguments in (
            ("search", "search", name),
            ("profile", "profile", person),
            ("connect", "connect", person, body),
            ("novel, stored", "novel", article),
            ("novel, draft", "novel", draft),
        ):
            whole = seconds(partial(command, *arguments, "--kb", kb.folder), given.repeat)
            print(f"{label:20}{whole:9.2f}", flush=True)


if __name__ == "__main__":
    main()
