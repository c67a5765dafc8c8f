"""The types of a query's parameters, and how a value of each is written in SPARQL."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Literal, Protocol

from msgspec import Struct

from framekb.ontology.errors import FramekbError
from framekb.ontology.iris import local_name

Shortlist = Literal["articles", "facts"]
"""An entity's latest articles, or its best sourced facts."""
Type = Literal[
    "entity", "year", "date", "last-date", "text", "frame", "relation", "integer", Shortlist
]
Value = str | int | date

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_RELATIVE = re.compile(r"today([+-]\d{1,6})?", re.ASCII)
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


class Parameter(Struct, frozen=True):
    name: str
    type: Type
    description: str = ""
    default: str | None = None
    """None if a value must be given."""


class Names(Protocol):
    """What names stand for in the graph that is asked. The methods give IRIs."""

    def entity(self, name_or_id: str) -> str: ...
    def frame(self, name: str) -> str: ...
    def relation(self, name: str) -> str: ...
    def shortlist(self, kind: Shortlist, entity: str, count: int) -> list[str]: ...


def written(type_: Type, value: Value, names: Names, entity: str = "") -> str:
    """`value` as one RDF term in standard SPARQL, whatever characters it has.

    A number of articles or facts becomes that many terms: those of `entity`, which is a term too.
    """
    if isinstance(value, bool) or not isinstance(value, Value):
        raise FramekbError(f"{value!r} is not text, a whole number or a date")
    text = str(value.date() if isinstance(value, datetime) else value)
    if re.search("[\0\ud800-\udfff]", text):
        raise FramekbError(f"{text!r} is not UTF-8 text")
    writers: dict[Type, Callable[[str], str]] = {
        "entity": lambda name: _iri(names.entity(name)),
        "frame": lambda name: _iri(names.frame(name.removeprefix("frame:"))),
        "relation": lambda name: _iri(names.relation(name.removeprefix("kb:"))),
        "year": lambda year: _number(year, r"\d{4}", "a year; write one such as 2021"),
        "integer": lambda number: _number(number, r"-?\d{1,18}", "a whole number"),
        "articles": lambda count: _shortlist(names, "articles", entity, count),
        "facts": lambda count: _shortlist(names, "facts", entity, count),
        "date": lambda day: _date(day, min),
        "last-date": lambda day: _date(day, max),
    }
    return string(text) if type_ == "text" else writers[type_](text.strip())


def with_heirs(frame: str, names: Names) -> str:
    """A frame's term, and those of the frames that inherit from it."""
    from framekb.ontology.inventory import framenet

    name = local_name(frame.strip("<>"))
    heirs = sorted(framenet().descendants(name) - {name}) if name in framenet().frames else []
    return " ".join([frame, *(written("frame", heir, names) for heir in heirs)])


def string(text: str) -> str:
    # Some parsers expand \uXXXX before they look for strings, even after an escaped backslash,
    # where \u0022 would end ours. A "u" that is itself an escape reads the same in all.
    escaped = re.sub(r"(?<=\\)[uU]", lambda u: f"\\U{ord(u[0]):08X}", text.translate(_ESCAPES))
    return f'"{escaped}"'


def _iri(iri: str) -> str:
    if re.search(r'[\0- <>"{}|^`\\]', iri):
        raise FramekbError(f"{iri!r} is not an IRI")
    return f"<{iri}>"


def _shortlist(names: Names, kind: Shortlist, entity: str, count: str) -> str:
    wanted = _number(count, r"[1-9]\d{0,8}", f"a number of {kind}; give 1 or more")
    # Not every server takes an empty list, and an entity is neither.
    return " ".join(map(_iri, names.shortlist(kind, entity.strip("<>"), int(wanted)))) or entity


def _number(text: str, pattern: str, wanted: str) -> str:
    if not re.fullmatch(pattern, text, re.ASCII):
        raise FramekbError(f"{text!r} is not {wanted}")
    return str(int(text))


def _date(text: str, end: Callable[[int, int], int]) -> str:
    """A day. `end` picks the first or the last of a month or a year."""
    try:
        if relative := _RELATIVE.fullmatch(text):
            day = date.today() + timedelta(days=int(relative[1] or 0))
        elif found := _DATE.fullmatch(text):
            year, month = int(found[1]), int(found[2] or end(1, 12))
            day = date(year, month, int(found[3] or end(1, monthrange(year, month)[1])))
        else:
            raise ValueError(text)
    except (ValueError, OverflowError):
        raise FramekbError(
            f"{text!r} is not a date; write 2021, 2021-03, 2021-03-02, today or today-7"
        ) from None
    return f'"{day}"^^<http://www.w3.org/2001/XMLSchema#date>'
