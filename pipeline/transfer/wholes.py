"""Runs of words that a span must not cut: written words and amounts."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import regex
from msgspec import Struct

from framekb.ontology.annotation import Sentence, Span
from framekb.ontology.languages import knowledge
from framekb.ontology.morphology import word_forms
from framekb.pipeline.parser.conventions import conventions
from framekb.pipeline.transfer.bitext import Bitext
from framekb.pipeline.tree import Tree

_JOINED = regex.compile(r"\w+(?:(?:[-‐]|(?<=\d)[.,:](?=\d))\w+)+")
_SPACED = regex.compile(r"\S+")
_EDGE_MARKS = frozenset(",.;:!?")


class AmountWords(Struct, frozen=True):
    """Regular expressions, each for a whole word in any of its forms."""

    scales: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    """Currencies, and per cent."""
    joiners: tuple[str, ...] = ()
    """What may stand between a number and its unit."""


@cache
def _amount(lang: str) -> "regex.Pattern[str]":
    known = knowledge(lang, "amounts", AmountWords)
    scale, unit, joiner = (
        "|".join(words) or "(?!)" for words in (known.scales, known.units, known.joiners)
    )
    # A particle is written on to the word, and belongs to the amount as it would to any phrase.
    end = r"\w*" if word_forms(lang).particles else r"\b"
    number = rf"\d+(?:[.,]\d+|\s\d{{3}}\b)*(?:[\s-]*(?:{scale})(?:\b|(?=\d|{unit})))*"
    return regex.compile(
        rf"(?:(?:\b\p{{Lu}}{{1,2}})?\p{{Sc}}\s?)?(?:{number})(?:(?<!\d)\s?{number})*"
        rf"(?:\s?[\p{{Sc}}%]|(?:\s(?:{joiner}))?\s?(?:{unit}){end})?",
        re.IGNORECASE,
    )


def _amounts(sentence: Sentence) -> list[Span]:
    return [match.span() for match in _amount(sentence.lang).finditer(sentence.text)]


def _written_words(tree: Tree, pattern: "regex.Pattern[str]") -> list[range]:
    """The tree's words, with those that one match of `pattern` covers run together."""
    joined = {
        word
        for match in pattern.finditer(tree.sentence.text)
        for word in tree.within(match.span())[1:]
    }
    starts = [word for word in range(len(tree.words)) if word not in joined]
    return [range(*ends) for ends in pairwise([*starts, len(tree.words)])]


class Wholes:
    """The units of a pair's translation."""

    def __init__(self, bitext: Bitext) -> None:
        self._tree = tree = bitext.target
        self.conventions = conventions(tree.lang)
        self.units = _written_words(tree, _SPACED if self.conventions.spaced_words else _JOINED)
        """Words as they are written: "4,5" and "e-mail" are three words each to the parser."""
        self.unit_of = [number for number, unit in enumerate(self.units) for _ in unit]
        self._source = bitext.source
        self._source_amounts = _amounts(bitext.source.sentence)
        self._amounts = _amounts(tree.sentence)

    def whole(self, words: Sequence[int]) -> list[int]:
        return sorted({other for word in words for other in self.units[self.unit_of[word]]})

    def source_amount(self, word: int) -> list[int]:
        """The words of the source's amount that `word` is in, if it is in one."""
        amounts = (self._source.within(span) for span in self._source_amounts)
        return next((list(words) for words in amounts if word in words), [])

    def span(self, source: Span, words: Sequence[int], target: Sequence[int]) -> Span:
        """The span of `words`, with the rest of any amount that is whole in the `source` span."""
        tree = self._tree
        kept = [word for word in words if tree.forms[word] not in _EDGE_MARKS] or list(words)
        start, end = tree.span(kept[0], kept[-1])
        if any(source[0] <= first and last <= source[1] for first, last in self._source_amounts):
            amounts = [tree.within((a, b)) for a, b in self._amounts if a < end and start < b]
            kept += [word for amount in amounts if not set(amount) & set(target) for word in amount]
        kept = self.whole(kept)
        return tree.span(kept[0], kept[-1])
