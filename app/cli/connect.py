from typing import Annotated

from typer import Argument, Option

from framekb.cli.options import Kb
from framekb.cli.sentences import Format, Quotes, line, print_said
from framekb.cli.terminal import count, print_jsonl, say


def connect(
    one: Annotated[str, Argument(metavar="A", help="An entity's name, or its id.")],
    other: Annotated[str, Argument(metavar="B", help="Another's.")],
    kb: Kb,
    limit: Annotated[int, Option(metavar="N", help="The most chains.")] = 3,
    max_steps: Annotated[int, Option(metavar="N", help="The most links in a chain.")] = 6,
    evidence: Quotes = False,
    format_: Format = "text",
) -> None:
    """Show the shortest chains of facts between two entities.

    Well sourced links are preferred, and places are avoided. Claims are never links.

    Example: framekb connect --kb news-kb Whitcombe "Aldermoor Foundation"
    """
    from framekb.api import KnowledgeBase

    chains = KnowledgeBase(kb).connect(one, other, limit=limit, max_steps=max_steps)
    if not chains:
        say(f"no chain of facts was found within {count(max_steps, 'step')}")
    if format_ == "jsonl":
        print_jsonl(chains)
        return
    for number, chain in enumerate(chains):
        if number:
            line()
        line(" → ".join([chain.start.name, *(step.entity.name for step in chain.steps)]))
        for step in chain.steps:
            for said in step.facts:
                print_said(said, 1, evidence)
