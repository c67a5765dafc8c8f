"""What each frame instance's elements stand for, and how far the text stands behind it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from framekb.ontology.annotation import Element, FrameInstance
from framekb.ontology.extraction import Filling, Stance, Value
from framekb.ontology.inventory import framenet
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.stance import Judge
from framekb.pipeline.tree import Tree

_TITLES = ("Role", "Position")
"""Elements that are a post and not its holder, though "President" in "President Lee" is both."""


def find_fillings(
    discourse: Discourse, judge: Judge, wanted: Iterable[Sequence[int]]
) -> Iterator[Filling]:
    """Those of the instances that are `wanted` in each sentence. The others are not even nested."""
    for number, read in enumerate(wanted):
        if read:
            yield from map(_Instances(discourse, judge, number, read).filling, read)


class _Instances:
    """One sentence's frame instances."""

    def __init__(
        self, discourse: Discourse, judge: Judge, sentence: int, read: Sequence[int]
    ) -> None:
        self._discourse, self._judge, self._sentence = discourse, judge, sentence
        self._tree = tree = discourse.trees[sentence]
        self._frames = tree.sentence.frames
        self._targets = {index: _target(tree, self._frames[index]) for index in read}
        self._evoked: dict[int, int] = {}
        for index, target in self._targets.items():
            if target is not None:
                self._evoked.setdefault(target, index)
        self._nested: dict[int, list[int]] = defaultdict(list)

    def filling(self, index: int) -> Filling:
        tree, instance, target = self._tree, self._frames[index], self._targets[index]
        values, heads, parties = [], [], list[int]()
        for element in instance.elements:
            words = tree.within(element.span)
            if not words or target is None:
                values.append(Value())
                continue
            heads.append(head := tree.head(words))
            values.append(value := self._value(index, element, head, target))
            if value.referents and _is_core(instance.frame, element.name):
                parties += value.referents
        stance = Stance()
        if target is not None:
            stance = self._judge.stance(self._sentence, target, heads, parties)
        return Filling(self._sentence, index, tuple(values), stance)

    def _value(self, index: int, element: Element, head: int, target: int) -> Value:
        discourse, tree, sentence = self._discourse, self._tree, self._sentence
        named, words = discourse.named[sentence], tree.within(element.span)
        if head in named and named[head] is named.get(target) and target not in words:
            return Value()  # "of England" is not the Bank of England
        if element.name not in _TITLES or head in named:
            mentions = discourse.heading(sentence, element.span)
            if referents := tuple(mention.referent for mention in mentions):
                return Value(referents)
        for dated in discourse.periods[sentence]:
            # "Before 1990" is no time in 1990, so it keeps its words.
            if head in tree.within(dated.span):
                return Value(period=dated.period if dated.marker in ("at", "between") else None)
        quoted, inner = discourse.quoted[sentence], self._evoked.get(head)
        is_quotation = head in quoted and target not in quoted
        if inner is None or is_quotation or target in words or not self._may_nest(inner, index):
            return Value()
        self._nested[index].append(inner)
        return Value(instance=inner)

    def _may_nest(self, inner: int, outer: int) -> bool:
        """Whether `inner` is a clause or an event, from which no nesting leads to `outer`."""
        tree, instance, head = self._tree, self._frames[inner], self._targets[inner]
        assert head is not None
        if not tree.is_predicate(head):
            # A noun that fills one of its own elements is a thing: the buyer, not the buying.
            is_thing = any(head in tree.within(element.span) for element in instance.elements)
            if is_thing or not instance.elements or not _has_verbs(instance.frame):
                return False
        reached = [inner]
        for index in reached:
            reached += [other for other in self._nested[index] if other not in reached]
        return outer not in reached


def _target(tree: Tree, instance: FrameInstance) -> int | None:
    words = tree.within(min(instance.target)) if instance.target else range(0)
    return tree.head(words) if words else None


@cache
def _is_core(frame: str, element: str) -> bool:
    """An element that FrameNet lacks, as those of a corpus's own frames, counts as core."""
    known = framenet().frames.get(frame)
    return known is None or element not in known.elements or known.elements[element].is_core


@cache
def _has_verbs(frame: str) -> bool:
    """Whether verbs evoke the frame too, as they do events and not quantities."""
    known = framenet().frames.get(frame)
    return known is not None and any(unit.pos == "v" for unit in known.units.values())
