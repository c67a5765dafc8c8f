"""What every news format says of a story, and the article that it makes."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.records import article_from, language_if_any
from framekb.pipeline.formats.source import Source

_CANCELLED = re.compile("cancel|kill")
_WITHHELD = re.compile("withh|withdr|spike|draft|pending|private|trash|delet|future")
_DIGITS = 20
_OPENING = 3
"""How many paragraphs may have a dateline: a byline or a summary may come first."""
_DASH = r"(?:--?|[–—_])\s+"
_DATELINE = re.compile(
    rf"\([^\W\d]+\) {_DASH}[^-–—.]{{3,30}}\d[^-–—.]{{0,10}} {_DASH}"  # (ANSA) - Rome, May 6 -
    r"|(?:[^()\n]{1,60}\n)?"  # a byline, perhaps
    rf"[^()!?\n]{{0,50}}\([^\W\d][^()]{{1,30}}\) ?\.? ?{_DASH}"  # LEEDS, May 6 (AP) -
    r"|[(\[]\w+=\w+[)\]][^=.]{0,30}= "  # (서울=연합뉴스) 홍길동 기자 =
)


class Story(Struct, frozen=True, kw_only=True):
    """Each value as the format gives it."""

    id: str = ""
    title: str = ""
    paragraphs: list[str] = []
    date: str = ""
    source: str = ""
    lang: str = ""
    url: str = ""
    number: str = ""
    """Of its version. It orders versions before `revised` does."""
    revised: str = ""
    status: str = ""
    embargo: str | None = None
    """When it ends; empty if nothing says when."""


def article_of(story: Story, source: Source, where: str) -> Article:
    """A withdrawn story has no text, so that it takes the place of its earlier versions."""
    status = story.status.lower().rpartition(":")[2].rpartition("/")[2]
    is_cancelled = bool(_CANCELLED.search(status))
    if is_cancelled or _WITHHELD.search(status):
        return _withdrawn(story, status, is_cancelled, source, where)
    if story.embargo is not None or "embargo" in status:
        _require_released(story.embargo or "")
    if not story.paragraphs:
        raise FramekbError(f"{story.title!r} has no text" if story.title else "it has no text")
    title = " ".join(story.title.split())
    fields = {
        "id": story.id,
        "text": "\n\n".join(_laid_out(title, story.paragraphs)),
        "title": title,
        "date": story.date,
        "source": story.source,
        "lang": language_if_any(story.lang),
        "url": story.url,
    }
    article = article_from(fields, source.scope, where, source.report)
    return replace(article, version=_version(story))


@contextmanager
def skipping(source: Source, where: str) -> Iterator[None]:
    """Reports what is wrong with one story, so that the file's others are read."""
    try:
        yield
    except FramekbError as error:
        source.report(Notice(where, str(error), skipped=True))


def wire_date(first: str, revised: str) -> str:
    """A story that runs for days is told anew on each, but a later correction keeps its words."""
    start, end = _moment(first), _moment(revised)
    is_running = start and end and timedelta() <= end - start < timedelta(days=6)
    return revised if is_running else first or revised


def is_global(name: str) -> bool:
    """Whether an id is one that no other publisher can have."""
    return bool(re.match(r"https?://|tag:|urn:", name, re.IGNORECASE))


def _laid_out(title: str, paragraphs: list[str]) -> Iterator[str]:
    """The headline once, and it and the dateline each apart from the first sentence."""
    if title:
        yield title
    for number, paragraph in enumerate(paragraphs):
        if number < _OPENING:
            first, _, rest = paragraph.partition("\n")
            if first.casefold() == title.casefold():
                paragraph = rest
            dateline = _DATELINE.match(paragraph)
            if dateline and not paragraph[dateline.end() :][:1].islower():
                yield dateline[0].strip()
                paragraph = paragraph[dateline.end() :]
        if paragraph:
            yield paragraph


def _withdrawn(story: Story, status: str, is_final: bool, source: Source, where: str) -> Article:
    if not story.id:
        raise FramekbError(
            f"it is marked {status!r} and left out. It has no id, so take any earlier version out "
            "yourself, with `framekb retract ID`"
        )
    article = article_from({"id": story.id, "text": ""}, "", where, source.report)
    message = (
        f"{shlex.quote(article.id)} is marked {status!r}: it gives no facts, and a build takes out "
        "those of its earlier versions. `framekb retract ID` takes out a copy with another id"
    )
    source.report(Notice(where, message))
    if is_final:  # no version outranks a kill that does not say which it follows
        numbered = story if story.number.isdecimal() else replace(story, number="9" * _DIGITS)
        return replace(article, version=f"{_version(numbered)}~")
    return replace(article, version=_version(story))


def _require_released(embargo: str) -> None:
    end = _moment(embargo)
    if end is None:
        raise FramekbError("it is under an embargo with no clear end; build the released version")
    if end > datetime.now(UTC):
        raise FramekbError(f"it is under embargo until {embargo}; build it again after that")


def _version(story: Story) -> str:
    number = story.number if story.number.isdecimal() else ""
    moment = _moment(story.revised)
    time = f" {moment.isoformat(timespec='seconds')}" if moment else ""
    return number.zfill(_DIGITS) + time if number or time else ""


def _moment(given: str) -> datetime | None:
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = parse(given.strip())
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    return None
