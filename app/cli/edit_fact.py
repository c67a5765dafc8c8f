from typing import Annotated

from typer import Argument, Option

from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb

_Entity = Annotated[str | None, Option(metavar="ENTITY", help="A name, an id, or new:NAME.")]
_Date = Annotated[str | None, Option(metavar="DATE", help="A year, month or day; '' clears it.")]


def edit_fact(
    fact: Annotated[str, Argument(metavar="ID", help="A fact's id, as `facts` lists it.")],
    kb: Kb,
    subject: _Entity = None,
    relation: Annotated[str | None, Option(metavar="NAME", help="Another relation.")] = None,
    object_: Annotated[
        str | None, Option("--object", metavar="ENTITY", help="The same, or a date.")
    ] = None,
    at: _Entity = None,
    start: _Date = None,
    end: _Date = None,
    ended: Annotated[
        bool | None, Option("--ended/--current", help="Whether it holds no longer.")
    ] = None,
    by: By = "",
    why: Why = "",
) -> None:
    """Replace a wrong fact with the right one. The wrong one stays out if an article repeats it.

    Example: framekb edit-fact --kb news-kb f-3c1d07a9e5b24f68d0c7 --end 2021-03
    """
    from framekb.api import KnowledgeBase

    decision = KnowledgeBase(kb).edit_fact(
        fact,
        subject=subject,
        relation=relation,
        object=object_,
        at=at,
        start=start,
        end=end,
        ended=ended,
        by=by,
        why=why,
    )
    announce(decision)
