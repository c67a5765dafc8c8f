from typing import Annotated

from typer import Argument, Option

from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb


def add_fact(
    subject: Annotated[str, Argument(metavar="SUBJECT", help="A name, an id, or new:NAME.")],
    relation: Annotated[str, Argument(metavar="RELATION", help="As `relations` lists them.")],
    object_: Annotated[str, Argument(metavar="OBJECT", help="The same, or a date.")],
    kb: Kb,
    at: Annotated[str, Option(metavar="ENTITY", help="Where a post is held.")] = "",
    start: Annotated[str, Option(metavar="DATE", help="When it began to hold.")] = "",
    end: Annotated[str, Option(metavar="DATE", help="When it ceased to hold.")] = "",
    ended: Annotated[bool, Option("--ended", help="It holds no longer.")] = False,
    by: By = "",
    why: Why = "",
) -> None:
    """State a fact on your own word. It is approved, and counts as no news source.

    Write new:NAME for an entity that no article names, or new:ORG:NAME where its type is open.

    Example: framekb add-fact --kb news-kb Whitcombe educated_at 'new:Askwold College'
    """
    from framekb.api import KnowledgeBase

    announce(
        KnowledgeBase(kb).add_fact(
            subject, relation, object_, at=at, start=start, end=end, ended=ended, by=by, why=why
        )
    )
