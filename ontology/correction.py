"""What editors have settled about a target, which the corrected annotation alone cannot say."""

from msgspec import Struct

from framekb.ontology.annotation import Span


class Correction(Struct, frozen=True):
    sentence: int
    target: tuple[Span, ...]
    frame: str | None
    """None if they say that it evokes no frame."""
    denied: frozenset[str] = frozenset()
    """The frames that they took off it."""
    roles: frozenset[str] = frozenset()
    """The roles that they filled, emptied or confirmed."""
    is_disputed: bool = False
    """Whether they took a frame off it or fixed a role, and did not merely confirm."""
    is_whole: bool = False
    """Whether they vouch too that no other role is filled."""
