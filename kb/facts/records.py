"""What a statement asserts, and the evidence that one sentence gives for it."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import Span
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Modality
from framekb.ontology.relations import Relations


class Assertion(Struct, frozen=True, array_like=True):
    """What statements must share to merge. The fields are columns of the table `assertions`."""

    subject: str
    relation: str
    object: str
    """An entity's id, or an ISO year, month or day."""
    is_dated: bool = False
    at: str = ""
    negated: bool = False
    modality: Modality | None = None
    speaker: str = ""
    speaker_words: str = ""
    """Who makes a claim, where that is no entity: "police". A fact's speakers stay in evidence."""

    ENDS: ClassVar = ("subject", "object", "at", "speaker")

    @property
    def entities(self) -> list[str]:
        ends = (self.subject, "" if self.is_dated else self.object, self.at, self.speaker)
        return list(filter(None, dict.fromkeys(ends)))

    def in_order(self, relations: Relations) -> "Assertion":
        """A symmetric relation has its ends in the order of their ids."""
        relation = relations.get(self.relation)
        if relation and relation.symmetric and not self.is_dated and self.object < self.subject:
            return replace(self, subject=self.object, object=self.subject)
        return self

    def renamed(self, entities: Mapping[str, str]) -> "Assertion":
        ends = {end: entities.get(own := getattr(self, end), own) for end in self.ENDS}
        return replace(self, **ends)

    def as_fact(self) -> "Assertion":
        return replace(self, modality=None, speaker="", speaker_words="")

    def covers(self, other: "Assertion") -> bool:
        """Whether it is the same with a coarser date."""
        return self.is_dated and self.year == other.year and other.day.startswith(f"{self.day}-")

    @property
    def day(self) -> str:
        return self.object if self.is_dated else ""

    @property
    def year(self) -> str | None:
        """What the assertions share whose dates may be one."""
        return digest(replace(self, object=self.day.partition("-")[0])) if self.is_dated else None

    @property
    def is_claim(self) -> bool:
        return self.negated or self.modality is not None

    @property
    def id(self) -> str:
        return f"{'c' if self.is_claim else 'f'}-{digest(self)}"


class Tenure(Struct, frozen=True, omit_defaults=True):
    """When an editor says that a fact held. What is None is left to the evidence."""

    start: str | None = None
    end: str | None = None
    ended: bool | None = None

    def apart_from(self, other: "Tenure") -> "Tenure":
        return Tenure(
            None if self.start == other.start else self.start,
            None if self.end == other.end else self.end,
            None if self.ended == other.ended else self.ended,
        )


class Named(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An entity. A date, or a speaker who is no entity, has a name alone."""

    id: str | None = None
    name: str
    type: str | None = None
    wikidata: str | None = None


class Evidence(Struct, frozen=True, omit_defaults=True):
    """One sentence's statement. Offsets count in the article's text."""

    article: str
    sentence: str
    sentence_start: int
    subject_span: Span
    object_span: Span
    confidence: float
    methods: tuple[str, ...] = ()
    instance: int | None = None
    """Which of the sentence's frame instances expresses it."""
    speaker: Named | None = None
    """Named as this article names them."""
    date: str = ""
    """The object, if that is a date, at this sentence's own precision."""
    start: str = ""
    end: str = ""
    ended: bool = False
    reported: str = ""
    outlet: str = ""
    source: int = 0
    """In a listing, a number from 1 that is shared by evidence that is not independent."""

    @property
    def order(self) -> tuple[str, str, list[Span], float]:
        return (
            self.reported,
            self.article,
            sorted([self.subject_span, self.object_span]),
            self.confidence,
        )

    def reversed(self) -> "Evidence":
        """The same, for a symmetric relation that is written the other way round."""
        return replace(self, subject_span=self.object_span, object_span=self.subject_span)


class Stated(Struct, frozen=True, array_like=True):
    assertion: Assertion
    evidence: Evidence
    marks: tuple[int, ...]
    """Two pieces of evidence that share one of these have one source."""
