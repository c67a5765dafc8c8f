"""A decision, and the kinds of thing that one can do."""

from typing import Literal

from msgspec import Struct

from framekb.kb.facts.records import Assertion
from framekb.ontology.annotation import Span


class Anchor(Struct, frozen=True):
    """Words of an article that stand for an entity, as they can be found again in a new parse."""

    article: str
    sentence: str
    """A digest of its text."""
    span: Span
    """In the sentence."""
    words: str
    entity: str
    """Whom they stood for when the decision was made."""


class Wording(Struct, frozen=True):
    """An assertion as one article makes it, with an anchor for each entity in it."""

    assertion: Assertion
    anchors: tuple[Anchor, ...]


class _Action(Struct, frozen=True, tag_field="kind", tag=str.lower):
    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Verdict(_Action, frozen=True):
    """What holds for the same assertion in any article, those to come included."""

    wordings: tuple[Wording, ...]


class Approve(Verdict, frozen=True):
    pass


class Reject(Verdict, frozen=True):
    pass


class Retract(_Action, frozen=True):
    articles: tuple[str, ...]


class Undo(_Action, frozen=True):
    decision: int


Action = Approve | Reject | Retract | Undo
State = Literal["in force", "unmatched", "undone"]
"""An `unmatched` decision finds no text to apply to. It applies again if that comes back."""


class Signature(Struct, frozen=True):
    by: str
    why: str = ""


class Decision(Struct, frozen=True):
    id: int
    kind: str
    summary: str
    by: str
    why: str
    made: str
    """In UTC, as ISO 8601."""
    state: State
