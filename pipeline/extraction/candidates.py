"""A statement that one method proposes, before it has a confidence or a stance."""

from msgspec import Struct

from framekb.ontology.extraction import Mention, Period
from framekb.ontology.relations import Event
from framekb.pipeline.extraction.periods import Dated


def identity_of(end: Mention | Dated) -> int | Period:
    """Its referent, or its period."""
    return end.referent if isinstance(end, Mention) else end.period


class Candidate(Struct, frozen=True):
    sentence: int
    relation: str
    subject: Mention
    object: Mention | Dated
    trigger: int
    """The word that expresses it, whose stance it takes."""
    ends: tuple[int, int]
    """The words that head the subject and the object in the trigger's clause."""
    signs: dict[str, float]
    """What speaks for it, from 0 to 1: `words`, `frame`, `construction`, and any finer signs."""
    event: Event = "state"
    at: Mention | None = None
    instance: int | None = None

    @property
    def identities(self) -> tuple[int, int | Period]:
        return self.subject.referent, identity_of(self.object)

    @property
    def mentions(self) -> list[Mention]:
        return [end for end in (self.subject, self.object, self.at) if isinstance(end, Mention)]
