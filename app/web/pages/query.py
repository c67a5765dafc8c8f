"""The SPARQL editor. Its address holds all of a query, so that it can be shared."""

import re
import time
from collections.abc import Mapping
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from msgspec import Struct

from framekb.kb.store import open_store
from framekb.ontology.errors import FramekbError
from framekb.ontology.vocabulary import PREFIXES
from framekb.queries.library import library
from framekb.queries.template import NamedQuery
from framekb.web.desk import AtDesk, ServedBase
from framekb.web.negotiation import formats_for, written
from framekb.web.pages.cells import Table, table
from framekb.web.rendering import render

router = APIRouter()

ROWS = 500
"""The most that the page shows."""
FIRST = """\
# The facts with the most independent sources.
SELECT ?subject ?relation ?object ?sources ?fact WHERE {
  ?fact a kb:Fact ; kb:sources ?sources ;
      kb:subject ?subject ; kb:relation ?relation ; kb:object ?object .
}
ORDER BY DESC(?sources)
LIMIT 50
"""
_DOWNLOADS = {"csv": "text/csv", "json": "application/json", "ttl": "text/turtle"}
_PLACE = re.compile(r"(?:SPARQL error at|the query,) line (\d+)(?:, column (\d+))?")
_PICKED = re.compile(r".* \((e-\w+)\)")
"""An entity that was chosen from the suggestions has its id after its name."""


class Draft(Struct, frozen=True):
    """What the form holds."""

    named: NamedQuery | None
    text: str
    values: Mapping[str, str]

    def parsed(self) -> NamedQuery:
        # Never by `find_query`, which would take some texts for the paths of files.
        return NamedQuery.parse("the query", self.text)

    def bound(self, kb: ServedBase) -> str:
        query, values = self.parsed(), dict[str, str | None]()
        for own in query.parameters:
            value = self.values.get(own.name, "").strip()
            if not value and own.default is None:
                raise FramekbError(f"give a value for {own.name}")
            picked = _PICKED.fullmatch(value) if own.type == "entity" else None
            values[own.name] = picked[1] if picked else value or None
        return query.bound(kb.names(), (), values)

    @property
    def is_edited(self) -> bool:
        return not self.named or self.text.strip() != self.named.sparql.strip()

    @property
    def address(self) -> str:
        given = {"name": self.named and self.named.name, "sparql": self.is_edited and self.text}
        given |= {f"${name}": value for name, value in self.values.items()}
        return urlencode({name: value for name, value in given.items() if value} | {"run": 1})


class Outcome(Struct, frozen=True):
    table: Table | None = None
    seconds: float = 0
    error: str = ""
    place: tuple[int, int] | None = None
    """The line and column of the error."""


def _draft(request: Request, name: str = "", sparql: str | None = None) -> Draft:
    if name and name not in library():
        raise HTTPException(404, f"there is no query named {name!r}")
    named = library()[name] if name else None
    text = (named.sparql if named else FIRST) if sparql is None else sparql.replace("\r\n", "\n")
    values = {key[1:]: value for key, value in request.query_params.items() if key[:1] == "$"}
    return Draft(named, text, values)


Drafted = Annotated[Draft, Depends(_draft)]


@router.get("/query")
def editor(request: Request, desk: AtDesk, draft: Drafted) -> Response:
    """A named query runs at once if it was given values, or needs none."""
    try:
        parameters = draft.parsed().parameters
    except FramekbError:
        parameters = draft.named.parameters if draft.named else ()  # running it says why
    is_ready = draft.named and all(own.default is not None for own in parameters)
    runs = is_ready or draft.values or {"run", "sparql"} & request.query_params.keys()
    outcome = _run(desk.kb, draft) if runs else None
    page = render(
        request,
        "query.html",
        draft=draft,
        parameters=parameters,
        outcome=outcome,
        library=library(),
        prefixes=PREFIXES,
    )
    page.status_code = 400 if outcome and outcome.error else 200
    return page


@router.get("/query/answer.{suffix}")
def download(desk: AtDesk, draft: Drafted, suffix: Literal["csv", "json", "ttl"]) -> Response:
    """The whole answer or an error, since a file could not say that it was cut."""
    if (content := _file(desk.kb, draft, _DOWNLOADS[suffix])) is None:
        raise FramekbError("Turtle holds a graph; use CONSTRUCT or DESCRIBE, or take CSV or JSON")
    name = draft.named.name if draft.named else "answer"
    headers = {"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}
    return Response(content, headers=headers, media_type=_DOWNLOADS[suffix])


def _file(kb: ServedBase, draft: Draft, media_type: str) -> bytes | None:
    # An error raised here would carry the answer to another thread, which Oxigraph forbids.
    with kb.answer(draft.bound(kb)) as answer:
        fits = media_type == "text/csv" or media_type in formats_for(answer)
        return written(answer, media_type, kb.notices.append) if fits else None


def _run(kb: ServedBase, draft: Draft) -> Outcome:
    started = time.monotonic()
    try:
        with kb.answer(draft.bound(kb), rows=ROWS) as answer, open_store(kb.folder) as store:
            return Outcome(table(store, answer), time.monotonic() - started)
    except FramekbError as error:
        place = _PLACE.match(str(error))
        return Outcome(error=str(error), place=place and (int(place[1]), int(place[2] or 1)))
