"""The phrases around a target that may fill its roles, and what a role method may know of them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from framekb.ontology.annotation import Span
from framekb.pipeline.lexicon.markers import marker_of
from framekb.pipeline.methods.table import Reach
from framekb.pipeline.methods.targets import head_of, lemma_at, pos_at
from framekb.pipeline.tree import Tree

_OUTSIDE = ("punct", "cc")
_GRAMMAR = (*_OUTSIDE, "case", "mark", "aux", "aux:pass", "cop", "fixed")
_MODIFIERS = ("compound", "amod", "nummod", "flat")
_TRAILING = ("conj", "appos", "acl:relcl", "acl", "parataxis", "advcl")
_POSITIONS = {
    (0, 0): "self", (0, 1): "child", (0, 2): "grandchild",
    (1, 0): "parent", (1, 1): "sibling", (2, 0): "grandparent",
}  # fmt: skip
_SIZES = (0, 1, 2, 4, 8, 16)
HIGHEST = 4


class Phrase(Struct, frozen=True, gc=False):
    span: Span
    frame: str
    unit: str
    target_pos: str
    target_relation: str
    voice: str
    has_subject: str
    """Whether the target has one of its own."""
    position: str
    """Of the phrase's head in the tree, seen from the target."""
    path: str
    """The relations on the way there, with ^ after those that lead up."""
    between: str
    """The lemma of the highest word on the way."""
    shape: str
    """Which part of its head's subtree the phrase is."""
    side: str
    distance: str
    length: str
    relation: str
    marker: str
    """Its preposition, conjunction or particle."""
    case: str
    lemma: str
    pos: str
    first: str
    """A lemma, as are `last` and the phrase's neighbours, `before` and `after`."""
    last: str
    before: str
    after: str
    first_pos: str
    last_pos: str
    before_pos: str
    after_pos: str


class _Place(NamedTuple):
    up: Sequence[int]
    """The target's head, and its ancestors as far as the way climbs."""
    down: Sequence[int]
    shape: str
    first: int
    last: int


