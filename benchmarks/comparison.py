"""Timing features in each of their ways and at each size, as one table."""

import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

import httpx
import peers
from catalogue import Feature
from measuring import (
    Cost,
    FailedError,
    apart,
    command,
    figure,
    heading,
    quickest,
    row,
    served,
    watching,
)
from workloads import Workload

SLOW = 5
"""Seconds. A slower command is not run again from Python, which would save only its start-up."""
COLUMNS = ("Command ms", "MB", "Python ms", "MB", "HTTP ms", "Peer ÷ framekb")


def compare(
    catalogues: dict[Workload, list[Feature]], only: str, cap: float, *, full: bool
) -> bool:
    """Print the table, and say whether anything failed."""
    failed, loads, desks, peaks = False, list(catalogues), {}, []
    print("Each cell is for", " / ".join(f"{load.size:,}" for load in loads), "articles.")
    heading("Feature", *COLUMNS)
    with ExitStack() as stack:
        for load in loads:
            url, pid = stack.enter_context(served(load.folder))
            desks[load] = stack.enter_context(httpx.Client(base_url=url, timeout=120))
            peaks.append(stack.enter_context(watching(pid)))
        for alike in zip(*catalogues.values(), strict=True):
            if not re.search(only, name := alike[0].name):
                continue
            columns = []
            for load, feature in zip(loads, alike, strict=True):
                whole = full or load is loads[0]
                try:
                    columns.append(_cells(load, feature, desks[load], cap, whole=whole))
                except (FailedError, httpx.HTTPError) as error:
                    print(f"{name} failed at {load.size:,} articles: {error}", file=sys.stderr)
                    columns.append(["failed"] * len(COLUMNS))
                    failed = True
            cells = [_joined(sizes) for sizes in zip(*columns, strict=True)]
            row([name, *cells[:-1], f"{alike[0].peer[0]}: {cells[-1]}" if alike[0].peer else ""])
    print("\nThe desk's peak:", " / ".join(f"{max(own):,.0f}" for own in peaks), "MB.")
    return failed


def _cells(
    load: Workload, feature: Feature, desk: httpx.Client, cap: float, *, whole: bool
) -> list[str]:
    if feature.is_long and not whole:
        return [""] * len(COLUMNS)
    if feature.prepare:
        feature.prepare()
    process = call = request = None
    if feature.command:
        process = command(*feature.command, statuses=feature.statuses)
    if feature.call and not (process and process.seconds > SLOW):
        call = apart(lambda: quickest(partial(_finish, feature)))
    if feature.path:
        request = quickest(partial(_ask, desk, feature))
    ours = call or process
    ratio = _ratio(load, feature, ours.seconds, cap) if feature.peer and ours and whole else ""
    return [*_both(process), *_both(call), _both(request)[0], ratio]


def _finish(feature: Feature) -> None:
    assert feature.call
    if isinstance(result := feature.call(), Iterator):
        deque(result, maxlen=0)


def _ask(desk: httpx.Client, feature: Feature) -> None:
    body = feature.body and feature.body()
    response = desk.request("POST" if body else "GET", feature.path, json=body)
    if not response.is_success:
        raise FailedError(f"{response.status_code} {response.text[:200]}")


def _ratio(load: Workload, feature: Feature, ours: float, cap: float) -> str:
    assert feature.peer
    name, run = feature.peer
    if name in peers.NEED_THE_GRAPH:
        peers.in_memory(load.kb)  # once, for all the forks
    try:
        return figure(apart(run, cap).seconds / ours)
    except TimeoutError:
        return f"> {figure(cap / ours)}"


def _both(cost: Cost | None) -> tuple[str, str]:
    return (figure(1000 * cost.seconds), f"{cost.megabytes:,.0f}") if cost else ("", "")


def _joined(cells: tuple[str, ...]) -> str:
    return " / ".join(cell or "–" for cell in cells) if any(cells) else ""
