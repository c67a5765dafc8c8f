import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from framekb.cli.options import Kb
from framekb.cli.terminal import say


def serve(
    kb: Kb,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs a login.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 is any free one.")] = 8765,
    read_only: Annotated[bool, Option("--read-only", help="Refuse every decision.")] = False,
    users: Annotated[
        Path | None,
        Option(metavar="FILE", help="Lines from `password`. [default: those in FRAMEKB_USERS]"),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name by which the desk is reached. It can be repeated."),
    ] = None,
    certificate: Annotated[
        Path | None, Option(metavar="FILE", help="A private key and its certificate, for HTTPS.")
    ] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The longest a query runs.")] = 30,
    max_rows: Annotated[int, Option(metavar="N", help="The most rows that it gives.")] = 100_000,
    max_memory: Annotated[int, Option(metavar="MB", help="The most memory it takes.")] = 1024,
) -> None:
    """Start the desk: pages to read and correct the graph, a JSON API and a SPARQL endpoint.

    Example: framekb serve --kb news-kb
    """
    from framekb.api import KnowledgeBase
    from framekb.web.origins import is_loopback
    from framekb.web.serving import serving

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    desk = serving(
        KnowledgeBase(kb),
        host=host,
        port=port,
        read_only=read_only,
        users=users,
        allow_hosts=allow_host or (),
        certificate=certificate,
        timeout=timeout,
        max_rows=max_rows,
        max_memory=max_memory,
    )
    with suppress(KeyboardInterrupt), desk as url:
        if not is_loopback(host) and not certificate:
            say("note: passwords cross the network unencrypted; --certificate prevents that")
        say(f"The desk is at {url}/ until you press Ctrl-C")
        while True:
            time.sleep(1)
