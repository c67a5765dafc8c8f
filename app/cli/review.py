"""`framekb review`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Inputs, Lang, Model, Workers
from framekb.cli.terminal import Notices, count, say
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.pipeline.transfer.review import Reviewed


@reads_text
def review(
    corpus: Inputs,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Write a sheet to fill in: .xlsx or .csv.")
    ] = None,
    sample: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Fill it with N random instances. [default: all pairs]"),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed draws the same sample.")] = 0,
    apply: Annotated[
        Path | None, Option(metavar="FILE", help="Read a sheet that has been filled in.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="With --apply, write the corrected corpus."),
    ] = None,
    lang: Lang = "",
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Have a person check a corpus's frames in a spreadsheet.

    A sheet of lemma-frame pairs corrects the whole corpus; a random sample measures its precision.

    \b
    Example: framekb review projected.jsonl --sheet pairs.xlsx
             framekb review projected.jsonl --apply pairs.xlsx -o reviewed.jsonl
    """
    from framekb.api.correction import apply_review, write_review

    notices = Notices()
    if sheet and not (apply or output):
        rows = write_review(
            corpus,
            sheet,
            sample=sample,
            seed=seed,
            lang=lang,
            model=model,
            workers=workers,
            report=notices,
        )
        say(
            f"Wrote {count(rows, 'instance' if sample else 'pair')} to {sheet}. "
            'Write yes or no under "correct", and hand it back with --apply.'
        )
    elif apply and not (sheet or sample):
        _show(
            apply_review(
                corpus, apply, output, lang=lang, model=model, workers=workers, report=notices
            )
        )
        if not output:
            say("Nothing was written; name a file for the corrected corpus with --output.")
    else:
        raise FramekbError(
            "give either --sheet FILE [--sample N] to write a sheet, "
            "or --apply FILE [--output FILE] to read one back"
        )
    notices.exit()


def _show(done: "Reviewed") -> None:
    print(
        f"Frames: {done.confirmed:,} confirmed, {done.corrected:,} corrected, "
        f"{done.dropped:,} dropped, {done.unmarked:,} unmarked and kept."
    )
    if done.elements_lost:
        print(f"Left out {count(done.elements_lost, 'element')} with no role in the new frame.")
    if precision := done.precision:
        low, high = precision.interval
        print(
            f"Precision: {precision.value:.1%} ({precision.correct:,} of {precision.marked:,}); "
            f"95% interval {low:.1%} to {high:.1%}. Errors:"
        )
        for error, number in precision.errors.items():
            print(f"{number:>7,} {number / precision.marked:>7.1%}  {error}")
