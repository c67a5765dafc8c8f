import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from typer import Option

from framekb.cli import options
from framekb.cli.slicing import takes_filters
from framekb.cli.terminal import Notices
from framekb.kb.export.formats import FORMATS, Table

if TYPE_CHECKING:
    from framekb.kb.facts.listing import Filters


@takes_filters
def export(
    kb: options.Kb,
    format_: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help=f"One of {', '.join(FORMATS)}. [default: by the output's suffix, or turtle]",
        ),
    ] = None,
    output: options.Output = Path("-"),
    table: Annotated[Table | None, Option(help="What a CSV file lists. [default: facts]")] = None,
    base: options.Base = "",
    frames: Annotated[
        list[str] | None,
        Option(
            "--frame", metavar="NAME", help="This frame and those below it. It can be repeated."
        ),
    ] = None,
    **filters: "Unpack[Filters]",
) -> None:
    """Write the graph, or a slice of it, as RDF, NIF, GraphML or CSV.

    A slice has all that it refers to: a fact comes with its evidence, articles and entities.

    Example: framekb export --kb news-kb --entity Whitcombe --since 2021 --output whitcombe.ttl
    """
    from framekb.api import KnowledgeBase

    notices = Notices()
    KnowledgeBase(kb, notices).export(
        sys.stdout.buffer if output == Path("-") else output,
        format_,
        table=table,
        base=base,
        frames=frames or (),
        **filters,
    )
    notices.exit()
