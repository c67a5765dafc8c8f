from typing import Annotated

from typer import Argument

from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb


def undo(
    decision: Annotated[int, Argument(metavar="NUMBER", help="As `decisions` lists it.")],
    kb: Kb,
    by: By = "",
    why: Why = "",
) -> None:
    """Take a decision back. It stays in the list, as undone.

    Example: framekb undo --kb news-kb 12
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).undo(decision, by=by, why=why))
