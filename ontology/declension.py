"""Names that decline: the stem that all their cases share, and the way back to the nominative."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.languages import knowledge

WordClass = Literal["people", "things", "adjectives"]
NOMINATIVE = "Nom"

_SHORTEST_STEM = 3
_LONGEST_ACRONYM = 4
_RARE = 1.0
_CASE_AGREES, _GENDER_AGREES, _PER_LETTER, _PER_ROW, _UNDECLINED = 2.0, 0.7, 0.45, 0.03, -1.0
"""What speaks for a reading of a word. The parser's case is right more often than its gender."""


class Paradigm(Struct, frozen=True, forbid_unknown_fields=True):
    gender: str
    """`Masc`, `Fem`, `Neut`, or `Plur` for any plural."""
    forms: str
    """An ending for each case. `|` parts alternatives, and `-` is none, after a consonant."""
    rare: bool = False


class Declension(Struct, frozen=True, forbid_unknown_fields=True):
    cases: tuple[str, ...] = ()
    vowels: str = ""
    endings: tuple[str, ...] = ()
    """All that a stem sheds."""
    alternations: dict[str, str] = {}
    """How a stem ends in the nominative, and how in the other cases."""
    feminine_endings: tuple[str, ...] = ()
    """Those that make a woman's surname of a man's, the nominative first."""
    possessives: tuple[str, ...] = ()
    """Those that make an adjective of a man's name."""
    people: tuple[Paradigm, ...] = ()
    things: tuple[Paradigm, ...] = ()
    adjectives: tuple[Paradigm, ...] = ()


class Inflected(Struct, frozen=True):
    """A word of a name, and the parser's guess at its case and gender."""

    text: str
    word_class: WordClass
    case: str = ""
    gender: str = ""


class Reading(Struct, frozen=True):
    """Words in the nominative, the case and gender that they had, and how well that fits."""

    words: tuple[str, ...]
    case: str
    gender: str
    score: float
    is_gender_sure: bool = False


@cache
def declension(lang: str) -> Declension:
    return knowledge(lang, "declension", Declension)


def is_acronym(word: str) -> bool:
    return word.isupper() and len(word) <= _LONGEST_ACRONYM


@lru_cache(maxsize=50_000)
def stem(word: str, lang: str) -> str:
    """`word` in lower case, less its endings.

    They come off until none is left, since the nominative Artem ends as an instrumental does.
    """
    rules, rest = declension(lang), word.lower()
    if is_acronym(word):
        return rest
    while fitting := [
        ending
        for ending in rules.endings
        if rest.endswith(ending) and len(rest) - len(ending) >= _SHORTEST_STEM
    ]:
        rest = rest.removesuffix(max(fitting, key=len))
    for long, short in rules.alternations.items():
        if rest.endswith(long) and len(rest) > _SHORTEST_STEM:
            return rest.removesuffix(long) + short
    return rest


def owner(word: str, lang: str) -> str | None:
    """The name that `word` would be the possessive adjective of: Novákův is Novák's."""
    if not word.endswith(possessives := declension(lang).possessives):
        return None
    ending = max(filter(word.endswith, possessives), key=len)
    return word.removesuffix(ending) if 0 < len(ending) <= len(word) - _SHORTEST_STEM else None


def nominative(
    words: Sequence[Inflected], lang: str, support: Callable[[int, str], float], gender: str = ""
) -> Reading:
    """The likeliest base form of words that agree in case and gender, which may be given.

    `support` gives the evidence, from outside, that the word at an index has a certain base form.
    """
    options = [_options(word, lang, partial(support, index)) for index, word in enumerate(words)]
    unchanged = [
        support(index, word.text) + _case_score(NOMINATIVE, word)
        for index, word in enumerate(words)
    ]
    readings = [Reading(tuple(word.text for word in words), "", "", sum(unchanged))]
    for slot in dict.fromkeys(slot for option in options for slot in option):
        if gender in ("", slot[1]):
            chosen = [
                option.get(slot, (kept if slot[0] == NOMINATIVE else _UNDECLINED, word.text))
                for option, word, kept in zip(options, words, unchanged, strict=True)
            ]
            scores, bases = zip(*chosen, strict=True)
            readings.append(Reading(bases, *slot, sum(scores)))
    if gender and len(readings) > 1:
        del readings[0]
    best = max(readings, key=lambda reading: reading.score)
    rivals = (other.score for other in readings if other.gender not in ("", best.gender))
    # The parser's guess alone does not make it sure.
    margin = best.score - max(rivals, default=_UNDECLINED * _CASE_AGREES * len(words))
    return replace(best, is_gender_sure=margin > (_GENDER_AGREES + _PER_ROW * 5) * len(words))


def _options(
    word: Inflected, lang: str, support: Callable[[str], float]
) -> dict[tuple[str, str], tuple[float, str]]:
    """By case and gender, the best score and base form of one word."""
    best: dict[tuple[str, str], tuple[float, str]] = {}
    supported: dict[str, float] = {}
    for case, gender, base, prior in _analyses(word.text, word.word_class, lang):
        if base not in supported:
            supported[base] = support(base)
        score = prior + supported[base] + _case_score(case, word)
        option = score + _GENDER_AGREES * (gender == word.gender), base
        best[case, gender] = max(best.get((case, gender), option), option)
    return best


def _case_score(case: str, word: Inflected) -> float:
    """A word that the parser gives no case is probably as the dictionary would have it."""
    if word.case:
        return _CASE_AGREES * (case == word.case)
    return _CASE_AGREES / 3 * (case == NOMINATIVE)


@lru_cache(maxsize=50_000)
def _analyses(word: str, word_class: WordClass, lang: str) -> list[tuple[str, str, str, float]]:
    """Each case and gender that `word` can be, with its base form and a prior score."""
    rules, lower = declension(lang), word.lower()
    found: list[tuple[str, str, str, float]] = []
    if is_acronym(word) or not word.isalpha():
        return found
    for row, paradigm in enumerate(getattr(rules, word_class)):
        forms = paradigm.forms.replace("-", "").split(" ")
        for case, endings in zip(rules.cases, forms, strict=True):
            for ending in endings.split("|"):
                root = word[: len(word) - len(ending)]
                if not lower.endswith(ending) or (len(root) < 2 and len(ending) < 4):
                    continue
                # A vowel is lost or gained only after a consonant: Hašek and Haška, but Furyka.
                is_fleeting = forms[0][:1] in rules.vowels and ending[:1] not in rules.vowels
                if (is_fleeting or not forms[0] or not ending) and root[-1].lower() in rules.vowels:
                    continue
                base = root + (forms[0].upper() if word.isupper() else forms[0])
                prior = _PER_LETTER * max(len(ending), 1) - _PER_ROW * row - _RARE * paradigm.rare
                found.append((case, paradigm.gender, base, prior))
    return found
