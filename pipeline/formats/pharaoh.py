"""Tokenised pairs of sentences, and word links in Pharaoh notation.

A line is `source TAB target`, with `TAB links` or not; or else links alone. Spaces separate the
words, which count from 0. `3-4` is a sure link, and `3p4` or `3?4` a possible one.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from framekb.ontology.alignment import Alignment, Link
from framekb.ontology.errors import FramekbError, Notice, warn
from framekb.pipeline.formats.source import Source, open_source, require_text

SURE, POSSIBLE = 1.0, 0.5
"""The scores of the links that are read."""
MOST_WORDS = 2000
"""Aligning weighs every word against every other, so a whole book on one line is refused."""

_LINK = re.compile(r"([0-9]{1,9})([-p?])([0-9]{1,9})")
_FAST_ALIGN = re.compile(r"(?:^| )\|\|\|(?: |$)")
# A quotation mark that is a token has a space after it.
_QUOTED = re.compile(r'"(?! )((?:[^"]++|"")*+)"')
_LAYOUT = "a sentence, a tab and its translation"

Words = tuple[str, ...]


def parse_links(text: str) -> tuple[Link, ...]:
    """The links in order, once each. One that is given both ways is sure."""
    scores: dict[tuple[int, int], float] = {}
    for item in text.split():
        if not (parts := _LINK.fullmatch(item)):
            raise FramekbError(f"{item[:40]!r} is not a link; write one as 3-4, or 3p4 if possible")
        ends = int(parts[1]), int(parts[3])
        scores[ends] = max(scores.get(ends, 0), SURE if parts[2] == "-" else POSSIBLE)
    return tuple(Link(*ends, score) for ends, score in sorted(scores.items()))


def format_links(links: Iterable[Link], sure: float = 0.0) -> str:
    """One line of links, in which those that score under `sure` are only possible."""
    return " ".join(f"{k.source}{'-' if k.score >= sure else 'p'}{k.target}" for k in links)


def require_within(links: Iterable[Link], source: Words, target: Words) -> None:
    for link in links:
        if link.source >= len(source) or link.target >= len(target):
            raise FramekbError(
                f"the link {format_links([link], SURE)} is outside sentences of {len(source)} and "
                f"{len(target)} words; count from 0, with the source first and the same tokens"
            )


def read_alignments(path: Path) -> Iterator[Alignment]:
    """Each line's links, and its words if it has them. A bad line raises `FramekbError`."""
    with open_source(path, warn) as source:
        for where, line in source.lines():
            try:
                yield _alignment(_columns(line))
            except FramekbError as error:
                raise FramekbError(f"{where}: {error}") from error


def read_pairs(source: Source) -> Iterator[tuple[Words, Words]]:
    """Each line's words. A bad line is reported and gives none, so that the lines keep step."""
    for where, line in source.lines():
        try:
            yield _pair(_columns(line))
        except FramekbError as error:
            source.report(Notice(where, str(error), skipped=True))
            yield (), ()


def read_sides(source: Source, target: Source) -> Iterator[tuple[Words, Words]]:
    """As `read_pairs`, for two files that have a sentence a line."""
    ours, theirs = list(source.lines()), list(target.lines())
    surplus = ours[len(theirs) :] + theirs[len(ours) :]
    if any(line.strip() for _, line in surplus):
        raise FramekbError(
            f"{source.name} has {len(ours):,} lines and {target.name} has {len(theirs):,}; "
            "each line of one must translate the same line of the other"
        )
    for (where, one), (there, other) in zip(ours, theirs, strict=False):
        try:
            yield _pair([require_text(line).replace("\t", " ") for line in (one, other)])
        except FramekbError as error:
            source.report(Notice(f"{where} and {there}", str(error), skipped=True))
            yield (), ()


def _columns(line: str) -> list[str]:
    line = require_text(line).rstrip("\n")
    columns = _unquoted(line.split("\t")) if "\t" in line else _FAST_ALIGN.split(line)
    if any(column.strip() for column in columns[3:]):
        raise FramekbError(f"it has {len(columns)} columns; give {_LAYOUT}, and at most its links")
    return columns[:3]


def _unquoted(cells: list[str]) -> list[str]:
    """R quotes every cell, and a spreadsheet those that have a quotation mark."""
    quoted = [_QUOTED.fullmatch(cell) for cell in cells]
    return [
        found[1].replace('""', '"') if found and (all(quoted) or '""' in found[1]) else cell
        for cell, found in zip(cells, quoted, strict=True)
    ]


def split_tokens(text: str) -> Words:
    # As in other aligners, a no-break space is part of a word, or the links would not agree.
    return tuple(filter(None, text.strip().split(" ")))


def _pair(columns: list[str]) -> tuple[Words, Words]:
    source, target = map(split_tokens, [*columns, ""][:2])
    if source and not target:
        raise FramekbError(f"{' '.join(source)[:40]!r} has no translation; give {_LAYOUT}")
    if target and not source:
        raise FramekbError(f"{' '.join(target)[:40]!r} has no source; give {_LAYOUT}")
    if (longest := max(len(source), len(target))) > MOST_WORDS:
        raise FramekbError(f"a side has {longest:,} words, over {MOST_WORDS:,}; split it")
    if len(columns) == 3:
        # Words here mean that the columns are others than they seem, such as an id and a pair.
        try:
            parse_links(columns[2])
        except FramekbError as error:
            message = f"the third column, {columns[2][:40]!r}, is not links; give {_LAYOUT}"
            raise FramekbError(message) from error
    return source, target


def _alignment(columns: list[str]) -> Alignment:
    if len(columns) == 1:
        return Alignment((), (), parse_links(columns[0]))
    source, target = map(split_tokens, columns[:2])
    links = parse_links(columns[2]) if len(columns) == 3 else ()
    require_within(links, source, target)
    return Alignment(source, target, links)
