"""The words of each language's claims.toml, and what they do to a clause."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import repeat
from typing import Literal

from msgspec import Struct

from framekb.ontology.extraction import Modality
from framekb.ontology.languages import knowledge

Effect = Literal[Modality, "negated", "factive", "implicative", "neutral", "future_in_past"]
Role = Literal[
    "event",
    "officer",
    "contrast",
    "alternative",
    "complementiser",
    "purpose",
    "infinitive",
    "ordinal",
    "unprefixed",
    "falsely",
    "nobody",
    "none",
    "prevention",
    "fiction",
    "label",
]

REPORTS: tuple[Effect, ...] = ("said", "alleged", "denied")
"""The effects that have a speaker."""

_FRAMES_BY_EFFECT: dict[Effect, str] = {
    "said": "Statement Telling Communication Communication_response Communication_manner "
    "Affirm_or_deny Reveal_secret Adducing Complaining Text_creation Reporting Warning",
    "planned": "Desiring Purpose Attempt Deciding Commitment Request Attempt_suasion Waiting "
    "Make_agreement_on_action Activity_prepare Expectation Project Willingness",
    "hypothetical": "Likelihood Possibility Capability Opinion Certainty Predicting",
    "alleged": "Notification_of_charges Suspicion Criminal_investigation Arrest Trial "
    "Try_defendant Unattributed_information",
    "asked": "Questioning",
}
FRAMES = {name: effect for effect, names in _FRAMES_BY_EFFECT.items() for name in names.split()}
"""What a frame does to those nested in it, where its word is not listed."""


class Endings(Struct, frozen=True, forbid_unknown_fields=True):
    """Regular expressions for a language whose clauses end with their mood."""

    cues: dict[Effect, str]
    negator_before: str
    negator_after: str
    continues: str
    joins: str
    tensed: str
    modifies: str
    predicates: str
    topic: str
    subject: str
    announces: str
    source: str


class ClaimWords(Struct, frozen=True, forbid_unknown_fields=True):
    """Lists are forms or lemmas between spaces. `*` is any letters, and `_` joins two words."""

    negative_prefix: str = ""
    names_source: str = "(?!)"
    """A regular expression for the start of a sentence that gives the source of the one before."""
    modifiers: dict[Effect, str] = {}
    """Auxiliaries, adverbs, adjectives and conjunctions that change the word that they hang on.
    `neutral` cancels: "not only"."""
    governors: dict[Effect, str] = {}
    """Verbs and nouns that change their complement. It holds under a `factive` even if that is
    negated, and shares the stance of an `implicative`. An unlisted word is judged by its frame."""
    verb_forms: dict[Effect, str] = {}
    """Moods and tenses that the tagger misses."""
    roles: dict[Role, str] = {}
    """Small classes: `event` nouns, which take their clause's stance; each `officer` who speaks for
    an organisation; conjunctions."""
    endings: Endings | None = None
    """Where given, these read a clause from its verb onwards, in place of the tree."""


class Cue(Struct, frozen=True):
    """All that is listed for one spelling."""

    modifier: Effect | None
    governor: Effect | None
    verb_form: Effect | None
    roles: frozenset[Role]


_UNLISTED = Cue(None, None, None, frozenset())


@cache
def claim_words(lang: str) -> ClaimWords:
    return knowledge(lang, "claims", ClaimWords)


def cues(lang: str, forms: Sequence[str], lemmas: Sequence[str]) -> list[Cue]:
    """Each word's. Where only whole words are listed, most need no look in the cache."""
    listed = _all_words(lang)
    if claim_words(lang).negative_prefix or "*" in listed:
        return list(map(cue, repeat(lang), forms, lemmas))
    whole = _whole(listed)
    return [
        cue(lang, form, lemma) if form in whole or lemma in whole else _UNLISTED
        for form, lemma in zip(forms, lemmas, strict=True)
    ]


@lru_cache(maxsize=1 << 16)
def cue(lang: str, form: str, lemma: str = "") -> Cue:
    """A whole word outranks a pattern, and the form outranks the lemma."""
    known = claim_words(lang)
    spellings = [form, lemma]
    if known.negative_prefix:
        spellings += [spelling.removeprefix(known.negative_prefix) for spelling in spellings]
    listed = _all_words(lang)
    if _whole(listed).isdisjoint(spellings) and not any(map(_pattern(listed).fullmatch, spellings)):
        return _UNLISTED

    def effect(table: dict[Effect, str], texts: list[str]) -> Effect | None:
        whole = (e for text in texts for e, words in table.items() if text in _whole(words))
        partial = (e for text in texts for e, words in table.items() if _fits(words, text))
        return next(whole, None) or next(partial, None)

    roles = (
        role
        for role, words in known.roles.items()
        if any(text in _whole(words) or _fits(words, text) for text in (form, lemma))
    )
    return Cue(
        effect(known.modifiers, [form, lemma]),
        effect(known.governors, spellings),
        effect(known.verb_forms, spellings[::2]),
        frozenset(roles),
    )


@cache
def pairs(lang: str, table: Literal["modifiers", "governors"]) -> dict[tuple[str, ...], Effect]:
    """The entries of two words, which are written `not_only`."""
    lists: dict[Effect, str] = getattr(claim_words(lang), table)
    return {
        tuple(entry.split("_")): effect
        for effect, words in lists.items()
        for entry in words.split()
        if "_" in entry
    }


@cache
def pair_openers(lang: str) -> frozenset[str]:
    """The first words of the governors that have two."""
    return frozenset(words[0] for words in pairs(lang, "governors"))


@cache
def _all_words(lang: str) -> str:
    known = claim_words(lang)
    tables = (known.modifiers, known.governors, known.verb_forms, known.roles)
    return " ".join(words for table in tables for words in table.values())


@cache
def _whole(words: str) -> frozenset[str]:
    return frozenset(words.split())


@cache
def _pattern(words: str) -> re.Pattern[str]:
    return re.compile("|".join(w.replace("*", ".*") for w in words.split() if "*" in w) or "(?!)")


def _fits(words: str, text: str) -> bool:
    return _pattern(words).fullmatch(text) is not None
