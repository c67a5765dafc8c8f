"""Parsing and extraction: the part of a build that needs no store, and so can run anywhere."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from framekb.api.completing import Wanted, completed, finished
from framekb.ontology.annotation import Article
from framekb.ontology.errors import Notice, Report, as_bug
from framekb.ontology.extraction import Extraction
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.parser import Parser

ARTICLES_COMPLETED_AT_ONCE = 200


class Analysed(Struct, frozen=True):
    article: Article
    extraction: Extraction
    model: str
    """The name of the model that parsed it."""


class Analyst:
    def __init__(self, parser: Parser, extractor: Extractor) -> None:
        self.parser, self.extractor = parser, extractor

    def analyse(self, articles: Iterable[Article], report: Report) -> Iterator[Analysed]:
        """Each article that can be parsed, in order. No two may have one id."""
        given: dict[str, Article] = {}

        def noted() -> Iterator[Article]:
            for article in articles:
                if article.sentences:
                    given[article.id] = article
                yield article

        for parsed in self.parser.pipe(noted(), report, roles_of=self.extractor.needs):
            if own := given.pop(parsed.id, None):
                parsed = _with_given_annotation(parsed, own, self.extractor.needs)
            yield from self._extracted(parsed, self.parser.name, report)

    def again(self, stored: Iterable[tuple[Article, str]], report: Report) -> Iterator[Analysed]:
        """Stored articles, each given with its model's name, under the present rules.

        Where these read roles that were skipped, the sentences concerned are parsed for them.
        """
        stored = iter(stored)
        while batch := list(islice(stored, ARTICLES_COMPLETED_AT_ONCE)):
            articles, models = zip(*batch, strict=True)
            whole = completed(self.parser, articles, self.extractor.needs)
            for article, model in zip(whole, models, strict=True):
                yield from self._extracted(article, model, report)

    def _extracted(self, article: Article, model: str, report: Report) -> Iterator[Analysed]:
        try:
            extraction = self.extractor(article)
        except Exception as error:  # One odd article must not end a night's build.
            report(Notice(f"article {article.id}", as_bug("extraction", error), skipped=True))
        else:
            yield Analysed(article, extraction, model)


def _with_given_annotation(parsed: Article, given: Article, wanted: Wanted) -> Article:
    """A corpus keeps its own frames, and names if it has any. The parser adds what it lacks."""
    sentences = (
        replace(
            found,
            frames=found.frames if given.names_only else finished(own, found, wanted),
            names=own.names or tuple(replace(name, supplied=True) for name in found.names),
            original=own.original,
        )
        for found, own in zip(parsed.sentences, given.sentences, strict=True)
    )
    return replace(parsed, sentences=tuple(sentences))
