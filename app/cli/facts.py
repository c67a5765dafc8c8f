from typing import TYPE_CHECKING, Annotated, Unpack

from typer import Option

from framekb.cli import assertions
from framekb.cli.options import Kb, ListFormat
from framekb.cli.slicing import takes_filters
from framekb.cli.terminal import print_jsonl, print_table

if TYPE_CHECKING:
    from framekb.kb.facts.listing import Filters


@takes_filters
def facts(
    kb: Kb,
    ended: Annotated[
        bool, Option("--ended", help="Also what holds no longer, such as a dissolved marriage.")
    ] = False,
    format_: ListFormat = "table",
    **filters: "Unpack[Filters]",
) -> None:
    """List the facts, each merged from all the articles that state it.

    Reprints count as one source. JSON Lines give every piece of evidence.

    Example: framekb facts --kb news-kb --relation works_for --min-sources 2
    """
    from framekb.api import KnowledgeBase

    found = KnowledgeBase(kb).facts(ended=ended, **filters)
    if format_ == "jsonl":
        print_jsonl(found)
    else:
        print_table(assertions.COLUMNS, map(assertions.cells, found))
