from typing import Annotated

from typer import Option

from framekb.cli import assertions as shared
from framekb.cli import options
from framekb.cli.options import Kb, ListFormat
from framekb.cli.terminal import print_jsonl, print_table


def facts(
    kb: Kb,
    entity: options.Entity = "",
    relation: options.Relation = "",
    article: options.Article = "",
    min_confidence: options.MinConfidence = 0,
    min_sources: options.MinSources = 1,
    since: options.Since = "",
    until: options.Until = "",
    ended: Annotated[
        bool, Option("--ended", help="Also what holds no longer, such as a dissolved marriage.")
    ] = False,
    format_: ListFormat = "table",
) -> None:
    """List the facts, each merged from all the articles that state it.

    Reprints count as one source. JSON Lines give every piece of evidence.

    Example: framekb facts --kb news-kb --relation works_for --min-sources 2
    """
    from framekb.api import KnowledgeBase

    found = KnowledgeBase(kb).facts(
        entity=entity,
        relation=relation,
        article=article,
        min_confidence=min_confidence,
        min_sources=min_sources,
        since=since,
        until=until,
        ended=ended,
    )
    if format_ == "jsonl":
        print_jsonl(found)
    else:
        print_table(shared.COLUMNS, map(shared.cells, found))
