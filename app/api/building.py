"""Taking articles into a knowledge base, and doing no more work than has changed."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from framekb.api.analysis import Analysed, Analyst
from framekb.api.faults import analyse_all_that_can_be
from framekb.api.gathering import Gatherer, Input
from framekb.api.linking import adopt_authority, finish_relinking
from framekb.api.loading import Loader, Summary
from framekb.api.models import ModelChoice
from framekb.api.rules import Rules
from framekb.kb import articles as stored
from framekb.kb.decisions import fixes
from framekb.kb.inbox import Inbox, open_inbox
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.errors import Notice, Report
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.parser import Parser

SECONDS_FOR_A_READER = 2
"""A query that finds the view behind is the writer for a moment."""

Progress = Callable[[int, int], None]
"""Called with the number of articles done, and the number to do.

While the input is still being read, it gets the number read so far, and 0.
"""
Run = Callable[[Analyst, Iterable[Article], Report], Iterator[Analysed]]
"""Has an analyst work on articles, here or elsewhere."""


class Builder:
    _parser: Parser
    _extractor: Extractor
    _loader: Loader

    def __init__(
        self,
        model: ModelChoice,
        rules: Rules,
        report: Report,
        progress: Progress | None,
        *,
        reparse: bool = False,
        run: Run | None = None,
    ) -> None:
        self._model, self._rules, self._reparse = model, rules, reparse
        self._run = run or analyse_all_that_can_be
        self._report, self._progress = report, progress or (lambda done, total: None)
        self._summary = Summary()

    def report(self, notice: Notice) -> None:
        self._summary.skipped += notice.skipped
        self._report(notice)

    def build(
        self, store: Store, inputs: Iterable[Input], authority: Path | None = None
    ) -> Summary:
        """Add the articles of each input. One that fails part of the way adds nothing."""
        with store.writing(SECONDS_FOR_A_READER), open_inbox(store) as inbox:
            self._parser = self._model.adopt(store)
            if authority:
                adopt_authority(store, authority, self.report)
            self._extractor = self._rules.adopt(store)
            self._loader = Loader(store, self._extractor, self._summary, self.report)
            finish_relinking(store, self._progress)
            self._gather(store, inbox, inputs)
            total = inbox.count("parse") + inbox.count("extract")
            self._progress(0, total)
            with closing(self._analysed(store, inbox)) as analysed:
                work = ((own, inbox.digest(own.article.id)) for own in analysed)
                for done in self._loader.load(work, total):
                    self._progress(done, total)
            if self._run is analyse_all_that_can_be and inbox.count("parse"):
                self._summary.device = self._parser.device
            self._vouch_for_extractor(store)
            if self._model.named:
                self._mention_other_models(store)
        return self._summary

    def _gather(self, store: Store, inbox: Inbox, inputs: Iterable[Input]) -> None:
        def progress(read: int) -> None:
            self._progress(read, 0)

        model = self._parser.name if self._reparse else None
        Gatherer(store, inbox, self._extractor.name, model, self.report, progress).gather(inputs)
        self._summary.unchanged = inbox.count("none") + sum(
            self._loader.is_retracted(own, inbox.digest(own)) for own in inbox.ids("retracted")
        )

    def _vouch_for_extractor(self, store: Store) -> None:
        """Spare later builds the search for articles of other rules, if none is left."""
        name, query = self._extractor.name, "SELECT 1 FROM articles WHERE extractor != ?"
        if store.setting("extractor") != name and not store.row(query, name):
            store.set("extractor", name)

    def _mention_other_models(self, store: Store) -> None:
        query = "SELECT count(*) FROM articles WHERE model != ?"
        if others := store.db.execute(query, [self._parser.name]).fetchone()[0]:
            message = f"articles that another model parsed: {others:,}; --reparse parses them again"
            self.report(Notice(str(store.folder), message))

    def _analysed(self, store: Store, inbox: Inbox) -> Generator[Analysed, None, None]:
        analyst = Analyst(self._parser, self._extractor)
        yield from analyst.again(_stored(store, inbox.ids("extract")), self.report)
        yield from self._run(analyst, inbox.to_parse(), self.report)


def _stored(store: Store, ids: Iterable[str]) -> Iterator[tuple[Article, str]]:
    """Each article as the parser left it, with its model's name."""
    for article_id in ids:
        with store.reading():
            found = fixes.as_parsed(store, article_id)
            version = stored.version_of(store, article_id)
        if found and version:
            yield found, version.model
