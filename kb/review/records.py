"""An item of the review queue, as it is shown and as it is kept."""

from typing import Literal

from msgspec import Struct

from framekb.kb.checking.findings import Side
from framekb.ontology.shapes import Severity

ItemKind = Literal["conflict", "merge", "harmful"]


class ItemSide(Side, frozen=True, kw_only=True):
    """One with an entity has sentences in `mentions`, and may stand for some articles only."""

    description: str = ""
    articles: int = 0


class Remedy(Struct, frozen=True):
    """A decision that settles an item: `getattr(kb, action)(**arguments)`."""

    action: Literal["approve", "reject", "merge", "keep_apart", "split", "dismiss"]
    label: str
    arguments: dict[str, str | list[str]]


class Item(Struct, frozen=True, kw_only=True):
    id: str
    """The same for as long as the topic and the sides are."""
    kind: ItemKind
    topic: str
    """A finding's kind, a harmful fact's relation, or `maybe_one` or `maybe_two`."""
    severity: Severity
    message: str
    sides: tuple[ItemSide, ...]
    remedies: tuple[Remedy, ...]


class Queue(Struct, frozen=True):
    items: list[Item]
    counts: dict[ItemKind, int]
    """The open items of every kind, whichever was asked for."""


class Lead(Struct, frozen=True, kw_only=True):
    """What is kept of an item between looks. It holds ids, and never a name."""

    id: str
    kind: ItemKind
    topic: str
    severity: Severity = "warning"
    reason: str
    sides: tuple[str, ...]
    """The ids of facts, claims and entities."""
    parties: tuple[str, ...]
    """The entities on whose change it is looked for again."""
