"""Which of the things lately mentioned an anaphor stands for, if one stands out."""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import islice
from operator import itemgetter

from msgspec import Struct

from framekb.ontology.annotation import ROOT
from framekb.pipeline.extraction.reference.words import Gender
from framekb.pipeline.tree import SUBJECTS, Tree

DECAY = 0.45
"""What is left of a mention's weight a sentence later."""
MAIN_SUBJECT, OBJECT, OBLIQUE = 4.0, 2.6, 1.1
"""An object is near enough to a subject that "he" after "Leo met Max" is left open."""
_WEIGHTS = {"obj": OBJECT, "iobj": 1.6, "obl:agent": OBJECT, "nmod:poss": 1.4, "obl": OBLIQUE}
_OTHER_SUBJECT, _OTHER = 3.0, 0.8
_REPETITION = 0.3
"""The share that a thing's other mentions add to its weightiest."""
_LEAD = 1.6
"""How many times the runner-up's salience the winner needs."""
_FLOOR = 0.3
DEPTH = 8
_WEIGHT = itemgetter(0)


class Antecedent(Struct):
    """A phrase that a later word could refer back to."""

    sentence: int
    word: int
    """The head of the whole phrase."""
    identity: tuple[int, ...]
    """Its referents. For something unnamed, a negative number and a word, which tell it apart."""
    type: str
    """`PER`, `ORG`, `LOC`, `thing`, `unlisted` for what is probably one, or empty for anything."""
    weight: float
    gender: Gender = ""
    plural: bool = False
    quoted: bool = False
    is_subject: bool = False
    speaks: bool = False
    confidence: float = 1.0

    @property
    def is_named(self) -> bool:
        return self.identity[0] >= 0


def role_weight(tree: Tree, word: int) -> float:
    """How prominent its place in the sentence makes the phrase that `word` heads."""
    own = tree.words[word]
    if own.relation == "conj":
        own = tree.words[own.head]
    if own.relation in SUBJECTS:
        is_main = tree.words[own.head].relation in ("root", "parataxis", "conj")
        return MAIN_SUBJECT if is_main else _OTHER_SUBJECT
    return _OTHER_SUBJECT if own.head == ROOT else _WEIGHTS.get(own.relation, _OTHER)


def subject_over(tree: Tree, word: int, has_dropped: Container[int]) -> int | None:
    """The subject of the nearest clause above `word` that has one, or the verb that dropped it."""
    below = word
    for above in islice(tree.ancestors(word), DEPTH):
        subjects = tree.children(above, *SUBJECTS)
        if subjects and below not in subjects:
            return subjects[0]
        if above in has_dropped:
            return above
        if subjects and below != word:
            return None
        below = above
    return None


def choose(weighed: Iterable[tuple[Antecedent, float]]) -> tuple[Antecedent, float] | None:
    """The most salient antecedent and the confidence in it, unless another comes close."""
    mentions = defaultdict(list)
    for antecedent, weight in weighed:
        if weight:
            mentions[antecedent.identity].append((weight, antecedent))
    ranked = []
    for own in mentions.values():
        top, antecedent = max(own, key=_WEIGHT)
        ranked.append((top + _REPETITION * (sum(map(_WEIGHT, own)) - top), antecedent))
    if not ranked:
        return None
    ranked.sort(key=_WEIGHT, reverse=True)
    (best, winner), second = ranked[0], ranked[1][0] if len(ranked) > 1 else 0.0
    if best < _FLOOR or best < _LEAD * second:
        return None
    return winner, (0.97 if best >= 1 else 0.88) - 0.3 * second / best
