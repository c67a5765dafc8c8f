"""Facts and claims as callers get them, each with all of its evidence."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any, Literal, TypedDict

from msgspec import Struct, msgpack
from msgspec.structs import replace

from framekb.kb.facts.records import Evidence, Named, Stated
from framekb.kb.facts.relations import relations_of
from framekb.kb.facts.timeline import LAST, checked_date
from framekb.kb.search.index import wanted
from framekb.kb.store import Store
from framekb.ontology.errors import NotFoundError, require_choice
from framekb.ontology.extraction import Modality


class Filters(TypedDict, total=False):
    id: str
    entity: str
    """The id of an entity that takes any part, or words of its name."""
    relation: str
    article: str
    min_confidence: float
    min_sources: int
    """An editor's fact that no article states passes 1."""
    since: str
    until: str
    """ISO years, months or days, both included, between which it was reported."""


class _Merged(Struct, frozen=True, kw_only=True):
    id: str
    subject: Named
    relation: str
    object: Named
    at: Named | None
    """For a post, where it is held."""
    confidence: float
    sources: int
    start: str | None
    end: str | None
    ended: bool
    first_reported: str | None
    last_reported: str | None
    evidence: tuple[Evidence, ...]


class Added(Struct, frozen=True):
    """The latest decision that added or edited a fact. It is not one of the fact's sources."""

    decision: int
    kind: Literal["add", "edit"]
    by: str
    why: str
    made: str

    @property
    def note(self) -> str:
        """What is shown in place of a sentence."""
        return f"{'Added' if self.kind == 'add' else 'Edited'} by {self.by}"


class Fact(_Merged, frozen=True, kw_only=True):
    """What articles plainly assert, or an editor does."""

    approved: bool = False
    added: Added | None = None


class Claim(_Merged, frozen=True, kw_only=True):
    """What is negated, hypothetical or only attributed. The confidence is that it was claimed."""

    polarity: Literal["positive", "negative"]
    modality: Modality | None
    speaker: Named | None


_CLAUSES = {
    "entity": " OR ".join(f"a.{end} IN wanted" for end in ("subject", "object", "at", "speaker")),
    "id": "a.id = :id",
    "relation": "a.relation = :relation",
    "article": "a.id IN (SELECT supports FROM evidence WHERE article = :article)",
    "min_confidence": "a.confidence >= :min_confidence",
    "min_sources": "max(a.sources, 1) >= :min_sources",
}
_REPORTED = (
    "EXISTS (SELECT 1 FROM dates WHERE assertion = a.key AND kind = 'reported'"
    f" AND day >= :since AND day <= :until || '{LAST}')"
)


def facts(store: Store, filters: Filters, *, ended: bool = False) -> Iterator[Fact]:
    """With `ended`, also those that no longer hold and whose relation does not cover the past."""
    current = "NOT a.ended OR a.relation IN (SELECT value FROM json_each(:covering_past))"
    for row in _rows(store, filters, "NOT a.is_claim", "1" if ended else current):
        yield _fact(store, row, flip=row["flip"])


def claims(store: Store, filters: Filters) -> Iterator[Claim]:
    for row in _rows(store, filters, "a.is_claim"):
        yield _claim(store, row, flip=row["flip"])


def in_brief(store: Store, key: int, first: str = "") -> Fact | Claim:
    """The assertion with the row `key`, and one piece of the evidence of its best source.

    If its relation is symmetric, the entity `first` is its subject.
    """
    row = store.row("SELECT * FROM assertions WHERE key = ?", key)
    assert row
    flip = row["object"] == first and relations_of(store)[row["relation"]].symmetric
    return (_claim if row["is_claim"] else _fact)(store, row, flip=flip, brief=True)


def by_id(store: Store, id_: str) -> Fact | Claim | None:
    if not id_ or not id_.isascii():
        return None
    fact = next(facts(store, {"id": id_}, ended=True), None)
    return fact or next(claims(store, {"id": id_}), None)


def required(store: Store, id_: str) -> Fact | Claim:
    if found := by_id(store, id_):
        return found
    raise NotFoundError(
        f"there is no fact or claim with the id {id_!r}; `framekb facts` lists them"
    )


