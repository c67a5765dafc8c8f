"""Stored assertions in words, with no present tense for what has probably ceased."""

from framekb.kb.facts.listing import Claim, Fact, in_brief
from framekb.kb.facts.relations import relations_of
from framekb.kb.saying.tense import is_of_the_dead, is_old
from framekb.kb.store import Store
from framekb.queries.verbalising import Said, verbalise


def tell(store: Store, found: Fact | Claim) -> Said:
    relations = relations_of(store)
    is_old_career = relations[found.relation].covers_past and is_old(store, found.last_reported)
    return verbalise(found, relations, past=is_old_career or is_of_the_dead(store, found))


def tell_row(store: Store, key: int, first: str = "") -> Said:
    return tell(store, in_brief(store, key, first))
