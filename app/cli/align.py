from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Model, Workers
from framekb.cli.terminal import Notices, print_jsonl


@reads_text
def align(
    pairs: Annotated[
        Path,
        Argument(
            metavar="PAIRS.tsv",
            help="Lines of `source TAB target`, with spaces between tokens; - is standard input.",
        ),
    ],
    target: Annotated[
        Path | None,
        Argument(metavar="[TARGET]", help="The translations, if the first file has only sources."),
    ] = None,
    format_: Annotated[
        Literal["pharaoh", "jsonl"],
        Option("--format", help="Links alone, or the words, the links and their scores."),
    ] = "pharaoh",
    sure: Annotated[
        float,
        Option(min=0, max=1, metavar="SCORE", help="Write weaker links as possible: 3p4, not 3-4."),
    ] = 0.0,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME_OR_DIR", help="A Hugging Face encoder, in place of the parser's own."),
    ] = None,
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Link the words of sentences to those of their translations.

    Prints a line for each line read. The link 3-4 joins source word 3 to target word 4, from 0.

    Example: framekb align pairs.tsv > pairs.links
    """
    from framekb.api.aligning import align_files
    from framekb.pipeline.formats.pharaoh import format_links

    notices = Notices()
    alignments = align_files(
        pairs, target, encoder=encoder, model=model, workers=workers, report=notices
    )
    if format_ == "jsonl":
        print_jsonl(alignments)
    else:
        for alignment in alignments:
            print(format_links(alignment.links, sure))
    notices.exit()
