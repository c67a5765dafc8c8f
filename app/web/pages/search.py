"""The home page, and the results of a search."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from framekb.ontology.extraction import EntityType
from framekb.web.desk import AtDesk
from framekb.web.rendering import render

router = APIRouter()

HITS = 25


@router.get("/")
def home(
    request: Request,
    desk: AtDesk,
    q: str = "",
    type: EntityType | Literal[""] = "",
    offset: int = 0,
) -> Response:
    if not q.strip():
        return render(request, "home.html", overview=desk.kb.overview(limit=12))
    hits = desk.kb.search(q, type=type or None, limit=HITS + 1, offset=offset)
    return render(request, "search.html", hits=hits, q=q, type=type, offset=offset, limit=HITS)
