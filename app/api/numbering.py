"""Ids that are bare numbers, which another file may give to other stories."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import Notice, Report

_NUMBER, _FIRST_ROW = re.compile(r"\d+(?:\.0)?"), re.compile(r"0*[01](?:\.0)?")
_WORDS_SHARED, _NAMES_SHARED = 0.5, 0.3
"""The least that two copies of a story have in common."""


def kept_apart(
    articles: Iterable[Article],
    path: str,
    rival: Callable[[Article], Article | None],
    report: Report,
) -> Iterator[Article]:
    """The articles of the file at `path`. One whose id is a number that another story has gets an
    id of its own. `rival` gives the article that one would replace."""
    counts_rows, moved, unlike = None, 0, 0
    for article in articles:
        if counts_rows is None:
            counts_rows = bool(_FIRST_ROW.fullmatch(article.id))
        if article.version or not _NUMBER.fullmatch(article.id):
            yield article
            continue
        own, other = _placed(article, path, rival, counts_rows)
        moved += own.id != article.id
        unlike += bool(other and not _is_same_story(own, other))
        yield own
    where = path or "standard input"
    if moved:
        message = f"other stories have {moved:,} of its ids; those rows are kept as {path}#ID"
        report(Notice(where, message))
    if unlike:
        message = (
            f"rows that replace a story with the same number and little else in common: {unlike:,}"
            "; if they are other stories, give them ids of their own and build both files again"
        )
        report(Notice(where, message))


def _placed(
    article: Article, path: str, rival: Callable[[Article], Article | None], counts_rows: bool
) -> tuple[Article, Article | None]:
    """It under the id that it is to have, and the article that it then replaces."""
    # The last serves a file that is saved under one name day after day.
    scoped, free = f"{path}#{article.id}", None
    for own_id in (article.id, scoped, f"{scoped}#{digest(article.text)}"):
        own = replace(article, id=own_id)
        if not (other := rival(own)):
            free = free or own
        elif _is_same_story(own, other) or not (counts_rows or _is_from_elsewhere(own, other)):
            return own, other
    return free or own, None


def _is_from_elsewhere(one: Article, other: Article) -> bool:
    """A story that is rewritten whole keeps its address and source, and its title or its day."""

    def differs(field: str) -> bool:
        ours, theirs = getattr(one, field), getattr(other, field)
        return bool(ours and theirs and ours != theirs)

    return differs("url") or differs("source") or (differs("title") and differs("date"))


def _is_same_story(one: Article, other: Article) -> bool:
    if one.text == other.text:
        return True
    if one.url and other.url and one.url != other.url:
        return False
    if one.title and (one.title, one.date) == (other.title, other.date):
        return True
    ours, theirs = (set(re.findall(r"\w+", f"{own.title} {own.text}")) for own in (one, other))
    names = ({word for word in own if not word.islower()} for own in (ours, theirs))
    return _shared(ours, theirs) >= _WORDS_SHARED and _shared(*names) >= _NAMES_SHARED


def _shared(ours: set[str], theirs: set[str]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1
