"""From the network's scores to frame instances."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from framekb.ontology.annotation import Element, FrameInstance, Span, Word
from framekb.pipeline.parser.folder import Labels
from framekb.pipeline.parser.lexicon import FRAMENET_POS, LEXICON_LANGUAGE, Kind, Match, Matches
from framekb.pipeline.parser.pieces import Floats, Integers
from framekb.pipeline.parser.runtime import RoleScores, Runtime, WordScores

TARGET_THRESHOLD = 0.45
ROLE_THRESHOLD = 0.33
FRAME_THRESHOLD = 0.4
"""With no full lexicon to choose from, a frame that is less likely is mostly a near miss."""

_Candidate = tuple[float, int, int, int]
"""The probability of a role's span, the role, and the span's first and last words."""


def find_frames(
    runtime: Runtime,
    labels: Labels,
    scores: WordScores,
    matches: Matches,
    words: Sequence[Word],
    readable: Sequence[bool],
    lang: str,
    roles_of: Collection[str] | None = None,
) -> Iterator[FrameInstance]:
    """The frame instances of one passage, in the order of their targets. See `Parser.pipe`."""
    anchors, frames, chances = _targets(scores, matches, readable, lang)
    wanted = [roles_of is None or labels.frames[frame] in roles_of for frame in frames.tolist()]
    passes = _role_pass(runtime, scores, anchors[wanted], frames[wanted])
    for anchor, frame, chance, is_wanted in zip(
        anchors.tolist(), frames.tolist(), chances.tolist(), wanted, strict=True
    ):
        if not is_wanted:
            yield FrameInstance(
                frame=labels.frames[frame],
                target=(words[anchor].span,),
                origin="predicted",
                confidence=round(chance, 3),
                unann=True,
            )
            continue
        in_target, candidates = next(passes)
        members = [anchor, *(i for i in range(anchor + 1, len(words)) if in_target[i])]
        units = [match for match in matches.at[anchor] if match.frame == frame]
        yield FrameInstance(
            frame=labels.frames[frame],
            target=pieces(members, words),
            lu=lexical_unit(units, [words[i] for i in members]),
            elements=choose_elements(candidates, labels.roles[frame], words),
            origin="predicted",
            confidence=round(chance, 3),
        )


def _role_pass(
    runtime: Runtime, scores: WordScores, anchors: Integers, frames: Integers
) -> Iterator[tuple[list[bool], list[_Candidate]]]:
    """For each target, which words are part of it, and the likely spans of its roles."""
    roles = runtime.roles(scores, anchors, frames)
    yield from zip((roles.in_target > 0).tolist(), _candidates(roles), strict=True)


def _targets(
    scores: WordScores, matches: Matches, readable: Sequence[bool], lang: str
) -> tuple[Integers, Integers, Floats]:
    """The first word of each target, its frame, and the probability of the two."""
    listed = [any(match.rate > TARGET_THRESHOLD for match in own) for own in matches.at]
    anchors = np.flatnonzero(((scores.targets > TARGET_THRESHOLD) | listed) & readable)
    kinds = matches.kinds(anchors.tolist(), scores.frames.shape[1])
    logits = scores.frames[anchors] + scores.bonuses.take(kinds)
    frames, odds = logits.argmax(1), np.exp(logits - logits.max(1, keepdims=True)).sum(1)
    # The network learned from text that leaves many targets unmarked, and passes over even those
    # words that a language's corpus mostly marks.
    rates = [
        max((match.rate for match in matches.at[anchor] if match.frame == frame), default=0.0)
        for anchor, frame in zip(anchors.tolist(), frames.tolist(), strict=True)
    ]
    evokes = np.maximum(scores.targets[anchors], rates, dtype=np.float32)
    least = 0.0 if lang == LEXICON_LANGUAGE else FRAME_THRESHOLD
    kept = (evokes > TARGET_THRESHOLD) & (1 / odds >= least)
    return anchors[kept], frames[kept], (evokes / odds)[kept]


def with_closing_marks(
    instance: FrameInstance, forms: Sequence[str], spans: Sequence[Span]
) -> FrameInstance:
    """The instance, with the punctuation between its target and the next space, if that is all."""
    *others, (start, end) = instance.target
    for form, span in zip(forms, spans, strict=True):
        if span[0] == end:
            if form[0].isalnum():
                return instance
            end = span[1]
    return replace(instance, target=(*others, (start, end)))


def _candidates(roles: RoleScores) -> list[list[_Candidate]]:
    """For each target, the likely spans. One softmax covers all of a role's spans and absence."""
    best_start, best_end = roles.start.max(-1, keepdims=True), roles.end.max(-1, keepdims=True)
    # Doubles, because where the best end precedes the best start every real span is far down.
    start = np.exp(roles.start - best_start, dtype=np.float64)
    end = np.exp(roles.end - best_end, dtype=np.float64)
    absent = np.exp(roles.absent[..., None] - best_start - best_end, dtype=np.float64)
    total = (start.cumsum(-1) * end).sum(-1, keepdims=True) + absent
    chances = np.maximum.accumulate(start, -1) * end / total
    found: list[list[_Candidate]] = [[] for _ in chances]
    for target, role, last in np.argwhere(chances > ROLE_THRESHOLD).tolist():
        first = int(start[target, role, : last + 1].argmax())
        found[target].append((chances.item(target, role, last), role, first, last))
    return found


def choose_elements(
    candidates: list[_Candidate], roles: list[str], words: Sequence[Word]
) -> tuple[Element, ...]:
    """The likeliest spans, one to a role and none overlapping, in the order of the text."""
    chosen: dict[int, Element] = {}
    for chance, role, first, last in sorted(candidates, reverse=True):
        start, end = words[first].span[0], words[last].span[1]
        free = all(end <= other.span[0] or other.span[1] <= start for other in chosen.values())
        if free and role < len(roles) and role not in chosen:
            chosen[role] = Element(roles[role], (start, end), round(chance, 3))
    return tuple(sorted(chosen.values(), key=lambda element: element.span))


def pieces(members: list[int], words: Sequence[Word]) -> tuple[Span, ...]:
    """One span for each run of neighbouring words."""
    runs: list[Span] = []
    for index in members:
        start, end = words[index].span
        runs.append((runs.pop()[0] if index - 1 in members else start, end))
    return tuple(runs)


def lexical_unit(units: list[Match], target: list[Word]) -> str:
    """The unit that fits the target's length and part of speech best, or one made of its lemmas."""
    pos = FRAMENET_POS.get(target[0].upos, "n")
    if units:

        def fit(unit: Match) -> tuple[bool, bool, bool, int]:
            same_length = (unit.kind == Kind.ONE_WORD) == (len(target) == 1)
            same_pos = unit.lu.endswith(f".{pos}")
            return same_length, same_pos, unit.lu.startswith(f"{target[0].lemma}."), unit.kind

        return max(units, key=fit).lu
    lemma = target[0].lemma
    for before, word in pairwise(target):
        lemma += word.lemma if before.span[1] == word.span[0] else f" {word.lemma}"
    return f"{lemma}.{pos}"
