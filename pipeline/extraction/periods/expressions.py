"""Expressions of time as they are written, found by the patterns of each language's time.toml."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import Literal

import regex
from msgspec import Struct

from framekb.ontology.annotation import Span
from framekb.ontology.languages import knowledge

Marker = Literal["at", "since", "until", "between", "before", "after", "about"]

NEVER = "(?!)"
_OPENING = re.compile(r"(?=(\w.{0,2}))\w+", re.DOTALL)
_NUMBERS = {
    "year": r"(?:1\d|20)\d\d",
    "decade": r"(?:1\d|20)\d0",
    "day": r"3[01]|[12]\d|0?[1-9]",
    "mm": r"1[0-2]|0?[1-9]",
    "count": r"\d{1,3}",
}


class TimeWords(Struct, frozen=True, forbid_unknown_fields=True):
    """Regular expressions, matched without regard to case."""

    patterns: tuple[str, ...] = ()
    """Tried in order. A space is any white space, and `{slot}` is a number or one of `words`. A
    pattern may forbid text before it, with `(?<!…)`, but not require any."""
    words: dict[str, dict[str, int]] = {}
    """For each slot, its words and their values: `month`, `weekday` (Monday is 0), `side` (last,
    next), `years`, `months`, `weeks`, `days` (from the article), `count`, `ago` (1 to 4 for day to
    year), `decade_number`. The slots `year`, `decade`, `day`, `mm` and `count` match digits too."""
    ending: str = r"(?!\w)"
    """What may follow an expression."""
    markers: dict[Marker, str] = {}
    markers_follow: bool = False
    """Whether "since" and the like come after the date."""
    filler: str = NEVER
    """Words that may stand between a marker and its date."""
    to: str = NEVER
    between: str = NEVER
    conjunction: str = NEVER
    """These three join the ends of a range."""
    year_leads: str = NEVER
    month_leads: str = NEVER
    articles: frozenset[str] = frozenset()
    """These three show that the lone number or month after them is a date."""
    units: str = NEVER
    """What shows that the number before it is none."""
    other_anchor_before: str = NEVER
    other_anchor_after: str = NEVER
    """What shows that a date does not count from the article's."""
    future: str = NEVER
    past: str = NEVER
    """Verbs and auxiliaries that show a tense which the tagger does not give."""


class Expression(Struct, frozen=True):
    span: Span
    year: int | None = None
    month: int | None = None
    day: int | None = None
    decade: int | None = None
    weekday: int | None = None
    years: int | None = None
    months: int | None = None
    weeks: int | None = None
    days: int | None = None
    """These four count from the article's date."""
    side: int | None = None
    """-1 for "last Monday" and 1 for "next June"."""
    is_bare: bool = False
    """A lone number or month, which may be something else."""


class Grammar:
    """A language's `TimeWords`, compiled."""

    def __init__(self, known: TimeWords) -> None:
        self.known = known
        self._slots = {
            slot: "|".join([*known.words.get(slot, ()), _NUMBERS.get(slot, NEVER)])
            for slot in {*known.words, *_NUMBERS}
        }
        patterns = [r"{year}-(?=\d\d-\d\d){mm}-{day}", *known.patterns]
        either = "|".join(self._expand(pattern, n) for n, pattern in enumerate(patterns))
        self._patterns = re.compile(
            rf"(?<!\w)(?=\w)(?<!\d[.,:/])(?:{either})(?![.,:/]?\d){known.ending}", re.IGNORECASE
        )
        # Few words open as a date does, and trying every pattern on every word is slow. An opening
        # is judged without the text before it, so no pattern may require any.
        partly = partial(regex.compile(either, regex.IGNORECASE).match, partial=True)
        self._may_open = lru_cache(maxsize=50_000)(lambda opening: partly(opening) is not None)

    def _expand(self, pattern: str, number: int) -> str:
        spaced = pattern.replace(" ?", r"\s*").replace(" ", r"\s+")
        return re.sub(
            r"\{([a-z_]+)\}", lambda m: f"(?P<{m[1]}__{number}>{self._slots[m[1]]})", spaced
        )

    def _matches(self, text: str) -> Iterator[re.Match[str]]:
        end = 0
        for word in _OPENING.finditer(text):
            is_likely = self._may_open(word[1]) and word.start() >= end
            if is_likely and (match := self._patterns.match(text, word.start())):
                yield match
                end = match.end()

    def expressions(self, text: str) -> Iterator[Expression]:
        for match in self._matches(text):
            found = {k.partition("__")[0]: v for k, v in match.groupdict().items() if v}
            values = {slot: _value(self, slot, written) for slot, written in found.items()}
            is_bare = match[0] in (found.get("year"), found.get("month"))
            if "mm" in values:
                values["month"] = values.pop("mm")
            if "decade_number" in values:
                values["decade"] = values.pop("decade_number")
            count = values.pop("count", 1)
            if unit := values.pop("ago", 0):
                values[("days", "weeks", "months", "years")[unit - 1]] = -count
            yield Expression(match.span(), is_bare=is_bare, **values)


@cache
def grammar(lang: str) -> Grammar:
    return Grammar(knowledge(lang, "time", TimeWords))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


@lru_cache(maxsize=4096)
def _value(language: Grammar, slot: str, written: str) -> int:
    if slot in _NUMBERS and written.isdecimal():
        return int(written)
    words = language.known.words[slot]
    return next(value for word, value in words.items() if compiled(word).fullmatch(written))
