"""The log of decisions."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from framekb.kb.decisions.records import State
from framekb.web.desk import AtDesk
from framekb.web.rendering import render

router = APIRouter()

ROWS = 50


@router.get("/decisions")
def decisions(
    request: Request,
    desk: AtDesk,
    state: State | None = None,
    text: str = "",
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    words = text.casefold().split()
    found = [
        own
        for own in desk.kb.decisions()
        if all(word in f"{own.kind} {own.summary} {own.by} {own.why}".casefold() for word in words)
    ]
    shown = [own for own in found if state in (None, own.state)]
    return render(
        request,
        "decisions.html",
        decisions=shown[offset : offset + ROWS],
        more=len(shown) > offset + ROWS,
        counts=Counter(own.state for own in found),
        state=state,
        text=text,
        offset=offset,
        limit=ROWS,
    )
