"""A sentence's expressions of time, joined into ranges and placed in the calendar."""

import re
from collections.abc import Set

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import Span
from framekb.ontology.extraction import Period
from framekb.pipeline.extraction.periods.calendar import (
    completed,
    is_absolute,
    needs_side,
    period_of,
)
from framekb.pipeline.extraction.periods.context import Context
from framekb.pipeline.extraction.periods.expressions import Expression, Marker, compiled, grammar
from framekb.pipeline.tree import Tree

_DASH = "[-‐‑–—−~∼]"
_SHORT_END = re.compile(rf"(?:{_DASH}|/)(\d\d)(?![\da-z%]|[.,/-]\d)")
_DAY_BEFORE = r"(?<![\w.,:])(3[01]|[12]\d|0?[1-9])(?:\.|[^\W\d]{{2}})?\s*(?:{to})\s*$"
_DASH_AMONG_PLACES = re.compile(rf"[^\d()]{{0,40}}\s{_DASH}\s[^\d()]{{0,40}}")


class Dated(Struct, frozen=True):
    span: Span
    """The expression, without the preposition that leads it."""
    period: Period
    marker: Marker = "at"
    """`between` runs from `period.start` to `period.end`: "from 1990 to 1995", "1931–2004"."""


def find_periods(tree: Tree, article_date: str, quoted: Set[int] = frozenset()) -> list[Dated]:
    """In the order of the text. Relative ones count from `article_date`, or are left out.

    Among the `quoted` words, "today" and "yesterday" count from the day on which they were said.
    """
    found = grammar(tree.lang).expressions(tree.sentence.text)
    expressions = [e for e in found if e.days is None or quoted.isdisjoint(tree.within(e.span))]
    return _Finder(tree, article_date, expressions).find() if expressions else []


class _Finder:
    def __init__(self, tree: Tree, article_date: str, expressions: list[Expression]) -> None:
        self._context, self._today, self._expressions = Context(tree), article_date, expressions
        self._text, self._known = tree.sentence.text, self._context.known
        self._to = f"{_DASH}|{self._known.to}"

    def find(self) -> list[Dated]:
        found, waiting = [], self._expressions[::-1]
        while waiting:
            first = waiting.pop()
            if waiting and self._are_joined(first, waiting[-1]):
                dated = self._range(first, waiting.pop())
            elif ends := self._abbreviated_range(first):
                dated = self._range(*ends)
            else:
                dated = self._single(first)
            if dated:
                found.append(dated)
        return found

    def _single(self, expression: Expression) -> Dated | None:
        if expression.is_bare and not self._context.is_date(expression):
            return None
        period = self._period(expression, expression.span)
        if period is None:
            return None
        return Dated(expression.span, period, self._context.marker(expression.span))

    def _period(self, expression: Expression, span: Span) -> Period | None:
        context = self._context
        if is_absolute(expression):
            return period_of(expression, self._today)
        if not self._today or context.has_other_anchor(span) or context.is_in_name(span):
            return None
        if not needs_side(expression):
            return period_of(expression, self._today)
        # In "She came in 1990 and left in March", March is not the article's.
        years = (e.year for e in self._expressions if e.year and e.span[0] < span[0])
        if expression.weekday is None and any(str(year) != self._today[:4] for year in years):
            return None
        return period_of(expression, self._today, context.tense(span))

    def _are_joined(self, first: Expression, last: Expression) -> bool:
        gap, known = self._text[first.span[1] : last.span[0]], self._known
        link = self._to
        if self._context.follows(first.span, known.between):
            link = f"{link}|{known.conjunction}"
        filler = rf"(?:(?:{known.filler})[\s-]*)*"
        if compiled(rf"\s*{filler}(?:{link})\s*{filler}").fullmatch(gap):
            return True
        before = self._text[: first.span[0]]
        in_brackets = before.rfind("(") > before.rfind(")")
        return in_brackets and _DASH_AMONG_PLACES.fullmatch(gap) is not None

    def _abbreviated_range(self, e: Expression) -> tuple[Expression, Expression] | None:
        """The ends of "1990–95", "12–14 June" and "June 12–14"."""
        if (short := _SHORT_END.match(self._text, e.span[1])) and e.is_bare and e.year:
            return e, replace(e, span=short.span(1), year=e.year // 100 * 100 + int(short[1]))
        if e.day and self._text[e.span[0]].isdecimal():
            before = compiled(_DAY_BEFORE.format(to=self._to))
            day = before.search(self._text, max(0, e.span[0] - 16), e.span[0])
            if day and int(day[1]) < e.day:
                return Expression(day.span(1), day=int(day[1])), e
        return None

    def _range(self, first: Expression, last: Expression) -> Dated | None:
        span = first.span[0], last.span[1]
        if last.is_bare and last.year and self._context.is_quantity(span):
            return None
        if first.is_bare and last.is_bare and first.year and self._context.counts(last.span):
            return None
        opening, closing = completed(first, last), completed(last, first)
        start, end = self._period(opening, span), self._period(closing, span)
        if start and end and start.start > end.end and first.year is None and last.year:
            # "November to May 2020" begins in 2019.
            start = self._period(replace(opening, year=last.year - 1), span)
        if not start or not end or start.start[: len(end.end)] > end.end:
            return None
        return Dated(span, Period(start.start, end.end), "between")
