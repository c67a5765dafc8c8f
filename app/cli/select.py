import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from framekb.cli.file_options import reads_articles
from framekb.cli.options import Inputs, ListFormat
from framekb.cli.terminal import Notices, count, print_table, say


@reads_articles
def select(
    inputs: Inputs,
    besides: Annotated[
        list[Path] | None,
        Option(metavar="CORPUS", help="Leave out the frames that this corpus has. Repeatable."),
    ] = None,
    format_: ListFormat = "table",
) -> None:
    """Choose the sentences of a corpus that are most worth translating by hand.

    For each frame, the shortest example of its best-attested unit whose elements are not all
    personal pronouns. As JSON Lines they are a corpus for `translate`.

    Example: framekb select fndata-1.7/lu --format jsonl > chosen.jsonl
    """
    from framekb.api.selection import select as choose
    from framekb.pipeline.formats.jsonl import sentence_lines
    from framekb.pipeline.transfer.selection import as_corpus

    notices = Notices()
    choices = choose(inputs, besides=besides or (), report=notices)
    if format_ == "jsonl":
        corpus = as_corpus(choices)
        for article in corpus:
            sys.stdout.buffer.writelines(sentence_lines(article))
        sentences = sum(len(article.sentences) for article in corpus)
        say(f"Chose {count(sentences, 'sentence')} for {count(len(choices), 'frame')}.")
    else:
        print_table(
            ("frame", "unit", "instances", "sentence"),
            ((c.frame, c.unit, str(c.attestations), c.sentence.text) for c in choices),
        )
    notices.exit()
