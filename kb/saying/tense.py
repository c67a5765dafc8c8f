"""Which facts have probably ceased, though no article says that they have ended."""

from datetime import date

from framekb.kb.facts.around import has_died
from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.store import Store

_YEARS_CURRENT = 2


def is_of_the_dead(store: Store, found: Fact | Claim) -> bool:
    people = (end.id for end in (found.subject, found.object) if end.type == "PER")
    return any(has_died(store, person) for person in people)


def is_old(store: Store, last_reported: str | None) -> bool:
    """Beside the latest news. Few presidents' last days in office are reported as such."""
    if not (last := last_reported):
        return False
    [latest] = store.db.execute("SELECT max(last_reported) FROM assertions").fetchone()
    return f"{int(last[:4]) + _YEARS_CURRENT:04}{last[4:]}" < min(latest, date.today().isoformat())
