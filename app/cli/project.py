import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import AlignWith, Links, Method, Model, SourceLang, TargetLang, Workers
from framekb.cli.terminal import Notices, count, say

if TYPE_CHECKING:
    from framekb.pipeline.transfer.records import Projection


@reads_text
def project(
    source: Annotated[
        Path,
        Argument(metavar="SOURCE", help="An annotated corpus, or text with a sentence a line."),
    ],
    target: Annotated[
        Path | None,
        Argument(
            metavar="[TARGET]",
            help="Its translation, sentence for sentence: text, JSON Lines, CoNLL-U or Treex. "
            "Leave it out if SOURCE is a Treex file with both.",
        ),
    ] = None,
    lang: TargetLang = "",
    source_lang: SourceLang = "",
    method: Method = "combined",
    names: Annotated[
        bool, Option("--names", help="Carry the source's names too, in place of the parser's.")
    ] = False,
    links: Links = None,
    encoder: AlignWith = None,
    format_: Annotated[
        Literal["jsonl"], Option("--format", help="A JSON line for each pair.")
    ] = "jsonl",
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Carry frames and their elements from sentences to their translations.

    A source without frames is parsed first. What was lost is counted by cause at the end.

    Example: framekb project english.txt czech.txt --lang cs --format jsonl > czech.jsonl
    """
    from framekb.api.projection import project as projections

    notices = Notices()
    found = projections(
        source,
        target,
        lang=lang,
        source_lang=source_lang,
        method=method,
        names=names,
        links=links,
        encoder=encoder,
        model=model,
        workers=workers,
        report=notices,
    )
    print_projections(found)
    notices.exit()


def print_projections(projections: Iterable["Projection"]) -> None:
    """The projected sentences, and then what was lost."""
    from framekb.pipeline.formats.jsonl import sentence_lines
    from framekb.pipeline.transfer.records import Summary

    summary = Summary()
    for projection in projections:
        sys.stdout.buffer.writelines(sentence_lines(projection.article))
        summary.add(projection)
    sys.stdout.flush()
    frames = summary.frames + summary.lost_frames.total()
    elements = summary.elements + summary.lost_elements.total()
    say(
        f"Projected {summary.frames:,} of {count(frames, 'frame')} and {summary.elements:,} of "
        f"{count(elements, 'element')} in {count(summary.pairs, 'pair')}."
    )
    for cause, _ in (summary.lost_frames + summary.lost_elements).most_common():
        tallies = {"frame": summary.lost_frames[cause], "element": summary.lost_elements[cause]}
        lost = " and ".join(count(number, noun) for noun, number in tallies.items() if number)
        say(f"  lost {lost}: {cause}")
