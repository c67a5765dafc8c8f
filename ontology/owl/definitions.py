"""A FrameNet release's definitions, put on the inventory that the graph is made from."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from framekb.ontology.inventory import Frame, FrameElement, Inventory, LexicalUnit, SemanticType

Defined = TypeVar("Defined", Frame, FrameElement, LexicalUnit, SemanticType)


def with_definitions(inventory: Inventory, release: Inventory) -> Inventory:
    """Only definitions are taken, by name, so that another release cannot contradict the graph."""
    frames = _defined(inventory.frames, release.frames)
    for name in frames.keys() & release.frames.keys():
        ours, theirs = frames[name], release.frames[name]
        frames[name] = replace(
            ours,
            elements=_defined(ours.elements, theirs.elements),
            units=_defined(ours.units, theirs.units),
        )
    types = _defined(inventory.semantic_types, release.semantic_types)
    return Inventory(frames, inventory.relations, types)


def _defined(ours: Mapping[str, Defined], theirs: Mapping[str, Defined]) -> dict[str, Defined]:
    return {
        name: replace(record, definition=theirs.get(name, record).definition)
        for name, record in ours.items()
    }
