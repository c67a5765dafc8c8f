"""From each word's name tag to names.

The network tags punctuation marks as words of their own, and is unsure of them: it cuts "U.S."
into three names, or takes one bracket of a pair. So the tags are mended by the spelling.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import cast

import numpy as np

from framekb.ontology.annotation import Name, NameType, Span
from framekb.ontology.morphology import word_forms
from framekb.pipeline.parser.passages import Passage
from framekb.pipeline.parser.pieces import Floats
from framekb.pipeline.parser.text import is_foreign

_HYPHENS = frozenset("-‐‑")
_APOSTROPHES = frozenset("'’‘")
_CLOSING = {"(": ")", "[": "]", '"': '"', "“": "”", "„": "“”", "«": "»", "‘": "’", "「": "」"}
_LAST_MARKS = frozenset(".!+")
"""As in "Acme Inc.", "Yahoo!" and "Canal+"."""


def find_names(
    logits: Floats,
    tags: Sequence[str],
    passage: Passage,
    spans: Sequence[Span],
    *,
    jointly: bool = False,
) -> Iterator[Name]:
    """The names in a passage, given logits by [word, tag] for `tags` such as `B-PER`.

    Tags are chosen word by word, or `jointly`, so that a name keeps one type throughout.
    """
    chosen = _best_path(logits, tags) if jointly else logits.argmax(1).tolist()
    tagged = [
        "O" if is_foreign(word) else tags[best]
        for word, best in zip(passage.words, chosen, strict=True)
    ]
    if set(tagged) == {"O"}:
        return
    chances = np.exp(logits - logits.max(1, keepdims=True))
    chances /= chances.sum(1, keepdims=True)
    types, members = _types(tuple(tags))
    by_type = chances @ members

    spelling = _Spelling(passage, spans, tagged)
    taken = 0
    for first, last in spelling.runs():
        first, last = spelling.trim(max(first, taken), last)
        words = [i for i in range(first, last + 1) if passage.words[i].isalnum()]
        if spelling.can_be_name(words):
            taken = last + 1
            support = by_type[words].mean(0)
            yield Name(
                span=(spans[first][0], spans[last][1]),
                type=cast(NameType, types[support.argmax()]),
                confidence=round(float(support.max()), 3),
            )


@cache
def _types(tags: tuple[str, ...]) -> tuple[list[str], Floats]:
    """The types of name, and by [tag, type] whether the tag is of it."""
    types = sorted({tag[2:] for tag in tags} - {""})
    return types, np.array([[tag[2:] == own for own in types] for tag in tags], np.float32)


def _best_path(logits: Floats, tags: Sequence[str]) -> list[int]:
    """Viterbi's algorithm: the likeliest tags in which each `I-` follows a tag of its type."""
    moves = np.array(
        [[0 if b[0] != "I" or a[2:] == b[2:] else -np.inf for b in tags] for a in tags]
    )
    totals, origins = logits[0] + moves[tags.index("O")], []
    for row in logits[1:]:
        ways = totals[:, None] + moves
        origins.append(ways.argmax(0))
        totals = ways.max(0) + row
    path = [int(totals.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]


class _Spelling:
    """A passage's words, and which of them are written as one."""

    def __init__(self, passage: Passage, spans: Sequence[Span], tagged: list[str]) -> None:
        self._words, self._spans, self._tagged = passage.words, spans, tagged
        self._clitics = word_forms(passage.lang).clitics

    def _touching(self, index: int, side: int) -> str:
        """The word before (-1) or after (1) word `index`, if no space parts them."""
        left = min(index, index + side)
        inside = 0 <= left < len(self._words) - 1
        touches = inside and self._spans[left][1] == self._spans[left + 1][0]
        return self._words[index + side] if touches else ""

    def _joins(self, index: int) -> bool:
        """Whether word `index` is a mark that makes one token of its two neighbours."""
        mark, left, right = self._words[index], self._touching(index, -1), self._touching(index, 1)
        if not (left.isalnum() and right.isalnum()) or is_foreign(left + right):
            return False
        if mark in _APOSTROPHES:
            is_latin = max(left + right) < "ᄀ"
            return is_latin and not {left.lower(), right.lower()} & self._clitics
        if mark in _HYPHENS:
            # "Leeds-based" and "anti-Putin" hold a name, and "Prague-Vienna" holds two.
            types = self._tagged[index - 1][2:], self._tagged[index + 1][2:]
            if all(types):
                return types != ("LOC", "LOC") and (len(left) > 1 or types[1] != "LOC")
            return types[0] == "PER" and right.istitle()
        if mark == ".":
            # Before a capitalised word it is more likely a full stop that has lost its space.
            return len(left) == 1 or len(right) == 1 or not right.istitle()
        return mark == "&"

    def runs(self) -> list[tuple[int, int]]:
        """The first and last word of each run of one name's tags, widened to whole tokens."""
        runs: list[tuple[int, int]] = []
        for index, tag in enumerate(self._tagged):
            if tag == "O":
                continue
            first = last = index
            if self._joins(index):
                first, last = index - 1, index + 1
            while first > 0 and self._joins(first - 1):
                first -= 2
            while last + 1 < len(self._words) and self._joins(last + 1):
                last += 2
            continues = index > 0 and tag[0] == "I" and tag[2:] == self._tagged[index - 1][2:]
            while runs and (continues or first <= runs[-1][1]):
                before, continues = runs.pop(), False
                first, last = min(first, before[0]), max(last, before[1])
            runs.append((first, last))
        return runs

    def trim(self, first: int, last: int) -> tuple[int, int]:
        """Drop stray marks from the ends of a run, and take in the mark that it lacks."""
        words = self._words
        while first <= last and self._is_stray_start(first, last):
            first += 1
        while first <= last and self._is_stray_end(first, last):
            last -= 1
        if first <= last and (following := self._touching(last, 1)):
            is_initial = len(words[last]) == 1 and words[last].isupper()
            in_initials = is_initial and last > first and words[last - 1] == "."
            is_closer = self._closes(following, words[first : last + 1])
            if is_closer or (following == "." and in_initials):
                last += 1
        return first, last

    def _is_stray_start(self, first: int, last: int) -> bool:
        word = self._words[first]
        if word.isalnum():
            return word in self._clitics and self._touching(first, -1) in _APOSTROPHES
        # Latvian writes the quotation marks of a name as part of it.
        closers = _CLOSING.get(word, "") if word not in "([" else ""
        return not any(other in closers for other in self._words[first + 1 : last + 1])

    def _is_stray_end(self, first: int, last: int) -> bool:
        word = self._words[last]
        if word.isalnum() or self._closes(word, self._words[first:last]):
            return False
        ends_sentence = not any(other.isalnum() for other in self._words[last + 1 :])
        return word not in _LAST_MARKS or ends_sentence or not self._touching(last, -1).isalnum()

    @staticmethod
    def _closes(mark: str, words: Sequence[str]) -> bool:
        """Whether `mark` closes a bracket or a quotation that `words` leave open."""
        awaited: list[str] = []
        for word in words:
            if awaited and word in awaited[-1]:
                awaited.pop()
            elif word in _CLOSING:
                awaited.append(_CLOSING[word])
        return bool(awaited) and mark in awaited[-1]

    def can_be_name(self, indices: list[int]) -> bool:
        """A name has a letter, and is more than an initial such as the party in "D-Nevada"."""
        letters = "".join(self._words[index] for index in indices)
        if len(letters) == 1 and letters.isascii():
            return letters.isupper() and self._touching(indices[0], 1) not in {".", *_HYPHENS}
        return any(map(str.isalpha, letters))
