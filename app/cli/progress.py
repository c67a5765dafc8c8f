"""How far a long job has come, and what to do if it is stopped."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from framekb.cli.terminal import say

FIRST_PAUSE, LONGEST_PAUSE = 15, 300
"""Seconds between lines of progress. Each pause is twice the last."""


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
