"""Finding the model's lexical units in a sentence."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from framekb.ontology.morphology import strip_particles, verb_lemma, word_forms
from framekb.pipeline.lexicon.infinitives import possible_infinitives, unprefixed
from framekb.pipeline.parser.folder import Labels, Unit
from framekb.pipeline.parser.pieces import Integers
from framekb.pipeline.parser.text import split_words

LEXICON_LANGUAGE = "en"
"""The one language whose lexicon is so full that a word's absence from it says something."""
FRAMENET_POS = {
    "VERB": "v", "AUX": "v", "NOUN": "n", "PROPN": "n", "ADJ": "a", "ADV": "adv", "ADP": "prep",
    "NUM": "num", "CCONJ": "c", "SCONJ": "scon", "DET": "art", "PRON": "pron", "INTJ": "intj",
}  # fmt: skip

LONGEST_WORD = 40
"""A longer run of letters is in no dictionary."""

_WIDEST_GAP = 3
_KIND = attrgetter("kind")
# A tenth of the memory, and quicker to load. The callers' caches hide its slower look-ups.
_DICTIONARIES = DefaultStrategy(low_memory=True)


class Kind(IntEnum):
    """How a unit stands in the sentence. The network was trained on these values."""

    NONE = 0
    ONE_WORD = 1
    WITH_GAPS = 2
    ADJACENT = 3
    NO_LEXICON = 4


class Match(NamedTuple):
    frame: int
    kind: Kind
    lu: str
    rate: float = 0.0


class Matches(NamedTuple):
    """The units that start at each word of a sentence, and the best kind among them."""

    at: list[list[Match]]
    best: Integers

    @classmethod
    def of(cls, at: list[list[Match]], lang: str) -> "Matches":
        unmatched = Kind.NONE if lang == LEXICON_LANGUAGE else Kind.NO_LEXICON
        best = [max(map(_KIND, matches)) if matches else unmatched for matches in at]
        return cls(at, np.array(best, np.int64))

    def kinds(self, words: Sequence[int], frames: int) -> Integers:
        """[word, frame]: the best kind of match for that frame at each of `words`."""
        kinds = np.zeros((len(words), frames), np.int64)
        for row, word in enumerate(words):
            for match in sorted(self.at[word], key=_KIND):
                kinds[row, match.frame] = match.kind
        return kinds


def _spelled(form: str) -> list[str]:
    return [form.lower()] if form.isalnum() else split_words(form.lower())[0]


class _Pattern(NamedTuple):
    """A listed unit under one spelling of its first lexeme."""

    match: Match
    """The unit as one word."""
    first: list[str]
    later: list[list[list[str]]]
    """The spellings of each further lexeme."""
    second_words: frozenset[str]
    """One of these must come soon after the first word, unless there are none."""


def look_up(form: str, lang: str) -> str | None:
    return _DICTIONARIES.get_lemma(form, lang) if lang in SUPPORTED_LANGUAGES else None


@lru_cache(maxsize=100_000)
def _readings(word: str, lang: str) -> frozenset[str]:
    """A word and the lemmas that it may have. Its tags are not known yet."""
    if not word.isalnum() or len(word) > LONGEST_WORD:
        return frozenset([word])
    if word_forms(lang).particles:
        return frozenset([word, strip_particles(word, lang), verb_lemma(word, lang) or word])
    return frozenset([word, (look_up(word, lang) or word).lower()])


@lru_cache(maxsize=100_000)
def readings(word: str, lang: str) -> frozenset[str]:
    """What an induced unit may list to match `word`. The dictionary lacks many verbs' forms."""
    listed = (_readings(bare, lang) for bare in unprefixed(word, lang))
    return frozenset(possible_infinitives(word, lang)).union(*listed)


