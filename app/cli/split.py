from typing import Annotated

from typer import Option

from framekb.cli.deciding import By, Entity, Why, announce
from framekb.cli.options import Kb


def split(
    entity: Entity,
    kb: Kb,
    article: Annotated[
        list[str] | None,
        Option(metavar="ID", help="Take its mentions in this article. Repeatable."),
    ] = None,
    name: Annotated[str, Option(metavar="TEXT", help="Take those under this spelling.")] = "",
    by: By = "",
    why: Why = "",
) -> None:
    """Make a new entity of some of an entity's mentions.

    Example: framekb split --kb news-kb Norvel --name 'Norvel Limited'
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).split(entity, article or (), name=name, by=by, why=why))
