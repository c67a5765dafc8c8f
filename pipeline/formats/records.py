"""An article from a record of named fields, with each value cleaned as it enters."""

import re
from collections.abc import Mapping

import msgspec

from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.ontology.languages import LANGUAGES
from framekb.pipeline.formats.dates import iso_date
from framekb.pipeline.formats.fields import fields_of
from framekb.pipeline.formats.limits import MAX_CHARACTERS

_LANGUAGE_NAMES = {name.lower(): code for code, name in LANGUAGES.items()} | {
    "eng": "en", "ces": "cs", "cze": "cs", "cz": "cs", "ita": "it", "kor": "ko", "lav": "lv",
}  # fmt: skip
_ROUNDED = re.compile(r"\d(?:[.,]\d{1,5})?E\+\d\d")


class _Fields(msgspec.Struct):
    text: str
    id: str | int | None = None
    lang: str | None = None
    title: str | None = None
    date: str | int | None = None
    source: str | None = None
    url: str | None = None


def article_in(record: Mapping[str, object], scope: str, where: str, report: Report) -> Article:
    """As `article_from`, for a user's record, whose fields go by any of their usual names."""
    return article_from(fields_of(record), scope, where, report)


def article_from(record: Mapping[str, object], scope: str, where: str, report: Report) -> Article:
    """The article with these fields. With no id, it gets one from `scope` and its content."""
    try:
        fields = msgspec.convert(record, _Fields)
        content = digest(fields)
    except (msgspec.ValidationError, OverflowError, UnicodeError) as error:
        raise FramekbError(str(error)) from error
    if len(fields.text) > MAX_CHARACTERS:
        raise FramekbError(f"the text is over {MAX_CHARACTERS:,} characters long; split it")
    given_id = "" if fields.id is None else _id(str(fields.id).strip(), where, report)
    return Article(
        id=given_id or f"{scope}#{content}",
        text=fields.text,
        lang=language_code(fields.lang or ""),
        title=(fields.title or "").strip(),
        date=_date(str(fields.date or "").strip(), where, report),
        source=" ".join((fields.source or "").split()),
        url=(fields.url or "").strip(),
    )


def language_code(given: str) -> str:
    """`en` for `en`, `EN`, `en-GB` and `English`. Empty stays empty."""
    code = re.split("[-_]", given.strip().lower())[0]
    code = _LANGUAGE_NAMES.get(code, code)
    if code and not re.fullmatch("[a-z]{2,3}", code):
        raise FramekbError(f"{given!r} is no language code; use one such as {', '.join(LANGUAGES)}")
    return "" if code == "und" else code


def language_if_any(given: str) -> str:
    """For markup, whose templates leave such things as `x-default`."""
    try:
        return language_code(given)
    except FramekbError:
        return ""


def _id(given: str, where: str, report: Report) -> str:
    if _ROUNDED.fullmatch(given):
        report(Notice(where, f"the id {given!r} is left out, since a spreadsheet has rounded it"))
        return ""
    return given


def _date(given: str, where: str, report: Report) -> str:
    try:
        return given and iso_date(given)
    except FramekbError as error:
        report(Notice(where, f"the date {given[:80]!r} is left out; {error}"))
        return ""
