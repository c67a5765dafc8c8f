"""A box to paste text into, and its parse."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from framekb.ontology.errors import FramekbError
from framekb.ontology.languages import LANGUAGES
from framekb.web.api.asking import LONGEST_TEXT, parse
from framekb.web.desk import AtDesk
from framekb.web.rendering import render

router = APIRouter()


@router.get("/parse")
def box(request: Request) -> Response:
    return render(request, "parse.html", languages=LANGUAGES)


@router.post("/parse")
def parsed(
    request: Request,
    desk: AtDesk,
    text: Annotated[str, Body()],
    lang: Annotated[str, Body()] = "",
    date: Annotated[str, Body()] = "",
) -> Response:
    """The part of the page below the box."""
    if len(text) > LONGEST_TEXT:
        raise FramekbError(
            f"the text has {len(text):,} characters; paste up to {LONGEST_TEXT:,}, "
            "or use `framekb parse`"
        )
    found = parse(desk.kb, text, lang, date)
    mentioned = (own.entity for own in found.annotated.mentions if own.kind == "name")
    names = list(dict.fromkeys(mentioned))
    return render(request, "parsed.html", preview=found, names=names, languages=LANGUAGES)
