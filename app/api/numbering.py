"""Ids that only number a file's rows, which another file gives to other stories."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import Notice, Report

_WORDS_SHARED, _NAMES_SHARED = 0.5, 0.3
"""The least that two copies of a story have in common."""


def kept_apart(
    articles: Iterable[Article],
    path: str,
    rival: Callable[[Article], Article | None],
    report: Report,
) -> Iterator[Article]:
    """The articles of the file at `path`. If its ids count from 0 or 1, none replaces another
    story: it gets an id of its own. `rival` gives the article that one would replace."""
    is_numbered, moved = None, 0
    for article in articles:
        if is_numbered is None:
            is_numbered = article.id.lstrip("0") in ("", "1")
        if is_numbered and article.id.isdecimal():
            own = _placed(article, path, rival)
            moved += own.id != article.id
            yield own
        else:
            yield article
    if moved:
        message = (
            f"its ids count its rows, and other stories have {moved:,} of them; "
            f"those rows are kept as {path}#ID"
        )
        report(Notice(path or "standard input", message))


def _placed(article: Article, path: str, rival: Callable[[Article], Article | None]) -> Article:
    # The last serves a file that is saved under one name day after day.
    scoped, free = f"{path}#{article.id}", None
    for own_id in (article.id, scoped, f"{scoped}#{digest(article.text)}"):
        own = replace(article, id=own_id)
        if not (other := rival(own)):
            free = free or own
        elif _is_same_story(own, other):
            return own
    return free or own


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
