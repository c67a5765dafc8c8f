from framekb.cli.deciding import By, Entity, Why, announce
from framekb.cli.options import Kb


def keep_apart(one: Entity, other: Entity, kb: Kb, by: By = "", why: Why = "") -> None:
    """Say that two entities are two, whatever later articles suggest.

    Example: framekb keep-apart --kb news-kb 'Frido Walker' 'Frido Welker'
    """
    from framekb.api import KnowledgeBase

    announce(KnowledgeBase(kb).keep_apart(one, other, by=by, why=why))
