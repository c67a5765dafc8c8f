"""What a knowledge base knows apart from one article: all it holds, or what came before that."""

import json
from collections.abc import Collection

from msgspec import Struct, msgpack
from msgspec.structs import replace

from framekb.kb.facts.listing import Claim, Fact, in_brief
from framekb.kb.facts.records import Evidence, Named, Stated
from framekb.kb.facts.timeline import LAST, agree
from framekb.kb.packing import unpack
from framekb.kb.store import Store
from framekb.ontology.annotation import Article

_EVIDENCE_READ, _ARTICLES_READ = 50, 30

# The latest before the article, the first to give each kind of date, and some that have no date.
_TELLING = " UNION ".join(
    f"SELECT * FROM ({query} LIMIT {_EVIDENCE_READ})"
    for query in (
        "SELECT evidence FROM dates WHERE assertion = :key AND kind = 'reported' AND day <= :day"
        " ORDER BY day DESC",
        *(
            f"SELECT evidence FROM dates WHERE assertion = :key AND kind = '{kind}' ORDER BY day"
            for kind in ("start", "end", "known over")
        ),
        "SELECT e.key FROM sources s JOIN evidence e ON e.source = s.key WHERE s.assertion = :key",
    )
)


class Known(Struct, frozen=True):
    assertion: Fact | Claim
    """As it stood."""
    is_independent: bool
    """Whether it has a source that the article does not reprint."""


class _Dated(Struct, frozen=True):
    date: str = ""


class Hindsight:
    def __init__(self, store: Store, article: Article, *, is_stored: bool) -> None:
        self._store, self._article = store, article
        self._key = self._key_of(article.id) if is_stored else None
        self._dates: dict[int, str] = {}

    def known(self, key: int, marks: Collection[int]) -> Known | None:
        """The assertion with the row `key`. `marks` are those of the article's own evidence."""
        rows = self._store.db.execute(
            "SELECT DISTINCT e.source FROM marks m JOIN evidence e ON e.key = m.evidence"
            " WHERE m.assertion = ? AND m.mark IN (SELECT value FROM json_each(?))",
            [key, json.dumps(list(marks))],
        )
        reprinted, now = {source for (source,) in rows}, in_brief(self._store, key)
        if self._key is None:
            is_added = isinstance(now, Fact) and now.added is not None
            return Known(now, is_added or now.sources > len(reprinted))
        earlier = self._earlier_evidence(key)
        sources = {source for source, _ in earlier}
        if not earlier:
            return None
        then = summed_up(now, [evidence for _, evidence in earlier], len(sources))
        return Known(then, bool(sources - reprinted))

    def knows(self, entity: str) -> bool:
        """Whether an earlier article names it. One that very many name is taken to be known."""
        if self._key is None:
            return True
        others = self._store.db.execute(
            "SELECT r.article FROM identities i CROSS JOIN referents r ON r.identity = i.key"
            " WHERE i.entity = ? AND r.article != ? LIMIT ?",
            [entity, self._key, _ARTICLES_READ],
        ).fetchall()
        return len(others) == _ARTICLES_READ or any(
            self._is_earlier(key, self._date_of(key)) for (key,) in sorted(others)
        )

    def _earlier_evidence(self, key: int) -> list[tuple[int, Evidence]]:
        rows = self._store.db.execute(
            "SELECT e.source, a.key, e.stated FROM evidence e"
            f" JOIN articles a ON a.id = e.article WHERE e.key IN ({_TELLING})",
            {"key": key, "day": self._article.date + LAST},
        )
        found = ((s, a, msgpack.decode(packed, type=Stated).evidence) for s, a, packed in rows)
        return [(source, own) for source, row, own in found if self._is_earlier(row, own.reported)]

    def _is_earlier(self, key: int, date: str) -> bool:
        """By date, or where the dates do not tell, by the order in which they were stored."""
        assert self._key
        own = self._article.date
        return key < self._key if agree(date, own) else date < own

    def _key_of(self, article_id: str) -> int:
        query = "SELECT key FROM articles WHERE id = ?"
        return int(self._store.db.execute(query, [article_id]).fetchone()[0])

    def _date_of(self, key: int) -> str:
        if key not in self._dates:
            query = "SELECT parsed FROM contents WHERE article = ?"
            [packed] = self._store.db.execute(query, [key]).fetchone()
            self._dates[key] = unpack(packed, _Dated).date
        return self._dates[key]


def summed_up(assertion: Fact | Claim, evidence: list[Evidence], sources: int) -> Fact | Claim:
    """`assertion` as far as `evidence` alone tells it."""
    day = max((own.date for own in evidence), key=len)
    reported = sorted(own.reported for own in evidence if own.reported)
    over = max((own.reported + LAST for own in evidence if own.ended), default="")
    ended = bool(over) and all(own.ended or own.start or own.reported < over for own in evidence)
    starts = (own.start + LAST for own in evidence if own.start)
    best = max(evidence, key=lambda own: own.confidence)
    return replace(
        assertion,
        object=Named(name=day) if day else assertion.object,
        start=min(starts, default="").removesuffix(LAST) or None,
        end=max(own.end for own in evidence if ended or not own.ended) or None,
        ended=ended,
        sources=sources,
        confidence=best.confidence,
        first_reported=reported[0] if reported else None,
        last_reported=reported[-1] if reported else None,
        evidence=(best,),
    )
