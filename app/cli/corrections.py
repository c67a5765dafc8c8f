import sys
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from framekb.cli.options import Kb, Output
from framekb.cli.terminal import say
from framekb.ontology.errors import FramekbError


def corrections(kb: Kb, output: Output = Path("-")) -> None:
    """Write the sentences that editors corrected, as JSON Lines for `train`.

    Only what they fixed or confirmed is marked.

    Example: framekb corrections --kb news-kb --output corrections.jsonl
    """
    from framekb.api import KnowledgeBase
    from framekb.api.conversion import write_corpus
    from framekb.api.outputs import replacing

    articles = KnowledgeBase(kb).corrections()
    if not (first := next(articles, None)):
        raise FramekbError(f"no sentence of {kb} is corrected; `framekb fix-frame` corrects one")
    is_piped = output == Path("-")
    with nullcontext(sys.stdout.buffer) if is_piped else replacing(output, outside=kb) as stream:
        written = write_corpus(chain([first], articles), stream, format="jsonl")
    say(
        f"Corrected sentences: {written.sentences:,}. Frame instances: {written.frame_instances:,}."
    )
