"""Errors as responses: a page for a browser, JSON for the API, and text for SPARQL clients."""

import sqlite3
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from msgspec import Struct, json
from starlette.exceptions import HTTPException

from framekb.kb.search.lookup import Hit, NoSuchEntityError
from framekb.kb.store import BusyError
from framekb.ontology.errors import FramekbError, NotFoundError
from framekb.queries.runner import LimitError
from framekb.web.origins import ElsewhereError
from framekb.web.rendering import render


class Failure(Struct, frozen=True, omit_defaults=True):
    error: str
    candidates: tuple[Hit, ...] = ()
    """The entities that a name may mean."""


def handle_failures(app: FastAPI) -> None:
    for kind in (FramekbError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, failure)


def failure(request: Request, error: Exception) -> Response:
    status, message, path = _status(error), _message(error), request.scope["path"]
    candidates = tuple(error.candidates) if isinstance(error, NoSuchEntityError) else ()
    response: Response
    if path.startswith("/api/"):
        body = json.encode(Failure(message, candidates))
        response = Response(body, media_type="application/json")
    elif path == "/sparql" or status in (401, 421, 429):
        # A page would show strangers the knowledge base's name, and ask them for its stylesheet.
        response = PlainTextResponse(f"{message}\n")
    elif isinstance(error, ElsewhereError):
        response = render(request, "elsewhere.html", address=_address(request))
    else:
        heading = HTTPStatus(status).phrase
        response = render(
            request, "error.html", message=message, heading=heading, candidates=candidates
        )
    response.status_code = status
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _status(error: Exception) -> int:
    match error:
        case HTTPException():
            return error.status_code
        case NotFoundError() | NoSuchEntityError():
            return 404
        case LimitError():
            return 422
    is_ours = isinstance(error, BusyError) or isinstance(error.__cause__, sqlite3.Error | OSError)
    return 503 if is_ours else 400


def _message(error: Exception) -> str:
    if isinstance(error, RequestValidationError):
        return "; ".join(f"{own['loc'][-1]}: {own['msg']}" for own in error.errors())
    message = error.detail if isinstance(error, HTTPException) else str(error)
    return message.encode(errors="replace").decode()


def _address(request: Request) -> str:
    """The same page, by a link that cannot lead to another host."""
    return f"?{request.url.query}" if request.method == "GET" else "/"
