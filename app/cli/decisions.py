from typing import Annotated, Literal

from typer import Option

from framekb.cli.options import Kb, ListFormat
from framekb.cli.terminal import print_jsonl, print_table


def decisions(
    kb: Kb,
    state: Annotated[
        Literal["in force", "unmatched", "undone"] | None,
        Option(help="An unmatched one finds no text to apply to any more."),
    ] = None,
    limit: Annotated[int | None, Option(min=0, help="The most to list.")] = None,
    offset: Annotated[int, Option(min=0, help="How many to pass over.")] = 0,
    format_: ListFormat = "table",
) -> None:
    """List what editors have decided, the latest first.

    Example: framekb decisions --kb news-kb --state unmatched
    """
    from framekb.api import KnowledgeBase

    found = KnowledgeBase(kb).decisions(state, limit=limit, offset=offset)
    if format_ == "jsonl":
        print_jsonl(found)
    else:
        rows = ([str(d.id), d.kind, d.summary, d.state, d.by, d.made, d.why] for d in found)
        print_table(("number", "kind", "what", "state", "by", "when", "why"), rows)
