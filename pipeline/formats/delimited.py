"""Text with commas, semicolons, tabs or bars between its cells, read a row at a time."""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from msgspec import Struct

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.limits import MAX_LINE, MAX_LINES, MAX_VALUES

_HEADER_WITHIN = 30
"""Rows: a title, notes and Excel's `sep=;` may come first."""

Placed = tuple[str, list[str]]
"""A row's place and cells."""

# Where the header has one column, a tab is taken for the delimiter, so that prose is not split.
_DELIMITERS = "\t;,|"
_LONGEST_HEADER = 20_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


class Table(Struct, frozen=True):
    where: str
    """The place of its header."""
    header: list[str]
    rows: Iterator[Placed]
    """All but empty ones, and the header where it is repeated."""
    delimiter: str

    def require_fit(self, cells: list[str]) -> None:
        if any(map(str.strip, cells[len(self.header) :])):
            raise FramekbError(f"too many cells; put any with {self.delimiter!r} in quotes")


def find_table(
    lines: Iterable[tuple[str, str]],
    known: Callable[[list[str]], int],
    refusal: Callable[[list[str]], FramekbError],
) -> Table:
    """The table under the row in which most headings are `known`.

    If there is none, `refusal` says what is wrong with the row that looks most like a header.
    """
    lines, opening, length = iter(lines), [], 0
    for where, line in islice(lines, _HEADER_WITHIN):
        opening.append((where, line))
        if (length := length + len(line)) > MAX_LINE:
            break
    candidates = list(splittings(line for _, line in opening))
    best = max(candidates, key=lambda candidate: known(candidate[2]), default=None)
    if not best or not known(best[2]):
        raise refusal(next((own for _, _, own in candidates if sum(map(bool, own)) > 1), []))
    number, delimiter, header = best
    rows = _rows(chain(opening[number + 1 :], lines), delimiter)
    return Table(opening[number][0], header, _filled(rows, header), delimiter)


def table_in(rows: list[Placed], is_header: Callable[[list[str]], bool]) -> Table | None:
    """As `find_table`, in rows that come split."""
    for number, (where, header) in enumerate(rows[:_HEADER_WITHIN], 1):
        if is_header(header):
            return Table(where, header, _filled(rows[number:], header), "")
    return None


def splittings(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number, with each delimiter and the cells that it gives."""
    for number, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            with suppress(csv.Error):
                cells = next(
                    csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True)
                )
                yield number, delimiter, [cell.strip() for cell in cells]


def _filled(rows: Iterable[Placed], header: list[str]) -> Iterator[Placed]:
    for where, cells in rows:
        if any(bare := [cell.strip() for cell in cells]) and bare != header:
            yield where, cells


def _rows(lines: Iterator[tuple[str, str]], delimiter: str) -> Iterator[Placed]:
    taken: list[tuple[str, str]] = []
    again: list[tuple[str, str]] = []

    def texts() -> Iterator[str]:
        length = cells = 0
        while placed := again.pop() if again else next(lines, None):
            if not taken:
                length = cells = 0
            taken.append(placed)
            length, cells = length + len(placed[1]), cells + placed[1].count(delimiter)
            if length > MAX_LINE or cells > MAX_VALUES or len(taken) > MAX_LINES:
                raise FramekbError(
                    f"{taken[0][0]}: the row has over {MAX_LINE:,} characters, {MAX_VALUES:,} "
                    f"cells or {MAX_LINES:,} lines; look for a quote that is not closed"
                )
            yield placed[1]

    while True:
        try:
            for row in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield taken[0][0], row
                taken.clear()
            return
        except csv.Error as error:
            where, line = taken[0]
            if delimiter != "\t":
                raise FramekbError(
                    f"{where}: a quote in this row is not closed, or stands inside a quoted "
                    'cell; write such a one twice, as ""'
                ) from error
            # Many programs write TSV with no quoting at all, and news starts with a quotation.
            yield where, line.rstrip("\n").split("\t")
            again += reversed(taken[1:])
            taken.clear()
