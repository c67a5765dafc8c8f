"""Reading articles as a build would, to compare them with a knowledge base that is left alone."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from framekb.api.inputs import Text, as_articles, in_language
from framekb.api.models import remembered_parser
from framekb.kb.facts.relations import relations_of
from framekb.kb.identity.foresight import foresee
from framekb.kb.store import Store, open_store
from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.ontology.extraction import Extraction, FrameSet
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.formats.records import language_code
from framekb.queries.novelty import Novelty, novelty
from framekb.queries.reading import Annotated, annotated


class Preview(Struct, frozen=True):
    annotated: Annotated
    novelty: Novelty
    """The facts and claims that it would give, beside what is known."""


def preview(
    folder: Path, articles: Iterable[Article], lang: str, report: Report
) -> Iterator[Novelty]:
    with open_store(folder) as store:
        for parsed, extraction in _read(store, articles, lang, "news", report):
            with store.reading():
                found = novelty(store, parsed, extraction, is_stored=False)
            yield found


def preview_annotation(folder: Path, article: Article, lang: str, report: Report) -> Annotated:
    with open_store(folder) as store:
        [(parsed, extraction)] = _read(store, [article], lang, "all", report)
        with store.reading():
            entities = foresee(store, parsed, extraction)
            return annotated(store, parsed, extraction, entities, is_stored=False)


def preview_whole(folder: Path, article: Article, lang: str, report: Report) -> Preview:
    with open_store(folder) as store:
        [read] = _read(store, [article], lang, "all", report)
        with store.reading():
            marked = annotated(store, *read, foresee(store, *read), is_stored=False)
            return Preview(marked, novelty(store, *read, is_stored=False))


def one_text(text: Text, report: Report) -> tuple[Article, Report]:
    """A text as an article, and a report for which skipping it is an error."""

    def strictly(notice: Notice) -> None:
        if notice.skipped:
            raise FramekbError(f"the text cannot be read: {notice.message}")
        report(notice)

    [article] = as_articles([text], strictly)
    if not article or not article.text.strip():
        raise FramekbError("the text is empty; give the words of a story")
    return article, strictly


def _read(
    store: Store, articles: Iterable[Article], lang: str, frames: FrameSet, report: Report
) -> Iterator[tuple[Article, Extraction]]:
    lang = language_code(lang)
    parser, extractor = remembered_parser(store, None), Extractor(frames, relations_of(store))
    articles = (in_language(article, lang) for article in articles)
    for parsed in parser.pipe(articles, report, roles_of=extractor.needs):
        yield parsed, extractor(parsed)
