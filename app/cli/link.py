from typing import Annotated

from typer import Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Authority, Kb
from framekb.cli.progress import progress_bar
from framekb.cli.terminal import Notices, count, say


@reads_text
def link(
    kb: Kb,
    authority: Authority = None,
    wikidata: Annotated[
        bool, Option("--wikidata", help="Send the names not yet asked about to Wikidata.")
    ] = False,
    contact: Annotated[
        str, Option(metavar="ADDRESS", help="Your e-mail or web address, which Wikidata asks for.")
    ] = "",
    endpoint: Annotated[str, Option(metavar="URL", help="A copy of Wikidata to ask instead.")] = "",
) -> None:
    """Link the stored articles' names again, without parsing.

    Countries and cities link by themselves. Only --wikidata uses the network.

    Example: framekb link --kb news-kb
    """
    from framekb.api import KnowledgeBase

    notices = Notices()
    with progress_bar("to link") as progress:
        done = KnowledgeBase(kb, notices).link(
            authority, wikidata=wikidata, contact=contact, endpoint=endpoint, progress=progress
        )
    say(f"{done.linked:,} of {count(done.entities, 'entity', 'entities')} linked")
    notices.exit()
