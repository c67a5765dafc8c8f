"""Taking articles into a knowledge base, and doing no more work than has changed."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from framekb.api.analysis import Analysed, Analyst
from framekb.api.linking import adopt_authority, finish_relinking
from framekb.api.loading import Loader, Summary
from framekb.api.models import ModelChoice
from framekb.api.rules import Rules
from framekb.kb import articles as stored
from framekb.kb.decisions import fixes
from framekb.kb.erasure.screening import stored_id
from framekb.kb.inbox import Inbox, Work, open_inbox
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.parser import Parser

SECONDS_FOR_A_READER = 2
"""A query that finds the view behind is the writer for a moment."""

Progress = Callable[[int, int], None]
"""Called with the number of articles done, and the number to do."""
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
        run: Run = Analyst.analyse,
    ) -> None:
        self._model, self._rules, self._reparse, self._run = model, rules, reparse, run
        self._report, self._progress = report, progress or (lambda done, total: None)
        self._summary = Summary()

    def report(self, notice: Notice) -> None:
        self._summary.skipped += notice.skipped
        self._report(notice)

    def build(
        self, store: Store, files: Iterable[Iterable[Article]], authority: Path | None = None
    ) -> Summary:
        """Add the articles of each file. One that fails part of the way adds nothing."""
        with store.writing(SECONDS_FOR_A_READER), open_inbox(store) as inbox:
            self._parser = self._model.adopt(store)
            if authority:
                adopt_authority(store, authority, self.report)
            self._extractor = self._rules.adopt(store)
            self._loader = Loader(store, self._extractor, self._summary, self.report)
            finish_relinking(store, self._progress)
            inbox.add(self._outdated(store))
            if self._reparse:
                inbox.add(self._parsed_by_others(store))
            for articles in files:
                try:
                    inbox.add(self._triage(store, article) for article in articles)
                except FramekbError as error:
                    self.report(Notice("", f"{error}; nothing is taken from it", skipped=True))
            self._summary.unchanged = inbox.count("none")
            total = inbox.count("parse") + inbox.count("extract")
            self._progress(0, total)
            work = ((own, inbox.digest(own.article.id)) for own in self._analysed(store, inbox))
            for done in self._loader.load(work):
                self._progress(done, total)
            if not any(self._outdated(store)):
                store.set("extractor", self._extractor.name)
            if self._model.named:
                self._mention_other_models(store)
        return self._summary

    def _outdated(self, store: Store) -> Iterator[tuple[Article, str, Work]]:
        """The stored articles that other rules extracted, unless there are known to be none."""
        if store.setting("extractor") != self._extractor.name:
            query = "SELECT id, digest FROM articles WHERE extractor != ?"
            for article_id, content in store.db.execute(query, [self._extractor.name]):
                yield Article(article_id, ""), content, "extract"

    def _parsed_by_others(self, store: Store) -> Iterator[tuple[Article, str, Work]]:
        query = "SELECT id, digest FROM articles WHERE model != ?"
        for article_id, content in store.db.execute(query, [self._parser.name]):
            found = fixes.as_parsed(store, article_id)
            assert found
            yield _as_given(found, content), content, "parse"

    def _mention_other_models(self, store: Store) -> None:
        query = "SELECT count(*) FROM articles WHERE model != ?"
        if others := store.db.execute(query, [self._parser.name]).fetchone()[0]:
            message = f"articles that another model parsed: {others:,}; --reparse parses them again"
            self.report(Notice(str(store.folder), message))

    def _triage(self, store: Store, article: Article) -> tuple[Article, str, Work]:
        content, article = digest(article), replace(article, id=stored_id(store, article.id))
        old = stored.version_of(store, article.id)
        if self._loader.is_retracted(article.id, content):
            return article, content, "none"
        if not old or old.digest != content or (self._reparse and old.model != self._parser.name):
            return article, content, "parse"
        return article, content, "none" if old.extractor == self._extractor.name else "extract"

    def _analysed(self, store: Store, inbox: Inbox) -> Iterator[Analysed]:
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


def _as_given(article: Article, content: str) -> Article:
    """A stored article without the parser's frames and names. `content` is its given digest."""
    # The digest tells plain text from a corpus, which may have no frames, or predicted ones.
    bare = replace(article, sentences=())
    if content in (digest(bare), digest(replace(bare, lang=""))):
        return bare
    sentences = (
        replace(
            own,
            frames=() if article.names_only else own.frames,
            names=tuple(name for name in own.names if not name.supplied),
        )
        for own in article.sentences
    )
    return replace(article, sentences=tuple(sentences))
