"""The whole graph, made afresh from the store.

That costs no more than reading the snapshot, which looks up each term of each triple on disk, and
it keeps an article's triples together.
"""

from collections.abc import Iterable, Iterator

from pyoxigraph import Quad

from framekb.kb.rdf.terms import node
from framekb.kb.rdf.units import every_part
from framekb.kb.store import Store

_PERIOD = f"<{node('t-').value}"


def whole(store: Store) -> Iterator[Quad]:
    return distinct(every_part(store))


def distinct(parts: Iterable[Iterable[Quad]]) -> Iterator[Quad]:
    """Each part's triples once, in order. Parts may share only those of periods, which are few."""
    periods: set[str] = set()
    for part in parts:
        quads = {str(quad): quad for quad in part}
        for line in sorted(quads):
            if line.startswith(_PERIOD):
                if line in periods:
                    continue
                periods.add(line)
            yield quads[line]