def check_filters(store: Store, filters: Filters) -> None:
    if unknown := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    if filters.get("relation"):
        require_choice("relation", filters["relation"], relations_of(store))
    for option, day in (("since", filters.get("since")), ("until", filters.get("until"))):
        if day:
            checked_date(option, day)


def _rows(store: Store, filters: Filters, *conditions: str) -> sqlite3.Cursor:
    check_filters(store, filters)
    relations = relations_of(store)
    dates = {"since": filters.get("since", ""), "until": filters.get("until", "")}
    clauses = [*conditions, *(clause for name, clause in _CLAUSES.items() if filters.get(name))]
    clauses += [_REPORTED] if any(dates.values()) else []
    cursor = store.db.cursor()
    cursor.row_factory = sqlite3.Row
    # A symmetric relation is stored in the order of ids, and shown in the order of names.
    return cursor.execute(
        "WITH wanted (id) AS MATERIALIZED (SELECT value FROM json_each(:wanted))"
        " SELECT a.*, a.relation IN (SELECT value FROM json_each(:symmetric))"
        " AND o.name < s.name AS flip FROM assertions a JOIN entities s ON s.id = a.subject"
        f" LEFT JOIN entities o ON o.id = a.object WHERE ({') AND ('.join(clauses)})"
        " ORDER BY iif(flip, o.name, s.name), a.relation,"
        " iif(flip, s.name, coalesce(o.name, a.object)), a.id",
        {
            **filters,
            **dates,
            "wanted": json.dumps(sorted(wanted(store, filters.get("entity", "")))),
            "symmetric": json.dumps([name for name, r in relations.items() if r.symmetric]),
            "covering_past": json.dumps([name for name, r in relations.items() if r.covers_past]),
        },
    )


def _fact(store: Store, row: sqlite3.Row, *, flip: bool, brief: bool = False) -> Fact:
    approved, added = bool(row["approved"]), added_by(store, row["decision"])
    return Fact(**_merged(store, row, flip, brief), approved=approved, added=added)


def added_by(store: Store, decision: int | None) -> Added | None:
    """For the column `decision` of an assertion."""
    query = "SELECT id, json_extract(action, '$.kind'), who, why, made FROM decisions WHERE id = ?"
    return Added(*row) if decision and (row := store.row(query, decision)) else None


def _claim(store: Store, row: sqlite3.Row, *, flip: bool, brief: bool = False) -> Claim:
    words = Named(name=row["speaker_words"]) if row["speaker_words"] else None
    return Claim(
        **_merged(store, row, flip, brief),
        polarity="negative" if row["negated"] else "positive",
        modality=row["modality"],
        speaker=_named(store, row["speaker"]) or words,
    )


def _merged(store: Store, row: sqlite3.Row, flip: bool, brief: bool) -> dict[str, Any]:
    """The arguments that a fact and a claim share."""
    subject, object_ = _named(store, row["subject"]), _named(store, row["object"])
    evidence = _evidence(store, row["key"], brief)
    if flip:
        subject, object_, evidence = object_, subject, (piece.reversed() for piece in evidence)
    return {
        "subject": subject,
        "object": object_ or Named(name=row["object"]),
        "at": _named(store, row["at"]),
        "ended": bool(row["ended"]),
        "evidence": tuple(evidence),
        **{name: row[name] for name in ("id", "relation", "confidence", "sources")},
        **{name: row[name] or None for name in ("start", "end", "first_reported", "last_reported")},
    }


def _named(store: Store, entity: str) -> Named | None:
    query = "SELECT name, type, wikidata FROM entities WHERE id = ?"
    row = store.db.execute(query, [entity]).fetchone() if entity else None
    return Named(id=entity, name=row[0], type=row[1], wikidata=row[2]) if row else None


def _evidence(store: Store, assertion: int, brief: bool) -> Iterator[Evidence]:
    rows = store.db.execute(
        "SELECT s.key, e.stated FROM sources s JOIN evidence e ON e.source = s.key"
        f" WHERE s.assertion = ?{' ORDER BY s.confidence DESC LIMIT 1' if brief else ''}",
        [assertion],
    )
    found = [(msgpack.decode(packed, type=Stated).evidence, source) for source, packed in rows]
    found.sort(key=lambda pair: pair[0].order)
    numbers: dict[int, int] = {}
    for evidence, source in found:
        yield replace(evidence, source=numbers.setdefault(source, len(numbers) + 1))
