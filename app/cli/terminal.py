"""What people see: messages and tables. Articles' text is shown, never obeyed."""

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

import msgspec
import typer

from framekb.ontology.errors import Notice

if TYPE_CHECKING:
    from rich.console import Console

SKIPPED = 1
ROWS_A_TABLE = 500

_GAP = "   "
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """`text` without the characters that would move a terminal's cursor or set its title."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def say(message: str) -> None:
    with suppress(OSError):  # A log on a full disk is no reason to give up days of work.
        print(harmless(message), file=sys.stderr)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


class Notices:
    """Prints each notice, and remembers whether anything was skipped."""

    skipped = False

    def __call__(self, notice: Notice) -> None:
        self.skipped = self.skipped or notice.skipped
        say(f"{'skipped' if notice.skipped else 'note'}: {notice}")

    def exit(self) -> None:
        raise typer.Exit(SKIPPED if self.skipped else 0)


def console() -> "Console":
    from rich.console import Console

    # In a pipe or a file a row stays on one line, where grep can find it.
    width = None if sys.stdout.isatty() else 10_000
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print rows as they come, a screenful of columns' widths at a time."""
    laid_out = _folded if sys.stdout.isatty() else _padded
    headers, remaining, total = [*map(harmless, columns)], iter(rows), 0
    while (chunk := list(islice(remaining, ROWS_A_TABLE))) or not total:
        cells = [[harmless(" ".join(cell.split())) for cell in row] for row in chunk]
        lines = laid_out(headers, cells, with_headers=not total)
        print("\n".join(line.rstrip(" ") for line in lines), flush=True)
        if not (total := total + len(chunk)):
            break
    say(f"({count(total, 'row')})")


def _folded(headers: list[str], rows: list[list[str]], *, with_headers: bool) -> list[str]:
    from rich import box
    from rich.table import Column, Table

    columns = (Column(name, overflow="fold") for name in headers)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.show_header, output = with_headers, console()
    for row in rows:
        table.add_row(*row)
    with output.capture() as captured:
        output.print(table)
    return captured.get().splitlines()


def _padded(headers: list[str], rows: list[list[str]], *, with_headers: bool) -> list[str]:
    """The same where nothing need be folded, and far quicker."""
    from rich.cells import cell_len, set_cell_size

    rows = [headers, *rows] if with_headers else rows
    widths = [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = [_GAP.join(map(set_cell_size, row, widths)) for row in rows]
    if with_headers:
        lines.insert(1, "─" * cell_len(lines[0]))
    return lines


def print_jsonl(records: Iterable[object]) -> None:
    sys.stdout.buffer.writelines(msgspec.json.encode(record) + b"\n" for record in records)
