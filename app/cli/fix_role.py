from typing import Annotated

from typer import Argument, Option

from framekb.cli.deciding import By, Why
from framekb.cli.fixing import ArticleId, Target, tell, words_of
from framekb.cli.options import Kb
from framekb.ontology.errors import FramekbError


def fix_role(
    article: ArticleId,
    target: Target,
    role: Annotated[str, Argument(metavar="ROLE", help="One of the frame's roles.")],
    kb: Kb,
    words: Annotated[
        str | None, Argument(metavar="[WORDS]", help="The words that fill it, or START:END.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Leave the role empty.")] = False,
    by: By = "",
    why: Why = "",
) -> None:
    """Say which words fill a role of a frame, and list what facts follow.

    Example: framekb fix-role --kb news-kb story-7 hired Employee 'Ada Moreno'
    """
    from framekb.api import KnowledgeBase

    if remove == (words is not None):
        raise FramekbError("give either the words that fill the role or --remove")
    span = None if words is None else words_of(words)
    tell(KnowledgeBase(kb).fix_role(article, words_of(target), role, span, by=by, why=why))
