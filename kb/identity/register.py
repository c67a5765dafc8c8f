"""Recording an article's referents as identities, for `resolve` to group."""

from collections.abc import Mapping

from msgspec import json, msgpack
from msgspec.structs import replace

from framekb.kb.facts.relations import relations_of
from framekb.kb.identity.pins import pin
from framekb.kb.identity.records import Identity, identity_of
from framekb.kb.linking.linker import link_all
from framekb.kb.roles import parts_in
from framekb.kb.sightings import Sighting, sightings
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Extraction
from framekb.ontology.places import places_named

COMPANY, BARE_COMPANY = 10, 30
"""How many of the others in its article are remembered for a full name, and for a bare one."""


def former_entities(store: Store, article_id: str) -> dict[str, str]:
    """The entities of a stored article by their names there, which keep their ids if they can."""
    rows = store.db.execute(
        "SELECT i.name, coalesce(i.entity, i.formerly) FROM articles a"
        " JOIN referents r ON r.article = a.key JOIN identities i ON i.key = r.identity"
        " WHERE a.id = ?",
        [article_id],
    )
    return dict(rows)


def register(
    store: Store, key: int, article: Article, extraction: Extraction, former: Mapping[str, str]
) -> None:
    """Link the referents of the article with the row `key`, and give each its identity."""
    db, seen = store.db, sightings(article, extraction)
    named = most_named(seen)
    parts = parts_in(article, extraction, relations_of(store))
    marks = pin(store, article, extraction)
    db.execute("DELETE FROM referents WHERE article = ?", [key])
    for number, links in enumerate(link_all(store.folder, article, seen)):
        own = seen[number]
        identity = identity_of(own, links, article.id, article.lang)
        if number in marks:
            identity = replace(identity, marks=tuple(sorted(marks[number])))
        row = identity_row(store, identity, _anchor(article, own))
        if entity := former.get(identity.name):
            db.execute("UPDATE identities SET formerly = ? WHERE key = ?", [entity, row])
        handles = set() if identity.is_taken else identity.handles()
        company = company_of(own, named) if handles or identity.is_loose else {}
        pairs = [(word, other) for word in sorted(handles) for other in list(company)[:COMPANY]]
        lists = (pairs, sorted(parts.get(number, ())))
        encoded = (json.encode(items).decode() if items else None for items in lists)
        db.execute("INSERT INTO referents VALUES (?, ?, ?, ?, ?)", [key, number, row, *encoded])
        if identity.is_loose:
            word = identity.keys[0].split()[-1]
            db.executemany(
                "INSERT OR IGNORE INTO waiting VALUES (?, ?, ?, ?)",
                [(row, other, word, weight) for other, weight in company.items()],
            )


def identity_row(store: Store, identity: Identity, anchor: str) -> int:
    db, content = store.db, digest(identity)
    if row := db.execute("SELECT key FROM identities WHERE digest = ?", [content]).fetchone():
        return int(row[0])
    [key] = db.execute(
        "INSERT INTO identities (digest, identity, name, name_key, bare, anchor)"
        " VALUES (?, ?, ?, ?, ?, ?) RETURNING key",
        [
            *(content, msgpack.encode(identity), identity.name),
            *(identity.keys[0] if identity.handles() else None, identity.is_loose, anchor),
        ],
    ).fetchone()
    db.executemany("INSERT INTO blocks VALUES (?, ?)", [(b, key) for b in set(identity.blocks())])
    return int(key)


def _anchor(article: Article, own: Sighting) -> str:
    first = own.mentions[0]
    return digest(article.id, article.sentences[first.sentence].text, first.span, own.referent.key)


def most_named(seen: list[Sighting]) -> list[Sighting]:
    named = (other for other in seen if other.referent.type in ("PER", "ORG", "LOC"))
    return sorted(named, key=lambda other: -len(other.mentions))


def company_of(own: Sighting, named: list[Sighting]) -> dict[str, float]:
    """The keys of the others in the article, by how much sharing each would show."""
    sentences = {mention.sentence for mention in own.mentions}
    weights = {}
    for other in named[: 4 * BARE_COMPANY]:
        if other.referent.key != own.referent.key:
            is_near = any(mention.sentence in sentences for mention in other.mentions)
            weights[other.referent.key] = _telling(other) * (1 if is_near else 0.5)
    return dict(sorted(weights.items(), key=lambda item: -item[1])[:BARE_COMPANY])


def _telling(other: Sighting) -> float:
    """Any two people may share a country, and many a city."""
    if other.referent.type != "LOC":
        return 1
    kinds = {place.kind for place in places_named(other.referent.name)}
    return 0.125 if kinds & {"country", "continent"} else 0.5
