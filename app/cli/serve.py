from typing import Annotated

from typer import Option

from framekb.cli.options import Kb
from framekb.cli.terminal import say


def serve(
    kb: Kb,
    host: Annotated[str, Option(metavar="ADDRESS")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N")] = 8765,
    read_only: Annotated[bool, Option("--read-only", help="Refuse every decision.")] = False,
) -> None:
    """Start the desk: pages to read and correct the graph, a JSON API and a SPARQL endpoint.

    Example: framekb serve --kb news-kb
    """
    import threading

    from framekb.api import KnowledgeBase
    from framekb.web.serving import serving

    with serving(KnowledgeBase(kb), host=host, port=port, read_only=read_only) as url:
        say(f"The desk is at {url}")
        threading.Event().wait()
