import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from framekb.cli import options
from framekb.cli.terminal import Notices
from framekb.kb.export.formats import FORMATS, Table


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
    output: Annotated[
        Path, Option(metavar="PATH", help="Compressed if it ends in .gz, .bz2, .xz or .zst.")
    ] = Path("-"),
    table: Annotated[Table | None, Option(help="What a CSV file lists. [default: facts]")] = None,
    base: options.Base = "",
    entity: options.Entity = "",
    frames: options.Frame = None,
    relation: options.Relation = "",
    article: options.Article = "",
    min_confidence: options.MinConfidence = 0,
    min_sources: options.MinSources = 1,
    since: options.Since = "",
    until: options.Until = "",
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
        entity=entity,
        relation=relation,
        article=article,
        min_confidence=min_confidence,
        min_sources=min_sources,
        since=since,
        until=until,
    )
    notices.exit()
