from typing import Annotated

from typer import Argument, Option

from framekb.cli.deciding import By, Why
from framekb.cli.fixing import ArticleId, Target, tell, words_of
from framekb.cli.options import Kb
from framekb.ontology.errors import FramekbError


def fix_frame(
    article: ArticleId,
    target: Target,
    kb: Kb,
    frame: Annotated[str | None, Argument(metavar="[FRAME]", help="A FrameNet frame.")] = None,
    remove: Annotated[bool, Option("--remove", help="Take the words' frame off.")] = False,
    with_roles: Annotated[
        bool, Option("--with-roles", help="Confirm the frame's roles too, as they stand.")
    ] = False,
    by: By = "",
    why: Why = "",
) -> None:
    """Change, add, confirm or remove the frame of some words, and list what facts follow.

    Example: framekb fix-frame --kb news-kb story-7 'took over' Change_of_leadership
    """
    from framekb.api import KnowledgeBase

    if remove == (frame is not None):
        raise FramekbError("give either a frame or --remove")
    fix = KnowledgeBase(kb).fix_frame
    tell(fix(article, words_of(target), frame, with_roles=with_roles, by=by, why=why))
