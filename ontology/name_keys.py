"""The key of a name: what all its spellings have in common."""

import re
from functools import cache, lru_cache

from framekb.ontology.declension import declension, stem
from framekb.ontology.extraction import EntityType
from framekb.ontology.languages import LANGUAGES
from framekb.ontology.names import fold, name_words

_INITIALS = re.compile(r"\b(?:\w\. ?)+\w\b\.?")
_NICKNAME = re.compile(r' ["“„«]\w+["”“»] ')
_WORD = re.compile(r"\w+(?:['’‘ʼ`]\w+)*")


@cache
def legal_forms() -> frozenset[str]:
    """Those of all languages, in lower case and with no full stops."""
    return frozenset(
        form.replace(".", "") for lang in LANGUAGES for form in name_words(lang).legal_forms
    )


def has_legal_form(name: str) -> bool:
    opening, _, last = name.rpartition(" ")
    return bool(opening) and last.lower().replace(".", "") in legal_forms()


@lru_cache(maxsize=50_000)
def name_key(name: str, type_: EntityType, lang: str, gender: str = "") -> str:
    """The folded words of `name`, less its determiner, its legal form and its case endings.

    Where names decline, a woman's keeps a mark of her gender, which is all that parts it from her
    brother's.
    """
    known = name_words(lang)
    if type_ != "PER":
        # Initials are words of a person's name, but "U.S." is "US".
        name = _INITIALS.sub(lambda found: re.sub(r"\W", "", found[0]) + " ", name)
    else:
        name = _NICKNAME.sub(" ", name)
    words = _WORD.findall(name)
    if type_ != "PER":
        words = [word for word in words if word.lower() not in known.conjunctions] or words
        if len(words) > 1 and words[0].lower() in known.determiners:
            del words[0]
    if type_ == "ORG":
        words = _without_legal_form(words, lang)
        for ending, short in known.short_endings.items():
            words = [re.sub(f"(?<=..){ending}$", short, word) for word in words]
    if declension(lang).cases:
        words = [_feminine(w, lang) if gender == "feminine" else stem(w, lang) for w in words]
    # Korean spaces the parts of a compound name as the writer pleases.
    is_compound = not known.capitals and type_ != "PER" and not name.isascii()
    return fold(("" if is_compound else " ").join(words))


@cache
def _idle_ends() -> frozenset[str]:
    return legal_forms().union(*(name_words(lang).spelled_forms for lang in LANGUAGES))


def _without_legal_form(words: list[str], lang: str) -> list[str]:
    while len(words) > 1 and words[-1].lower() in _idle_ends():
        words = words[:-1]
    # Only the language's own go first: "AS Roma" and "AB Volvo" are called that.
    known = name_words(lang)
    leads = len(words) > 1 and words[0].lower() in known.legal_forms
    return words[1:] if leads and known.legal_form_first else words


def _feminine(word: str, lang: str) -> str:
    rules, lower = declension(lang), word.lower()
    if ending := next(filter(lower.endswith, rules.feminine_endings), ""):
        return lower.removesuffix(ending) + rules.feminine_endings[0]
    root = stem(word, lang)
    return root + "a" if root != lower else root
