"""Whom a name means, when the answer cannot be taken back."""

from framekb.kb.decisions import log
from framekb.kb.decisions.records import Decision
from framekb.kb.erasure.tombstones import Mark, tombstones
from framekb.kb.facts.records import Named
from framekb.kb.search.lookup import NoSuchEntityError, by_id, search
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError
from framekb.ontology.name_keys import name_key
from framekb.ontology.names import fold
from framekb.ontology.shapes import TYPE_NAMES


class AlreadyErasedError(FramekbError):
    def __init__(self, decision: Decision) -> None:
        super().__init__(
            f"that person was erased by {decision.by} on {decision.made[:10]} (decision"
            f" {decision.id}); if you mean somebody else of that name, give their id"
        )
        self.decision = decision


def asked(person: str) -> Mark:
    return "asked", fold(person)


def find_person(store: Store, person: str) -> Named:
    """By an id, or by a whole name that only one person has. A surname or a slip is not enough."""
    if not (found := by_id(store, person.strip())):
        _require_not_erased(store, person)
        found = _by_name(store, person)
    if found.type != "PER":
        kind = TYPE_NAMES[found.type or ""]
        raise FramekbError(f"{found.name} ({found.id}) is {kind}; only a person can be erased")
    return found


def _require_not_erased(store: Store, person: str) -> None:
    """Or else the same command, run again, would go on to a namesake."""
    if stones := tombstones(store):
        erasures = stones.having(*asked(person)) | stones.having(
            "key", name_key(person, "PER", "en")
        )
        if erasures:
            raise AlreadyErasedError(log.get(store, max(erasures)))


def _by_name(store: Store, name: str) -> Named:
    hits = search(store, name, type_="PER")
    # An article's short form of a name is an alias, and says too little of who is meant.
    exact = [hit.id for hit in hits if hit.how == "exact" and _is_whole(name, hit.name)]
    # One who is only in retracted articles is in no index.
    query = "SELECT id FROM entities WHERE name = ? AND type = 'PER' AND redirect IS NULL"
    exact = exact or [own for (own,) in store.db.execute(query, [name.strip()])]
    is_clear = len(exact) == 1 and (" " in name.strip() or not _others_bear(store, name, exact[0]))
    if is_clear and (found := by_id(store, exact[0])):
        return found
    if hits:
        raise NoSuchEntityError(f"{name!r} is not one person's whole name; give an id:", hits)
    raise NoSuchEntityError(f"no person has the name or id {name!r}; try `framekb search`", [])


def _is_whole(typed: str, name: str) -> bool:
    return " " in typed.strip() or fold(typed) == fold(name)


def _others_bear(store: Store, word: str, entity: str) -> bool:
    hits = search(store, word, type_="PER")
    return any(hit.id != entity and hit.how in ("exact", "words") for hit in hits)
