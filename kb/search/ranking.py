"""The entities that typed words may mean, best first."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from rapidfuzz.distance import OSA

from framekb.kb.search.index import Names, Row, any_of, wholes_of, words_of
from framekb.kb.search.variants import any_base_forms, slips

How = Literal["exact", "words", "inflected", "acronym", "prefix", "typo", "partial"]

_WORTH: dict[How, float] = {
    **{"exact": 20, "words": 14, "inflected": 12, "acronym": 12},
    **{"prefix": 11, "typo": 2, "partial": 0},
}
_COVERING, _ALIAS, _BARE = 4.0, -1.0, -7.0
"""In doublings of the number of articles, as `_WORTH` is."""
_MOST_WORDS = 12
_LONG_WORD, _OPENING = 8, 4
"""A long word may have two slips, after its opening letters."""
_LONGEST_ACRONYM = 6


class Match(Struct, frozen=True, gc=False):
    row: Row
    how: How
    covers: float
    """The share of the name's words that were typed."""

    @property
    def score(self) -> float:
        row = self.row
        named = _ALIAS * row.is_alias + _BARE * row.bare
        return _WORTH[self.how] + _COVERING * self.covers + named + row.fame


class _Typed(Struct, frozen=True):
    word: str
    bases: set[str]
    slips: set[str] = set()

    def expression(self, *, as_prefix: bool) -> str:
        opening = [self.word[:_OPENING]] if self.slips and len(self.word) >= _LONG_WORD else []
        return any_of({self.word, *self.bases, *self.slips}, [self.word] * as_prefix + opening)

    def fit(self, word: str) -> How | None:
        if word == self.word:
            return "words"
        if word in self.bases:
            return "inflected"
        if word.startswith(self.word):
            return "prefix"
        is_long = self.slips and len(self.word) >= _LONG_WORD
        is_near = word in self.slips or (is_long and OSA.distance(word, self.word) <= 2)
        return "typo" if is_near else None


def ranked(names: Names, text: str) -> list[Match]:
    """The best match of each entity, among the best known names for each way to match."""
    words = words_of(text)[:_MOST_WORDS]
    found = [*_whole(names, text, words), *_by_words(names, words)] if words else []
    if len(words) > 1:
        found += _spelled_out(names, words)
    # A name that is typed right is not also taken for a slip.
    if words and not any(match.how in ("exact", "words") for match in found):
        found += _by_words(names, words, mistyped=True)
    if not found and len(words) > 1:
        for at in range(len(words)):
            rest = _by_words(names, words[:at] + words[at + 1 :])
            found += (Match(m.row, "partial", m.covers) for m in rest if m.how != "prefix")
    best: dict[str, Match] = {}
    for match in sorted(found, key=lambda m: (-m.score, m.row.name, m.row.entity)):
        best.setdefault(match.row.entity, match)
    return list(best.values())


def _whole(names: Names, text: str, words: list[str]) -> Iterator[Match]:
    tight = "".join(words)
    ways: dict[How, str] = {
        "exact": f"wholes:{any_of(wholes_of(text, 'ORG'))}",
        "inflected": f"wholes:{any_of(any_base_forms(tight))}",
        "acronym": f"initials:{any_of([tight])}",
    }
    for how, expression in ways.items():
        for row in names.matching(expression):
            # Two initials fit too many people, and two letters too many endings.
            if how == "exact" or len(tight) > 2 or (how == "acronym" and row.type != "PER"):
                yield Match(row, how, 1 if how != "acronym" else 0.5)


def _by_words(names: Names, words: list[str], *, mistyped: bool = False) -> Iterator[Match]:
    typed = [_Typed(w, any_base_forms(w), slips(w) if mistyped else set()) for w in words]
    # Whole words are asked for apart, or better known names that begin alike would crowd them out.
    for as_prefix in (True,) if mistyped else (False, True):
        expression = " AND ".join(word.expression(as_prefix=as_prefix) for word in typed)
        for row in names.matching(f"words:({expression})"):
            if match := _aligned(typed, row):
                yield match


def _aligned(typed: list[_Typed], row: Row) -> Match | None:
    """Each typed word takes a word of the name, and the match is as good as its worst."""
    free = row.words.split()
    covers = len(typed) / len(free)
    hows: list[How] = []
    for own in sorted(typed, key=lambda own: (own.word not in free, -len(own.word))):
        fits = [(how, word) for word in free if (how := own.fit(word))]
        if not fits:
            return None
        how, word = max(fits, key=lambda fit: _WORTH[fit[0]])
        hows.append(how)
        free.remove(word)
    worst = min(hows, key=_WORTH.__getitem__)
    return Match(row, "exact" if worst == "words" and not free else worst, covers)


def _spelled_out(names: Names, words: list[str]) -> Iterator[Match]:
    """For "UN Security Council", the names that begin as the entity called UN does."""
    if len(words[0]) > _LONGEST_ACRONYM:
        return
    for short in Names(names.store, 1).matching(f"wholes:{any_of(words[:1])}"):
        if short.is_alias and short.name.isupper():
            query = "SELECT words FROM names WHERE entity = ? AND NOT is_alias"
            [full] = names.store.db.execute(query, [short.entity]).fetchone()
            for match in _by_words(names, full.split() + words[1:]):
                yield Match(match.row, "acronym", match.covers)
