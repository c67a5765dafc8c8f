"""The operations, their description and its reference page, at their addresses."""

from functools import partial

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from msgspec import json
from starlette.concurrency import run_in_threadpool

from framekb.web.api.catalogue import OPERATIONS
from framekb.web.api.description import FAILURES, describe
from framekb.web.api.operations import Operation
from framekb.web.desk import desk_of
from framekb.web.negotiation import content_type
from framekb.web.rendering import render

router = APIRouter()


@router.get("/openapi.json")
def openapi(request: Request) -> Response:
    return JSONResponse(describe(has_login=bool(desk_of(request).editor)))


@router.get("/api")
def reference(request: Request) -> Response:
    return render(request, "api.html", api=describe(has_login=False), failures=FAILURES)


async def _respond(operation: Operation, request: Request) -> Response:
    if operation.method == "GET":
        arguments = operation.from_query(request.query_params)
    elif content_type(request) == "application/json":
        arguments = operation.from_json(await request.body())
    else:
        # Another site's page can post a form or plain text without asking, but not JSON.
        raise HTTPException(415, "send the arguments as JSON, with Content-Type: application/json")
    result = await run_in_threadpool(operation, desk_of(request), arguments)
    return Response(json.encode(result), media_type="application/json")


for _own in OPERATIONS:
    router.add_route(_own.path, partial(_respond, _own), [_own.method], _own.name)
