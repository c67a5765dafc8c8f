"""A fact or a claim, with the sentences that state it."""

from fastapi import APIRouter, Query, Request, Response

from framekb.ontology.errors import NotFoundError
from framekb.web.desk import AtDesk
from framekb.web.rendering import render

router = APIRouter()

PIECES = 20


@router.get("/fact/{fact_id}")
def fact(request: Request, desk: AtDesk, fact_id: str, offset: int = Query(0, ge=0)) -> Response:
    try:
        found = desk.kb.fact(fact_id)
    except NotFoundError as error:
        gone = "It may have been rejected or edited, or its entities merged."
        raise NotFoundError(f"No fact or claim has the id “{fact_id}”. {gone}") from error
    shown = sorted(found.evidence, key=lambda piece: piece.source)[offset : offset + PIECES]
    ids = filter(desk.kb.has_article, {piece.article for piece in shown})
    return render(
        request,
        "fact.html",
        fact=found,
        said=desk.kb.say(found),
        shown=shown,
        articles={own: desk.kb.article(own, sentences=False) for own in ids},
        offset=offset,
        limit=PIECES,
    )
