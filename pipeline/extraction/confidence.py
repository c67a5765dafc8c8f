"""One calibrated confidence from all that speaks for a statement."""

import math
from collections.abc import Mapping, Sequence

from framekb.pipeline.extraction.candidates import Candidate
from framekb.pipeline.extraction.constructions.constructicon import Constructicon
from framekb.pipeline.extraction.constructions.features import conditions, describe
from framekb.pipeline.extraction.constructions.pairs import Scene

THRESHOLD = 0.5
CLEAN_MATCH = 0.7
"""The least that a way's own words and slots earn. They define the relation, and a gold set that
draws its borders elsewhere must not overrule them."""
SHARED = "*"


def confidence(learned: Constructicon, scene: Scene, group: Sequence[Candidate]) -> float:
    """That the sentence states what the `group` proposes, of the referents that it names."""
    relation, found = group[0].relation, signs(group)
    if scene.tree.lang == learned.lang and relation in learned.specific:
        found |= dict.fromkeys(surroundings(scene, group), 1.0)
        stated = probability(found, learned.specific[SHARED], learned.specific[relation])
    else:
        stated = probability(found, learned.general)
    return floored(stated, found) * max(map(_resolved, group))


def signs(group: Sequence[Candidate]) -> dict[str, float]:
    """The strongest of each sign that any candidate has."""
    found = {"bias": 1.0}
    for candidate in group:
        for name, strength in candidate.signs.items():
            found[name] = max(strength, found.get(name, 0))
    found["way"] = float(bool(found.get("words") or found.get("frame")))
    return found


def surroundings(scene: Scene, group: Sequence[Candidate]) -> frozenset[str]:
    """The conditions that hold of the pair that the best construction matched, or else a way."""
    best = max(group, key=lambda candidate: candidate.signs.get("construction", 0))
    subject, object_ = scene.end(best.subject), scene.end(best.object)
    if not (subject and object_ and (pair := scene.pair(subject, object_)) and pair.steps):
        return frozenset()
    return conditions(describe(scene, pair) | {"ends": [pair.kinds]})


def probability(found: Mapping[str, float], *weights: Mapping[str, float]) -> float:
    score = sum(own[name] * found[name] for own in weights for name in found if name in own)
    return (1 + math.tanh(score / 2)) / 2


def floored(stated: float, found: Mapping[str, float]) -> float:
    return max(stated, CLEAN_MATCH * found.get("words", 0))


def _resolved(candidate: Candidate) -> float:
    return math.prod(end.confidence for end in candidate.mentions)
