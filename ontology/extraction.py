"""What one article says, in the form that a knowledge base takes in.

Sentences, frame instances and referents are given by their index, and spans count in a sentence.
"""

from typing import Literal

from msgspec import Struct

from framekb.ontology.annotation import Span
from framekb.ontology.names import Gender

FrameSet = Literal["all", "entities", "news"]
EntityType = Literal["PER", "ORG", "LOC", "PRIZE", "POST"]
MentionKind = Literal["name", "demonym", "pronoun", "description", "dropped", "phrase"]
"""A `dropped` subject is marked on its verb. A `phrase` is a prize or a post."""
Modality = Literal["hypothetical", "planned", "conditional", "asked", "alleged", "denied", "said"]


class Referent(Struct, frozen=True, omit_defaults=True, gc=False):
    """An entity as one article knows it. The knowledge base decides who that is."""

    name: str
    """The base form of its fullest name."""
    type: EntityType
    key: str
    """The name, folded so that its spellings compare equal."""
    aliases: tuple[str, ...] = ()
    """The base forms of the other names that the article gives it."""
    gender: Gender = ""


class Mention(Struct, frozen=True, omit_defaults=True, gc=False):
    """Words of a sentence that stand for a referent."""

    sentence: int
    span: Span
    referent: int
    kind: MentionKind = "name"
    confidence: float = 1.0
    """That the words stand for this referent and not another."""


class Period(Struct, frozen=True, gc=False):
    """From one ISO year, month or day to another, both included. A single one is given twice."""

    start: str
    end: str


class Stance(Struct, frozen=True, omit_defaults=True, gc=False):
    """How far the text stands behind something. The default is that it plainly asserts it."""

    negated: bool = False
    modality: Modality | None = None
    """`said` is one party's word about another. A party's word on its own affairs has none."""
    speaker: int | None = None
    speaker_span: Span | None = None
    """The speaker's words in the same sentence, whether or not they name a referent."""

    @property
    def is_claim(self) -> bool:
        return self.negated or self.modality is not None


class Value(Struct, frozen=True, omit_defaults=True, gc=False):
    """What an element stands for. With nothing set, it is only its words."""

    referents: tuple[int, ...] = ()
    period: Period | None = None
    instance: int | None = None
    """A frame instance of the same sentence, which is nested in this one."""


class Filling(Struct, frozen=True, omit_defaults=True, gc=False):
    """A frame instance, with a value for each of its elements."""

    sentence: int
    instance: int
    values: tuple[Value, ...]
    stance: Stance = Stance()


class Statement(Struct, frozen=True, omit_defaults=True, gc=False):
    """One sentence's subject, relation and object."""

    sentence: int
    relation: str
    subject: int
    subject_span: Span
    object: int | str
    """A referent, or an ISO year, month or day."""
    object_span: Span
    confidence: float
    stance: Stance = Stance()
    at: int | None = None
    """For a post, the organisation or place where it is held."""
    start: str = ""
    end: str = ""
    """When it began and ceased to hold, as ISO years, months or days, where the text says."""
    ended: bool = False
    """Whether the text says that it holds no longer: "former", "resigned", "divorced"."""
    instance: int | None = None
    """The frame instance that expresses it, if one does."""
    methods: tuple[str, ...] = ()
    """What found it: `frame`, `words`, `construction`."""


class Extraction(Struct, frozen=True, gc=False):
    referents: tuple[Referent, ...]
    mentions: tuple[Mention, ...]
    fillings: tuple[Filling, ...]
    statements: tuple[Statement, ...] = ()
