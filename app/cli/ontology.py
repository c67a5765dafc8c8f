import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from typer import Option

from framekb.cli import options
from framekb.cli.slicing import any_given, takes_filters
from framekb.cli.terminal import Notices
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.kb.facts.listing import Filters


@takes_filters
def ontology(
    output: options.Output = Path("-"),
    format_: Annotated[
        Literal["rdfxml", "turtle", "jsonld", "svg", "dot"] | None,
        Option("--format", help="[default: by the output's suffix, else rdfxml, or svg to draw]"),
    ] = None,
    frames: Annotated[
        list[str] | None,
        Option(
            "--frames",
            "--frame",
            metavar="all|news|NAME,...",
            help="Named frames bring their ancestors, and limit the slice too. [default: all]",
        ),
    ] = None,
    framenet: Annotated[
        Path | None, Option(metavar="DIR", help="An unpacked FrameNet release, for definitions.")
    ] = None,
    base: options.Base = "",
    kb: Annotated[
        Path | None,
        Option("--kb", metavar="DIR", help="Add this knowledge base, or what the filters pass."),
    ] = None,
    draw: Annotated[
        str, Option(metavar="FRAME", help="Draw this frame's neighbourhood instead.")
    ] = "",
    depth: Annotated[
        int, Option(min=1, max=20, metavar="N", help="How many relations away to draw.")
    ] = 1,
    **filters: "Unpack[Filters]",
) -> None:
    """Write the ontology in OWL 2 DL, or draw a frame's neighbourhood.

    Example: framekb ontology --frames news --kb news-kb --since 2024 --output news.owl

    Example: framekb ontology --draw Hiring --output hiring.svg
    """
    from framekb.api import KnowledgeBase
    from framekb.api.ontology import draw_frame, write_ontology

    target = sys.stdout.buffer if output == Path("-") else output
    if draw:
        if any_given(filters) or kb or frames or framenet or base:
            raise FramekbError("--draw takes only --depth, --format and --output")
        draw_frame(draw, target, format=format_, depth=depth)
        return
    if format_ in ("svg", "dot") or depth > 1:
        raise FramekbError("name the frame to draw, as in --draw Hiring")
    notices = Notices()
    names = [name.strip() for given in frames or ["all"] for name in given.split(",")]
    if kb is None:
        if any_given(filters):
            raise FramekbError("the filters choose from a knowledge base; name one with --kb")
        write_ontology(target, names, format=format_, framenet=framenet, base=base, report=notices)
    else:
        KnowledgeBase(kb, notices).write_ontology(
            target, names, format=format_, framenet=framenet, base=base, **filters
        )
    notices.exit()
