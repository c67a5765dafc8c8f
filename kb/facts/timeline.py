"""When an assertion held and was reported, from the dates of its evidence.

ISO dates of any precision sort as text, each as its first moment. With `LAST` after it, a date
sorts as its last moment, and `LAST` alone is later than any date.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from typing import Literal

from msgspec import Struct

from framekb.kb.facts.records import Evidence
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError

LAST = "~"

Kind = Literal["reported", "start", "end", "over", "known over", "resumed", "current"]


class Timeline(Struct, frozen=True):
    start: str
    end: str
    ended: bool
    first_reported: str
    last_reported: str


def checked_date(option: str, day: str) -> str:
    """`day`, if it is an ISO year, month or day of the calendar."""
    if re.fullmatch(r"\d{4}(-\d\d){0,2}", day, re.ASCII):
        with suppress(ValueError):
            date.fromisoformat(f"{day}-01-01"[:10])
            return day
    raise FramekbError(f"{option} cannot be {day!r}; write 2021, 2021-03 or 2021-03-02")


def agree(day: str, other: str) -> bool:
    """Whether one ISO date lies within the other. An empty one agrees with all."""
    return day.startswith(other) or other.startswith(day)


def dates_of(evidence: Evidence) -> Iterator[tuple[Kind, str]]:
    start, end, reported = evidence.start, evidence.end, evidence.reported
    if reported:
        yield "reported", reported
    if start:
        yield "start", start + LAST  # so that the earliest of 2021 and 2021-03 is the finer
    if end:
        yield "end", end
    if evidence.ended:
        yield "over", (reported if reported.startswith(end) else end) + LAST
        yield "known over", max(reported, end) + LAST
    elif start:
        # "They married in 1990" says nothing of the day on which it is printed.
        yield "resumed", start
    elif reported:
        yield "current", reported


def timeline(store: Store, assertion: int) -> Timeline:
    """An end stands unless something began after it, or was reported after it was known."""

    def find(extreme: str, kind: Kind, after: str = "") -> str:
        query = f"SELECT {extreme}(day) FROM dates WHERE assertion = ? AND kind = ? AND day > ?"
        return store.db.execute(query, [assertion, kind, after]).fetchone()[0] or ""

    start, end = find("min", "start").removesuffix(LAST), find("max", "end")
    ended = bool(over := find("max", "over"))
    if ended:
        resumed = find("min", "resumed", over)
        if resumed or find("max", "current", find("max", "known over")):
            start, end, ended = resumed, find("max", "end", over), False
        elif end and find("max", "resumed", end + LAST):
            end = ""  # that was the end of an earlier spell
    if end and start > end + LAST:
        end = ""
    return Timeline(start, end, ended, find("min", "reported"), find("max", "reported"))


def refined(day: str, days: Collection[str]) -> str:
    """The one finest date among `days` that lies in `day`, or `day` if several compete."""
    inside = [other for other in days if other.startswith(day)]
    finest = max(inside, key=len)
    return finest if all(finest.startswith(other) for other in inside) else day
