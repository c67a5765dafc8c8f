"""Writing down entities, the moves between them, and the redirects that those leave."""

from collections import Counter

from msgspec import json

from framekb.kb.identity.partition import Member
from framekb.kb.identity.replay import Group
from framekb.kb.search.index import Naming, index_names
from framekb.kb.store import Store
from framekb.ontology.extraction import EntityType


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db
        self._moves: Counter[tuple[str, str]] = Counter()
        self._namings: dict[str, Naming] = {}

    def describe(self, entity: str, group: Group, bare: bool = False) -> None:
        members, types = group.members, Counter[EntityType]()
        for member in [own for own in members if not own.identity.bare_in] or members:
            types[member.identity.type] += member.uses
        name, identities = group.name or _best_name(members), [own.identity for own in members]
        aliases = {alias for own in identities for alias in (own.name, *own.aliases)} - {name}
        if (links := group.links) is None:
            links = sorted({link for own in identities for link in own.links})
        traits = sorted({trait for own in identities for trait in own.traits})
        wikidata = next((link[3:] for link in links if link.startswith("wd:")), None)
        type_ = max(sorted(types), key=lambda type_: (types[type_], type_ == "ORG"))
        lists = (json.encode(values).decode() for values in (sorted(aliases), links, traits))
        row = (entity, name, type_, 1, wikidata, *lists, bare, None)
        if row != self._db.execute("SELECT * FROM entities WHERE id = ?", [entity]).fetchone():
            self._db.execute(
                f"INSERT INTO entities VALUES (?{', ?' * 9}) ON CONFLICT DO UPDATE"
                " SET (name, type, mentioned, wikidata, aliases, links, traits, bare, redirect)"
                " = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
                row,
            )
            self._store.mark("entity", entity)
        self._namings[entity] = Naming(type_, [name, *sorted(aliases)], types.total())

    def index(self) -> None:
        """Make the names of those described searchable. Call it last."""
        index_names(self._store, self._namings)

    def vacate(self, entity: str, bare: bool = False) -> None:
        """A decision can move an id between a bare name and a group; each gives up only its own."""
        query = "UPDATE entities SET mentioned = 0 WHERE id = ? AND mentioned AND bare = ?"
        if self._db.execute(query, [entity, bare]).rowcount:
            self._namings.pop(entity, None)
            self._store.mark("entity", entity)

    def assign(self, identity: int, had: str | None, formerly: str | None, entity: str) -> None:
        if had == entity and not formerly:
            return
        query = "UPDATE identities SET entity = ?, formerly = NULL WHERE key = ?"
        self._db.execute(query, [entity, identity])
        for left in {had, formerly} - {entity}:
            if left:
                self.note_move(left, entity)
                self._store.mark("entity", left)
                self._store.mark("entity", entity)
        if had != entity:
            self._db.execute(
                "REPLACE INTO changes (kind, id) SELECT 'article', a.id FROM referents r"
                " JOIN articles a ON a.key = r.article WHERE r.identity = ?"
                " AND a.id NOT IN unmerged",  # which this transaction has marked already
                [identity],
            )

    def note_move(self, left: str, entity: str) -> None:
        self._moves[left, entity] += 1

    def redirect(self) -> None:
        """Point each entity that all have left, and any that led to it, to where most went."""
        done = set()
        for (left, entity), _ in sorted(self._moves.items(), key=lambda move: (-move[1], move[0])):
            query = "SELECT 1 FROM entities WHERE id = ? AND NOT mentioned"
            if left in done or not self._db.execute(query, [left]).fetchone():
                continue
            done.add(left)
            moving = self._db.execute(
                "UPDATE entities SET redirect = :to WHERE id = :left OR redirect = :left"
                " RETURNING id",
                {"to": entity, "left": left},
            )
            for (moved,) in moving.fetchall():
                self._store.mark("entity", moved)


def _best_name(members: list[Member]) -> str:
    """The most used name, of those that are not a surname, initials or all in capitals."""
    uses: Counter[str] = Counter()
    whole = set()
    for member in members:
        identity = member.identity
        uses[identity.name] += member.uses
        has_initial = identity.keys and identity.type == "PER" and identity.keys[0][1:2] == " "
        if identity.keys and not identity.bare_in and not has_initial:
            whole.add(identity.name)
    return max(uses, key=lambda n: (n in whole, not n.isupper(), uses[n], len(n), n))
