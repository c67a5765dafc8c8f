"""Getting many triples into Oxigraph, in bounded memory and at a steady cost for each."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from pyoxigraph import Quad
from pyoxigraph import Store as Graph

BATCH = 200_000
"""Left to itself, Oxigraph holds several batches of a million, in over 1.5 GB."""
SMALL = 20_000
"""Bulk loading writes new files, which fewer triples are not worth."""
_QUIET_SECONDS = 0.25


def load(graph: Graph, triples: Iterator[Quad]) -> bool:
    """Whether they were so many that the graph's files are now due to be merged."""
    is_bulky = False
    while first := list(islice(triples, SMALL)):
        if len(first) < SMALL:
            graph.extend(first)
        else:
            graph.bulk_extend(chain(first, islice(triples, BATCH - SMALL)))
            is_bulky = True
    return is_bulky


def await_merging(folder: Path) -> None:
    """Let the open graph in `folder` finish merging its files, which closing would abandon.

    Every look-up reads each unmerged file. Only the files themselves show when the work is done.
    """
    before = None
    while (now := _sizes(folder)) != before:
        before = now
        time.sleep(_QUIET_SECONDS)


def _sizes(folder: Path) -> dict[Path, int]:
    sizes = {}
    for path in folder.glob("*.sst"):
        with suppress(FileNotFoundError):
            sizes[path] = path.stat().st_size
    return sizes
