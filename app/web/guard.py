"""What every request must pass before it is routed, and what every response is given."""

from collections.abc import Collection
from contextlib import ExitStack, suppress
from urllib.parse import quote

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from framekb.web.failures import failure
from framekb.web.lanes import AT_ONCE, COSTLY, Lane, kind_of
from framekb.web.login import Login
from framekb.web.origins import check_host, check_origin
from framekb.web.users import Users

LONGEST_BODY, LONGEST_NOTICE = 2**20, 500

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, users: Users, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, {host.lower() for host in hosts}
        self._login = Login(users) if users else None
        self._lanes = {kind: Lane(at_once) for kind, at_once in AT_ONCE.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope, receive)
        kind, unread = kind_of(request), list[Message]()

        async def replayed() -> Message:
            return unread.pop() if unread else await receive()

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                in_lane.close()  # the work is done, however slowly the client reads
                # No copy of a page may outlast a decision or an erasure.
                caching = {"Cache-Control": "no-cache" if kind == "asset" else "no-store"}
                MutableHeaders(scope=message).update(HEADERS | caching | _notices(scope))
            await send(message)

        with ExitStack() as in_lane, suppress(ClientDisconnect):
            try:
                check_host(request, self._hosts, has_login=bool(self._login))
                check_origin(request, costly=kind in COSTLY)
                scope["user"] = await self._login.name(request) if self._login else ""
                unread.append({"type": "http.request", "body": await _body(request)})
                await self._lanes[kind].enter()
            except HTTPException as error:
                await failure(request, error)(scope, receive, with_headers)
                return
            in_lane.callback(self._lanes[kind].leave)
            # Searching as one types abandons most of its requests.
            if kind == "decision" or not await request.is_disconnected():
                await self._app(scope, replayed, with_headers)


def _notices(scope: Scope) -> dict[str, str]:
    """A standard format or a download has no place of its own for them."""
    notices = scope["desk"].kb.notices if "desk" in scope else ()
    text = "; ".join(dict.fromkeys(notice.message for notice in notices))[:LONGEST_NOTICE]
    return {"Framekb-Notice": quote(text, safe=" ,;+'`", errors="replace")} if text else {}


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LONGEST_BODY:
            raise HTTPException(413, f"the request is over {LONGEST_BODY:,} bytes; send less")
    return bytes(body)
