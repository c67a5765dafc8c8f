"""`framekb filter`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Inputs, Lang, Model, Workers
from framekb.cli.terminal import Notices, count, say


@reads_text
def filter(
    corpus: Inputs,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Where to write. [default: standard output]"),
    ] = None,
    keep_function_words: Annotated[
        bool, Option("--keep-function-words", help="Do not filter by part of speech.")
    ] = False,
    keep_auxiliaries: Annotated[
        bool, Option("--keep-auxiliaries", help="Keep frames on auxiliary and modal verbs.")
    ] = False,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="Keep only the N most often annotated lemmas.")
    ] = None,
    min_count: Annotated[
        int, Option(min=1, metavar="N", help="Keep only lemmas annotated N times or more.")
    ] = 1,
    min_confidence: Annotated[
        float, Option(min=0, max=1, metavar="P", help="Drop frames whose confidence is lower.")
    ] = 0.0,
    lang: Lang = "",
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Write a corpus less the frames that are likely to be wrong.

    Drops frames on function words, auxiliaries and modals and, if asked, those on rare lemmas or
    with a low confidence. Every sentence stays.

    Example: framekb filter projected.jsonl --top 100 -o filtered.jsonl
    """
    from framekb.api.correction import filter_corpus

    notices = Notices()
    done = filter_corpus(
        corpus,
        output or sys.stdout.buffer,
        keep_function_words=keep_function_words,
        keep_auxiliaries=keep_auxiliaries,
        top=top,
        min_count=min_count,
        min_confidence=min_confidence,
        lang=lang,
        model=model,
        workers=workers,
        report=notices,
    )
    say(f"Kept {done.kept:,} of {count(done.kept + sum(done.dropped.values()), 'frame')}. Dropped:")
    for cause, dropped in done.dropped.items():
        say(f"{dropped:>9,}  {cause}")
    notices.exit()
