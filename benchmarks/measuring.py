"""Wall time and peak memory of a command, a Python call or a request, and tables of them."""

import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from pathlib import Path
from threading import Event, Thread
from typing import Any, NamedTuple

import psutil

FRAMEKB = (sys.executable, "-P", "-m", "framekb")
REPEATS, SECONDS_TO_REPEAT = 3, 2


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0
    """The peak of a process and its children together."""
    result: Any = None


class FailedError(Exception):
    pass


def quickest(action: Callable[[], object]) -> Cost:
    """The best of a few runs, so without lazy imports. A slow action runs once."""
    runs: list[float] = []
    while len(runs) < REPEATS and sum(runs) < SECONDS_TO_REPEAT:
        started = time.perf_counter()
        action()
        runs.append(time.perf_counter() - started)
    return Cost(min(runs))


def apart(action: Callable[[], Cost], cap: float | None = None) -> Cost:
    """Run it in a fork, and add its peak memory. Past `cap` seconds it raises `TimeoutError`."""
    ours, theirs = (context := get_context("fork")).Pipe()
    child = context.Process(target=lambda: theirs.send(_with_peak(action)))
    child.start()
    theirs.close()
    try:
        if not ours.poll(cap):
            child.kill()
            raise TimeoutError
        return ours.recv()
    except EOFError:
        raise FailedError("see the traceback above") from None
    finally:
        child.join()


def command(*arguments: object, output: Path = Path(os.devnull), statuses: str = "0") -> Cost:
    """One whole framekb process, which must exit with one of the digits in `statuses`."""
    # A child inherits its parent's peak memory, so a small process starts it.
    line = [sys.executable, __file__, output, *FRAMEKB, *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True)
    seconds, megabytes, status = done.stdout.split()
    if status not in statuses or "Traceback" in done.stderr:
        raise FailedError(done.stderr.strip())
    return Cost(float(seconds), float(megabytes))


@contextmanager
def served(kb: Path) -> Iterator[tuple[str, int]]:
    """The address and the process id of a desk on loopback."""
    line = [*FRAMEKB, "serve", "--kb", kb, "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        if not (url := re.search(r"http://[\d.:]+", first := server.stderr.readline())):
            raise FailedError(first + server.stderr.read())
        Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
        try:
            yield url[0], server.pid
        finally:
            server.terminate()


@contextmanager
def watching(pid: int) -> Iterator[list[float]]:
    """Samples of the megabytes that a process and its children hold together."""
    samples, over, process = [0.0], Event(), psutil.Process(pid)

    def sample() -> None:
        while not over.wait(0.25):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                samples.append(sum(own.memory_info().rss for own in family) / 1e6)

    Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        over.set()


def figure(number: float) -> str:
    """Two digits after the point under 1, one under 10, and otherwise none."""
    return f"{number:,.{(number < 10) + (number < 1)}f}"


def heading(*columns: str) -> None:
    print()
    row(columns)
    row(["---", *["---:"] * len(columns[1:])])


def row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _with_peak(action: Callable[[], Cost]) -> Cost:
    with watching(os.getpid()) as samples:
        cost = action()
    own = _megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return cost._replace(megabytes=max(own, *samples))


def _megabytes(maxrss: int) -> float:
    return maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def _launch(output: str, *line: str) -> None:
    with Path(output).open("wb") as stream:
        started, child = time.perf_counter(), subprocess.Popen(line, stdout=stream)
        with watching(child.pid) as samples:
            _, status, usage = os.wait4(child.pid, 0)
    peak = max(_megabytes(usage.ru_maxrss), *samples)
    print(time.perf_counter() - started, peak, os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    _launch(*sys.argv[1:])
