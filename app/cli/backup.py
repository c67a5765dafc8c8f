from pathlib import Path
from typing import Annotated

from typer import Argument

from framekb.cli.options import Kb
from framekb.cli.terminal import count, harmless


def backup(
    path: Annotated[Path, Argument(metavar="PATH", help="A new or empty folder.")], kb: Kb
) -> None:
    """Copy a knowledge base as it is at one moment, even while a build or the desk runs.

    The copy is a knowledge base. To restore it, move it to where the old one was.

    Example: framekb backup --kb news-kb backups/monday
    """
    from framekb.api import KnowledgeBase

    made = KnowledgeBase(kb).backup(path)
    holds = f"{count(made.articles, 'article')} and {count(made.decisions, 'decision')}"
    print(harmless(f"Copied {holds} to {made.folder} ({made.size / 1e6:,.1f} MB)."))
