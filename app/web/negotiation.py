"""The media types of a query's answer, and which of them a client prefers."""

import io
from collections.abc import Collection

import mimeparse
import pyoxigraph as ox
from fastapi import HTTPException, Request

from framekb.kb.export.characters import writable
from framekb.kb.export.rdfxml import as_rdfxml
from framekb.ontology.errors import Report
from framekb.ontology.vocabulary import PREFIXES
from framekb.queries.answers import write_csv
from framekb.queries.runner import Answer

# In our order of preference.
TABLES = {
    "application/sparql-results+json": ox.QueryResultsFormat.JSON,
    "application/sparql-results+xml": ox.QueryResultsFormat.XML,
    "text/csv": ox.QueryResultsFormat.CSV,
    "text/tab-separated-values": ox.QueryResultsFormat.TSV,
    "application/json": ox.QueryResultsFormat.JSON,
    "application/xml": ox.QueryResultsFormat.XML,
}
GRAPHS = {
    "text/turtle": ox.RdfFormat.TURTLE,
    "application/n-triples": ox.RdfFormat.N_TRIPLES,
    "application/rdf+xml": ox.RdfFormat.RDF_XML,
    "application/ld+json": ox.RdfFormat.JSON_LD,
    "application/json": ox.RdfFormat.JSON_LD,
    "application/xml": ox.RdfFormat.RDF_XML,
}


def content_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def formats_for(answer: Answer) -> Collection[str]:
    return GRAPHS if isinstance(answer, ox.QuadParser) else TABLES


def choose(accept: str, offered: Collection[str]) -> str:
    try:
        # Of equals, it takes the last.
        best = mimeparse.best_match([*offered][::-1], accept.lower().strip() or "*/*")
    except ValueError:
        raise HTTPException(400, f"the Accept header {accept!r} cannot be read") from None
    if not best:
        raise HTTPException(406, f"accept one of {', '.join(dict.fromkeys(offered))}")
    return str(best)


def written(answer: Answer, media_type: str, report: Report) -> bytes:
    output = io.BytesIO()
    if media_type == "text/csv":
        write_csv(answer, output)
    elif not isinstance(answer, ox.QuadParser):
        answer.serialize(output, TABLES[media_type])
        if TABLES[media_type] == ox.QueryResultsFormat.XML:
            # A parser would read a bare carriage return as a line feed.
            return writable(output.getvalue().decode(), "", report).replace("\r", "&#13;").encode()
    elif GRAPHS[media_type] == ox.RdfFormat.RDF_XML:
        as_rdfxml(answer, output, PREFIXES, report)
    else:
        prefixes = PREFIXES if media_type == "text/turtle" else None
        ox.serialize(answer, output, GRAPHS[media_type], prefixes=prefixes)
    return output.getvalue()
