from typing import Annotated

from typer import Argument, Option

from framekb.cli.deciding import By, Entity, Why, announce
from framekb.cli.options import Kb
from framekb.ontology.errors import FramekbError


def set_link(
    entity: Entity,
    kb: Kb,
    link: Annotated[
        str | None, Argument(help="A Wikidata id, or a prefixed name such as geonames:2644688.")
    ] = None,
    clear: Annotated[bool, Option("--clear", help="Remove all of its links.")] = False,
    by: By = "",
    why: Why = "",
) -> None:
    """Link an entity to an outside record, or to none.

    Example: framekb set-link --kb news-kb 'Ada Moreno' Q42
    """
    from framekb.api import KnowledgeBase

    if clear == (link is not None):
        raise FramekbError("give either a link, such as Q42, or --clear")
    announce(KnowledgeBase(kb).set_link(entity, link, by=by, why=why))
