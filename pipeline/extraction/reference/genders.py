"""Whether a person is a "he" or a "she", as far as names and titles tell."""

from collections import defaultdict
from functools import cache
from importlib import import_module
from typing import cast

from framekb.ontology.extraction import Referent
from framekb.ontology.names import name_words
from framekb.pipeline.extraction.reference.words import Gender, reference_words
from framekb.pipeline.tree import Tree

_LOCALES = (
    "en", "en_US", "en_GB", "en_IE", "en_NZ", "en_IN", "en_KE", "cs_CZ", "de_DE", "es_ES", "fi_FI",
    "fr_FR", "it_IT", "lv_LV", "nl_NL", "no_NO", "pl_PL", "pt_BR", "sv_SE", "tr_TR",
)  # fmt: skip
_AGREEMENT = 0.75
"""The share of the lists with a name that must give it the same gender."""


def of_noun(tree: Tree, noun: int) -> Gender:
    """The gender that pronouns and verbs take from `noun`."""
    known = reference_words(tree.lang)
    if known.gendered:
        return cast(Gender, tree.feature(noun, "Gender"))
    if tree.among(noun, known.nouns.feminine):
        return "Fem"
    return "Masc" if tree.among(noun, known.nouns.masculine) else ""


def of_participle(tree: Tree, verb: int) -> Gender:
    """The gender of the subject that a singular participle agrees with."""
    endings = reference_words(tree.lang).participles
    if tree.words[verb].upos not in ("VERB", "AUX", "ADJ") or tree.feature(verb, "Mood"):
        return ""
    ending = max(filter(tree.forms[verb].endswith, endings), key=len, default="")
    return endings.get(ending, "")


def of_name(referent: Referent, lang: str) -> Gender:
    """What is known of the referent, or else what its first name suggests."""
    if referent.gender:
        return "Fem" if referent.gender == "feminine" else "Masc"
    first, _, rest = referent.name.lower().partition(" ")
    if not rest or name_words(lang).surname_first:
        return ""
    own = reference_words(lang).name_locale
    native = _first_names((own,)) if own else {}
    return native.get(first) or _first_names(_LOCALES).get(first, "")


def has_first_name(name: str) -> bool:
    """Whether `name` is a known first name and something more."""
    first, _, rest = name.lower().partition(" ")
    return bool(rest) and first in _first_names(_LOCALES)


@cache
def _first_names(locales: tuple[str, ...]) -> dict[str, Gender]:
    votes: dict[str, list[Gender]] = defaultdict(list)
    for locale in locales:
        provider = import_module(f"faker.providers.person.{locale}").Provider
        for name in provider.first_names_female:
            votes[name.lower()].append("Fem")
        for name in provider.first_names_male:
            votes[name.lower()].append("Masc")
    return {
        name: gender
        for name, given in votes.items()
        for gender in set(given)
        if given.count(gender) >= _AGREEMENT * len(given)
    }
