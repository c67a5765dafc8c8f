"""What tells an entity from its namesakes: a line from its facts, and how much it is reported."""

from collections.abc import Iterator

from framekb.kb.saying.tense import is_old
from framekb.kb.saying.wording import wording
from framekb.kb.store import Store

KINDS = {"PER": "person", "ORG": "organisation", "LOC": "place", "PRIZE": "prize", "POST": "post"}

_OFFICES = ("holds_post", "leads", "works_for")
_MOST_PHRASES = 3
_FEW_ARTICLES = 3
"""Among more, the company that a name keeps in one of them says little."""
_COUNTED_EXACTLY = 1000


def description(store: Store, entity: str, type_: str, articles: int) -> str:
    """Such as "person, director of Acme, born 1970". With no facts, it gives the name's company."""
    phrases = list(_phrases(store, entity))[:_MOST_PHRASES]
    if not phrases and articles <= _FEW_ARTICLES and (others := _named_with(store, entity)):
        phrases = [f"named with {' and '.join(others)}"]
    return ", ".join([KINDS[type_], *phrases])


def article_count(store: Store, entity: str) -> int:
    """Past a thousand, an article that has it under two names counts twice."""
    query = "SELECT coalesce(sum(uses), 0) FROM identities WHERE entity = ?"
    [uses] = store.db.execute(query, [entity]).fetchone()
    if 0 < uses <= _COUNTED_EXACTLY:
        [uses] = store.db.execute(
            "SELECT count(DISTINCT r.article) FROM identities i"
            " JOIN referents r ON r.identity = i.key WHERE i.entity = ?",
            [entity],
        ).fetchone()
    return int(uses)


def _phrases(store: Store, entity: str) -> Iterator[str]:
    used = set()
    for relation, phrase in wording().descriptions.items():
        row = store.row(
            "SELECT coalesce(o.name, a.object), p.name, a.ended, a.last_reported"
            " FROM assertions a"
            " LEFT JOIN entities o ON o.id = a.object LEFT JOIN entities p ON p.id = a.at"
            " WHERE a.subject = ? AND a.is_claim = 0 AND a.relation = ?"
            " ORDER BY a.sources DESC LIMIT 1",
            *(entity, relation),
        )
        if row and row[0] not in used:
            object_, at, ended, reported = row
            used |= {object_, at}
            past = {"was": "former " * ended, "formerly": "formerly " * ended}
            template = phrase if at else phrase.removesuffix(" of {at}")
            is_stale = relation in _OFFICES and not ended and is_old(store, reported)
            dated = f" (last reported {reported[:4]})" if is_stale else ""
            yield template.format(object=object_, at=at, **past) + dated


def _named_with(store: Store, entity: str) -> list[str]:
    rows = store.db.execute(
        "SELECT DISTINCT e.name FROM referents r CROSS JOIN identities i ON i.key = r.identity"
        " CROSS JOIN entities e ON e.id = i.entity WHERE r.article = (SELECT article FROM"
        " identities own JOIN referents u ON u.identity = own.key WHERE entity = :entity LIMIT 1)"
        " AND e.id != :entity AND e.type IN ('PER', 'ORG', 'LOC') AND NOT e.bare"
        " ORDER BY r.number LIMIT 2",
        {"entity": entity},
    )
    return [name for (name,) in rows]
