"""Errors as responses: a page for a browser, JSON for the API, and text for SPARQL clients."""

from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from framekb.ontology.errors import FramekbError
from framekb.web.rendering import render


def handle_failures(app: FastAPI) -> None:
    for kind in (FramekbError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _respond)


def _respond(request: Request, error: Exception) -> Response:
    status, message = 400, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    if request.url.path.startswith(("/api/", "/sparql")):
        return JSONResponse({"error": message}, status)
    page = render(request, "error.html", message=message, heading=HTTPStatus(status).phrase)
    page.status_code = status
    return page
