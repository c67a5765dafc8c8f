"""Files with a token a line and a blank line after each sentence."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.limits import MAX_LINE, MAX_LINES
from framekb.pipeline.formats.source import Source, require_text

Parsed = TypeVar("Parsed")


class Block:
    """One sentence's lines. It knows which was looked at last, for an error to name."""

    def __init__(self, lines: Sequence[tuple[str, str]]) -> None:
        self._lines = lines
        self.where = lines[0][0]
        self.has_columns = any("\t" in line.strip() for _, line in lines)
        self.is_comment = all(line.startswith("#") for _, line in lines)

    def __iter__(self) -> Iterator[str]:
        for where, line in self._lines:
            self.where = where
            yield require_text(line).rstrip("\n")
        self.where = self._lines[0][0]


def read_blocks(source: Source, parse: Callable[[Block], Parsed]) -> Iterator[Parsed]:
    """What `parse` makes of each block. One that it refuses is reported, and the rest are read.

    If the file opens with something that has no columns at all, the whole file is refused.
    """
    opening = True
    for blank, lines in groupby(source.lines(), lambda line: not line[1].strip()):
        if blank:
            continue
        block = Block(_held(lines))
        try:
            parsed = parse(block)
        except FramekbError as error:
            if opening and not block.has_columns:
                raise FramekbError(f"{block.where}: {error}") from error
            source.report(Notice(block.where, str(error), skipped=True))
        else:
            yield parsed
        opening = opening and block.is_comment
    if opening:
        raise FramekbError(f"{source.name}: there are no sentences")


def _held(lines: Iterator[tuple[str, str]]) -> list[tuple[str, str]]:
    held, length = [], 0
    for placed in lines:
        held.append(placed)
        if (length := length + len(placed[1])) > MAX_LINE or len(held) > MAX_LINES:
            raise FramekbError(
                f"{held[0][0]}: the sentence has over {MAX_LINES:,} lines or {MAX_LINE:,} "
                "characters; put a blank line after each sentence"
            )
    return held


def cells(line: str, count: int, format_name: str) -> list[str]:
    found = [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")]
    if len(found) != count or not all(found):
        raise FramekbError(
            f"expected {format_name}, with {count} filled columns parted by tabs, "
            f"but found {sum(map(bool, found))} in {line[:40]!r}"
        )
    return found


def number(cell: str, what: str) -> int:
    if not (cell.isascii() and cell.removeprefix("-").isdigit() and len(cell) < 12):
        raise FramekbError(f"{what} is {cell[:40]!r}; expected a whole number")
    return int(cell)
