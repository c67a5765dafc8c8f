"""Applying fixes to one sentence, whatever the parser made of it this time."""

from collections.abc import Iterable

from msgspec.structs import replace

from framekb.kb.decisions.records import Fix, FixFrame, FixRole
from framekb.ontology.annotation import Element, FrameInstance, Sentence, Span
from framekb.ontology.correction import Correction
from framekb.ontology.inventory import framenet

Target = tuple[Span, ...]


def overlap(one: Target, other: Target) -> bool:
    return any(a[0] < b[1] and b[0] < a[1] for a in one for b in other)


def target_of(instance: FrameInstance) -> Target:
    return tuple(sorted(instance.target))


class Corrector:
    def __init__(self, number: int, sentence: Sentence) -> None:
        self._number = number
        self.frames = list(sentence.frames)
        self.corrections: dict[Target, Correction] = {}

    def apply(self, fix: Fix) -> bool:
        """False if it is a fix of a role whose frame another decision gave, and gives no longer."""
        if isinstance(fix, FixRole):
            return self._fix_role(fix)
        assert isinstance(fix, FixFrame)
        index = self._set_frame(fix, fix.was)
        if index is not None and fix.confirmed is not None:
            self._set_roles(index, fix.confirmed, set())
            self.corrections[fix.target] = replace(self.corrections[fix.target], is_whole=True)
        return True

    def _fix_role(self, fix: FixRole) -> bool:
        if not fix.vouches and all(self.frames[n].frame != fix.frame for n in self._at(fix, None)):
            return False
        index = self._set_frame(fix, fix.frame)
        assert index is not None
        settled = self.corrections[fix.target].roles
        # The same words under another role were the model's mistake.
        gone = {fix.role} | {
            own.name
            for own in self.frames[index].elements
            if own.span in fix.spans and own.name not in settled
        }
        kept = [own for own in self.frames[index].elements if own.name not in gone]
        self._set_roles(index, [*kept, *(Element(fix.role, span) for span in fix.spans)], gone)
        return True

    def _at(self, fix: Fix, was: str | None) -> list[int]:
        """The instances that a fix is about. Another model may draw their targets otherwise."""
        frames = dict(enumerate(self.frames))
        if same := [n for n, own in frames.items() if target_of(own) == fix.target]:
            return [n for n in same if frames[n].frame in (was, fix.frame)] or same
        near = (n for n, own in frames.items() if overlap(own.target, fix.target))
        return [n for n in near if fix.frame or frames[n].frame == was]

    def _set_frame(self, fix: Fix, was: str | None) -> int | None:
        """Give the instance's place, if one is left. It keeps the roles that its frame has too."""
        places = self._at(fix, was)
        olds = [self.frames.pop(n) for n in reversed(places)]
        targets = dict.fromkeys([fix.target, *map(target_of, olds)])
        before = [self.corrections.pop(own) for own in targets if own in self.corrections]
        former = {was, *(old.frame for old in olds)}.union(*(own.denied for own in before))
        denied = frozenset(frame for frame in former if frame and frame != fix.frame)
        known = framenet().frames.get(fix.frame or "")
        offered = known.elements.keys() if known else set()
        self.corrections[fix.target] = Correction(
            self._number,
            fix.target,
            fix.frame,
            denied,
            roles=frozenset(role for own in before for role in own.roles if role in offered),
            is_whole=any(own.is_whole and own.frame == fix.frame for own in before),
        )
        if not fix.frame:
            return None
        likest = min(olds, key=lambda old: old.frame != fix.frame, default=None)
        elements = tuple(own for own in likest.elements if own.name in offered) if likest else ()
        index = min(places, default=len(self.frames))
        original = likest.original if likest else ()
        self.frames.insert(
            index, FrameInstance(fix.frame, fix.target, fix.lu, elements, original=original)
        )
        return index

    def _set_roles(self, index: int, elements: Iterable[Element], settled: set[str]) -> None:
        instance = self.frames[index]
        in_order = tuple(sorted(elements, key=lambda own: own.span))
        self.frames[index] = replace(instance, elements=in_order)
        before = self.corrections[instance.target]
        self.corrections[instance.target] = replace(before, roles=before.roles | settled)
