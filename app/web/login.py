"""HTTP Basic authentication, which browsers and SPARQL clients all speak."""

import asyncio
import hmac
import math
import secrets
import time
from base64 import b64decode
from collections import deque

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

from framekb.web.users import Users, is_right

FAILURES, SECONDS = 10, 60
"""An address, or a name, with so many failures in so long a time must wait."""


class Login:
    def __init__(self, users: Users) -> None:
        self._users = users
        self._key = secrets.token_bytes()
        self._checked: set[bytes] = set()
        """Keyed digests of what was right, since a browser sends the password with each request."""
        self._failures: deque[tuple[float, str, str]] = deque()
        self._one_at_a_time = asyncio.Lock()

    async def name(self, request: Request) -> str:
        """Who sends the request."""
        address = request.client.host if request.client else ""
        name, password = _credentials(request)
        digest = hmac.digest(self._key, repr((address, name, password)).encode(), "sha256")
        # Guesses from elsewhere at a name do not lock out its bearer, who is at work already.
        self._throttle(address, None)
        if digest in self._checked:
            return name
        async with self._one_at_a_time:
            if digest not in self._checked:
                self._throttle(address, name)
                if not await run_in_threadpool(is_right, self._users, name, password):
                    self._failures.append((time.monotonic(), address, name))
                    raise _challenge("the name or the password is wrong")
                self._checked.add(digest)
        return name

    def _throttle(self, address: str, name: str | None) -> None:
        start = time.monotonic() - SECONDS
        while self._failures and self._failures[0][0] < start:
            self._failures.popleft()
        times = [when for when, where, who in self._failures if where == address or who == name]
        if len(times) >= FAILURES:
            wait = math.ceil(times[-FAILURES] - start)
            message = f"too many failed logins; try again in {wait} s"
            raise HTTPException(429, message, {"Retry-After": str(wait)})


def _credentials(request: Request) -> tuple[str, str]:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        raise _challenge("log in with your name and password")
    try:
        name, _, password = b64decode(encoded).decode().partition(":")
    except ValueError:
        raise _challenge("send the name and password as UTF-8 in Base64") from None
    return name, password


def _challenge(message: str) -> HTTPException:
    header = 'Basic realm="framekb", charset="UTF-8"'
    return HTTPException(401, message, {"WWW-Authenticate": header})
