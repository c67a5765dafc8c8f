"""The frame browser."""

from urllib.parse import quote
from xml.etree.ElementTree import Element, fromstring, tostring

from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from framekb.api.ontology import draw_frame
from framekb.ontology.inventory import framenet
from framekb.ontology.languages import LANGUAGES
from framekb.web.desk import AtDesk
from framekb.web.rendering import render

router = APIRouter()

FRAMES, INSTANCES = 50, 10
"""How many are on a page."""


@router.get("/frames")
def frames(
    request: Request, desk: AtDesk, text: str = "", every: bool = False, offset: int = 0
) -> Response:
    """Those in use here, unless there is a search or `every` one is asked for."""
    used = not every and not text.strip()
    found = desk.kb.frames(text, used=used, limit=FRAMES, offset=offset)
    return render(
        request, "frames.html", found=found, text=text, used=used, offset=offset, limit=FRAMES
    )


@router.get("/frames/{name}")
def frame(
    request: Request, desk: AtDesk, name: str, claims: bool = False, word: str = "", offset: int = 0
) -> Response:
    described = desk.kb.frame(name)
    words = [own for listed in described.words.values() for own in listed if own.lemma == word]
    counted = words if word else [described]
    return render(
        request,
        "frame.html",
        frame=described,
        languages=LANGUAGES,
        drawing=_drawing(name) if described.related else None,
        uses=desk.kb.frame_instances(
            name, claims=claims, word=word, limit=INSTANCES, offset=offset
        ),
        totals=(sum(own.instances for own in counted), sum(own.claims for own in counted)),
        claims=claims,
        word=word,
        offset=offset,
        limit=INSTANCES,
    )


def _drawing(name: str) -> Markup:
    """The frame's neighbourhood, in which each other frame's name is a link."""
    picture = fromstring(draw_frame(name))
    picture.set("role", "group")
    for number, part in enumerate(picture):
        if part.text != name and part.text in framenet().frames:
            picture[number] = Element("a", href=f"/frames/{quote(part.text)}")
            picture[number].append(part)
    for part in picture.iter():
        part.tag = part.tag.rpartition("}")[2]
    return Markup(tostring(picture, encoding="unicode"))
