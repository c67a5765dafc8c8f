import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from framekb.cli.file_options import reads_articles
from framekb.cli.options import Inputs, Lang, Model, Workers
from framekb.cli.terminal import Notices, count, say


@reads_articles
def convert(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Where to write. [default: standard output]"),
    ] = None,
    format_: Annotated[
        str,
        Option(
            "--format",
            metavar="NAME",
            help="jsonl, framenet, semeval, salsa, conllu, sesame or webanno. "
            "[default: by the output's suffix, or jsonl]",
        ),
    ] = "",
    trees: Annotated[
        bool, Option(help="Add the parser's lemmas, tags and trees where the format wants them.")
    ] = True,
    lang: Lang = "",
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Write an annotated corpus in another format.

    Reads and writes JSON Lines, FrameNet and SemEval-2007 XML, SALSA/TIGER XML, CoNLL-U,
    open-sesame's CoNLL and WebAnno TSV 3, and reads Treex. Text with no annotation is parsed first.
    What the format cannot hold is counted.

    Example: framekb convert silver.jsonl --format webanno --output silver.tsv
    """
    from framekb.api import conversion

    notices = Notices()
    written = conversion.convert(
        inputs,
        output if output and output != Path("-") else sys.stdout.buffer,
        format=format_,
        lang=lang,
        trees=trees,
        model=model,
        workers=workers,
        report=notices,
    )
    instances = count(written.frame_instances, "frame instance")
    say(f"Converted {count(written.sentences, 'sentence')} and {instances} to {written.format}.")
    for path in written.companions:
        say(f"Wrote {path}.")
    notices.exit()
