"""Parsing and extraction: the part of a build that needs no store, and so can run anywhere."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import Report
from framekb.ontology.extraction import Extraction
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.parser import Parser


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

        for parsed in self.parser.pipe(noted(), report):
            if own := given.pop(parsed.id, None):
                parsed = _with_given_annotation(parsed, own)
            yield Analysed(parsed, self.extractor(parsed), self.parser.name)

    def again(self, parsed: Article, model: str) -> Analysed:
        """A stored article under the present rules."""
        return Analysed(parsed, self.extractor(parsed), model)


def _with_given_annotation(parsed: Article, given: Article) -> Article:
    """A corpus keeps its own frames, and names if it has any. The parser adds what it lacks."""
    sentences = (
        replace(
            found,
            frames=found.frames if given.names_only else own.frames,
            names=own.names or tuple(replace(name, supplied=True) for name in found.names),
            original=own.original,
        )
        for found, own in zip(parsed.sentences, given.sentences, strict=True)
    )
    return replace(parsed, sentences=tuple(sentences))
