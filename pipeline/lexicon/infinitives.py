"""A verb's infinitive where the lemmatiser, which knows no tags, gives a noun or nothing."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from simplemma.strategies import DictionaryLookupStrategy
from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

from framekb.ontology.languages import knowledge
from framekb.ontology.morphology import word_forms

_DICTIONARY = DictionaryLookupStrategy(LOW_MEMORY_DICTIONARY_FACTORY)


class VerbForms(Struct, frozen=True):
    """What `<lang>/infinitives.toml` says."""

    inflections: dict[str, str] = {}
    """Features, and the prefixes that express them and are no part of a unit."""
    prefixes: tuple[str, ...] = ()
    """Those that make verbs that the dictionary may lack from verbs that it has."""
    endings: tuple[str, ...] = ()
    reflexive_endings: tuple[str, ...] = ()
    stem_endings: tuple[str, ...] = ()
    """What may turn a stem into an infinitive, likeliest first."""
    reflexive: str = ""
    """What follows the infinitive of a reflexive verb."""


@lru_cache(maxsize=100_000)
def infinitive(form: str, lemma: str, features: str, lang: str) -> str:
    """`lemma` if it will do, or else the first guess that the dictionary lists."""
    known = knowledge(lang, "infinitives", VerbForms)
    for feature, prefix in known.inflections.items():
        if feature in features.split("|") and form.startswith(prefix):
            form, lemma = form.removeprefix(prefix), lemma.removeprefix(prefix)
    if not known.stem_endings or lemma.endswith(known.reflexive):
        return lemma
    infinitives = word_forms(lang).infinitives
    if "VerbForm=Inf" in features and form.endswith(infinitives):
        return form
    is_reflexive = form.endswith(known.reflexive_endings)
    if not lemma.endswith(infinitives) or lemma == form:
        guesses = (
            prefix + guess
            for prefix in ("", *filter(form.startswith, known.prefixes))
            for guess in _guesses(form.removeprefix(prefix), is_reflexive, known, lang)
            if guess.endswith(infinitives) and guess[0] == form[len(prefix) :][:1]
        )
        lemma = next(guesses, lemma)
    if is_reflexive and lemma.endswith(infinitives):
        return lemma.removesuffix(known.reflexive) + known.reflexive
    return lemma


def possible_infinitives(form: str, lang: str) -> set[str]:
    """Every infinitive that `form` could be of, were it a verb. Most are no word."""
    known = knowledge(lang, "infinitives", VerbForms)
    kinds = (known.endings, ""), (known.reflexive_endings, known.reflexive)
    return {
        stem + ending + reflexive
        for bare in unprefixed(form, lang)
        for endings, reflexive in kinds
        for stem in _stems(bare, endings)
        for ending in known.stem_endings
    }


def unprefixed(form: str, lang: str) -> set[str]:
    """`form`, and what is left of it without a prefix that only inflects it."""
    prefixes = knowledge(lang, "infinitives", VerbForms).inflections.values()
    return {form, *map(form.removeprefix, prefixes)} - {""}


def _stems(form: str, endings: tuple[str, ...]) -> list[str]:
    stems = (form.removesuffix(ending) for ending in endings if form.endswith(ending))
    return sorted((stem for stem in stems if len(stem) > 1), key=len)


def _guesses(form: str, is_reflexive: bool, known: VerbForms, lang: str) -> Iterator[str]:
    yield _DICTIONARY.get_lemma(form, lang) or ""
    for stem in _stems(form, known.reflexive_endings if is_reflexive else known.endings):
        # An infinitive of this stem, or another form of it that the dictionary does list.
        for ending in (*known.stem_endings, *known.endings):
            yield _DICTIONARY.get_lemma(stem + ending, lang) or ""
