from typing import Annotated

from typer import Argument

from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb


def promote(
    claim: Annotated[str, Argument(metavar="ID", help="A claim's id, as `claims` lists it.")],
    kb: Kb,
    by: By = "",
    why: Why = "",
) -> None:
    """Make a claim an approved fact. A negated or denied one is refused.

    Example: framekb promote --kb news-kb c-3c1d07a9e5b24f68d0c7 --why 'Convicted on 3 May'
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).promote(claim, by=by, why=why))
