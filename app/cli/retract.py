from typing import Annotated

from typer import Argument

from framekb.cli import assertions
from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb, ListFormat
from framekb.cli.terminal import print_jsonl, print_table


def retract(
    articles: Annotated[list[str], Argument(metavar="ID...", help="The articles' ids.")],
    kb: Kb,
    by: By = "",
    why: Why = "",
    format_: ListFormat = "table",
) -> None:
    """Take articles out, and list the facts that go or lose evidence.

    The same text stays out of later builds. A corrected story with the same id comes in.

    Example: framekb retract --kb news-kb story-7 --why 'Killed by the desk'
    """
    from framekb.api import KnowledgeBase

    done = KnowledgeBase(kb).retract(articles, by=by, why=why)
    if format_ == "jsonl":
        print_jsonl([done])
        return
    announce(done.decision)
    rows = [
        *(["gone", *assertions.cells(fact)] for fact in done.gone),
        *(["less evidence", *assertions.cells(fact)] for fact in done.weakened),
        *(["claim gone", *assertions.cells(claim)] for claim in done.claims_gone),
    ]
    print_table(("change", *assertions.COLUMNS), rows)
