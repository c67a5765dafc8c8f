import sys
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

from framekb.cli.options import Kb
from framekb.cli.terminal import say
from framekb.ontology.errors import FramekbError


def corrections(
    kb: Kb,
    output: Annotated[
        Path | None,
        Option(metavar="PATH", help="A JSON Lines file. [default: standard output]"),
    ] = None,
) -> None:
    """Write the sentences that editors corrected, as a corpus for `train`.

    Only what they fixed or confirmed is marked.

    Example: framekb corrections --kb news-kb --output corrections.jsonl
    """
    from framekb.api import KnowledgeBase
    from framekb.api.conversion import write_corpus
    from framekb.api.outputs import replacing

    articles = KnowledgeBase(kb).corrections()
    if not (first := next(articles, None)):
        raise FramekbError(f"no sentence of {kb} is corrected; `framekb fix-frame` corrects one")
    with replacing(output, outside=kb) if output else nullcontext(sys.stdout.buffer) as stream:
        written = write_corpus(chain([first], articles), stream, format="jsonl")
    say(
        f"Corrected sentences: {written.sentences:,}. Frame instances: {written.frame_instances:,}."
    )
