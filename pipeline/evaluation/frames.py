"""Comparing one sentence's frames and roles with the gold, under each measure."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from framekb.ontology.annotation import FrameInstance, Sentence, Span
from framekb.ontology.inventory import framenet
from framekb.pipeline.evaluation.gold import trimmed
from framekb.pipeline.evaluation.scores import matched, overlap

NON_CORE_WEIGHT = 0.5

Target = tuple[Span, ...]


class Counts(NamedTuple):
    right: float
    predicted: float
    gold: float


Measured = Iterator[tuple[str, Counts]]


class Role(NamedTuple):
    target: Target
    frame: str
    name: str
    span: Span


class Marks:
    """A sentence's targets, frames and roles, without white space at their edges or repeats."""

    def __init__(self, text: str, instances: Iterable[FrameInstance]) -> None:
        self.frames: dict[Target, set[str]] = {}
        self.roles: set[Role] = set()
        for instance in instances:
            target = target_of(text, instance.target)
            self.frames.setdefault(target, set()).add(instance.frame)
            for element in instance.elements:
                span = trimmed(text, element.span)
                self.roles.add(Role(target, instance.frame, element.name, span))
        self.labelled = {(target, f) for target, frames in self.frames.items() for f in frames}


class GoldSentence(NamedTuple):
    sentence: Sentence
    document: str
    heads: Mapping[Role, Span]
    """The head words of those roles for which the corpus marks one."""

    def marks(self) -> Marks:
        return Marks(self.sentence.text, self.sentence.frames)

    def with_roles(self) -> list[FrameInstance]:
        """The instances whose elements were annotated."""
        return [instance for instance in self.sentence.frames if not instance.unann]


class Choices(NamedTuple):
    """Where in a gold sentence a frame is hard to choose."""

    ambiguous: Set[Target]
    one_word: Set[Target]
    """Those of `ambiguous` that Hahm et al. test on: nouns, verbs and adjectives of one word."""
    frameless: Mapping[Span, bool] | None
    """The words that could be targets and are not, and whether each is ambiguous; if known."""


def target_of(text: str, spans: Iterable[Span]) -> Target:
    """A target's pieces in order, with those joined that only white space separates."""
    pieces: list[Span] = []
    for start, end in sorted(trimmed(text, span) for span in spans):
        if pieces and not text[pieces[-1][1] : start].strip():
            pieces[-1] = (pieces[-1][0], max(end, pieces[-1][1]))
        else:
            pieces.append((start, end))
    return tuple(pieces)


def from_text(gold: GoldSentence, found: Marks, choices: Choices) -> Measured:
    """The measures of a system that was given nothing."""
    wanted = gold.marks()
    yield "end to end: targets", _equal(wanted.frames.keys(), found.frames.keys())
    frames = _equal(wanted.labelled, found.labelled)
    yield "end to end: frames", frames
    yield "end to end: roles", _equal(wanted.roles, found.roles)
    roles = _weighted(wanted.roles, found.roles)
    yield "end to end: SemEval", Counts(*(a + b for a, b in zip(frames, roles, strict=True)))

    if choices.frameless is not None:
        pieces = [piece for target in found.frames for piece in target]
        for name, targets, words in (
            ("all", wanted.frames.keys(), list(choices.frameless)),
            ("ambiguous", choices.ambiguous, [w for w, hard in choices.frameless.items() if hard]),
        ):
            right = _accuracy(targets, wanted, found).right
            right += sum(not any(overlap(word, piece) for piece in pieces) for word in words)
            size = len(targets) + len(words)
            yield f"frame or no frame: {name}", Counts(right, size, size)

    shared = wanted.frames.keys() & found.frames.keys()
    yield "found targets: frames", _accuracy(shared, wanted, found)
    sides = ({role for role in side.roles if role.target in shared} for side in (wanted, found))
    yield from _roles("found targets", gold.heads, *sides)


def given_targets(gold: GoldSentence, found: Marks, choices: Choices) -> Measured:
    wanted = gold.marks()
    yield "gold targets: frames", _accuracy(wanted.frames.keys(), wanted, found)
    yield "gold targets: ambiguous", _accuracy(choices.ambiguous, wanted, found)
    yield "gold targets: ambiguous one-word", _accuracy(choices.one_word, wanted, found)
    answered = wanted.frames.keys() & found.frames.keys()
    yield "gold targets: answered", _accuracy(answered, wanted, found)
    yield (
        "gold targets: ambiguous, answered",
        _accuracy(answered & choices.ambiguous, wanted, found),
    )


def given_frames(gold: GoldSentence, found: Marks) -> Measured:
    wanted = Marks(gold.sentence.text, gold.with_roles())
    yield from _roles("gold frames", gold.heads, wanted.roles, found.roles)


def by_frame(wanted: Set[tuple[object, ...]], found: Set[tuple[object, ...]]) -> Measured:
    """Counts under each frame's name, which is the second part of a labelled target or a role."""
    sides: dict[str, tuple[set[object], set[object]]] = defaultdict(lambda: (set(), set()))
    for side, marks in enumerate((wanted, found)):
        for mark in marks:
            sides[str(mark[1])][side].add(mark)
    return ((frame, _equal(*pair)) for frame, pair in sides.items())


def _roles(
    setting: str, heads: Mapping[Role, Span], wanted: Set[Role], found: Set[Role]
) -> Measured:
    def overlaps(own: Role, other: Role) -> bool:
        return own[:3] == other[:3] and overlap(own.span, other.span) > 0

    def holds_head(own: Role, other: Role) -> bool:
        start, end = heads.get(own, own.span)
        return own[:3] == other[:3] and other.span[0] <= start and end <= other.span[1]

    yield f"{setting}: roles", _equal(wanted, found)
    yield f"{setting}: roles, weighted", _weighted(wanted, found)
    for name, fits in (("overlap", overlaps), ("head", holds_head)):
        right = len(matched(wanted, found, fits))
        yield f"{setting}: roles by {name}", Counts(right, len(found), len(wanted))


def _equal(wanted: Set[object], found: Set[object]) -> Counts:
    return Counts(len(wanted & found), len(found), len(wanted))


def _accuracy(targets: Collection[Target], wanted: Marks, found: Marks) -> Counts:
    """A target with no answer is wrong, so precision, recall and F1 are all the accuracy."""
    right = sum(t in found.frames and found.frames[t] <= wanted.frames[t] for t in targets)
    return Counts(right, len(targets), len(targets))


def _weighted(wanted: Set[Role], found: Set[Role]) -> Counts:
    return Counts(*(sum(map(_weight, roles)) for roles in (wanted & found, found, wanted)))


def _weight(role: Role) -> float:
    frame = framenet().frames.get(role.frame)
    element = frame.elements.get(role.name) if frame else None
    return 1 if element and element.is_core else NON_CORE_WEIGHT
