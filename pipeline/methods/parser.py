"""A classical model's folder as a parser."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import Notice, Report, warn
from framekb.pipeline.methods.folder import read_card, read_model
from framekb.pipeline.methods.system import Classical
from framekb.pipeline.parser import Parser

ARTICLES_A_BATCH = 50


class ClassicalParser(Parser):
    """The shipped network gives sentences, words and names, and the method gives the frames."""

    def __init__(self, model: Path, workers: int | None = None) -> None:
        super().__init__(None, workers)
        self.folder, self.card = model, read_card(model)
        self.system = Classical(read_model(model), Parser(None, workers))

    @property
    def name(self) -> str:
        network = super().name
        return digest(network, self.card.name)[: len(network)]

    def pipe(
        self,
        articles: Iterable[Article],
        report: Report = warn,
        *,
        roles_of: Collection[str] | None = None,
    ) -> Iterator[Article]:
        """The method finds every role, whatever `roles_of` names, and so leaves no sketch."""
        parsed = self.system.parser.pipe(articles, report, roles_of=())
        known = self.card.data.languages
        unknown: set[str] = set()
        while batch := list(islice(parsed, ARTICLES_A_BATCH)):
            found = self.system.annotate([s for article in batch for s in article.sentences])
            for article in batch:
                if article.lang and article.lang not in (*known, *unknown):
                    unknown.add(article.lang)
                    message = f"the model knows {', '.join(known)}: {article.lang} gets no frames"
                    report(Notice(article.id, message))
                yield replace(article, sentences=tuple(islice(found, len(article.sentences))))
