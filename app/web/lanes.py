"""How many requests of each kind are worked on at once, so that no kind holds up another."""

import asyncio
from typing import Literal

from fastapi import HTTPException, Request

Kind = Literal["query", "parse", "connect", "decision", "listing", "read", "asset"]

# Python runs one thread at a time, so that more readers would only lose their order.
AT_ONCE: dict[Kind, int] = {
    "query": 2,
    "parse": 1,
    "connect": 1,
    "decision": 1,
    "listing": 2,
    "read": 3,
    "asset": 16,
}
COSTLY = ("query", "parse", "connect")
MOST_WAITING, LONGEST_WAIT = 200, 60

_KINDS: dict[str, Kind] = {
    "sparql": "query",
    "query": "query",
    "parse": "parse",
    "connect": "connect",
}
_LISTINGS = ("review", "facts", "claims", "mentions", "corrections", "frames", "status")
"""Reads that may go through the whole knowledge base."""


def kind_of(request: Request) -> Kind:
    """It goes by the path, so that a page and its twin in the API share a lane."""
    first, _, rest = request.scope["path"].removeprefix("/api")[1:].partition("/")
    is_post = request.method == "POST"
    if first in _KINDS and (is_post or rest or request.scope["query_string"]):
        return _KINDS[first]
    if is_post:
        return "decision"
    return "asset" if first == "static" else "listing" if first in _LISTINGS else "read"


class Lane:
    """First come, first served. A request that waits holds no thread."""

    def __init__(self, at_once: int) -> None:
        self._free, self._waiting = asyncio.Semaphore(at_once), 0

    async def enter(self) -> None:
        busy = HTTPException(503, "the desk is busy; try again shortly", {"Retry-After": "5"})
        if self._waiting >= MOST_WAITING:
            raise busy
        self._waiting += 1
        try:
            async with asyncio.timeout(LONGEST_WAIT):
                await self._free.acquire()
        except TimeoutError:
            raise busy from None
        finally:
            self._waiting -= 1

    def leave(self) -> None:
        self._free.release()
