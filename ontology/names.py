"""Names, as they are shown and as they are compared."""

import re
import unicodedata
from functools import cache, cached_property
from itertools import filterfalse
from typing import Literal

from msgspec import Struct

from framekb.ontology.languages import knowledge

Words = frozenset[str]
Gender = Literal["", "masculine", "feminine"]

_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
"""Letters that Unicode does not take apart."""
_WORD, _APOSTROPHE = re.compile(r"\w+"), re.compile("['’‘ʼ`]")


class NameWords(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """What stands in and beside names. Words are in lower case, and nouns in their base form."""

    capitals: bool = True
    """Whether the script has capital letters."""
    capitalised_demonyms: bool = False
    surname_first: bool = False
    double_surnames: tuple[str, ...] = ()
    """Where a name is written as one word, the surnames of more than one syllable."""
    surnames: str = ""
    """And those of one."""
    legal_form_first: bool = False
    transliterates: bool = False
    """Whether foreign names are respelled, and their own spelling given in brackets."""
    head_last: bool = False
    """Whether the noun that says what a name is for tends to end it: "Leeds University"."""

    honorifics: Words = frozenset()
    """Words before or after a person's name that are no part of it."""
    titles: Words = frozenset()
    """Posts and callings, which stand beside a person's name."""
    feminine: Words = frozenset()
    masculine: Words = frozenset()
    """Words beside a name that show its bearer's gender."""
    name_particles: Words = frozenset()
    """Lower-case words inside a person's name: "van"."""
    generations: Words = frozenset()
    """What may follow a surname: "Jr"."""

    determiners: Words = frozenset()
    """Words that open a name in some sentences and not in others."""
    linkers: Words = frozenset()
    """What joins a head to the rest of a name: "University of Leeds"."""
    conjunctions: Words = frozenset()
    """Words that "&" may stand for."""
    umbrellas: Words = frozenset()
    """Last words that make a name that of the whole firm, and not of a division: "Holdings"."""
    legal_forms: Words = frozenset()
    """Less the last full stop. Each language's are known in all, since companies travel."""
    spelled_forms: Words = frozenset()
    """What a legal form stands for, where that is no mark of a firm: "Company", for "Co"."""
    organisation_classifiers: Words = frozenset()
    """Nouns that can stand beside a name and denote its bearer, besides reference.toml's for
    businesses: "the party Acme"."""
    place_classifiers: Words = frozenset()
    organisation_heads: Words = frozenset()
    place_heads: Words = frozenset()
    """Nouns inside a name that say what bears it: "Bank", "Lake"."""
    organisation_endings: tuple[str, ...] = ()
    """The same, where a name is written as one word."""
    common_nouns: Words = frozenset()
    """Words with such an ending that name nothing."""
    common_endings: tuple[str, ...] = ()
    """Endings of common nouns, which keep an unknown word from being taken for a name."""
    short_endings: dict[str, str] = {}
    """What an organisation's ending is cut to in its short name."""
    place_suffixes: Words = frozenset()
    """What follows a place and a hyphen: "Leeds-based"."""

    prizes: Words = frozenset()
    """The heads of the names of prizes and competitions."""
    prize_endings: tuple[str, ...] = ()
    """Endings that make a word a prize's name, whatever the sentence says of it."""
    prize_linkers: Words = frozenset()
    """What joins a prize to its field: "Nobel Prize in Physics"."""
    winning: Words = frozenset()
    """Words that show the noun that they govern to be a prize, and not, say, a price."""

    storms: Words = frozenset()
    """Weather that is given people's names."""
    calendar: Words = frozenset()
    """Months and days, where they are capitalised."""
    languages: Words = frozenset()
    """Words that make a nationality word the name of a language."""

    @cached_property
    def styles(self) -> Words:
        """All that a person may be called beside their name."""
        return self.honorifics | self.titles | self.feminine | self.masculine


@cache
def name_words(lang: str) -> NameWords:
    return knowledge(lang, "names", NameWords)


def tidy(text: str) -> str:
    """`text` composed, on one line, and without invisible characters."""
    if text.isascii():
        return " ".join(text.split())
    if not text.isprintable():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(name: str) -> str:
    """`name` as words in lower case, with no accents or punctuation."""
    if name.isascii() and name.isalnum():
        return name.lower()
    bare = name.casefold()
    if not bare.isascii():
        letters = unicodedata.normalize("NFKD", bare.translate(_STROKED))
        bare = unicodedata.normalize("NFC", "".join(filterfalse(unicodedata.combining, letters)))
    return " ".join(_WORD.findall(_APOSTROPHE.sub("", bare)))