class Lexicon:
    def __init__(self, labels: Labels) -> None:
        self._frames = {frame: index for index, frame in enumerate(labels.frames)}
        self._by_first_word: dict[str, list[tuple[list[str], Unit]]] = defaultdict(list)
        self._induced: dict[str, dict[str, list[Unit]]] = {}
        self._units = labels.lexicon
        for unit in labels.lexicon:
            for form in unit.forms[0] if unit.forms else ():
                if unit.induced:
                    self._induced.setdefault(unit.lang, {}).setdefault(form, []).append(unit)
                elif spelling := _spelled(form):
                    self._by_first_word[spelling[0]].append((spelling, unit))
        self._patterns = lru_cache(maxsize=100_000)(self._spell_patterns)

    def match(self, words: Sequence[str], lang: str) -> Matches:
        lowered = [word.lower() for word in words]
        is_listed = lang == LEXICON_LANGUAGE
        at = [self._listed(lowered, start) if is_listed else [] for start in range(len(words))]
        if induced := self._induced.get(lang):
            read = [readings(word, lang) for word in lowered]
            for start, own in enumerate(read):
                units = dict.fromkeys(u for form in sorted(own) for u in induced.get(form, ()))
                at[start] += [
                    Match(self._frames[unit.frame], kind, unit.lu, unit.rate)
                    for unit in units
                    if (kind := _induced_kind(read, start, unit))
                ]
        return Matches.of(at, lang)

    def _listed(self, words: list[str], start: int) -> list[Match]:
        near, found = words[start + 1 : start + _WIDEST_GAP + 2], []
        for match, first, later, second_words in self._patterns(words[start]):
            if not second_words:
                found.append(match)
            elif not second_words.isdisjoint(near) and (kind := _kind(words, start, first, later)):
                found.append(match._replace(kind=kind))
        return found

    def _spell_patterns(self, word: str) -> list[_Pattern]:
        patterns = []
        for first, unit in self._by_first_word.get(word, ()):
            later = [list(filter(None, map(_spelled, forms))) for forms in unit.forms[1:]]
            if all(later):
                seconds = first[1:2] or [spelling[0] for own in later[:1] for spelling in own]
                match = Match(self._frames[unit.frame], Kind.ONE_WORD, unit.lu)
                patterns.append(_Pattern(match, first, later, frozenset(seconds)))
        return patterns

    def frames(self, lu: str, lang: str) -> list[int]:
        """The frames that the unit of this name is listed with."""
        return self._by_name.get((lang, lu), [])

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[int]]:
        frames = defaultdict(list)
        for unit in self._units:
            frames[unit.lang, unit.lu].append(self._frames[unit.frame])
        return dict(frames)

    def lemmas(self, form: str, upos: str) -> list[str]:
        """The one-word units of this part of speech that have `form`, which is in lower case."""
        suffix = f".{FRAMENET_POS.get(upos)}"
        names = (
            unit.lu.removesuffix(suffix).lower()
            for spelling, unit in self._by_first_word.get(form, ())
            if len(spelling) == len(unit.forms) == 1 and unit.lu.endswith(suffix)
        )
        return sorted({name for name in names if name.isalpha()})


def _induced_kind(readings: list[frozenset[str]], start: int, unit: Unit) -> Kind:
    """Each lexeme of an induced unit is one word."""
    last = start
    for forms in unit.forms[1:]:
        places = range(last + 1, min(last + _WIDEST_GAP + 2, len(readings)))
        if (found := next((p for p in places if not readings[p].isdisjoint(forms)), None)) is None:
            return Kind.NONE
        last = found
    if last == start:
        return Kind.ONE_WORD
    return Kind.ADJACENT if last - start < len(unit.forms) else Kind.WITH_GAPS


def _kind(words: list[str], start: int, first: list[str], later: list[list[list[str]]]) -> Kind:
    end, kind = start + len(first), Kind.ADJACENT
    if words[start:end] != first:
        return Kind.NONE
    for spellings in later:
        places = (
            (place, len(spelling))
            for place in range(end, end + _WIDEST_GAP + 1)
            for spelling in spellings
            if words[place : place + len(spelling)] == spelling
        )
        if (found := next(places, None)) is None:
            return Kind.NONE
        if found[0] > end:
            kind = Kind.WITH_GAPS
        end = sum(found)
    return kind
