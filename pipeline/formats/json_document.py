"""The records of a JSON file: a line each, in an array, or wrapped as news APIs give them."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.fields import flattened, holders
from framekb.pipeline.formats.json_values import STRING, decode_json, too_deep
from framekb.pipeline.formats.limits import MAX_DEPTH, MAX_LINE
from framekb.pipeline.formats.news.ninjs import is_ninjs
from framekb.pipeline.formats.reading import current
from framekb.pipeline.formats.source import Source, require_text

Record = dict[str, Any]

_WRAPPERS = frozenset({
    "_source", "article", "articles", "data", "docs", "documents", "entries", "hits", "item",
    "items", "news", "posts", "records", "response", "result", "results", "stories",
})  # fmt: skip
_REPLIES = frozenset({"comments", "replies"})
# An array, or an object that goes on after its first line, where JSON Lines would start another.
_DOCUMENT = re.compile(r"\s*(\[|\{(?![^\n]*\}[ \t]*\n)([^\n]*\[\s*\n|[^\n]*\n\s*+(?!\{)\S))")
_TO_BRACKET = re.compile(rf'(?:[^]["{{}}]++|{STRING})*+([][{{}}])', re.DOTALL)
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_PIECE = 1 << 16


def json_texts(source: Source) -> Iterator[tuple[str, str]]:
    """Each line of JSON Lines, or each outermost object of a document, with its place."""
    return _objects(source) if _DOCUMENT.match(source.opening_text()) else source.lines()


def json_records(source: Source) -> Iterator[tuple[str, Record | None]]:
    """Each record with its place. One that is broken is reported, and None stands for it."""
    found, unmet = False, dict(current().columns)
    for where, text in json_texts(source):
        if not text or text.isspace():
            continue
        try:
            whole = decode_json(require_text(text), Record)
        except FramekbError as error:
            source.report(Notice(where, str(error), skipped=True))
            found = True
            yield where, None
            continue
        for number, record in enumerate(_unwrapped(whole), 1):
            found = True
            for field in holders(tuple(flattened(record))) if unmet else ():
                unmet.pop(field, None)
            yield where if record is whole else f"{where}, item {number}", record
    if not found:
        raise FramekbError(f"{source.name}: it holds no articles")
    for key in unmet.values():
        source.report(Notice(source.name, f"no record has the key {key!r} that --column names"))


def _unwrapped(record: Record) -> Iterator[Record]:
    if _has_text(record):
        yield record
        return
    if rows := _rows_of_table(record):
        yield from rows
        return
    # In what has a title, a list under any other key is an article's comments or the like.
    is_article = "title" in holders(tuple(record))
    wrapped = [
        own
        for key, value in record.items()
        if (own := _objects_in(value)) is not None
        and (key.lower() in _WRAPPERS or (not is_article and _lists_articles(key, value, own)))
    ]
    if not wrapped:
        yield record
    for objects in wrapped:
        for inner in objects:
            yield from _unwrapped(inner)


def _lists_articles(key: str, value: object, objects: list[Record]) -> bool:
    return isinstance(value, list) and key.lower() not in _REPLIES and any(map(_has_text, objects))


def _rows_of_table(record: Record) -> list[Record]:
    """For a table as pandas writes it by default, and with `orient` "split" or "index"."""
    names, rows = record.get("columns"), record.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        is_split = all(isinstance(row, list) for row in rows)
        return [dict(zip(map(str, names), row, strict=False)) for row in rows] if is_split else []
    if not all(isinstance(value, dict) for value in record.values()):
        return []
    if "text" not in (fields := holders(tuple(record))):
        is_indexed = _WRAPPERS.isdisjoint(record) and all(map(_has_text, record.values()))
        return list(record.values()) if is_indexed and not fields else []
    index = record[fields["text"][0]]
    if not all(map(str.isdecimal, index)) or any(c.keys() != index.keys() for c in record.values()):
        return []
    return [{name: column[key] for name, column in record.items()} for key in index]


def _has_text(record: Record) -> bool:
    keys = holders(tuple(record)).get("text", ())
    return any(isinstance(record[key], str) for key in keys) or is_ninjs(record)


def _objects_in(value: object) -> list[Record] | None:
    values: list[Any] = value if isinstance(value, list) else [value]
    return values if all(isinstance(own, dict) for own in values) else None


def _objects(source: Source) -> Iterator[tuple[str, str]]:
    """The text of each outermost object, in an array or not. Only one is held at a time."""
    with source.text() as text:
        window, arrays, number = _Window(text, source.name), 0, 0
        while next_ := window.next_character():
            if next_ == "{":
                number += 1
                yield window.where + (f", item {number}" if arrays else ""), window.take_object()
            elif next_ == "[" or (next_ == "]" and arrays):
                arrays += 1 if next_ == "[" else -1
                if arrays > MAX_DEPTH:
                    raise FramekbError(f"{window.where}: {too_deep()}")
                window.take(1)
            else:
                raise FramekbError(
                    f"{window.where}: expected a record as a JSON object, not {window.take(30)!r}"
                )
        if arrays:
            raise FramekbError(f"{window.where}: the JSON is cut short; fetch it again")


class _Window:
    """The part of a text that is being read."""

    def __init__(self, text: TextIO, name: str) -> None:
        self._text, self._name = text, name
        self._held, self._at, self._line = "", 0, 1

    @property
    def where(self) -> str:
        return f"{self._name}, line {self._line}"

    def next_character(self) -> str:
        """The one after any spaces and commas, which are passed over. Empty at the end."""
        while between := _BETWEEN.match(self._held, self._at):
            self.take(between.end() - self._at)
            if self._at < len(self._held) or not self._extend():
                break
        return self._held[self._at : self._at + 1]

    def take(self, length: int) -> str:
        taken = self._held[self._at : self._at + length]
        self._at, self._line = self._at + length, self._line + taken.count("\n")
        return taken

    def take_object(self) -> str:
        depth = length = 0
        while True:
            while bracket := _TO_BRACKET.match(self._held, self._at + length):
                length = bracket.end() - self._at
                depth += 1 if bracket[1] in "[{" else -1
                if not depth:
                    return self.take(length)
                if depth > MAX_DEPTH:
                    raise FramekbError(f"{self.where}: {too_deep()}")
            if len(self._held) - self._at >= MAX_LINE:
                raise FramekbError(
                    f"{self.where}: the object is over {MAX_LINE:,} characters long; "
                    "save the articles as a plain array, or as JSON Lines"
                )
            if not self._extend():
                raise FramekbError(
                    f"{self.where}: the object that starts here never ends; look for a stray "
                    "quote or bracket, or fetch the file again if it was cut short"
                )

    def _extend(self) -> bool:
        rest = self._held[self._at :]
        more = self._text.read(max(_PIECE, min(len(rest), MAX_LINE - len(rest))))
        self._held, self._at = rest + more, 0
        return bool(more)
