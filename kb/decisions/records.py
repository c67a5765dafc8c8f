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


class Party(Struct, frozen=True, omit_defaults=True):
    """An entity, or a part of one, by some of its mentions."""

    entity: str
    """Its id when the decision was made."""
    anchors: tuple[Anchor, ...]
    signs: tuple[str, ...] = ()
    """Digests of the names, dates and ties that the other party did not show."""
    absorbed: tuple[str, ...] = ()
    """The ids that led to it."""


class OnEntities(_Action, frozen=True):
    """What holds for as long as each party has an anchor left."""

    parties: tuple[Party, ...]


class Merge(OnEntities, frozen=True):
    pass


class Split(OnEntities, frozen=True):
    """The first party is taken off the second."""

    by_name: bool


class KeepApart(OnEntities, frozen=True, tag="keep_apart"):
    pass


class Rename(OnEntities, frozen=True):
    name: str


class SetLink(OnEntities, frozen=True, tag="set_link"):
    link: str | None


class Dismiss(_Action, frozen=True):
    """An item of the review queue is fine as it is."""

    item: str


class Undo(_Action, frozen=True):
    decision: int


EntityAction = Merge | Split | KeepApart | Rename | SetLink
Action = EntityAction | Dismiss | Approve | Reject | Retract | Undo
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
