"""The SPARQL 1.1 Protocol, for queries."""

from typing import Annotated
from urllib.parse import parse_qs

import pyoxigraph as ox
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from framekb.ontology.errors import FramekbError, Notice, warn
from framekb.queries.runner import Dataset
from framekb.web.desk import AtDesk
from framekb.web.negotiation import GRAPHS, TABLES, choose, content_type, formats_for, written

router = APIRouter()

FORM, QUERY = "application/x-www-form-urlencoded", "application/sparql-query"

Parameters = dict[str, list[str]]


async def _parameters(request: Request) -> Parameters:
    """The protocol's parameters, in whichever of its three ways they are sent."""
    encoded, body = request.scope["query_string"], await request.body()
    sent_as = content_type(request) if request.method == "POST" else ""
    if request.method == "POST" and sent_as not in (FORM, QUERY, "application/sparql-update"):
        raise HTTPException(415, f"send the query as {QUERY}, or as `query` in {FORM}")
    try:
        given = parse_qs(
            (encoded + b"&" + body if sent_as == FORM else encoded).decode(),
            keep_blank_values=True,
            errors="strict",
        )
        if sent_as == QUERY:
            given.setdefault("query", []).append(body.decode("utf-8-sig"))
    except UnicodeError:
        raise FramekbError("the request is not UTF-8 text; send it as UTF-8") from None
    if "update" in given or sent_as == "application/sparql-update":
        raise HTTPException(403, "this endpoint only reads; change the graph through /api")
    return given


@router.api_route("/sparql", methods=["GET", "HEAD", "POST"])
def sparql(
    request: Request, desk: AtDesk, given: Annotated[Parameters, Depends(_parameters)]
) -> Response:
    accept, queries = request.headers.get("accept", ""), given.get("query", [])
    if not queries and request.method != "POST":
        return _about(request, accept)
    if len(queries) != 1:
        raise FramekbError(f"give one `query`, not {len(queries)}")
    choose(accept, [*TABLES, *GRAPHS])  # before the work is done
    dataset = _dataset(given)
    with desk.kb.answer(queries[0], dataset=dataset) as answer:
        media_type = choose(accept, formats_for(answer))
        body = written(answer, media_type, desk.kb.notices.append)
    if any(notice.skipped for notice in desk.kb.notices):
        raise HTTPException(406, "RDF/XML cannot name a property or class here; accept text/turtle")
    if dataset:
        remedy = "name none, to ask the knowledge base"
        desk.kb.notices.append(Notice("", f"every named graph is empty; {remedy}"))
    return Response(body, headers={"Vary": "Accept"}, media_type=media_type)


def _dataset(given: Parameters) -> Dataset | None:
    # A form sends its empty fields too.
    default, named = (
        tuple(filter(None, given.get(f"{part}-graph-uri", ()))) for part in ("default", "named")
    )
    for iri in (*default, *named):
        try:
            ox.NamedNode(iri)
        except ValueError:
            raise FramekbError(f"{iri!r} is not a graph's IRI") from None
    return Dataset(default, named) if default or named else None


def _about(request: Request, accept: str) -> Response:
    """The service description, or the editor for a browser."""
    media_type, headers = choose(accept, [*GRAPHS, "text/html"]), {"Vary": "Accept"}
    if media_type == "text/html":
        return RedirectResponse("/query", 303, headers)
    formats = dict.fromkeys([*(f.iri for f in TABLES.values()), *(f.iri for f in GRAPHS.values())])
    description = f"""
        @prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
        [] a sd:Service ; sd:endpoint <{request.url.replace(query="")}> ;
            sd:supportedLanguage sd:SPARQL11Query ;
            sd:resultFormat {", ".join(f"<{iri}>" for iri in formats)} ;
            sd:defaultDataset [ a sd:Dataset ; sd:defaultGraph [ a sd:Graph ] ] ."""
    body = written(ox.parse(description, ox.RdfFormat.TURTLE, lenient=True), media_type, warn)
    return Response(body, headers=headers, media_type=media_type)
