"""Candidates from the ways in which relations.toml says that a relation is expressed."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

from msgspec import Struct

from framekb.ontology.extraction import Mention
from framekb.ontology.relations import EndType, Relation, Relations, Way
from framekb.pipeline.extraction.candidates import Candidate
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.ends import End, Trigger
from framekb.pipeline.extraction.owners import may_lack_owners
from framekb.pipeline.extraction.triggers import Triggers


class Use(Struct, frozen=True):
    name: str
    relation: Relation
    way: Way

    @property
    def subject_types(self) -> tuple[EndType, ...]:
        return self.way.subject_types or self.relation.subject

    @property
    def object_types(self) -> tuple[EndType, ...]:
        return self.way.object_types or self.relation.object

    def may_hold(self, predicate: Trigger) -> bool:
        has_subject = predicate.may_have(self.way.subject, self.subject_types)
        return has_subject and predicate.may_have(self.way.object, self.object_types)


class WayMatcher:
    def __init__(self, relations: Relations) -> None:
        self._uses = [Use(n, r, way) for n, r in relations.items() for way in r.ways]
        self._subjects = {type_ for use in self._uses for type_ in use.subject_types}
        self._frames = {frame for use in self._uses for frame in use.way.frames}
        self._triggers = cache(self._index)

    def _index(self, lang: str) -> tuple[Triggers[int], dict[str, list[int]]]:
        """The uses by their words and, where they list none, by their frames."""
        by_frame = defaultdict(list)
        for number, use in enumerate(self._uses):
            for frame in use.way.frames if not use.way.words else ():
                by_frame[frame].append(number)
        words = ((w, n) for n, use in enumerate(self._uses) for w in use.way.words_in(lang))
        return Triggers(words), by_frame

    def __call__(self, discourse: Discourse, sentence: int) -> Iterator[Candidate]:
        tree, types = discourse.trees[sentence], {"POST", *discourse.types[sentence]}
        if types.isdisjoint(self._subjects) and not may_lack_owners(tree, sentence):
            return
        for predicate, uses in self.predicates(discourse, sentence, Use.may_hold):
            for use, own_words in uses:
                yield from _candidates(use, predicate, own_words)

    def predicates(
        self, discourse: Discourse, sentence: int, is_wanted: Callable[[Use, Trigger], bool]
    ) -> Iterator[tuple[Trigger, list[tuple[Use, set[int]]]]]:
        """Each word that wanted ways list, with those ways and the other words of their entries."""
        tree = discourse.trees[sentence]
        triggers, by_frame = self._triggers(tree.lang)
        listed: dict[int, dict[int, set[int]]] = defaultdict(dict)
        for word, number, others in triggers.find(tree):
            listed[word].setdefault(number, set()).update(others)
        evoked = defaultdict(list)
        for index, instance in enumerate(tree.sentence.frames):
            for word in tree.within(min(instance.target)) if instance.frame in self._frames else ():
                evoked[word].append(index)
                for number in by_frame.get(instance.frame, ()):
                    listed[word][number] = set()
        for word, uses in sorted(listed.items()):
            idiom = set().union(*uses.values())
            predicate = Trigger(discourse, sentence, word, evoked.get(word, ()), idiom)
            wanted = [(self._uses[n], uses[n]) for n in uses if is_wanted(self._uses[n], predicate)]
            if wanted and predicate.is_usable:
                yield predicate, wanted


def _candidates(use: Use, predicate: Trigger, own_words: set[int]) -> Iterator[Candidate]:
    way, frames = use.way, predicate.tree.sentence.frames
    if way.unqualified and predicate.is_qualified(own_words):
        return
    if way.without and any(list(predicate.heads(slot)) for slot in way.without):
        return
    index = next(
        (index for index in predicate.instances if frames[index].frame in way.frames), None
    )
    instance = None if index is None else frames[index]
    subjects = predicate.ends(way.subject, instance, use.subject_types)
    if not subjects:
        return
    places = [end.value for end in predicate.ends(way.at, None, way.at_types)] if way.at else []
    at = places[0] if len(places) == 1 and isinstance(places[0], Mention) else None
    if way.at and not at:
        return
    objects = predicate.ends(way.object, instance, use.object_types)
    objects = [end for end in objects if not predicate.is_portfolio(end)]
    if predicate.is_corrected(way.subject + way.object):
        # The other end's slots may still hold whomever the editor took out of a role.
        subjects, objects = ([e for e in ends if e.by_role] or ends for ends in (subjects, objects))
    if not use.relation.symmetric:
        subjects, objects = _less_reversed(subjects, objects), _less_reversed(objects, subjects)
    if way.named:
        objects = [end for end in objects if predicate.is_named(end, way.named)]
    if way.not_named:
        subjects, objects = (
            [end for end in ends if not predicate.is_named(end, way.not_named)]
            for ends in (subjects, objects)
        )
    for subject, object_ in _pairs(predicate, use, subjects, objects):
        assert isinstance(subject.value, Mention)
        evoked = (instance.confidence or 1.0) if instance else 0.0
        by_slots = subject.by_slot and object_.by_slot
        by_roles = (subject.by_role and object_.by_role) or not by_slots
        signs = {"words": float(by_slots), "frame": evoked * by_roles, "evoked": evoked}
        yield Candidate(
            predicate.sentence, use.name, subject.value, object_.value, predicate.word,
            (subject.word, object_.word), signs, way.event, at, index,
        )  # fmt: skip


def _less_reversed(ends: list[End], others: list[End]) -> list[End]:
    """Where the roles and the tree disagree on who did it to whom, case and agreement decide."""
    return [e for e in ends if e.by_slot or not any(o.by_slot and o.is_same(e) for o in others)]


def _year(end: End) -> str:
    return "" if isinstance(end.value, Mention) else end.value.period.start[:4]


def _pairs(
    predicate: Trigger, use: Use, subjects: list[End], objects: list[End]
) -> list[tuple[End, End]]:
    if len(subjects) > 1 and len(objects) > 1 and predicate.is_respective:
        return list(zip(subjects, objects, strict=True)) if len(subjects) == len(objects) else []
    if not subjects:
        return []
    first, last = subjects[0].word, subjects[-1].word
    if any(first < end.word < last for end in objects) and not use.relation.symmetric:
        # In "Ada lives in Leeds and Leo in York", each place goes with the name before it.
        latest = ([a for a in subjects if a.word < b.word][-1:] for b in objects)
        return [
            (a, b) for own, b in zip(latest, objects, strict=True) for a in own if not a.is_same(b)
        ]
    if use.relation.single:
        # Of a date in two parts, the part with no year of its own was read in the article's.
        objects = sorted(objects, key=_year)[:1]
    pairs = [(a, b) for a, b in product(subjects, objects) if not a.is_same(b)]
    if use.relation.symmetric:
        # "Ada and Leo married" is one couple, and a longer list does not say who married whom.
        is_couple = len({end.identity for end in subjects + objects}) == 2
        return pairs[:1] if is_couple and not predicate.has_unnamed(use.way.object) else []
    return pairs
