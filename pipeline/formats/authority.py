"""An authority file: our JSON Lines, a CSV of names and ids, or a Wikidata JSON dump."""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from framekb.ontology.annotation import NameType
from framekb.ontology.authority import Record
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.ontology.names import fold, tidy
from framekb.pipeline.formats.delimited import find_table
from framekb.pipeline.formats.json_document import json_texts
from framekb.pipeline.formats.json_values import decode_json
from framekb.pipeline.formats.source import Source, open_source, require_text
from framekb.pipeline.formats.wikidata import record_of_item

FIELDS = {
    "id": ("id", "identifier", "qid", "wikidata", "wikidata id", "code", "key", "uri"),
    "name": ("name", "label", "full name", "preferred name"),
    "aliases": ("aliases", "alias", "other names", "also known as", "aka"),
    "type": ("type", "kind", "class", "category"),
    "description": ("description", "note", "notes"),
    "popularity": ("popularity",),
    "born": ("born", "birth date", "date of birth"),
}
TYPES: dict[NameType, tuple[str, ...]] = {
    "PER": ("per", "person", "people", "human"),
    "ORG": ("org", "organisation", "organization", "company", "institution"),
    "LOC": ("loc", "location", "place", "city", "country"),
}

# 1.500 is a thousand times more in some countries than in others.
_NUMBER = re.compile(r"(?![1-9]\d{0,2}\.\d{3}$)\d+(\.\d+)?([eE][-+]?\d+)?")
_AROUND_ID = re.compile(r"^https?://www\.wikidata\.org/(wiki|entity)/|(?<=\d)\.0$")
_DUMP = re.compile(r'\[\n\{.*"(labels|claims)"')
_FIELD_OF = {heading: field for field, headings in FIELDS.items() for heading in headings}
_TYPE_OF = {word: type_ for type_, words in TYPES.items() for word in words}


def read_authority(path: Path, report: Report) -> Iterator[Record]:
    """The records of a file, compressed or not, one at a time. Bad ones are reported."""
    with open_source(path, report) as source:
        is_json = source.opening_text().lstrip().startswith(("{", "["))
        yield from _json(source) if is_json else _table(source)


def _json(source: Source) -> Iterator[Record]:
    # A dump is one array too, but has an item on each line, and that is quicker to split.
    is_dump = _DUMP.match(source.opening_text())
    for where, line in source.lines() if is_dump else json_texts(source):
        if text := line.strip().removeprefix("[").removesuffix("]").removesuffix(","):
            try:
                fields = msgspec.json.decode(require_text(text), type=dict[str, msgspec.Raw])
                if "labels" in fields or "claims" in fields:
                    yield from filter(None, [record_of_item(text)])
                else:
                    yield _record({_field(k): v for k, v in decode_json(text, dict).items()})
            except (FramekbError, msgspec.MsgspecError, RecursionError) as error:
                message = f"{error}; each line must be one record, with an id and a name"
                source.report(Notice(where, message, skipped=True))


def _table(source: Source) -> Iterator[Record]:
    refusal = FramekbError(
        f"{source.name}, line 1: an authority needs JSON Lines, a Wikidata dump, or a table with "
        "columns headed `id` and `name`"
    )
    table = find_table(source.text_lines(), _is_header, lambda _: refusal)
    header = [_field(heading) for heading in table.header]
    for where, cells in table.rows:
        try:
            table.require_fit(cells)
            yield _record(dict(zip(header, cells, strict=False)))
        except FramekbError as error:
            source.report(Notice(where, str(error), skipped=True))


def _is_header(cells: list[str]) -> bool:
    return {"id", "name"} <= set(map(_field, cells))


def _field(heading: str) -> str:
    return _FIELD_OF.get(fold(heading.replace("_", " ")), "")


def _record(fields: Mapping[str, object]) -> Record:
    def text(field: str) -> str:
        value = fields.get(field)
        if isinstance(value, dict | list):
            raise FramekbError(f"the {field} must be text, not {value!r:.60}")
        return "" if value is None else tidy(str(value))

    if missing := [field for field in ("id", "name") if not text(field)]:
        raise FramekbError(f"the record has no {missing[0]}")
    if (type_ := text("type")) and type_.lower() not in _TYPE_OF:
        raise FramekbError(f"the type cannot be {type_!r}; write PER, ORG or LOC, or nothing")
    aliases = fields.get("aliases")
    listed = aliases if isinstance(aliases, list) else re.split(r"[|;\n]", str(aliases or ""))
    return Record(
        id=_AROUND_ID.sub("", text("id")),
        name=text("name"),
        aliases=tuple(filter(None, (tidy(str(alias)) for alias in listed))),
        type=_TYPE_OF.get(type_.lower()),
        description=text("description"),
        popularity=_popularity(text("popularity")),
        born=_year(text("born")),
    )


def _year(born: str) -> str:
    if year := re.search(r"(?<!\d)(\d{4})(\d{4})?(?!\d)", born):
        return year[1]
    if re.fullmatch(r"[\d./ -]{5,}", born):  # such as a spreadsheet's count of days
        raise FramekbError(f"the date of birth cannot be {born!r}; write its year in full")
    return ""


def _popularity(text: str) -> float | None:
    if text and not (_NUMBER.fullmatch(text) and math.isfinite(float(text))):
        raise FramekbError(f"the popularity cannot be {text!r}; write a plain number, such as 1200")
    return float(text) if text else None
