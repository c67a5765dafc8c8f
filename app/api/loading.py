"""Storing analysed articles a transaction at a time, and keeping the RDF view up with them."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import asdict

from framekb.api.analysis import Analysed
from framekb.api.fixing import corrected
from framekb.kb import articles as stored
from framekb.kb.decisions import log
from framekb.kb.decisions.retraction import retracted_by
from framekb.kb.deriving import catch_up, derive
from framekb.kb.linking.linker import authorities
from framekb.kb.rdf.projector import has_doubled, project
from framekb.kb.search.index import compact
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError, Notice, Report, as_bug
from framekb.pipeline.extraction import Extractor

ARTICLES_A_TRANSACTION = 50
VERY_LARGE, LONGER = 20_000, 4
"""From so many articles on, writing the scattered pages of a commit is worth sharing among more."""
ARTICLES_A_SNAPSHOT = 5_000
SECONDS_A_SNAPSHOT = 30
"""How often, at the most, the RDF view catches up with decisions that are made meanwhile."""
WORTH_COMPACTING = 0.05
"""The share of the store that a load must bring for the index of names to be rewritten."""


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
    device: str = ""
    """What this machine parsed on, in words, if it parsed."""


class Loader:
    """Whoever uses it holds the writer's lock."""

    def __init__(
        self, store: Store, extractor: Extractor, summary: Summary, report: Report
    ) -> None:
        self._store, self._extractor = store, extractor
        self._summary, self._report = summary, report

    def load(self, work: Iterable[tuple[Analysed, str]], total: int) -> Iterator[int]:
        """Store `total` articles, each with its digest as given. Yield the count at each commit."""
        store, work, done = self._store, iter(work), 0
        projected, decided = time.monotonic(), log.latest(store)
        store.db.execute("PRAGMA temp_store = MEMORY")  # or each trigger's undo log goes to a file
        # Editors wait for the transaction, so all that can be done before it is.
        while batch := list(islice(work, self._batch_size())):
            if error := self._commit(batch):
                self._commit_each(batch, error)
            done += len(batch)
            yield done
            is_due = time.monotonic() - projected >= SECONDS_A_SNAPSHOT
            has_grown = done % ARTICLES_A_SNAPSHOT < len(batch) and has_doubled(store)
            ends_soon = total - done < stored.last_key(store) / 2  # and then it is all rewritten
            if (has_grown and not ends_soon) or (is_due and log.latest(store) > decided):
                decided = log.latest(store)
                project(store)
                projected = time.monotonic()
        catch_up(store)
        if done > WORTH_COMPACTING * stored.last_key(store):
            compact(store)
        project(store)

    def is_retracted(self, article_id: str, content: str) -> bool:
        if decision := retracted_by(self._store, article_id, content):
            message = f"it stays out, as retracted; `framekb undo {decision}` brings it back"
            self._report(Notice(f"article {article_id}", message))
        return bool(decision)

    def _batch_size(self) -> int:
        is_very_large = stored.last_key(self._store) >= VERY_LARGE
        return ARTICLES_A_TRANSACTION * (LONGER if is_very_large else 1)

    def _commit(self, batch: list[tuple[Analysed, str]]) -> Exception | None:
        """Store all of them, or none if a bug shows. Faults of the machine are raised."""
        counts = asdict(self._summary)
        try:
            with self._store.transaction(), authorities(self._store.folder):
                for analysed, content in batch:
                    self._put(analysed, content)
                derive(self._store, in_bulk=len(batch) >= ARTICLES_A_TRANSACTION)
        except Exception as error:
            is_damage = type(error) is sqlite3.DatabaseError
            if is_damage or isinstance(error, FramekbError | OSError | sqlite3.OperationalError):
                raise
            for name, count in counts.items():
                setattr(self._summary, name, count)
            return error
        return None

    def _commit_each(self, batch: list[tuple[Analysed, str]], error: Exception) -> None:
        """Skip the articles at fault, which every later run would meet again."""
        failures = [(own[0].article.id, bug) for own in batch if (bug := self._commit([own]))]
        if len(failures) == len(batch) > 1:
            raise error  # It is not the articles that are at fault.
        for article_id, bug in failures:
            self._report(Notice(f"article {article_id}", as_bug("storing", bug), skipped=True))

    def _put(self, analysed: Analysed, content: str) -> None:
        store, extraction, model = self._store, analysed.extraction, analysed.model
        if self.is_retracted(analysed.article.id, content):  # while this build was running
            return
        fixed = corrected(store, analysed.article)
        if (article := fixed.article) != analysed.article or fixed.corrections:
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
