"""The assertions around an entity, best sourced first. Each read is a range of an index."""

import heapq
from collections.abc import Iterable
from itertools import groupby, islice
from typing import Literal

from msgspec import Struct

from framekb.kb.store import Store

Side = Literal["subject", "object", "at", "speaker"]

POST = "holds_post"
IMPLIED_BY_POST = ("leads", "works_for")

# "Acme chief Ada Moreno" gives a post, and that she leads Acme: the post says both.
_IMPLIED = f"""a.relation IN {IMPLIED_BY_POST} AND EXISTS (
    SELECT 1 FROM assertions p INDEXED BY assertions_by_subject
    WHERE (p.subject, p.is_claim, p.relation) = (a.subject, a.is_claim, '{POST}')
    AND (p.at, p.ended, p.negated, p.modality, p.speaker)
        IS (a.object, a.ended, a.negated, a.modality, a.speaker)
    AND a.start IN ('', p.start) AND a.end IN ('', p.end) AND p.approved >= a.approved
    AND EXISTS (SELECT 1 FROM marks m CROSS JOIN marks n USING (mark)
        WHERE m.assertion = p.key AND n.assertion = a.key)
)"""
_COLUMNS = "a.key, a.subject, a.relation, iif(a.at = '', a.object, a.at), a.sources, a.confidence"


class Tie(Struct, frozen=True, gc=False):
    """An assertion's row. For a post, `object` is where it is held."""

    key: int
    subject: str
    relation: str
    object: str
    sources: int
    confidence: float


def best_sourced(
    store: Store,
    entity: str,
    ranges: Iterable[tuple[Side, str]],
    limit: int,
    *,
    claims: bool = False,
) -> list[Tie]:
    """Of those in which `entity` is on one of the given sides of a relation."""
    cursors = [
        store.db.execute(
            f"SELECT {_COLUMNS}, {_IMPLIED} FROM assertions a INDEXED BY assertions_by_{side}"
            f" WHERE a.{side} = ? AND a.is_claim = ? AND a.relation = ?"
            " ORDER BY a.sources DESC, a.key DESC",
            [entity, claims, relation],
        )
        for side, relation in ranges
    ]
    # Filtered after merging: a whole range can be implied, by the posts that fill the page.
    rows = heapq.merge(*cursors, key=lambda row: (-row[4], -row[0]))
    ties = list(islice((Tie(*row[:-1]) for row, _ in groupby(rows) if not row[-1]), limit))
    for cursor in cursors:
        cursor.close()
    return ties


def ranges_of(
    store: Store, entity: str, sides: Iterable[Side], *, claims: bool = False
) -> list[tuple[Side, str]]:
    """The sides and relations in which `entity` has any assertion."""
    found = []
    for side in sides:
        query = (
            f"SELECT min(relation) FROM assertions INDEXED BY assertions_by_{side}"
            f" WHERE {side} = ? AND is_claim = ? AND relation > ?"
        )
        relation = ""
        while relation := store.db.execute(query, [entity, claims, relation]).fetchone()[0]:
            found.append((side, relation))
    return found


def between(store: Store, one: str, other: str) -> list[Tie]:
    """All the facts that tie two entities, best sourced first."""
    query = (
        f"SELECT {_COLUMNS} FROM assertions a INDEXED BY assertions_by_ends"
        f" WHERE (a.subject, a.object) = (:subject, :object) AND NOT (a.is_claim OR {_IMPLIED})"
        f" UNION SELECT {_COLUMNS} FROM assertions a INDEXED BY assertions_by_subject"
        f" WHERE (a.subject, a.is_claim, a.relation) = (:subject, 0, '{POST}') AND a.at = :object"
    )
    found = (
        Tie(*row)
        for subject, object_ in ((one, other), (other, one))
        for row in store.db.execute(query, {"subject": subject, "object": object_})
    )
    return sorted(found, key=lambda tie: (-tie.sources, -tie.confidence, tie.key))


def has_died(store: Store, entity: str | None) -> bool:
    query = (
        "SELECT 1 FROM assertions INDEXED BY assertions_by_subject"
        " WHERE subject = ? AND is_claim = 0 AND relation IN ('died_on', 'died_in')"
    )
    return store.row(query, entity) is not None


def latest(store: Store, limit: int) -> list[int]:
    """The rows of the facts that were reported last."""
    query = (
        "SELECT a.key FROM assertions a INDEXED BY assertions_by_report"
        f" WHERE NOT (a.is_claim OR {_IMPLIED}) ORDER BY a.last_reported DESC, a.key DESC LIMIT ?"
    )
    return [key for (key,) in store.db.execute(query, [limit])]
