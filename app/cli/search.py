from typing import Annotated, Literal

from typer import Argument, Option

from framekb.cli.options import Kb, Limit, ListFormat, Offset
from framekb.cli.terminal import print_jsonl, print_table


def search(
    text: Annotated[list[str], Argument(metavar="NAME...", help="A name, or the start of one.")],
    kb: Kb,
    type_: Annotated[
        Literal["PER", "ORG", "LOC", "PRIZE", "POST"] | None,
        Option("--type", help="Only entities of this type."),
    ] = None,
    limit: Limit = 10,
    offset: Offset = 0,
    format_: ListFormat = "table",
) -> None:
    """Find entities by name, whatever the accents, inflection, acronyms or small typos.

    Example: framekb search --kb news-kb whitcomb
    """
    from framekb.api import KnowledgeBase

    hits = KnowledgeBase(kb).search(" ".join(text), type=type_, limit=limit, offset=offset)
    if format_ == "jsonl":
        print_jsonl(hits)
        return
    print_table(
        ["name", "description", "articles", "match", "id"],
        (
            [
                *(hit.name, hit.description, f"{hit.articles:,}"),
                hit.how if hit.matched == hit.name else f"{hit.how}: {hit.matched}",
                hit.id,
            ]
            for hit in hits
        ),
    )
