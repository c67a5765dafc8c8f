"""Which frame instances extraction reads in full, so that the parser can stop early on the rest.

Of any other it reads the frame and the first word of the target, which a sketch has.
"""

from collections.abc import Iterable

from framekb.pipeline.extraction.constructions.constructicon import Constructicon
from framekb.pipeline.extraction.constructions.features import frames_in


def needed_frames(kept: Iterable[str], learned: Constructicon) -> frozenset[str]:
    """The frames whose roles or whole targets are read, where only those of `kept` are stored."""
    conditions = [own for each in learned.constructions for own in each.conditions]
    conditions += (own for weights in learned.specific.values() for own in weights)
    return frozenset(kept).union(frames_in(conditions))
