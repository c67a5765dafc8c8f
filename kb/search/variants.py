"""What a typed word may stand for. The index holds base forms, so the query does the varying."""

import unicodedata
from functools import cache
from string import ascii_lowercase

from framekb.kb.search.index import words_of
from framekb.ontology.declension import declension
from framekb.ontology.languages import LANGUAGES
from framekb.ontology.morphology import strip_particles, word_forms
from framekb.ontology.names import fold

_SHORTEST_ROOT = 2
_SHORTEST_MISTYPED, _LONGEST_MISTYPED = 4, 24
_ALPHABETS = (
    ascii_lowercase,
    *(
        "".join(map(chr, range(ord(first), ord(last) + 1)))
        for first, last in ("ая", "αω", "\u1100\u1112", "\u1161\u1175", "\u11a8\u11c2")
    ),
)
"""Latin, Cyrillic, Greek, and the three parts of a Korean syllable."""


def base_forms(word: str, lang: str) -> set[str]:
    """The words that `word` could be a case of, or be with a particle after it."""
    found = {
        word.removesuffix(ending) + base
        for ending, base in _endings(lang)
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_ROOT
    }
    if not word.isascii() and word_forms(lang).particles:
        found.update(words_of(strip_particles(unicodedata.normalize("NFC", word), lang)))
    return found - {word}


def any_base_forms(word: str) -> set[str]:
    return set().union(*(base_forms(word, lang) for lang in LANGUAGES))


def slips(word: str) -> set[str]:
    """The words that are one letter dropped, added, changed or swapped away from `word`."""
    if not _SHORTEST_MISTYPED <= len(word) <= _LONGEST_MISTYPED or word.isdigit():
        return set()
    letters = "".join(alphabet for alphabet in _ALPHABETS if not set(word).isdisjoint(alphabet))
    found = set()
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        found |= {before + after[1:], before + after[1:2] + after[:1] + after[2:]}
        found |= {before + letter + rest for letter in letters for rest in (after, after[1:])}
    return found - {word}


@cache
def _endings(lang: str) -> set[tuple[str, str]]:
    """Each ending with its nominative's, folded, since people leave out accents."""
    rules = declension(lang)
    paradigms = (p.forms.split() for p in (*rules.people, *rules.things, *rules.adjectives))
    return {
        (fold(ending), fold(base))
        for base, *cases in paradigms
        for endings in cases
        for ending in endings.split("|")
    }
