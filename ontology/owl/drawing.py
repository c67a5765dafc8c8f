"""A frame's neighbourhood as SVG, or as DOT for Graphviz. Each arrow reads as a sentence."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from framekb.ontology.inventory import INHERITANCE, Frame, FrameRelation
from framekb.ontology.owl.neighbourhood import Branch, Neighbourhood
from framekb.ontology.vocabulary import vocabulary

# In a fixed-width font, a box can be sized without measuring its text.
FONT, LETTER, LINE = 13, 7.9, 18
BOX, ROW, PADDING, MARGIN, BEND, ARROW = 26, 34, 10, 16, 50, 8
WORDS = 8
INK, FAINT, PAPER, TINT, ACCENT = "#1c2430", "#5d6878", "#ffffff", "#f1f4f8", "#1d4f91"


def dot(around: Neighbourhood) -> str:
    links = dict.fromkeys(branch.link for branch in _all([*around.above, *around.below]))
    label = "\\n".join([around.frame.name, "", *_summary(around.frame)])
    lines = [
        f'digraph "{around.frame.name}" {{',
        "rankdir=LR;",
        f'node [shape=box, style="rounded,filled", fillcolor="{TINT}", fontname=Helvetica];',
        "edge [fontname=Helvetica, fontsize=10];",
        f'"{around.frame.name}" [label="{label}", color="{ACCENT}", penwidth=2];',
        *(
            f'"{link.parent}" -> "{link.child}" [label="{_verb(link)}", color="{_colour(link)}",'
            f" style={'solid' if link.kind == INHERITANCE else 'dashed'}];"
            for link in links
        ),
    ]
    return "\n  ".join(lines) + "\n}\n"


def svg(around: Neighbourhood) -> str:
    """Super-frames to the left and sub-frames to the right, a row each, so nothing overlaps."""
    summary = _summary(around.frame)
    half = max(map(_width, [around.frame.name, *summary])) / 2
    tall = BOX + LINE * len(summary) + PADDING
    height = max(tall, ROW * _rows(around.above), ROW * _rows(around.below)) + 2 * MARGIN
    left, right = (half + _reach(side) + MARGIN for side in (around.above, around.below))
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _set(root, width=left + right, height=height, viewBox=f"0 0 {left + right:.1f} {height}")
    _set(root, font_family="DejaVu Sans Mono, Menlo, Consolas, monospace", font_size=FONT)
    SubElement(root, "title").text = f"The frames around {around.frame.name}"
    _add(root, "rect", width="100%", height="100%", fill=PAPER)
    _side(root, around.above, left - half, height / 2, -1)
    _side(root, around.below, left + half, height / 2, 1)
    top = (height - tall) / 2
    box = _add(root, "rect", x=left - half, y=top, width=2 * half, height=tall, rx=6)
    _set(box, fill=PAPER, stroke=ACCENT, stroke_width=2)
    _text(root, around.frame.name, left, top + LINE + 2, fill=ACCENT, font_weight="bold")
    for number, line in enumerate(summary, 1):
        _text(root, line, left, top + BOX + LINE * number - 2, fill=INK)
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _side(root: Element, branches: Sequence[Branch], x: float, y: float, way: int) -> None:
    """Draw `branches` from the point (x, y), leftwards if `way` is -1."""
    top = y - ROW * _rows(branches) / 2
    gap, width = _column(branches)
    for branch in branches:
        rows = _rows([branch])
        middle, near, colour = top + ROW * rows / 2, x + way * gap, _colour(branch.link)
        top += ROW * rows
        bend, turn = x + way * BEND, x + way * BEND / 2
        curve = f"C{turn:.1f} {y} {turn:.1f} {middle} {bend:.1f} {middle}"
        line = _add(root, "path", d=f"M{x:.1f} {y} {curve} H{near:.1f}", fill="none", stroke=colour)
        if branch.link.kind != INHERITANCE:
            _set(line, stroke_dasharray="5 3")
        tip = max(bend, near)
        _add(root, "path", d=f"M{tip:.1f} {middle} l-{ARROW} -4 v8 z", fill=colour)
        _text(root, _verb(branch.link), (bend + near) / 2, middle - 6, fill=colour, font_size=11)
        centre = near + way * width / 2
        box = _add(root, "rect", x=centre - width / 2, y=middle - BOX / 2, width=width, height=BOX)
        _set(box, rx=6, fill=TINT, stroke=FAINT)
        _text(root, branch.frame, centre, middle + FONT / 3, fill=INK)
        _side(root, branch.beyond, near + way * width, middle, way)


def _summary(frame: Frame) -> list[str]:
    core = ", ".join(name for name, element in frame.elements.items() if element.is_core)
    units = list(frame.units)
    words = ", ".join(units if len(units) <= WORDS else [*units[:WORDS], "…"])
    parts = (("Core", core), ("Words", words))
    return [line for title, text in parts if text for line in wrap(f"{title}: {text}", 34)]


def _column(branches: Sequence[Branch]) -> tuple[float, float]:
    """The length of these siblings' arrows, and the width of their boxes."""
    verb = max((_width(_verb(branch.link)) for branch in branches), default=0)
    return BEND + verb, max((_width(branch.frame) for branch in branches), default=0)


def _reach(branches: Sequence[Branch]) -> float:
    return max((sum(_column(branches)) + _reach(branch.beyond) for branch in branches), default=0)


def _rows(branches: Sequence[Branch]) -> int:
    return sum(_rows(branch.beyond) or 1 for branch in branches)


def _all(branches: Sequence[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from _all(branch.beyond)


def _verb(link: FrameRelation) -> str:
    return vocabulary().frame_relations[link.kind].down


def _colour(link: FrameRelation) -> str:
    return ACCENT if link.kind == INHERITANCE else FAINT


def _width(text: str) -> float:
    return len(text) * LETTER + 2 * PADDING


def _text(root: Element, text: str, x: float, y: float, **style: str | float) -> None:
    _add(root, "text", x=x, y=y, text_anchor="middle", **style).text = text


def _add(root: Element, tag: str, **attributes: str | float) -> Element:
    _set(element := SubElement(root, tag), **attributes)
    return element


def _set(element: Element, **attributes: str | float) -> None:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:g}")
