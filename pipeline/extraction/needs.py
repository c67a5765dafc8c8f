"""Which frame instances extraction reads in full, so that the parser can stop early on the rest.

Of any other it reads the frame and the first word of the target, which a sketch has.
"""

from collections.abc import Iterable

from framekb.pipeline.extraction.constructions.constructicon import Constructicon
from framekb.pipeline.extraction.constructions.features import frames_in
from framekb.pipeline.extraction.reference.phrases import suggests_person


class Needs:
    """The frames whose roles or whole targets are read, where only those of `kept` are stored."""

    def __init__(self, kept: Iterable[str], learned: Constructicon) -> None:
        conditions = [own for each in learned.constructions for own in each.conditions]
        conditions += (own for weights in learned.specific.values() for own in weights)
        self._named = frozenset(kept).union(frames_in(conditions))

    def __contains__(self, frame: object) -> bool:
        return frame in self._named or suggests_person(str(frame))
