"""What people see: messages, progress and tables. Articles' text is shown, never obeyed."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING

import msgspec
import typer

from framekb.ontology.errors import Notice

if TYPE_CHECKING:
    from rich.console import Console

SKIPPED = 1
ROWS_A_TABLE = 500
FIRST_PAUSE, LONGEST_PAUSE = 15, 300
"""Seconds between lines of progress. Each pause is twice the last."""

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
    from rich import box
    from rich.table import Column, Table

    output, remaining, total = console(), iter(rows), 0
    while (chunk := list(islice(remaining, ROWS_A_TABLE))) or not total:
        headers = (Column(harmless(name), overflow="fold") for name in columns)
        table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        table.show_header = not total
        for row in chunk:
            table.add_row(*(harmless(" ".join(cell.split())) for cell in row))
        with output.capture() as captured:
            output.print(table)
        print("\n".join(line.rstrip(" ") for line in captured.get().splitlines()), flush=True)
        if not (total := total + len(chunk)):
            break
    say(f"({count(total, 'row')})")


def print_jsonl(records: Iterable[object]) -> None:
    sys.stdout.buffer.writelines(msgspec.json.encode(record) + b"\n" for record in records)


class ProgressLines:
    """Progress for a log: a line now and then, with the rate since the last and the time left."""

    def __init__(self, unit: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._unit, self._clock, self._pause = unit, clock, FIRST_PAUSE
        self._since, self._done, self._total = clock(), 0, 0

    def __call__(self, done: int, total: int) -> None:
        now = self._clock()
        if total != self._total or done < self._done:  # another stage
            self._since, self._done, self._total, self._pause = now, done, total, FIRST_PAUSE
        if now - self._since < self._pause or done == self._done:
            return
        rate = (done - self._done) / (now - self._since)
        pace = f"{rate:,.1f} a second" if rate >= 1 else f"{rate * 60:.1f} a minute"
        if total:
            left = _duration((total - done) / rate)
            say(f"{done:,} of {total:,} {self._unit}, {pace}, about {left} left")
        else:
            say(f"{done:,} {self._unit} read, {pace}")
        self._since, self._done, self._pause = now, done, min(2 * self._pause, LONGEST_PAUSE)


def _duration(seconds: float) -> str:
    hours, minutes = divmod(max(1, round(seconds / 60)), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, or else lines. Call it with what is done and the total, 0 if unknown."""
    if not sys.stderr.isatty():
        yield ProgressLines(unit)
        return

    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        unit,
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(unit, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


@contextmanager
def if_stopped(message: str) -> Iterator[None]:
    """Say `message` if Ctrl-C or a signal ends the block."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        say(f"framekb: {message}")
        raise
