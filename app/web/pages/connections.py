"""Where an entity's neighbours go in its drawing: in rows, so that no label covers another."""

from collections.abc import Sequence
from unicodedata import east_asian_width

from msgspec import Struct

from framekb.kb.facts.records import Named
from framekb.queries.connections import Neighbour
from framekb.queries.verbalising import Said

_ROW, _LETTER = 48, 8


class Spoke(Struct, frozen=True, kw_only=True):
    entity: Named
    fact: Said
    name: str
    label: str
    is_outward: bool
    """Whether the label reads from the centre to this entity."""
    x: int
    y: int
    side: int
    """-1 on the left of the centre, and 1 on its right."""


class Drawing(Struct, frozen=True, kw_only=True):
    wide: bool
    width: int
    height: int
    x: int
    y: int
    name: str
    breadth: int
    """Of the centre, which holds the name."""
    spokes: tuple[Spoke, ...]


def draw(centre: Named, neighbours: Sequence[Neighbour], *, wide: bool) -> Drawing:
    """A wide drawing has them on both sides of the centre, and a narrow one below it."""
    half = (len(neighbours) + 1) // 2
    sides = {1: neighbours[:half], -1: neighbours[half:]} if wide else {1: neighbours}
    top = 0 if wide else _ROW
    width, height = (860 if wide else 340), top + _ROW * max(len(sides[1]), 2 * wide)
    x, y = (width // 2, height // 2) if wide else (16, _ROW // 2)
    spokes = []
    for side, own in sides.items():
        first = (top + height - _ROW * (len(own) - 1)) // 2
        for row, neighbour in enumerate(own):
            fact = neighbour.facts[0]
            label, is_outward = _tie(fact, centre.id, neighbour.entity.id)
            more = f" +{len(neighbour.facts) - 1}" if neighbour.facts[1:] else ""
            spokes.append(
                Spoke(
                    entity=neighbour.entity,
                    fact=fact,
                    name=_cut(neighbour.entity.name, 30 if wide else 36),
                    label=_cut(label, 34 if wide else 40) + more,
                    is_outward=is_outward,
                    x=x + side * (185 if wide else 48),
                    y=first + row * _ROW,
                    side=side,
                )
            )
    name = _cut(centre.name, 20 if wide else 34)
    return Drawing(
        wide=wide,
        width=width,
        height=height,
        x=x,
        y=y,
        name=name,
        breadth=32 + _LETTER * _columns(name),
        spokes=tuple(spokes),
    )


def _tie(fact: Said, *ends: str | None) -> tuple[str, bool]:
    """The words between the two ends, after any that warn that the fact is unconfirmed."""
    places = [n for n, part in enumerate(fact.parts) if part.entity in ends]
    if len(places) < 2:
        return fact.text, True
    before, between = (
        "".join(part.text for part in parts).removesuffix("the ").removesuffix("The ").strip()
        for parts in (fact.parts[: places[0]], fact.parts[places[0] + 1 : places[-1]])
    )
    return " … ".join(filter(None, [before, between])), fact.parts[places[0]].entity == ends[0]


def _columns(text: str) -> int:
    """A Korean syllable takes the room of two letters."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _cut(text: str, columns: int) -> str:
    """SVG does not wrap text."""
    kept = text[:columns]
    while _columns(kept) > columns:
        kept = kept[:-1]
    return text if kept == text else f"{kept[:-1].rstrip()}…"
