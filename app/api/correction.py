"""Taking errors out of a projected corpus: by filters, and by a person's review."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile

from framekb.api.annotated import (
    Analysed,
    Output,
    analysed,
    edited,
    read_annotated,
    require_other,
)
from framekb.api.conversion import write_corpus
from framekb.api.inputs import PathLike, Paths, as_paths
from framekb.api.parsing import load_parser
from framekb.api.sheets import SUFFIXES, write_sheet
from framekb.ontology.errors import FramekbError, Report, require_choice, warn
from framekb.ontology.inventory import framenet
from framekb.pipeline.formats.reading import reading
from framekb.pipeline.formats.tables import read_table
from framekb.pipeline.transfer.filters import Filtered, Filters, Sieve
from framekb.pipeline.transfer.review import Review, Reviewed
from framekb.pipeline.transfer.review_marks import COLUMNS, read_marks
from framekb.pipeline.transfer.review_sheets import pair_sheet, sample_sheet


def filter_corpus(
    corpus: Paths,
    output: Output,
    *,
    keep_function_words: bool = False,
    keep_auxiliaries: bool = False,
    top: int | None = None,
    min_count: int = 1,
    min_confidence: float = 0.0,
    lang: str = "",
    model: PathLike | None = None,
    workers: int | None = None,
    report: Report = warn,
) -> Filtered:
    """Write `corpus` less the frames that are likely to be wrong, and count them by cause."""
    filters = Filters(not keep_function_words, not keep_auxiliaries, top, min_count, min_confidence)
    require_other(output, corpus := as_paths(corpus))
    parser = load_parser(model, workers) if filters.needs_words else None
    articles = analysed(read_annotated(corpus, lang, report), parser, report)
    sieve = Sieve(filters)
    if filters.counts_lemmas:
        articles = _counted(articles, sieve)
    write_corpus(edited(articles, sieve.sift), output, report=report)
    return sieve.summary


def _counted(articles: Iterable[Analysed], sieve: Sieve) -> Iterator[Analysed]:
    """The second pass reads a temporary file, so a pipe will do and nothing is parsed twice."""
    with TemporaryFile() as spool:
        for article in articles:
            for sentence in article.sentences:
                sieve.count(sentence)
            pickle.dump(article, spool)
        end = spool.tell()
        spool.seek(0)
        while spool.tell() < end:
            yield pickle.load(spool)


def write_review(
    corpus: Paths,
    sheet: PathLike,
    *,
    sample: int | None = None,
    seed: int = 0,
    lang: str = "",
    model: PathLike | None = None,
    workers: int | None = None,
    report: Report = warn,
) -> int:
    """Write a sheet of lemma-frame pairs, or of `sample` instances, and say how many rows."""
    sheet = Path(sheet)
    require_choice("a sheet's suffix", sheet.suffix.lower(), SUFFIXES)
    if sheet.exists():
        raise FramekbError(f"{sheet} exists, and may hold marks; remove it or name another file")
    if sample is not None and sample < 1:
        raise FramekbError(f"a sample cannot have {sample} instances; ask for 1 or more")
    parser = None if sample else load_parser(model, workers)
    articles = analysed(read_annotated(corpus, lang, report), parser, report)
    sentences = (sentence for article in articles for sentence in article.sentences)
    made = sample_sheet(sentences, sample, seed) if sample else pair_sheet(sentences)
    if not made.rows:
        raise FramekbError("the corpus has no frames, so there is nothing to review")
    write_sheet(made, sheet)
    return len(made.rows)


def apply_review(
    corpus: Paths,
    sheet: PathLike,
    output: Output | None = None,
    *,
    lang: str = "",
    model: PathLike | None = None,
    workers: int | None = None,
    report: Report = warn,
) -> Reviewed:
    """Drop and correct frames as a marked sheet says. With no `output`, only count."""
    require_other(output, [*(corpus := as_paths(corpus)), Path(sheet)])
    marks = read_marks(read_table(Path(sheet), COLUMNS, required=2), framenet().frames, report)
    if not marks:
        raise FramekbError(f'{sheet}: no row is marked; write yes or no under "correct", and save')
    review = Review(marks, framenet())
    parser = load_parser(model, workers) if review.needs_words else None
    # A named encoding is that of the sheet, which a spreadsheet saved, and not the corpus's.
    with reading():
        given = analysed(read_annotated(corpus, lang, report), parser, report)
        articles = edited(given, review.apply)
        if output is None:
            for _ in articles:
                pass
        else:
            write_corpus(articles, output, report=report)
    return review.finish(report)
