"""Candidates from the constructions that a sentence's pairs match."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from framekb.ontology.extraction import Mention
from framekb.ontology.relations import Relation, Relations
from framekb.pipeline.extraction.candidates import Candidate
from framekb.pipeline.extraction.constructions.constructicon import Construction
from framekb.pipeline.extraction.constructions.features import (
    ALONG_THE_PATH,
    FEATURES,
    conditions,
    describe,
    outer_steps,
)
from framekb.pipeline.extraction.constructions.pairs import Pair, Scene, entity_type
from framekb.pipeline.extraction.predicates import Predicate
from framekb.pipeline.extraction.triggers import Triggers


class ConstructionIndex:
    """Each construction under its first condition, which is its anchor."""

    def __init__(self, constructions: Iterable[Construction]) -> None:
        self._by_ends: dict[str, dict[str, list[Construction]]] = {}
        self._features: dict[str, set[str]] = defaultdict(set)
        self._extremes: set[tuple[str, ...]] = set()
        for construction in constructions:
            ends, anchor = construction.ends, construction.conditions[0]
            self._by_ends.setdefault(ends, {}).setdefault(anchor, []).append(construction)
            feature, _, value = anchor.partition(": ")
            if feature in ALONG_THE_PATH:
                self._extremes.add((ends, *_outermost(value, value)))
            elif feature in FEATURES:
                self._features[ends].add(feature)

    def is_anchored(self, scene: Scene, pair: Pair) -> bool:
        """Whether any anchor holds. It is so of few pairs, and only those need a description."""
        features = [*self._features.get(ends := pair.kinds, ())]
        if (ends, *_outermost(*outer_steps(scene, pair))) in self._extremes:
            features += ALONG_THE_PATH
        holding = conditions(describe(scene, pair, features)) if features else ()
        return not self._by_ends.get(ends, {}).keys().isdisjoint(holding)

    def signs(self, ends: str, holding: frozenset[str]) -> dict[str, dict[str, float]]:
        """By relation, the best Laplace ratio of what matches, and how much else agrees."""
        index, ratios = self._by_ends.get(ends, {}), defaultdict(list)
        for first in sorted(holding & index.keys()):
            for construction in index[first]:
                if holding.issuperset(construction.conditions):
                    ratios[construction.relation].append(construction.laplace)
        return {
            relation: {"construction": max(own), "agreement": 1 - 1 / len(own)}
            for relation, own in ratios.items()
        }


def _outermost(first: str, last: str) -> tuple[str, str]:
    return first.partition(" ")[0], last.rpartition(" ")[2]


class ConstructionMatcher:
    def __init__(self, relations: Relations, constructions: Sequence[Construction]) -> None:
        self._relations = relations
        self._indexes = {
            lang: ConstructionIndex(
                construction
                for construction in constructions
                if construction.lang == lang
                and construction.relation in relations
                and fits(relations[construction.relation], construction.ends)
            )
            for lang in {"", *(construction.lang for construction in constructions)}
        }

    def __call__(self, scene: Scene, worded: Sequence[Candidate]) -> Iterator[Candidate]:
        """`worded` is what the ways found in the sentence."""
        index = self._indexes.get(scene.tree.lang) or self._indexes[""]
        for pair in scene.near_pairs():
            if index.is_anchored(scene, pair) and not scene.has_rival(pair):
                found = index.signs(pair.kinds, conditions(describe(scene, pair)))
                for name, signs in found.items():
                    if may_state(scene, pair, name, self._relations[name], worded):
                        yield candidate(scene, pair, name, signs)


def fits(relation: Relation, ends: str) -> bool:
    subject, object_ = map(entity_type, ends.split())
    return subject in relation.subject and object_ in relation.object


def candidate(scene: Scene, pair: Pair, relation: str, signs: dict[str, float]) -> Candidate:
    subject, object_ = pair.subject, pair.object
    assert isinstance(subject.value, Mention)
    trigger, heads = _trigger(scene, pair), (subject.head, object_.head)
    return Candidate(scene.sentence, relation, subject.value, object_.value, trigger, heads, signs)


def worded_as(pair: Pair, worded: Sequence[Candidate]) -> set[str]:
    """The relations that the ways found between the two ends, in either direction."""
    ends = {pair.subject.identity, pair.object.identity}
    return {each.relation for each in worded if ends == set(each.identities)}


def may_state(
    scene: Scene, pair: Pair, name: str, relation: Relation, worded: Sequence[Candidate]
) -> bool:
    """Whether nothing that the ways know speaks against it."""
    if relation.symmetric and pair.subject.head > pair.object.head:
        return False
    stated = worded_as(pair, worded)
    if name in stated and pair.subject.kind == pair.object.kind and not relation.symmetric:
        return any(
            each.relation == name and each.subject.referent == pair.subject.identity
            for each in worded
        )
    if name in stated:
        return True
    if stated:  # "born in Leeds" does not also say that one lives there
        return False
    if relation.needs_word:
        words = tuple(word for way in relation.ways for word in way.words_in(scene.tree.lang))
        if not any(_listed(words).find(scene.tree)):
            return False
    nouns = [word for word in pair.path[1:-1] if word not in scene.end_at]
    predicates = [Predicate(scene.discourse, scene.sentence, word) for word in nouns]
    if any(not each.is_usable or each.is_respective for each in predicates):
        return False
    # The ways alone can tell a chief from a deputy chief, or from a chief of staff.
    return not any(way.unqualified for way in relation.ways)


@cache
def _listed(words: tuple[str, ...]) -> Triggers[None]:
    return Triggers((word, None) for word in words)


def _trigger(scene: Scene, pair: Pair) -> int:
    """The lowest predicate on the path, since it is under all that negates or reports it."""
    rising = (*reversed(pair.down), *pair.up, pair.top)
    inner = pair.path[1:-1]
    if (predicate := next(filter(scene.is_predicate, rising), None)) is not None:
        is_own = predicate in inner or any(
            scene.tree.words[word].head == predicate
            and scene.tree.words[word].relation.startswith("nsubj")
            for word in pair.path
        )
        if is_own:
            return predicate
    return pair.top if pair.top in inner else next(iter(inner), rising[0])
