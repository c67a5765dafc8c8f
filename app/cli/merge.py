from framekb.cli.deciding import By, Entity, Why, announce
from framekb.cli.options import Kb


def merge(one: Entity, other: Entity, kb: Kb, by: By = "", why: Why = "") -> None:
    """Make one entity of two. Later articles with either name go to it.

    Example: framekb merge --kb news-kb 'Muammar Qaddafi' 'Muammar Gaddafi'
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).merge(one, other, by=by, why=why))
