"""The published ways to project: by words, and Tonelli and Pianta's two algorithms."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from framekb.ontology.annotation import Element, FrameInstance
from framekb.pipeline.parser.opinion import Opinion
from framekb.pipeline.transfer.bitext import Bitext
from framekb.pipeline.transfer.records import Cause
from framekb.pipeline.transfer.wholes import Wholes
from framekb.pipeline.tree import Tree

_NO_ARGUMENTS = ("punct", "cc", "case", "mark", "aux", "cop")


class Found(NamedTuple):
    """Words of the translation, in order. An element runs from the first to the last."""

    words: Sequence[int]
    confidence: float


def is_incorporated(element: Element, instance: FrameInstance) -> bool:
    """Whether the target itself fills the role, as "teacher" does, alone or with its phrase."""
    return any(
        element.span[0] <= start and end <= element.span[1] for start, end in instance.target
    )


def arguments(tree: Tree, target: Sequence[int]) -> list[int]:
    """The heads of the target's dependents, less its function words."""
    return [
        child
        for word in target
        for child in tree.children(word)
        if child not in target and tree.words[child].relation not in _NO_ARGUMENTS
    ]


class WordBased:
    """A target is the words aligned to it, and an element runs from its first to its last."""

    def __init__(self, bitext: Bitext, opinion: Opinion) -> None:
        self.bitext, self.opinion = bitext, opinion
        self.wholes = Wholes(bitext)

    def target(self, instance: FrameInstance) -> Found | None:
        words = self.bitext.aligned(self.bitext.covered(instance.target))
        return Found(list(words), max(words.values())) if words else None

    def elements(self, instance: FrameInstance, target: Found) -> list[Found | Cause]:
        return [self.element(element, target) for element in instance.elements]

    def element(self, element: Element, target: Found) -> Found | Cause:
        words = self.bitext.aligned(self.bitext.covered([element.span]))
        return Found(list(words), fmean(words.values())) if words else Cause.ELEMENT_UNALIGNED


class HeadBased(WordBased):
    """Algorithm 1: the counterpart of the element's head, and its largest phrase."""

    def element(self, element: Element, target: Found) -> Found | Cause:
        source, tree = self.bitext.source, self.bitext.target
        if not (words := source.within(element.span)):
            return Cause.HEAD_UNALIGNED
        # The head of "€4.5m" is one of its signs, and any of them stands for the whole.
        own, aligned = source.head(words), self.bitext.aligned
        counterparts = aligned([own]) or aligned(self.wholes.source_amount(own))
        if not counterparts:
            return Cause.HEAD_UNALIGNED
        head = max(counterparts, key=counterparts.__getitem__)
        phrase = tree.subtree(head)
        if head in target.words:
            phrase = list(target.words)
        elif target.words[0] in phrase:
            # "The man who left": the largest phrase that stops short of the target's branch.
            above = [target.words[0], *tree.ancestors(target.words[0])]
            branch = tree.subtree(above[above.index(head) - 1])
            before = head < branch[0]
            phrase = [w for w in phrase if (w < branch[0] if before else w > branch[-1])] or [head]
        return Found(phrase, counterparts[head])


class DependentBased(WordBased):
    """Algorithm 2: the target's dependent that has most words aligned to the element."""

    def element(self, element: Element, target: Found) -> Found | Cause:
        tree = self.bitext.target
        aligned = self.bitext.aligned(self.bitext.covered([element.span]))
        if not aligned:
            return Cause.ELEMENT_UNALIGNED
        dependents = map(tree.subtree, arguments(tree, target.words))
        best = max([*dependents, target.words], key=lambda words: len(aligned.keys() & words))
        scores = [aligned[word] for word in best if word in aligned]
        return Found(best, sum(scores) / len(aligned)) if scores else Cause.NO_PHRASE
