"""What a sentence's annotation says, in the network's words and numbers, and no more."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from framekb.ontology.annotation import ROOT, FrameInstance, Name, Sentence, Span
from framekb.pipeline.parser.folder import Labels
from framekb.pipeline.parser.lexicon import Lexicon, Match, Matches
from framekb.pipeline.parser.passages import Passage, cut
from framekb.pipeline.parser.pieces import Integers, Segmenter
from framekb.pipeline.parser.text import split_words
from framekb.pipeline.training.tuning.labels import UnitKey, covered, weight

UNSAID = -1
_PROJECTED_ABSENCE = 0.5
"""Projection loses elements, so that one is missing is weaker evidence than that one is there."""


class Filler(NamedTuple):
    role: int
    first: int
    last: int
    weight: float


class Target(NamedTuple):
    words: list[int]
    frame: int
    weight: float
    fillers: list[Filler]
    absent: list[tuple[int, float]]
    """The roles that are known to be absent, each with its weight."""


class Lesson(NamedTuple):
    """A passage and its annotation. Replay text has none."""

    passage: Passage
    matches: Matches
    old_matches: Matches
    """Those of the starting model."""
    unfamiliar: list[bool]
    """[word]: whether a new unit starts there, which the starting model cannot judge."""
    targets: list[Target]
    complete: bool
    """Whether no target starts at the other words."""
    tags: Integers
    """[word, tag set], or `UNSAID`, as in the next two."""
    heads: Integers
    relations: Integers
    coverage: float = 0.0
    """With no teacher to ask: how much it counts that no target is marked at a word."""


class Lessons:
    """Makes lessons for a network that has `labels`, and had `old` ones."""

    def __init__(self, old: Labels, labels: Labels, segment: Segmenter, positions: int) -> None:
        self._labels, self._segment, self._positions = labels, segment, positions
        self._old_lexicon = Lexicon(old)
        self._lexicon = None if labels is old else Lexicon(labels)
        self._frames = {frame: number for number, frame in enumerate(labels.frames)}

    def __call__(
        self,
        sentence: Sentence,
        complete: bool = False,
        once: Container[UnitKey] = (),
        named: bool = False,
    ) -> Iterator[Lesson]:
        """A unit that was seen `once` is hidden at its target, as an unseen one will be in use.

        A sentence that is `named` was read for names, even if it has none.
        """
        (words, spans), lang = split_words(sentence.text), sentence.lang
        tags = np.full((len(words), len(self._labels.tags)), UNSAID)
        heads, relations = np.full((2, len(words)), UNSAID)
        # One with no names may never have been read for them.
        if named or sentence.names:
            self._mark_names(sentence, spans, tags)
        self._mark_tree(sentence, spans, tags, heads, relations)
        origins = {instance.origin for instance in sentence.frames}
        complete = complete and origins == {"annotated"}
        coverage = _PROJECTED_ABSENCE if origins == {"projected"} else float(complete)
        for passage in cut(words, lang, self._segment, self._positions):
            own = slice(passage.first, passage.first + len(passage.words))
            targets = [t for i in sentence.frames if (t := self._target(i, spans[own]))]
            old = self._old_lexicon.match(passage.words, lang)
            at = self._lexicon.match(passage.words, lang).at if self._lexicon else list(old.at)
            unfamiliar = [len(now) > len(then) for now, then in zip(at, old.at, strict=True)]
            for first in {target.words[0] for target in targets}:
                frames = {target.frame for target in targets if target.words[0] == first}
                at[first] = [
                    m for m in at[first] if m.frame not in frames or self._key(m, lang) not in once
                ]
            inside = (own.start <= heads[own]) & (heads[own] < own.stop)
            yield Lesson(
                passage,
                Matches.of(at, lang),
                old,
                unfamiliar,
                targets,
                complete,
                tags[own],
                np.where(inside, heads[own] - own.start, UNSAID),
                np.where(inside, relations[own], UNSAID),
                coverage,
            )

    def _key(self, match: Match, lang: str) -> UnitKey:
        return lang, match.lu, self._labels.frames[match.frame]

    def _target(self, instance: FrameInstance, spans: Sequence[Span]) -> Target | None:
        words, frame = covered(spans, instance.target), self._frames.get(instance.frame)
        if not words or frame is None:
            return None
        sure, roles = weight(instance.confidence), self._labels.roles[frame]
        fillers = {}
        # The network gives a role one span, so of several it learns the longest.
        for element in sorted(instance.elements, key=lambda e: e.span[1] - e.span[0]):
            if element.name in roles and (own := covered(spans, [element.span])):
                role = roles.index(element.name)
                fillers[role] = Filler(role, own[0], own[-1], sure * weight(element.confidence))
        named = {element.name for element in instance.elements}
        silence = sure * (_PROJECTED_ABSENCE if instance.origin == "projected" else 1)
        absent = [(role, silence) for role, name in enumerate(roles) if name not in named]
        return Target(words, frame, sure, list(fillers.values()), [] if instance.unann else absent)

    def _mark_names(self, sentence: Sentence, spans: Sequence[Span], tags: Integers) -> None:
        """A model's names are no gold."""
        if any(name.confidence is not None for name in sentence.names):
            return
        tag_set = self._labels.name_tags(sentence.lang)
        column, values = list(self._labels.tags).index(tag_set), self._labels.tags[tag_set]
        tags[:, column] = name_numbers(sentence.names, spans, values)

    def _mark_tree(
        self,
        sentence: Sentence,
        spans: Sequence[Span],
        tags: Integers,
        heads: Integers,
        relations: Integers,
    ) -> None:
        """A token is the first of its words that is free, and the others hang on that as parts."""
        labels, taken = self._labels, set[int]()
        places: list[int] = []
        owned: list[list[int]] = []
        for token in sentence.words:
            words = covered(spans, [token.span])
            owned.append([word for word in words if word not in taken])
            places.append(next(iter(owned[-1] or words), UNSAID))
            taken.update(words)
        is_tree = sum(token.head == ROOT for token in sentence.words) == 1
        has_features = any(token.features for token in sentence.words)
        for token, words in zip(sentence.words, owned, strict=True):
            if not words:
                continue
            given = dict(pair.partition("=")[::2] for pair in token.features.split("|"))
            given["upos"] = token.upos
            for column, (name, values) in enumerate(labels.tags.items()):
                if name == "upos" or (has_features and name in labels.word_tags()):
                    tags[words[0], column] = _number(values, given.get(name, "_"))
            head = words[0] if token.head == ROOT else places[token.head]
            if is_tree and (token.head == ROOT or head != words[0]):
                heads[words], relations[words] = words[0], _number(labels.relations, "part")
                heads[words[0]] = head
                relations[words[0]] = _number(
                    labels.relations, token.relation, token.relation.partition(":")[0]
                )


def name_numbers(names: Sequence[Name], spans: Sequence[Span], values: list[str]) -> list[int]:
    """Each word's tag, as its place in `values`. Of nested names the outer one counts."""
    tags = ["O"] * len(spans)
    for name in sorted(names, key=lambda name: name.span[1] - name.span[0]):
        for place, word in enumerate(covered(spans, [name.span])):
            tags[word] = f"{'I' if place else 'B'}-{name.type}"
    return [values.index(tag) for tag in tags]


def _number(values: list[str], *choices: str) -> int:
    return next((values.index(choice) for choice in choices if choice in values), UNSAID)
