"""The frames around a frame, as two trees: its super-frames' and its sub-frames'."""

from msgspec import Struct

from framekb.ontology.errors import FramekbError
from framekb.ontology.inventory import Frame, FrameRelation, Inventory
from framekb.ontology.vocabulary import vocabulary


class Branch(Struct, frozen=True):
    """A frame, the relation that leads to it, and the frames beyond it."""

    frame: str
    link: FrameRelation
    beyond: tuple["Branch", ...]


class Neighbourhood(Struct, frozen=True):
    frame: Frame
    above: tuple[Branch, ...]
    below: tuple[Branch, ...]


def neighbourhood(inventory: Inventory, name: str, depth: int = 1) -> Neighbourhood:
    """The frames within `depth` relations of `name`, going only up or only down.

    A frame that is reached twice appears twice, and is followed only from where it is nearest.
    """
    if depth < 1:
        raise FramekbError(f"the depth cannot be {depth}; give 1 or more")
    frame, kinds = inventory.frame(name), list(vocabulary().frame_relations)
    links = sorted(inventory.relations, key=lambda link: kinds.index(link.kind))
    return Neighbourhood(
        frame,
        _tree(name, depth, [(link.child, link.parent, link) for link in links]),
        _tree(name, depth, [(link.parent, link.child, link) for link in links]),
    )


def _tree(root: str, depth: int, steps: list[tuple[str, str, FrameRelation]]) -> tuple[Branch, ...]:
    reached_by: dict[str, FrameRelation | None] = {root: None}
    for _ in range(depth - 1):
        for far, link in [(far, link) for near, far, link in steps if near in reached_by]:
            reached_by.setdefault(far, link)

    def branches(frame: str) -> tuple[Branch, ...]:
        return tuple(
            Branch(far, link, branches(far) if reached_by.get(far) is link else ())
            for near, far, link in steps
            if near == frame
        )

    return branches(root)
