"""Stored assertions in words, with no present tense for what has probably ceased."""

from datetime import date

from framekb.kb.facts.around import has_died
from framekb.kb.facts.listing import Claim, Fact, in_brief
from framekb.kb.facts.relations import relations_of
from framekb.kb.store import Store
from framekb.queries.verbalising import Said, verbalise

_YEARS_CURRENT = 2


def tell(store: Store, found: Fact | Claim) -> Said:
    relations = relations_of(store)
    people = (end.id for end in (found.subject, found.object) if end.type == "PER")
    is_old_career = relations[found.relation].covers_past and _is_old(store, found)
    past = is_old_career or any(has_died(store, person) for person in people)
    return verbalise(found, relations, past=past)


def tell_row(store: Store, key: int, first: str = "") -> Said:
    return tell(store, in_brief(store, key, first))


def _is_old(store: Store, found: Fact | Claim) -> bool:
    """Beside the latest news. Few presidents' last days in office are reported as such."""
    if not (last := found.last_reported):
        return False
    [latest] = store.db.execute("SELECT max(last_reported) FROM assertions").fetchone()
    return f"{int(last[:4]) + _YEARS_CURRENT:04}{last[4:]}" < min(latest, date.today().isoformat())
