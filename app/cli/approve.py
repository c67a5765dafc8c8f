from typing import Annotated

from typer import Argument

from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb


def approve(
    fact: Annotated[str, Argument(metavar="ID", help="A fact's id, as `facts` lists it.")],
    kb: Kb,
    by: By = "",
    why: Why = "",
) -> None:
    """Vouch for a fact. A killing that rests on one source is published only once it is approved.

    Example: framekb approve --kb news-kb f-3c1d07a9e5b24f68d0c7 --why 'Court record'
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).approve(fact, by=by, why=why))
