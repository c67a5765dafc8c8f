"""What callers may pass as articles and as files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import asdict, replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.formats.records import article_from, article_in

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Text = str | Mapping[str, object] | Article
Texts = Text | Iterable[Text]


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


def as_articles(texts: Texts, report: Report) -> Iterator[Article | None]:
    """An article for each text, or None for one that was reported as bad."""
    if hasattr(texts, "columns"):  # going through a data frame gives its headings
        raise FramekbError("give a data frame's rows, as in frame.to_dict('records')")
    one = isinstance(texts, str | Mapping | Article | os.PathLike)
    for number, text in enumerate([texts] if one else texts, 1):  # type: ignore[arg-type]
        where = f"item {number}"
        try:
            yield _as_article(text, where, report)
        except FramekbError as error:
            report(Notice(where, str(error), skipped=True))
            yield None


def _as_article(text: object, where: str, report: Report) -> Article:
    if isinstance(text, Article):
        cleaned = article_from(asdict(text), "", where, report)
        return replace(
            cleaned, exemplar=text.exemplar, sentences=text.sentences, version=text.version
        )
    if isinstance(text, str | Mapping):
        return article_in({"text": text} if isinstance(text, str) else text, "", where, report)
    raise FramekbError(f"expected a string, a dict or an Article, not {type(text).__name__}")


def in_language(article: Article, lang: str) -> Article:
    """`article`, with `lang` as its language if it gives none."""
    return article if article.lang or not lang else replace(article, lang=lang)
