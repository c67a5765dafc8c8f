from typing import Annotated

from typer import Argument

from framekb.cli.deciding import By, Entity, Why, announce
from framekb.cli.options import Kb


def rename(
    entity: Entity,
    name: Annotated[str, Argument(help="The name to show.")],
    kb: Kb,
    by: By = "",
    why: Why = "",
) -> None:
    """Give an entity its name. Those that articles use stay as its aliases.

    Example: framekb rename --kb news-kb 'Ada Moreno' 'Ada Moreno Ruiz'
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).rename(entity, name, by=by, why=why))
