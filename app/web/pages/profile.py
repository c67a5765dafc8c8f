"""An entity's profile, and the lists that lie behind it."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from framekb.kb.facts.records import Named
from framekb.web.desk import AtDesk
from framekb.web.pages.connections import draw
from framekb.web.pages.filters import entity_url
from framekb.web.rendering import render

router = APIRouter()

SENTENCES, NEIGHBOURS, ARTICLES = 20, 14, 8
"""How many a profile shows, before a link to more."""
PAGE = 50


@router.get("/entity/{entity_id}")
def profile(
    request: Request, desk: AtDesk, entity_id: str, topic: str = "", offset: int = 0
) -> Response:
    entity = desk.kb.entity(entity_id)
    if entity.id and entity.id != entity_id:
        # Not for good: the merge can be undone.
        return RedirectResponse(f"{entity_url(entity.id)}?{request.url.query}".removesuffix("?"))
    if topic:
        found = desk.kb.profile(entity_id, topic=topic, limit=PAGE, offset=offset)
        return _list(request, "topic", entity, offset, profile=found, topic=topic)
    neighbours = desk.kb.neighbours(entity_id, limit=NEIGHBOURS + 1)
    return render(
        request,
        "profile.html",
        profile=desk.kb.profile(entity_id, limit=SENTENCES),
        drawings=[draw(entity, neighbours[:NEIGHBOURS], wide=wide) for wide in (True, False)],
        more_neighbours=len(neighbours) > NEIGHBOURS,
        articles=desk.kb.articles_of(entity_id, limit=ARTICLES),
    )


@router.get("/entity/{entity_id}/connections")
def connections(request: Request, desk: AtDesk, entity_id: str, offset: int = 0) -> Response:
    entity = desk.kb.entity(entity_id)
    found = desk.kb.neighbours(entity_id, limit=PAGE + 1, offset=offset)
    return _list(request, "connections", entity, offset, neighbours=found)


@router.get("/entity/{entity_id}/articles")
def articles(request: Request, desk: AtDesk, entity_id: str, offset: int = 0) -> Response:
    entity = desk.kb.entity(entity_id)
    found = desk.kb.articles_of(entity_id, limit=PAGE + 1, offset=offset)
    return _list(request, "articles", entity, offset, articles=found)


@router.get("/entity/{entity_id}/frames/{frame}")
def roles(request: Request, desk: AtDesk, entity_id: str, frame: str, offset: int = 0) -> Response:
    entity = desk.kb.entity(entity_id)
    found = desk.kb.role_sentences(entity_id, frame, limit=PAGE + 1, offset=offset)
    return _list(request, "roles", entity, offset, frame=frame, sentences=found)


def _list(request: Request, name: str, entity: Named, offset: int, **context: object) -> Response:
    template = f"entity_{name}.html"
    return render(request, template, entity=entity, offset=offset, limit=PAGE, **context)
