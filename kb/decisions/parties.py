"""The entities that editors' facts are about, which last as long as those facts do.

One that no article names gets an identity, as if an article had named it. So a later article's
mention joins it, or is kept from it, by the rules that hold between articles.
"""

from collections.abc import Iterable

from msgspec import json

from framekb.kb.decisions.records import Newcomer
from framekb.kb.entities import resolve
from framekb.kb.identity.records import Identity, identity_of
from framekb.kb.identity.register import identity_row
from framekb.kb.linking.linker import link_all
from framekb.kb.search.index import Naming, index_names
from framekb.kb.sightings import sightings
from framekb.kb.store import Store
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.extraction import Extraction, Mention, Referent
from framekb.ontology.name_keys import name_key

_REPORTED = (
    "EXISTS (SELECT 1 FROM identities i CROSS JOIN referents r ON r.identity = i.key"
    " WHERE i.entity = e.id)"
)
_WANTED = _REPORTED + "".join(
    f" OR EXISTS (SELECT 1 FROM assertions WHERE {end} = e.id)"
    for end in ("subject", "object", "at")
)


def introduce(store: Store, decision: int, newcomers: Iterable[Newcomer]) -> dict[str, str]:
    """The entity that each placeholder stands for now."""
    found = {}
    for own in newcomers:
        query = "SELECT 1 FROM newcomers WHERE decision = ? AND placeholder = ?"
        if not store.row(query, decision, own.placeholder):
            identity = identity_row(store, _identity(store, own), own.placeholder)
            row = [decision, own.placeholder, identity]
            store.db.execute("INSERT INTO newcomers VALUES (?, ?, ?, NULL)", row)
            resolve(store)
        [found[own.placeholder]] = store.db.execute(
            "UPDATE newcomers"
            " SET entity = (SELECT entity FROM identities WHERE key = newcomers.identity)"
            " WHERE decision = ? AND placeholder = ? RETURNING entity",
            [decision, own.placeholder],
        ).fetchone()
    return found


def entity_of(store: Store, own: Newcomer) -> str:
    """Its entity if a decision has introduced it, or else its placeholder."""
    row = store.row("SELECT entity FROM newcomers WHERE placeholder = ?", own.placeholder)
    return str(row[0]) if row else own.placeholder


def _identity(store: Store, own: Newcomer) -> Identity:
    article = Article("editors", own.name, "en", sentences=(Sentence(own.name, "en"),))
    referent = Referent(own.name, own.type, name_key(own.name, own.type, article.lang))
    seen = sightings(article, Extraction((referent,), (Mention(0, (0, len(own.name)), 0),), ()))
    [links] = link_all(store.folder, article, seen)
    return identity_of(seen[0], links, article.id, article.lang)


def hold(store: Store, decision: int, entities: Iterable[str]) -> None:
    """Have `keep` look after these, in place of those that the decision was about before."""
    store.db.execute("UPDATE parties SET decision = NULL WHERE decision = ?", [decision])
    store.db.executemany("INSERT INTO parties VALUES (?, ?)", [(decision, e) for e in entities])


def keep(store: Store) -> None:
    """List an entity while an article or a fact names it. Call it after `merge`."""
    rows = store.db.execute(
        "SELECT id, type, name, aliases, NOT mentioned FROM entities e"
        " WHERE id IN (SELECT entity FROM parties)"
        f" AND redirect IS NULL AND mentioned != ({_WANTED})"
    )
    for entity, type_, name, aliases, wanted in rows.fetchall():
        store.db.execute("UPDATE entities SET mentioned = ? WHERE id = ?", [wanted, entity])
        store.mark("entity", entity)
        if wanted:
            index_names(store, {entity: Naming(type_, [name, *json.decode(aliases)], 1)})
    store.db.execute("DELETE FROM parties WHERE decision IS NULL")


def is_reported(store: Store, entity: str) -> bool:
    """Whether any article names it."""
    return bool(store.row(f"SELECT 1 FROM entities e WHERE id = ? AND {_REPORTED}", entity))


def as_newcomer(store: Store, entity: str) -> Newcomer | None:
    """How an editor named it, if only editors have."""
    row = store.row(
        "SELECT i.name, e.type FROM entities e CROSS JOIN identities i ON i.entity = e.id"
        f" WHERE e.id = ? AND i.uses AND NOT {_REPORTED} ORDER BY i.key",
        entity,
    )
    return Newcomer(*row) if row else None


def moved(store: Store) -> list[int]:
    """The decisions whose newcomers have become other entities."""
    rows = store.db.execute(
        "SELECT DISTINCT decision FROM newcomers n CROSS JOIN identities i ON i.key = n.identity"
        " WHERE i.entity IS NOT n.entity"
    )
    return [decision for (decision,) in rows]
