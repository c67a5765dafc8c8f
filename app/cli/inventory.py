"""`framekb inventory`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from framekb.cli.terminal import Notices, say


def inventory(
    release: Annotated[
        Path, Argument(help="An unpacked FrameNet release: the folder that holds frame/.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The JSON file to write.")],
) -> None:
    """Derive the compact inventory of a FrameNet release.

    It holds frames, elements, lexical units, semantic types and frame relations, and no
    definitions. The same release always gives the same bytes.

    Example: framekb inventory fndata-1.7 --output framenet-1.7.json
    """
    from framekb.pipeline.formats.framenet import read_inventory

    derived = read_inventory(release, definitions=False, report=Notices())
    derived.save(output)
    counts = ", ".join(f"{count:,} {what}" for what, count in derived.counts().items())
    say(f"Wrote {output}: {counts}.")
