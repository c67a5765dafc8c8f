"""Taking articles into a knowledge base, and doing no more work than has changed."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from framekb.api.linking import adopt_authority, finish_relinking
from framekb.api.models import ModelChoice
from framekb.api.rules import Rules
from framekb.kb import articles as stored
from framekb.kb.decisions import fixes, log
from framekb.kb.decisions.retraction import retracted_by
from framekb.kb.deriving import derive
from framekb.kb.erasure.screening import stored_id
from framekb.kb.inbox import Inbox, Work, open_inbox
from framekb.kb.rdf.projector import project
from framekb.kb.search.index import compact
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.ontology.extraction import Extraction
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.parser import Parser

ARTICLES_A_TRANSACTION = 50
ARTICLES_A_SNAPSHOT = 5_000
SECONDS_A_SNAPSHOT = 30
"""How often, at the most, the RDF view catches up with decisions that are made meanwhile."""
SECONDS_FOR_A_READER = 2
"""A query that finds the view behind is the writer for a moment."""

Progress = Callable[[int, int], None]
"""Called with the number of articles done, and the number to do."""


class Summary(Struct):
    """What a build did. The first five count articles; `skipped` counts lines and files too."""

    added: int = 0
    replaced: int = 0
    parsed_again: int = 0
    extracted_again: int = 0
    unchanged: int = 0
    skipped: int = 0
    sentences: int = 0
    frame_instances: int = 0


class Builder:
    _parser: Parser
    _extractor: Extractor
    _ahead: dict[str, tuple[Article, Extraction]]

    def __init__(
        self,
        model: ModelChoice,
        rules: Rules,
        report: Report,
        progress: Progress | None,
        *,
        reparse: bool = False,
    ) -> None:
        self._model, self._rules, self._reparse = model, rules, reparse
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
            done, total = 0, inbox.count("parse") + inbox.count("extract")
            self._progress(done, total)
            work = self._annotated(store, inbox)
            projected, decided = time.monotonic(), log.latest(store)
            while batch := list(islice(work, ARTICLES_A_TRANSACTION)):
                # Editors wait for the transaction, so all that can be done before it is.
                self._ahead = {own.id: (own, self._extractor(own)) for own, _ in batch}
                with store.transaction():
                    for article, model in batch:
                        self._put(store, article, inbox.digest(article.id), model)
                    derive(store)
                    compact(store)
                done += len(batch)
                self._progress(done, total)
                is_due = time.monotonic() - projected >= SECONDS_A_SNAPSHOT
                if done % ARTICLES_A_SNAPSHOT == 0 or (is_due and log.latest(store) > decided):
                    decided = log.latest(store)
                    project(store)
                    projected = time.monotonic()
            if not any(self._outdated(store)):
                store.set("extractor", self._extractor.name)
            project(store)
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
        if self._is_retracted(store, article.id, content):
            return article, content, "none"
        if not old or old.digest != content or (self._reparse and old.model != self._parser.name):
            return article, content, "parse"
        return article, content, "none" if old.extractor == self._extractor.name else "extract"

    def _is_retracted(self, store: Store, article_id: str, content: str) -> bool:
        if decision := retracted_by(store, article_id, content):
            message = f"it stays out, as retracted; `framekb undo {decision}` brings it back"
            self.report(Notice(f"article {article_id}", message))
        return bool(decision)

    def _annotated(self, store: Store, inbox: Inbox) -> Iterator[tuple[Article, str]]:
        """Each article that needs storing, with the name of the model that parsed it."""
        for article_id in inbox.ids("extract"):
            with store.reading():
                found = fixes.as_parsed(store, article_id)
                version = stored.version_of(store, article_id)
            if found and version:
                yield found, version.model
        for parsed in self._parser.pipe(inbox.to_parse(), self.report):
            yield _with_given_annotation(parsed, inbox.article(parsed.id)), self._parser.name

    def _put(self, store: Store, article: Article, content: str, model: str) -> None:
        if self._is_retracted(store, article.id, content):  # while this build was running
            return
        fixed = fixes.correct(store, article)
        given, extraction = self._ahead[article.id]
        if (article := fixed.article) != given or fixed.corrections:
            extraction = self._extractor(article, fixed.corrections)
        old = stored.version_of(store, article.id)
        stored.put(store, article, extraction, stored.Version(content, model, self._extractor.name))
        if old is None:
            self._summary.added += 1
        elif old.digest != content:
            self._summary.replaced += 1
        elif old.model != model:
            self._summary.parsed_again += 1
        else:
            self._summary.extracted_again += 1
        self._summary.sentences += len(article.sentences)
        self._summary.frame_instances += len(extraction.fillings)


def _with_given_annotation(parsed: Article, given: Article) -> Article:
    """A corpus keeps its own frames, and names if it has any. The parser adds what it lacks."""
    if not given.sentences:
        return parsed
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
