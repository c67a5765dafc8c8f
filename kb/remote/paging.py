"""All the rows of a SELECT, from a server that may cap them without a word."""

from collections import Counter

import pyoxigraph as ox
from msgspec import Struct, structs

from framekb.kb.remote.results import Row, page
from framekb.kb.remote.server import Server
from framekb.ontology.errors import FramekbError

_COUNT = "framekb_rows"


class Select(Struct, frozen=True):
    """A query in the parts that let it stand inside another."""

    columns: list[str]
    projection: str
    """What follows SELECT."""
    rest: str
    """The pattern and its modifiers."""
    prologue: str = ""
    dataset: str = ""
    """The FROM clauses."""
    graph: str | None = None

    def __str__(self) -> str:
        return f"{self.prologue}\nSELECT {self.projection} {self.dataset} {self.rest}"

    def inside(self, columns: list[str], projection: str, rest: str) -> "Select":
        """A query over this one's rows, which stand for `ROWS` in `rest`."""
        rest = rest.replace("ROWS", f"{{ SELECT {self.projection} {self.rest} }}")
        return structs.replace(self, columns=columns, projection=projection, rest=rest)


def all_rows(server: Server, select: Select) -> list[Row]:
    """The whole answer or an error.

    No header is relied on: the server is asked to count the rows too. It need not keep one order
    from page to page, so pages are believed only if they hold that many different rows, or else
    each row as often as the server counts it.
    """
    rows = _page(server, select)
    cap, total = len(rows), count(server, select)
    if cap == total:
        return rows
    names = " ".join(f"?{column}" for column in select.columns)
    while names and cap and len(rows) < total:
        window = f"{{ ROWS }} LIMIT {cap} OFFSET {len(rows)}"
        if not (more := _page(server, select.inside(select.columns, names, window))):
            break
        rows += more
    # A blank node's label holds for one page only.
    is_sound = len(rows) == total and not any(
        isinstance(term, ox.BlankNode) for row in rows for term in row
    )
    if is_sound and len(set(rows)) < total:
        is_sound = _COUNT not in select.columns and Counter(rows) == _tally(server, select, names)
    if not is_sound:
        raise FramekbError(
            f"the server at {server.name} sent {cap} rows but counts {total}, and its pages do not "
            "add up: it caps its answers, or its data is changing; try again, add a LIMIT, or "
            "raise its cap (ResultSetMaxRows in Virtuoso)"
        )
    return rows


def _page(server: Server, select: Select) -> list[Row]:
    return page(server, str(select), select.columns, select.graph)


def count(server: Server, select: Select) -> int:
    # One more row is counted last, so that a count which was itself cut short does not agree.
    pattern = "{ ROWS UNION { SELECT (1 AS ?framekb_end) {} } }"
    match _page(server, select.inside([_COUNT], f"(COUNT(*) AS ?{_COUNT})", pattern)):
        case [(ox.Literal(value=digits),)] if digits.isdecimal() and int(digits):
            return int(digits) - 1
    raise FramekbError(
        f"the server at {server.name} did not finish counting the rows, so its answer may be "
        "short; narrow the query, or raise the server's time limit"
    )


def _tally(server: Server, select: Select, names: str) -> dict[Row, int]:
    projection, rest = f"{names} (COUNT(*) AS ?{_COUNT})", f"{{ ROWS }} GROUP BY {names}"
    groups = all_rows(server, select.inside([*select.columns, _COUNT], projection, rest))
    return {row[:-1]: int(row[-1].value) for row in groups if row[-1]}
