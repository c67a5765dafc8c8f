"""Word forms: what `<lang>/words.toml` says, and taking Korean suffixes off by it."""

import unicodedata
from functools import cache, lru_cache

from msgspec import Struct

from framekb.ontology.languages import knowledge

_LONGEST_PARTICLE = 5
_CLOSING = str.maketrans("ㄴㄹㅁㅂㅆ", "ᆫᆯᆷᆸᆻ")
"""From consonants as they are written alone to the same at the end of a syllable."""


class Particles(Struct, frozen=True, forbid_unknown_fields=True):
    """Suffixes of nouns. Many have one shape after a vowel and another after a consonant."""

    anywhere: frozenset[str]
    after_vowel: frozenset[str]
    after_consonant: frozenset[str]
    after_rieul: frozenset[str]
    """Those of `after_vowel` that follow ㄹ too."""
    stackable: frozenset[str]
    """Those that another particle may follow."""
    whole_words: tuple[str, ...]
    """Nouns, and last parts of nouns, that only seem to end in a particle."""


class Conjugation(Struct, frozen=True, forbid_unknown_fields=True):
    """Suffixes of verbs. A lone consonant, as in ㅂ니다, closes the syllable before it."""

    citation: str
    """What follows the stem in the dictionary form."""
    endings: tuple[str, ...]
    """Those that follow the stem, or a tense."""
    linked_endings: tuple[str, ...]
    """Those that follow the stem's linking form."""
    tenses: tuple[str, ...]
    """Those that follow the stem."""
    linked_tenses: tuple[str, ...]
    links: dict[str, str]
    """How a linking form ends, and how its stem does."""
    stems: dict[str, str]
    """Irregular stems as an ending leaves them, and as the dictionary has them."""


class WordForms(Struct, frozen=True, forbid_unknown_fields=True):
    abbreviations: frozenset[str] = frozenset()
    """In lower case, less the last full stop. They end no sentence."""
    last_abbreviations: frozenset[str] = frozenset()
    """Those that may end a sentence, as initials may."""
    firm_ends: frozenset[str] = frozenset()
    """Those that close a firm's name, so that a capital after them mostly opens a sentence."""
    after_firms: frozenset[str] = frozenset()
    """Words with a capital that show that it does not: "Acme Inc. Chairman Ada Moreno"."""
    before_numbers: frozenset[str] = frozenset()
    """Abbreviations that are words too, and so count only before a number."""
    continuations: frozenset[str] = frozenset()
    """Words that begin no sentence, in a script with no capitals to show it."""
    openers: frozenset[str] = frozenset()
    """Common first words, which show that such a word or an ordinal ended the sentence before."""
    dotted_ordinals: bool = False
    """Whether "14." may be "14th"."""
    clitics: frozenset[str] = frozenset()
    """What may touch a name across an apostrophe and not be part of it."""
    names_inflect: bool = False
    infinitives: tuple[str, ...] = ()
    """How verbs' lemmas end. The dictionary knows no tags, and offers verbs for nouns too."""
    fixed_words: frozenset[str] = frozenset()
    """Words that only seem to have a suffix."""
    uninflected: frozenset[str] = frozenset()
    """Parts of speech whose words are their own lemmas."""
    lemmas: dict[str, dict[str, str]] = {}
    """By part of speech and form, the lemmas that the general methods get wrong."""
    particles: Particles | None = None
    conjugation: Conjugation | None = None


@cache
def word_forms(lang: str) -> WordForms:
    return knowledge(lang, "words", WordForms)


@lru_cache(maxsize=50_000)
def strip_particles(word: str, lang: str) -> str:
    """A noun without its particles: 서울에서는 is 서울. In other languages, `word` itself."""
    known = word_forms(lang)
    if known.particles is None:
        return word
    particles, is_outermost = known.particles, True
    while not word.endswith(particles.whole_words) and word not in known.fixed_words:
        cuts = (
            cut
            for cut in range(max(1, len(word) - _LONGEST_PARTICLE), len(word))
            if (is_outermost or word[cut:] in particles.stackable)
            and _may_follow(word[cut - 1], word[cut:], particles)
        )
        if (cut := next(cuts, None)) is None:
            break
        word, is_outermost = word[:cut], False
    return word


def _may_follow(syllable: str, suffix: str, particles: Particles) -> bool:
    closing = _closing_consonant(syllable)
    if suffix in particles.after_consonant:
        return closing != ""
    if suffix in particles.after_vowel:
        return not closing or (closing == "ᆯ" and suffix in particles.after_rieul)
    return suffix in particles.anywhere


def _closing_consonant(syllable: str) -> str | None:
    """Empty if a vowel ends the syllable, and None if the spelling does not tell."""
    return unicodedata.normalize("NFD", syllable)[2:] if "가" <= syllable <= "힣" else None


def verb_lemma(word: str, lang: str) -> str | None:
    """The dictionary form of a verb or an adjective, if `word` ends like one: 말했다 is 말하다."""
    rules = word_forms(lang).conjugation
    if rules is None:
        return None
    letters = _letters(word)
    ending = _longest(letters, rules.endings + rules.linked_endings)
    stem = letters.removesuffix(_letters(ending))
    linked = not ending or ending in rules.linked_endings
    while True:
        if linked and (link := _longest(stem, tuple(rules.links), whole=True)):
            stem = stem.removesuffix(_letters(link)) + _letters(rules.links[link])
        elif not ending:
            return None
        ending = _longest(stem, rules.tenses + rules.linked_tenses)
        if not ending or _composed(stem).endswith(tuple(rules.stems)):
            break
        stem, linked = stem.removesuffix(_letters(ending)), ending in rules.linked_tenses
    stem = _composed(stem)
    if irregular := max(filter(stem.endswith, rules.stems), key=len, default=""):
        stem = stem.removesuffix(irregular) + rules.stems[irregular]
    return stem + rules.citation if stem else None


def _longest(letters: str, suffixes: tuple[str, ...], whole: bool = False) -> str:
    """The longest of `suffixes` that ends `letters`. It may be all of them only if `whole`."""
    spelled = _by_letters(suffixes)
    ends = (letters[cut:] for cut in range(0 if whole else 1, len(letters)))
    return next((spelled[end] for end in ends if end in spelled), "")


@cache
def _by_letters(suffixes: tuple[str, ...]) -> dict[str, str]:
    return {_letters(suffix): suffix for suffix in suffixes}


def _letters(syllables: str) -> str:
    return unicodedata.normalize("NFD", syllables).translate(_CLOSING)


def _composed(letters: str) -> str:
    return unicodedata.normalize("NFC", letters)
