"""Finding input files, opening them, and choosing the reader for each."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.formats.framenet import corpus_files
from framekb.pipeline.formats.limits import MAX_BARREN
from framekb.pipeline.formats.registry import Format, format_of
from framekb.pipeline.formats.source import STANDARD_INPUT, Source, open_source

__all__ = ["STANDARD_INPUT", "find_files", "read_as", "read_file"]

_BESIDE_A_PAGE = re.compile(r"(.+)[_-](?:files?|Dateien|fichiers|soubory|faili|파일)")


def find_files(paths: Iterable[Path], report: Report, ignore: Path | None = None) -> Iterator[Path]:
    """The files named and those in the folders named, apart from hidden ones and `ignore`."""

    def unreadable(error: OSError) -> None:
        report(Notice(error.filename, str(error.strerror), skipped=True))

    for path in paths:
        if path == STANDARD_INPUT or not path.is_dir():
            yield path
            continue
        empty = True
        for name, folders, files in os.walk(path, onerror=unreadable):
            folder = Path(name)
            folders[:] = sorted(
                f for f in folders if not f.startswith(".") and not _serves(f, folder)
            )
            found = [folder / file for file in sorted(files) if not file.startswith(".")]
            if ignore and folder.resolve() == ignore.resolve():
                found, folders[:] = [], []
            elif (release := corpus_files(folder)) is not None:
                found, folders[:] = release, []
            empty = empty and not found
            yield from found
        if empty:
            report(Notice(str(path), "the folder holds no files", skipped=True))


def _serves(name: str, folder: Path) -> bool:
    """Whether the folder `name` holds the scripts and adverts of a page that a browser saved."""
    page = _BESIDE_A_PAGE.fullmatch(name)
    return bool(page and any((folder / (page[1] + end)).is_file() for end in (".html", ".htm")))


def read_file(path: Path, report: Report, *, sentences: bool = False) -> Iterator[Article]:
    """The articles in a file. Broken lines are reported; a broken file raises `FramekbError`.

    With `sentences`, each sentence or line is the text of an article, with no annotation.
    """
    skipped = 0

    def counting(notice: Notice) -> None:
        nonlocal skipped
        report(notice)
        if (skipped := skipped + notice.skipped) > MAX_BARREN:
            raise FramekbError(f"{notice.where}: over {MAX_BARREN:,} records in a row are broken")

    for article in _read(path, counting, sentences):
        skipped = 0 if article.text else skipped
        yield article


def _read(path: Path, report: Report, sentences: bool) -> Iterator[Article]:
    with open_source(path, report) as source:
        format_ = format_of(path, source)
        if not sentences:
            yield from read_as(format_, path, source)
        elif format_.read_lines:
            yield from format_.read_lines(source)
        else:
            for article in format_.read(source):
                own = (Article("", one.text, one.lang) for one in article.sentences)
                yield from own if article.sentences else [article]


def read_as(format_: Format, path: Path, source: Source) -> Iterator[Article]:
    """The articles of an open file, marked as exemplars if its name says that they are."""
    if path.name.lower().startswith("exemplars"):
        return (replace(a, exemplar=bool(a.sentences)) for a in format_.read(source))
    return format_.read(source)