class Phrases:
    """Those of one sentence."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def around(self, words: Sequence[int], frame: str, unit: str, reach: Reach) -> list[Phrase]:
        """One phrase for each span, by the shortest way to it."""
        found: dict[tuple[int, int], Phrase] = {}
        for place in self._places(words, reach):
            first, last = self._trimmed(place.first, place.last)
            apart = last < words[0] or words[-1] < first or not {*words} & {*range(first, last + 1)}
            if first <= last and (first, last) not in found and (apart or place.shape == "target"):
                trimmed = place._replace(first=first, last=last)
                found[first, last] = self._phrase(trimmed, words, frame, unit)
        return list(found.values())

    @cached_property
    def _extents(self) -> list[tuple[int, int]]:
        subtrees = map(self._tree.subtree, range(len(self._tree.words)))
        return [(subtree[0], subtree[-1]) for subtree in subtrees]

    def _places(self, words: Sequence[int], reach: Reach) -> Iterator[_Place]:
        tree, head = self._tree, head_of(self._tree, words)
        line = [head, *tree.ancestors(head)]
        wide = reach == "ancestors"
        yield _Place(line[:1], (), "target", words[0], words[-1])
        for height, top in enumerate(line[: HIGHEST + 1 if wide else 3]):
            up = line[: height + 1]
            children = [
                child
                for child in tree.children(top)
                if child not in line and tree.words[child].relation not in _GRAMMAR
            ]
            if height > 1:
                children = [c for c in children if wide and self._may_control(c)]
            for child in children:
                for shape, first, last in self._parts(child, wide and height < 2):
                    yield _Place(up, (child,), shape, first, last)
                for below in tree.children(child) if not wide and not height else ():
                    if tree.words[below].relation not in _GRAMMAR:
                        yield _Place(up, (child, below), "whole", *self._extents[below])
            if 0 < height < 3:
                for shape, first, last in self._rests(top, line[height - 1], wide):
                    yield _Place(up, (), shape, first, last)
            if wide and not height:
                before = [c for c in tree.children(top, *_MODIFIERS) if c < words[0]]
                for child in before[:-1]:
                    yield _Place(up, before[-1:], "run", self._extents[child][0], words[0] - 1)
                if after := [child for child in children if child > words[-1]]:
                    yield _Place(up, after[:1], "run", words[-1] + 1, self._extents[top][1])

    def _may_control(self, word: int) -> bool:
        return self._tree.words[word].relation.startswith(("nsubj", "obj", "nmod:poss"))

    def _parts(self, head: int, wide: bool) -> Iterator[tuple[str, int, int]]:
        """A word's whole phrase, and with `wide`, that phrase less what may be wrongly attached."""
        first, last = self._extents[head]
        yield "whole", first, last
        if wide:
            for child in self._tree.children(head, *_TRAILING, "nmod"):
                if child > head:
                    cut = f"before {self._tree.words[child].relation}"
                    yield cut, first, self._extents[child][0] - 1

    def _rests(self, top: int, below: int, wide: bool) -> Iterator[tuple[str, int, int]]:
        """The phrase of an ancestor, on its own side of the branch that holds the target."""
        tree, (first, last) = self._tree, self._extents[top]
        if top < below:
            last = self._extents[below][0] - 1
        else:
            first = self._extents[below][1] + 1
        first, last = min(first, top), max(last, top)
        leading = [c for c in tree.children(top, "case", "mark", "cop") if first <= c < top]
        bare = max((min(top, self._extents[c][1] + 1) for c in leading), default=first)
        yield "rest", bare, last
        if wide:
            modifiers = [c for c in tree.children(top, *_MODIFIERS) if first <= c < top]
            yield "to head", bare, top
            yield "nominal", max(bare, self._extents[modifiers[0]][0]) if modifiers else top, top
            yield "head", top, top
            yield "marked rest", first, last
            for child in tree.children(top, *_TRAILING):
                if top < child <= last:
                    yield "short rest", bare, self._extents[child][0] - 1

    def _trimmed(self, first: int, last: int) -> tuple[int, int]:
        words = self._tree.words
        while first <= last and words[first].relation in _OUTSIDE:
            first += 1
        while first <= last and words[last].relation in _OUTSIDE:
            last -= 1
        return first, last

    def _phrase(self, place: _Place, words: Sequence[int], frame: str, unit: str) -> Phrase:
        tree, (up, down, shape, first, last) = self._tree, place
        head, target = (down or up)[-1], tree.words[up[0]]
        steps = [f"{tree.words[word].relation}^" for word in up[:-1]]
        steps += [tree.words[word].relation for word in down]
        passive = tree.has(up[0], "Voice=Pass") or tree.children(up[0], "aux:pass", "nsubj:pass")
        gap = max(words[0] - last, first - words[-1], 1) - 1
        return Phrase(
            span=tree.span(first, last),
            frame=frame,
            unit=unit,
            target_pos=target.upos,
            target_relation=target.relation,
            voice="passive" if passive else "active",
            has_subject="yes" if tree.children(up[0], "nsubj", "nsubj:pass") else "no",
            position=_POSITIONS.get((len(up) - 1, len(down)), "further"),
            path=" ".join(steps) or "self",
            between=tree.lemmas[up[-1]],
            shape=shape,
            side="left" if last < words[0] else "right" if first > words[-1] else "on",
            distance=str(bisect_left(_SIZES, gap)),
            length=str(bisect_left(_SIZES, last - first)),
            relation=tree.words[head].relation,
            marker=marker_of(tree, head, range(first, last + 1), words) if down else "",
            case=tree.feature(head, "Case"),
            lemma=tree.lemmas[head],
            pos=tree.words[head].upos,
            first=tree.lemmas[first],
            last=tree.lemmas[last],
            before=lemma_at(tree, first - 1),
            after=lemma_at(tree, last + 1),
            first_pos=pos_at(tree, first),
            last_pos=pos_at(tree, last),
            before_pos=pos_at(tree, first - 1),
            after_pos=pos_at(tree, last + 1),
        )
