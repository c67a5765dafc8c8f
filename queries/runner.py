"""Running a user's SPARQL, within limits."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyoxigraph as ox
from msgspec import Struct, to_builtins

from framekb.ontology.errors import FramekbError
from framekb.ontology.vocabulary import PREFIXES
from framekb.queries import worker
from framekb.queries.mistakes import PADDING, explain

MAX_TIMEOUT = 86_400

# What Rust and C++ say as they abort.
_NO_MEMORY = re.compile("memory allocation of|bad_alloc|MemoryError")

Answer = ox.QuerySolutions | ox.QueryBoolean | ox.QuadParser


class Limits(Struct, frozen=True, kw_only=True):
    seconds: float = 30
    rows: int = 10**9
    """Or triples."""
    memory_mb: int = 4096
    answer_mb: int = 1024

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= MAX_TIMEOUT:
            raise FramekbError(f"the time limit must be above 0 and at most {MAX_TIMEOUT} seconds")
        for name in ("rows", "memory_mb", "answer_mb"):
            if not 1 <= (value := getattr(self, name)) <= 10**9:
                raise FramekbError(f"the limit on {name} cannot be {value}; give 1 to {10**9:,}")


class Dataset(Struct, frozen=True):
    """Graphs to ask, in place of those that a query names."""

    default_graph: tuple[str, ...]
    named_graphs: tuple[str, ...]


class LimitError(FramekbError):
    """A query was stopped at one of its limits."""


@contextmanager
def run_query(
    snapshot: Path,
    sparql: str,
    limits: Limits,
    dataset: Dataset | None = None,
    on_cut: Callable[[], None] | None = None,
) -> Iterator[Answer]:
    """The whole answer, which waits on disk, or an error.

    Only a caller who gives `on_cut` gets the first rows of one that has too many, after that call.
    """
    request = {
        "snapshot": str(snapshot),
        "sparql": sparql + PADDING,
        "prefixes": PREFIXES,
        "dataset": to_builtins(dataset) or {},
        "seconds": limits.seconds,
        "rows": limits.rows,
        "memory_bytes": limits.memory_mb * 2**20,
        "answer_bytes": limits.answer_mb * 2**20,
    }
    with tempfile.TemporaryFile() as output:
        try:
            done = subprocess.run(
                # -P keeps the worker's folder, and so our module names, off the import path.
                [sys.executable, "-P", worker.__file__],
                input=json.dumps(request).encode(),
                stdout=output,
                stderr=subprocess.PIPE,
                timeout=limits.seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise LimitError(
                f"the query was stopped at its time limit of {limits.seconds:g} s; "
                "narrow it, or raise the limit with --timeout"
            ) from None
        output.seek(0)
        if done.returncode in (worker.ROWS_CUT, worker.TRIPLES_CUT):
            if not on_cut:
                raise LimitError(
                    f"the answer was cut at its limit of {limits.rows:,} rows, so none is given; "
                    "ask for it in parts, with ORDER BY, LIMIT and OFFSET"
                )
            on_cut()
        try:
            if done.returncode in (worker.ANSWERED, worker.ROWS_CUT):
                yield ox.parse_query_results(output, ox.QueryResultsFormat.TSV)
            elif done.returncode in (worker.TRIPLES, worker.TRIPLES_CUT):
                yield ox.parse(output, ox.RdfFormat.N_TRIPLES)
            else:
                message = done.stderr.decode(errors="replace")
                raise _failure(done.returncode, message, sparql, limits)
        except MemoryError as error:  # as Oxigraph's parsers refuse a row of over 16 MB
            raise LimitError(f"the answer is too large to read ({error}); narrow it") from error


def _failure(status: int, message: str, sparql: str, limits: Limits) -> FramekbError:
    match status:
        case worker.SYNTAX_ERROR:
            return FramekbError(explain(message, sparql))
        case worker.SERVICE:
            return FramekbError(
                "SERVICE is refused: a query reads this knowledge base and never the network"
            )
        case worker.TOO_LARGE:
            return LimitError(
                f"the answer is over {limits.answer_mb:,} MB; add a LIMIT, or use `framekb export`"
            )
        case worker.FAILED:
            return FramekbError(f"the query failed: {message}")
    if status == worker.OUT_OF_MEMORY or _NO_MEMORY.search(message):
        return LimitError(
            f"the query was stopped at its memory limit of {limits.memory_mb:,} MB; "
            "narrow what it sorts, groups or joins"
        )
    return FramekbError(
        f"the query ended with status {status}: it is too deeply nested, or ran out of memory"
    )
