"""Bringing facts and claims up to date with the articles that changed.

Evidence is first taken out of its assertion or stored with none, and then all that has none is
placed. Every step is a look-up in an index, so none reads an assertion's other evidence.
"""

from collections.abc import Iterator
from functools import reduce

from msgspec import msgpack
from msgspec.structs import astuple, replace

from framekb.kb.decisions.verdicts import verdict_on
from framekb.kb.facts import additions, sources
from framekb.kb.facts.records import Assertion, Stated
from framekb.kb.facts.relations import mark_pair, relations_of
from framekb.kb.facts.statements import stated_in
from framekb.kb.facts.timeline import dates_of, refined, timeline
from framekb.kb.store import Store
from framekb.ontology.relations import Relations

_decode = msgpack.Decoder(Stated).decode


def merge(store: Store) -> None:
    """Merge the statements of each changed article. Call it after `resolve`, in its transaction."""
    db, merger, relations = store.db, _Merger(store), relations_of(store)
    for (article_id,) in db.execute("SELECT article FROM unmerged").fetchall():
        merger.take_in(article_id, relations)
    for id_, year in db.execute("DELETE FROM unsummed RETURNING assertion, year").fetchall():
        merger.revisit(id_, year)
    merger.finish()
    db.execute("DELETE FROM unmerged")


class _Merger:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db
        self._touched: set[int] = set()
        self._years: set[str] = set()
        self._loose: set[int] = set()
        self._marked: set[str] = set()

    def take_in(self, article_id: str, relations: Relations) -> None:
        self._marked.add(article_id)
        new = {msgpack.encode(s): s for s in stated_in(self._store, article_id, relations)}
        query = "SELECT key, stated, year FROM evidence WHERE article = ?"
        for key, packed, year in self._db.execute(query, [article_id]).fetchall():
            if new.pop(packed, None) is None:
                self._loosen(key)
                self._loose.remove(key)
                self._db.execute("DELETE FROM evidence WHERE key = ?", [key])
                self._years |= {year} - {None}
        for packed, stated in new.items():
            year = stated.assertion.year
            added = self._db.execute(
                "INSERT INTO evidence (article, year, day, stated) VALUES (?, ?, ?, ?)"
                " RETURNING key",
                [article_id, year, stated.evidence.date, packed],
            )
            self._loose.add(added.fetchone()[0])
            self._years |= {year} if year else set()

    def revisit(self, assertion_id: str, year: str | None) -> None:
        """Take in what decisions have changed for an assertion."""
        if added := additions.to(self._store, assertion_id):
            self._touched.add(self._key(added[0].assertion))
        elif row := self._store.row("SELECT key FROM assertions WHERE id = ?", assertion_id):
            self._touched.add(row[0])
        self._years |= {year} if year else set()

    def finish(self) -> None:
        homes = {year: self._settle_dates(year) for year in self._years}
        for key in sorted(self._loose):
            query = "SELECT stated, year FROM evidence WHERE key = ?"
            packed, year = self._db.execute(query, [key]).fetchone()
            stated = _decode(packed)
            assertion = stated.assertion
            if year:
                assertion = replace(assertion, object=homes[year][assertion.object])
            self._place(key, stated, assertion)
        for key in self._touched:
            self._summarise(key)

    def _settle_dates(self, year: str) -> dict[str, str]:
        """The date that each of a year's dates counts as. Evidence that must move is loosened."""
        days = list(self._days(year))
        known = additions.days(self._store, year).union(days)
        homes = {day: refined(day, known) for day in days}
        for day, home in homes.items():
            placed = (
                "SELECT a.object, e.key FROM evidence e CROSS JOIN sources s"
                " ON s.key = e.source CROSS JOIN assertions a ON a.key = s.assertion"
                " WHERE e.year = ? AND e.day = ?"
            )
            sample = self._db.execute(f"{placed} LIMIT 1", [year, day]).fetchone()
            if sample and sample[0] != home:
                for _, key in self._db.execute(placed, [year, day]).fetchall():
                    self._loosen(key)
        return homes

    def _days(self, year: str) -> Iterator[str]:
        query, day = "SELECT min(day) FROM evidence WHERE year = ? AND day > ?", ""
        while day := self._db.execute(query, [year, day]).fetchone()[0]:
            yield day

    def _loosen(self, evidence: int) -> None:
        """Take evidence out of its assertion, together with the rest of its source."""
        rows = self._db.execute(
            "SELECT s.assertion, e.key, e.stated FROM sources s JOIN evidence e ON e.source = s.key"
            " WHERE s.key = (SELECT source FROM evidence WHERE key = ?)",
            [evidence],
        )
        for assertion, key, packed in rows.fetchall():
            stated = _decode(packed)
            sources.leave(self._store, assertion, key, stated.marks)
            self._db.executemany(
                "DELETE FROM dates WHERE assertion = ? AND kind = ? AND day = ? AND evidence = ?",
                ((assertion, *dated, key) for dated in dates_of(stated.evidence)),
            )
            self._loose.add(key)
            self._touched.add(assertion)

    def _key(self, assertion: Assertion) -> int:
        """Its row, which is made if there is none."""
        db, id_ = self._db, assertion.id
        db.execute(
            "INSERT OR IGNORE INTO assertions (id, is_claim, subject, relation, object, is_dated,"
            " at, negated, modality, speaker, speaker_words) VALUES (?,?,?,?,?,?,?,?,?,?,?)",
            [id_, assertion.is_claim, *astuple(assertion)],
        )
        return int(db.execute("SELECT key FROM assertions WHERE id = ?", [id_]).fetchone()[0])

    def _place(self, evidence: int, stated: Stated, assertion: Assertion) -> None:
        db, id_, key = self._db, assertion.id, self._key(assertion)
        sources.join(self._store, key, evidence, stated.marks, stated.evidence.confidence)
        db.executemany(
            "INSERT INTO dates VALUES (?, ?, ?, ?)",
            ((key, *dated, evidence) for dated in dates_of(stated.evidence)),
        )
        moved = "UPDATE evidence SET supports = :id WHERE key = :key AND supports != :id"
        has_moved = db.execute(moved, {"id": id_, "key": evidence}).rowcount
        if has_moved and stated.evidence.article not in self._marked:
            self._store.mark("article", stated.evidence.article)
        self._touched.add(key)

    def _summarise(self, key: int) -> None:
        store = self._store
        query = "SELECT id, subject, object, sources FROM assertions WHERE key = ?"
        id_, subject, object_, count = self._db.execute(query, [key]).fetchone()
        store.mark("assertion", id_)
        mark_pair(store, subject, object_)
        added = additions.to(store, id_)
        if not count and not any(own.stands_alone for own in added):
            self._db.execute("DELETE FROM assertions WHERE key = ?", [key])
            return
        approved = verdict_on(store, id_) == "approve"
        dates = reduce(additions.corrected, (own.tenure for own in added), timeline(store, key))
        confidence = 1.0 if added else sources.confidence(store, key)
        decision = added[-1].decision if added else None
        self._db.execute(
            "UPDATE assertions SET (confidence, start, end, ended, first_reported, last_reported,"
            " approved, decision) = (?, ?, ?, ?, ?, ?, ?, ?) WHERE key = ?",
            [confidence, *astuple(dates), approved, decision, key],
        )
