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
    changes = {"gone": done.gone, "less evidence": done.weakened, "claim gone": done.claims_gone}
    rows = ([change, *assertions.cells(own)] for change, found in changes.items() for own in found)
    print_table(("change", *assertions.COLUMNS), rows)
