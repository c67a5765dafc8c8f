from typing import Annotated

from typer import Argument

from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb


def dismiss(
    item: Annotated[str, Argument(metavar="ID", help="Its id, as `queue` lists it.")],
    kb: Kb,
    by: By = "",
    why: Why = "",
) -> None:
    """Say that an item of the review queue is fine as it is. No fact changes.

    Example: framekb dismiss --kb news-kb k-5e0c9b7d41a2f3688c10 --why 'She was widowed'
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).dismiss(item, by=by, why=why))
