"""What editors state themselves, by adding or editing a fact. It is no evidence and no source."""

from msgspec import Struct, msgpack
from msgspec.structs import replace

from framekb.kb.facts.records import Assertion, Tenure
from framekb.kb.facts.timeline import LAST, Timeline
from framekb.kb.store import Store

# A later rejection or edit of the same fact outvotes an addition.
_IN_FORCE = (
    "d.fits AND NOT EXISTS (SELECT 1 FROM verdicts v WHERE v.assertion = d.assertion"
    " AND v.decision > d.decision AND v.kind != 'approve')"
)
_GROUNDED = (
    "d.grounded OR EXISTS (SELECT 1 FROM verdicts v CROSS JOIN rulings r USING (assertion)"
    " WHERE v.decision = d.decision AND v.kind = 'edit' AND r.kind = 'edit')"
)


class Addition(Struct, frozen=True):
    decision: int
    assertion: Assertion
    tenure: Tenure
    stands_alone: bool
    """Whether it makes a fact without evidence. An edit does only while it finds its text."""


def to(store: Store, assertion_id: str) -> list[Addition]:
    """Those in force, the earliest first."""
    rows = store.db.execute(
        f"SELECT decision, stated, {_GROUNDED} FROM additions d"
        f" WHERE assertion = ? AND {_IN_FORCE} ORDER BY decision",
        [assertion_id],
    )
    return [Addition(decision, *_unpacked(packed), bool(alone)) for decision, packed, alone in rows]


def stated_by(store: Store, decision: int) -> Assertion | None:
    row = store.row("SELECT stated FROM additions WHERE decision = ? AND fits", decision)
    return _unpacked(row[0])[0] if row else None


def _unpacked(packed: bytes) -> tuple[Assertion, Tenure]:
    return msgpack.decode(packed, type=tuple[Assertion, Tenure])


def days(store: Store, year: str) -> set[str]:
    """The dates that editors give in a year, into which coarser evidence can merge."""
    rows = store.db.execute(f"SELECT day FROM additions d WHERE year = ? AND {_IN_FORCE}", [year])
    return {day for (day,) in rows}


def corrected(timeline: Timeline, tenure: Tenure) -> Timeline:
    """With an editor's dates, and without those of the evidence that they contradict."""
    start = timeline.start if tenure.start is None else tenure.start
    end = timeline.end if tenure.end is None else tenure.end
    ended = timeline.ended if tenure.ended is None else tenure.ended
    if tenure.ended is False and tenure.end is None and timeline.ended:
        end = ""
    if end and start > end + LAST:
        if tenure.end:
            start = ""
        else:
            end, ended = "", bool(tenure.ended)  # that was the end of an earlier spell
    return replace(timeline, start=start, end=end, ended=ended)
