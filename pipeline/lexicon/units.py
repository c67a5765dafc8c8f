"""A lexicon's units, and the file that holds them: JSON Lines, a unit a line."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.source import Source, require_text

Filled = Annotated[str, Meta(pattern=r"\S")]
Count = Annotated[int, Meta(ge=0)]
UnitOrigin = Literal["annotated", "projected", "predicted", "dictionary"]

TRUST: tuple[UnitOrigin, ...] = get_args(UnitOrigin)
"""A unit with several origins is given the first."""


class Valent(Struct, frozen=True, order=True, omit_defaults=True, gc=False):
    """How one role is expressed."""

    role: Filled
    phrase: str
    relation: str
    marker: str = ""
    """Its preposition, conjunction or particle."""
    case: str = ""

    def __str__(self) -> str:
        return f"{self.role}:{'.'.join(filter(None, (self.relation, self.marker, self.case)))}"


class Pattern(Struct, frozen=True, gc=False):
    """Roles that were expressed together, and how often."""

    valents: tuple[Valent, ...]
    count: Count


class Unit(Struct, frozen=True, gc=False):
    """A word in the sense that evokes one frame."""

    lang: Annotated[str, Meta(pattern=r"^[a-z]{2,3}\Z")]
    lemma: Filled
    pos: str
    frame: Filled
    count: Count = 0
    origin: UnitOrigin = "annotated"
    patterns: tuple[Pattern, ...] = ()
    via: str = ""
    """For a unit from a dictionary, the English unit that its translation matched."""
    score: float | None = None
    """How alike the two were, up to 1."""

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.lang, self.lemma, self.pos, self.frame

    @property
    def name(self) -> str:
        return unit_name(self.lemma, self.pos)


def unit_name(lemma: str, pos: str) -> str:
    """As FrameNet writes it: `call off.v`."""
    return f"{lemma}.{pos}" if pos else lemma


def merged(units: Iterable[Unit]) -> list[Unit]:
    """Each unit once, with its counts added up. Units and patterns come commonest first."""
    best: dict[tuple[str, ...], Unit] = {}
    counts: Counter[tuple[str, ...]] = Counter()
    patterns: dict[tuple[str, ...], Counter[tuple[Valent, ...]]] = {}
    for unit in units:
        best[unit.key] = min(
            best.get(unit.key, unit), unit, key=lambda u: (TRUST.index(u.origin), -(u.score or 0))
        )
        counts[unit.key] += unit.count
        seen = patterns.setdefault(unit.key, Counter())
        for pattern in unit.patterns:
            seen[tuple(sorted(pattern.valents))] += pattern.count
    return [
        replace(best[key], count=counts[key], patterns=_ranked(patterns[key]))
        for key in sorted(best, key=lambda key: (-counts[key], key))
    ]


def _ranked(patterns: Counter[tuple[Valent, ...]]) -> tuple[Pattern, ...]:
    found = (Pattern(valents, count) for valents, count in patterns.items())
    return tuple(sorted(found, key=lambda pattern: (-pattern.count, pattern.valents)))


def unit_lines(units: Iterable[Unit]) -> Iterator[bytes]:
    return (msgspec.json.encode(unit) + b"\n" for unit in units)


def read_units(source: Source) -> Iterator[Unit]:
    for where, line in source.lines():
        try:
            if line.strip():
                yield msgspec.json.decode(require_text(line), type=Unit)
        except (FramekbError, msgspec.DecodeError, RecursionError) as error:
            raise FramekbError(
                f"{where}: not a lexical unit ({error}); "
                "make a lexicon with `framekb lexicon CORPUS --output FILE`"
            ) from error
