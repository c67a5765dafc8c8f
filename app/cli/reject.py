from typing import Annotated

from typer import Argument

from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb


def reject(
    fact: Annotated[str, Argument(metavar="ID", help="Its id, as `facts` or `claims` lists it.")],
    kb: Kb,
    by: By = "",
    why: Why = "",
) -> None:
    """Remove a fact or a claim, whichever article states it, now or later.

    Example: framekb reject --kb news-kb f-3c1d07a9e5b24f68d0c7 --why 'A namesake'
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).reject(fact, by=by, why=why))
