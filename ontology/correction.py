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
    """The roles that they filled or emptied."""
    is_whole: bool = False
    """Whether they confirmed all of its roles, and that it has no others."""

    @property
    def is_disputed(self) -> bool:
        """Merely to confirm what the model found changes no fact."""
        return bool(self.denied or self.roles)
