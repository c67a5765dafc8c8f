"""A decision, and the kinds of thing that one can do."""

from typing import Literal

from msgspec import Struct

from framekb.kb.facts.records import Assertion, Tenure
from framekb.ontology.annotation import Element, Span
from framekb.ontology.digest import digest
from framekb.ontology.extraction import EntityType

LONGEST_NAME = 200
"""In characters, of a name that an editor gives."""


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


class Newcomer(Struct, frozen=True):
    """An entity that an editor names before any article does."""

    name: str
    type: EntityType

    @property
    def placeholder(self) -> str:
        """What stands for its id in a wording's assertion."""
        return f"new-{digest(self.name, self.type)}"


class Wording(Struct, frozen=True, omit_defaults=True):
    """An assertion as one article or an editor makes it, with anchors for each entity in it."""

    assertion: Assertion
    anchors: tuple[Anchor, ...]
    newcomers: tuple[Newcomer, ...] = ()


class Entry(Struct, frozen=True, omit_defaults=True):
    """A fact as an editor states it."""

    wording: Wording
    tenure: Tenure
    rests_on: tuple[Anchor, ...] = ()
    """The sentences whose reading it corrects. With none, it is the editor's own word."""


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


class Promote(Verdict, frozen=True):
    articles: tuple[str, ...]
    """Those that made the claim at the time. In any other it stays a claim."""


class Stating(Verdict, frozen=True):
    """A fact in place of those of `wordings`."""

    entry: Entry


class Add(Stating, frozen=True):
    pass


class Edit(Stating, frozen=True):
    articles: tuple[str, ...]
    """Those that stated the wrong fact at the time. Only they can be evidence for the right one."""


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


class Fix(_Action, frozen=True, kw_only=True):
    """What holds of a target, in each sentence of the article that has this text."""

    article: str
    sentence: str
    """A digest of its text, in which the spans count."""
    target: tuple[Span, ...]
    words: str
    lu: str
    frame: str | None


class FixFrame(Fix, frozen=True, kw_only=True, tag="fix_frame"):
    was: str | None
    confirmed: tuple[Element, ...] | None
    """All of its roles, if the editor vouches for those too."""


class FixRole(Fix, frozen=True, kw_only=True, tag="fix_role"):
    vouches: bool
    """Whether the frame was the parser's, and so must be kept. An editor's goes with its fix."""
    role: str
    spans: tuple[Span, ...]
    filler: str


class Erase(_Action, frozen=True):
    """It does not say whom."""


class Erased(_Action, frozen=True):
    """What is left of a decision on a person who was erased since."""


class Undo(_Action, frozen=True):
    decision: int


EntityAction = Merge | Split | KeepApart | Rename | SetLink
Action = (
    EntityAction
    | Dismiss
    | Approve
    | Reject
    | Add
    | Edit
    | Promote
    | FixFrame
    | FixRole
    | Retract
    | Erase
    | Erased
    | Undo
)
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
    fact: str | None
    """The id that the fact has now which it approves, adds, edits or promotes to."""
