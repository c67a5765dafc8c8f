import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from framekb.cli.terminal import Notices, harmless, print_jsonl, print_table, say
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.api.base.querying import Answering
    from framekb.queries.template import NamedQuery

Format = Literal["table", "csv", "json"]


def query(
    given: Annotated[
        str | None,
        Argument(metavar="[QUERY]", help="A query's name, a .rq file, SPARQL, or - for stdin."),
    ] = None,
    values: Annotated[
        list[str] | None,
        Argument(metavar="[[NAME=]VALUE]...", help="Its parameters, by name or in order."),
    ] = None,
    kb: Annotated[
        Path | None, Option("--kb", metavar="DIR", help="The knowledge base's folder.")
    ] = None,
    endpoint: Annotated[
        str | None, Option(metavar="URL", help="A SPARQL server to ask, in place of --kb.")
    ] = None,
    graph: Annotated[
        str | None,
        Option(metavar="IRI", help="The server's named graph. [default: as for publish]"),
    ] = None,
    base: Annotated[
        str,
        Option(metavar="IRI", help="The base IRI of the server's copy. [default: as published]"),
    ] = "",
    queries: Annotated[
        Path | None, Option(metavar="DIR", help="A folder of your own named queries.")
    ] = None,
    list_: Annotated[
        bool, Option("--list", help="List the named queries, or describe QUERY.")
    ] = False,
    format_: Annotated[
        Format, Option("--format", help="json is the W3C results format, or JSON-LD for a graph.")
    ] = "table",
    timeout: Annotated[float, Option(metavar="SECONDS", help="When to give up.")] = 30,
) -> None:
    """Run a named query, or any SPARQL SELECT, ASK, CONSTRUCT or DESCRIBE.

    With no QUERY, it lists the named ones. The graph's prefixes (kb:, frame:, role:, id:, schema:,
    rdfs: and others) are predeclared.

    Example: framekb query --kb news-kb who-led "Halvard Marine" year=2022
    """
    from framekb.ontology.utf8 import decoded
    from framekb.queries import answers
    from framekb.queries.library import find_query, library
    from framekb.queries.template import NamedQuery

    if given is None:
        _list(list(library(queries).values()), format_)
        return
    if given == "-":
        found = NamedQuery.parse("the query", decoded(sys.stdin.buffer.read(), "standard input"))
    else:
        found = find_query(given, queries)
    if list_:
        _describe(found, format_)
        return
    asked, named = _asked(kb, endpoint, graph, base), found.assigned(values or ())
    with asked.stream(found, timeout=timeout, queries=None, **named) as answer:
        if format_ == "table":
            columns, rows = answers.tabulate(answer)
            print_table(columns, ([answers.abbreviated(term) for term in row] for row in rows))
        else:
            (answers.write_csv if format_ == "csv" else answers.write_json)(
                answer, sys.stdout.buffer
            )


def _asked(kb: Path | None, endpoint: str | None, graph: str | None, base: str) -> "Answering":
    if endpoint is not None and not kb:
        from framekb.api.endpoint import Endpoint

        return Endpoint(endpoint, graph, base, Notices())
    if not kb or endpoint is not None:
        raise FramekbError("give either --kb DIR or --endpoint URL")
    if graph or base:
        raise FramekbError("--graph and --base describe a server's copy; use them with --endpoint")
    from framekb.api import KnowledgeBase

    return KnowledgeBase(kb, Notices())


def _list(queries: "list[NamedQuery]", format_: Format) -> None:
    if format_ == "table":
        print_table(("query", "answers"), ((found.usage(), found.summary) for found in queries))
        say("`framekb query --list NAME` describes one")
    else:
        _print_json(queries, format_)


def _describe(found: "NamedQuery", format_: Format) -> None:
    if format_ != "table":
        _print_json(found, format_)
        return
    parameters = "\n".join(
        f"  {p.name} ({p.type}){p.description and ': '}{p.description}" for p in found.parameters
    )
    values = (f"{name}={shlex.quote(value)}" for name, value in found.example.items())
    example = " ".join(["Example: framekb query --kb DIR", found.name, *values])
    parts = found.usage(), found.summary, found.description, parameters, found.example and example
    print(harmless("\n\n".join(part for part in parts if part)))


def _print_json(listed: object, format_: Format) -> None:
    if format_ == "csv":
        raise FramekbError("named queries are listed as a table or as json")
    print_jsonl([listed])
