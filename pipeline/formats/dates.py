"""An article's date, however it is spelled. Nothing is guessed: a wrong date makes false facts."""

import re
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from framekb.ontology.errors import FramekbError
from framekb.ontology.languages import LANGUAGES
from framekb.pipeline.formats.reading import DateOrder, current

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

_LONGEST = 80
_YEAR = r"[12]\d{3}"
_ISO = re.compile(rf"({_YEAR})-(\d\d)-(\d\d)(?:[T ]\d.*)?")
_COMPACT = re.compile(rf"({_YEAR})(\d\d)(\d\d)(?:[T ]\d.*|\d{{4}}|\d{{6}}Z?)?")
_NO_DATE = re.compile(r"1970-01-01[T ]00:00:00.*|9999-.*")
_UNIX = re.compile(r"(1[0-8]\d{8})(?:\d{3}|\.\d+)?")
# The time and its zone are dropped, so the day is the one that the writer lived in.
_TIME = re.compile(
    r"(?:(?<=\d)T|,?\s+(?:(?:[^\W\d]{1,2}|alle|plkst\.)\s+)?|^)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
    r"(?:\s?[AaPp]\.?[Mm]\b\.?)?(?:\s?[A-Z]{1,4}\b)?(?:\s?[+-]\d\d:?(?:\d\d)?)?(?:\s\([^)]*\))?"
)
_YEAR_FIRST = re.compile(rf"({_YEAR})(?:[-/.] ?(\d\d?)(?:[-/.] ?(\d\d?))?)?\.?")
_YEAR_LAST = re.compile(rf"(?:(\d\d?)[-/. ] ?)?(\d\d?)[-/. ] ?({_YEAR}|\d\d)\.?")
# It goes first, since the Italian "mar" is a month too.
_WEEKDAY = re.compile(r"^[^\W\d]+\.?(?:, ?(?=\d\d?\.?[ -][^\W\d])|,? (?=(?:\d+[-/.] ?){2}\d))")
_YEAR_WORD_DAY = re.compile(rf"^({_YEAR})\. [^\W\d]+\.? (\d\d?\. [^\W\d]+)")  # 2024. gada 4. maijs
_UNCLEAR = "write it as YYYY-MM-DD"
_ASK_ORDER = "give --date-order dmy or mdy, or write it as YYYY-MM-DD"


def iso_date(given: str) -> str:
    """The ISO 8601 day, month or year. `FramekbError` says why there is none for certain."""
    given = " ".join(given.split())
    if _NO_DATE.fullmatch(given):
        raise FramekbError("databases write that for no date")
    if match := _ISO.fullmatch(given) or _COMPACT.fullmatch(given):
        return _checked(*map(int, match.groups()))
    if match := _UNIX.fullmatch(given):
        return datetime.fromtimestamp(int(match[1]), UTC).date().isoformat()
    if len(given) > _LONGEST:
        raise FramekbError(_UNCLEAR)
    return _day(_WEEKDAY.sub("", _TIME.sub("", given).strip(" ,")), current().date_order)


@lru_cache(maxsize=1 << 15)  # An archive has few days, and dateparser takes milliseconds on each.
def _day(given: str, order: DateOrder | None) -> str:
    if match := _YEAR_FIRST.fullmatch(given):
        return _checked(*(int(part) for part in match.groups() if part))
    if match := _YEAR_LAST.fullmatch(given):
        return _in_order(match[1], match[2], match[3], order)
    return _in_words(_YEAR_WORD_DAY.sub(r"\2 \1", given), order)


def _in_order(first: str | None, second: str, year: str, order: DateOrder | None) -> str:
    if first is None:
        return _checked(int(year), int(second))
    one, two = int(first), int(second)
    if not order and (len(year) == 2 or (one != two and max(one, two) <= 12)):
        raise FramekbError(_ASK_ORDER)
    is_day_first = order == "dmy" if order else one > 12
    return _checked(_full(year), *((two, one) if is_day_first else (one, two)))


def _full(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (2000 if year < "69" else 1900)


def _in_words(given: str, order: DateOrder | None) -> str:
    if short := re.fullmatch(r"(\d\d?[ -][^\W\d]+[ -])(\d\d)", given):
        if not order:
            raise FramekbError(_ASK_ORDER)
        given = f"{short[1]}{_full(short[2])}"
    numbers = [int(number) for number in re.findall(r"\d+", given)]
    if max(numbers, default=0) > 999 and (found := _parser().get_date_data(given)).date_obj:
        year, month, day = found.date_obj.timetuple()[:3]
        # Whatever dateparser has that the text has not, it has made up.
        if found.period == "month" and numbers in ([year], [year, month]):
            return _checked(year, month)
        if found.period == "day" and numbers in ([day, year], [year, day], [year, month, day]):
            return _checked(year, month, day)
    raise FramekbError(_UNCLEAR)


@cache
def _parser() -> "DateDataParser":
    from dateparser.date import DateDataParser

    return DateDataParser(
        languages=list(LANGUAGES),
        try_previous_locales=False,
        settings={"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"]},
    )


def _checked(*parts: int) -> str:
    try:
        if parts[0] > 999:
            return date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
    except ValueError as error:
        raise FramekbError("there is no such day") from error
    raise FramekbError(_UNCLEAR)
