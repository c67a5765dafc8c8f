"""Who an article's referents would be if it were stored. Nothing is written."""

import json
from collections import Counter
from functools import partial

from framekb.kb.identity.bare import best_supported
from framekb.kb.identity.groups import reach
from framekb.kb.identity.partition import Member
from framekb.kb.identity.pins import action_of
from framekb.kb.identity.records import Identity, identity_of
from framekb.kb.identity.register import company_of, most_named
from framekb.kb.identity.replay import arrange
from framekb.kb.linking.linker import link_all
from framekb.kb.sightings import sightings
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Extraction


def foresee(store: Store, article: Article, extraction: Extraction) -> list[str | None]:
    """The stored entity of each referent, or None where it would be a new one."""
    seen = sightings(article, extraction)
    named = most_named(seen)
    found: list[str | None] = []
    for own, links in zip(seen, link_all(store.folder, article, seen), strict=True):
        identity = identity_of(own, links, article.id, article.lang)
        if entity := _stored(store, identity):
            found.append(entity)
        elif identity.bare_in:
            found.append(_bare(store, identity, company_of(own, named)))
        else:
            found.append(_grouped(store, identity))
    return found


def _stored(store: Store, identity: Identity) -> str | None:
    row = store.row("SELECT entity FROM identities WHERE digest = ? AND uses", digest(identity))
    return str(row[0]) if row else None


def _bare(store: Store, identity: Identity, company: dict[str, float]) -> str | None:
    rows = store.db.execute(
        "SELECT c.name_key, b.entity, b.traits, w.key, w.value FROM json_each(?) w"
        " CROSS JOIN company c ON c.word = ? AND c.other = w.key JOIN bearers b USING (name_key)",
        [json.dumps(company), identity.keys[0].split()[-1]],
    )
    return best_supported(identity, rows)


def _grouped(store: Store, identity: Identity) -> str | None:
    sharing = store.db.execute(
        "SELECT i.key FROM json_each(?) own CROSS JOIN blocks b ON b.block = own.value"
        " CROSS JOIN identities i ON i.key = b.identity WHERE i.uses",
        [json.dumps(list(identity.blocks()))],
    )
    rows = {row.member: row for row in reach(store, {key for (key,) in sharing})}
    own = Member(digest(identity), identity, 1)
    votes: Counter[str | None] = Counter()
    groups = arrange([*rows, own], partial(action_of, store))
    for member in next(group.members for group in groups if own in group.members):
        if member != own:
            votes[rows[member].entity] += member.uses
    return votes.most_common(1)[0][0] if votes else None
