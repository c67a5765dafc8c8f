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
    sorted_rest: str = ""
    """`rest` with no ties in its order, if adding ORDER BY at its end would not give that."""

    @property
    def names(self) -> str:
        return " ".join(f"?{column}" for column in self.columns)

    def __str__(self) -> str:
        return f"{self.prologue}\nSELECT {self.projection} {self.dataset} {self.rest}"

    def inside(self, columns: list[str], projection: str, rest: str) -> "Select":
        """A query over this one's rows, which stand for `ROWS` in `rest`."""
        rest = rest.replace("ROWS", f"{{ SELECT {self.projection} {self.rest} }}")
        return structs.replace(
            self, columns=columns, projection=projection, rest=rest, sorted_rest=""
        )


def all_rows(server: Server, select: Select) -> list[Row]:
    """The whole answer or an error.

    No header is relied on: the server is asked to count the rows too. It need not keep one order
    from page to page, so pages are believed only if they hold that many different rows, or else
    each row as often as the server counts it.
    """
    first, total = _page(server, select), count(server, select)
    rows = _completed(server, select, first, total)
    if rows is None and select.columns:
        # Sorting is costly, but leaves the server one order to keep.
        steady = structs.replace(
            select, rest=select.sorted_rest or f"{select.rest} ORDER BY {select.names}"
        )
        rows = _completed(server, steady, _page(server, steady), total)
    if rows is None:
        raise FramekbError(
            f"the server at {server.name} sent {len(first)} rows but counts {total}, and its pages "
            "do not add up: it caps its answers, or its data is changing; try again, add a LIMIT, "
            "or raise its cap (ResultSetMaxRows in Virtuoso)"
        )
    return rows


def _completed(server: Server, select: Select, first: list[Row], total: int) -> list[Row] | None:
    if len(first) == total:
        return first
    rows = list(first)
    while select.columns and first and len(rows) < total:
        window = f"{{ ROWS }} LIMIT {len(first)} OFFSET {len(rows)}"
        if not (more := _page(server, select.inside(select.columns, select.names, window))):
            break
        rows += more
    # A blank node's label holds for one page only.
    if len(rows) != total or any(isinstance(term, ox.BlankNode) for row in rows for term in row):
        return None
    if len(set(rows)) == total:
        return rows
    can_repeat = _COUNT not in select.columns and not select.projection.upper().startswith(
        "DISTINCT"
    )
    return rows if can_repeat and Counter(rows) == _tally(server, select) else None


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


def _tally(server: Server, select: Select) -> dict[Row, int]:
    names = select.names
    projection, rest = f"{names} (COUNT(*) AS ?{_COUNT})", f"{{ ROWS }} GROUP BY {names}"
    groups = all_rows(server, select.inside([*select.columns, _COUNT], projection, rest))
    return {row[:-1]: int(row[-1].value) for row in groups if row[-1]}
