"""Finding where a text spells an erased name, in any case, inflection or folded form."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from msgspec import Struct

from framekb.kb.erasure.tombstones import Kind, Tombstone, Tombstones
from framekb.kb.linking.words import linking_words
from framekb.ontology.annotation import Span
from framekb.ontology.declension import declension, owner, stem
from framekb.ontology.languages import LANGUAGES
from framekb.ontology.morphology import strip_particles
from framekb.ontology.names import fold, name_words, tidy

MASK = "█"
WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u00ad\u200b-\u200d\u2060])*")

_NAMING: tuple[Kind, ...] = ("given", "family", "whole")
_ROLES: tuple[Kind, ...] = (*_NAMING, "sole", "particle")
_INSIDE = range(3, 8)
"""The lengths of name that are sought inside a word, where names are run into other words."""


class Hit(Struct, frozen=True):
    """Neighbouring words of the name."""

    span: Span
    is_full: bool
    is_family: bool
    is_sole: bool


def dictionary_forms(word: str) -> set[str]:
    """What is hashed of a word of a name, so that an article in any language can be searched."""
    return {form for lang in LANGUAGES for form in _own_forms(word, lang)}


@lru_cache(maxsize=100_000)
def _own_forms(word: str, lang: str) -> frozenset[str]:
    word = tidy(word)
    stems = [f"{lang}:{fold(stem(word.lower(), lang))}"] if declension(lang).cases else []
    return frozenset([fold(word), *stems])


@lru_cache(maxsize=100_000)
def _forms_in_text(word: str, lang: str) -> frozenset[str]:
    word = tidy(word)
    bases = {word, owner(word.lower(), lang) or word, strip_particles(word, lang)}
    bases.add(word.removesuffix(linking_words(lang).plural) or word)
    if not name_words(lang).capitals and not word.isascii():
        bases |= {word[at : at + size] for size in _INSIDE for at in range(len(word) - size + 1)}
    return frozenset(form for base in bases for form in _own_forms(base, lang))


def _roles(stone: Tombstone, forms: frozenset[str]) -> set[Kind]:
    return {role for role in _ROLES if any(stone.has(role, form) for form in forms)}


def roles_in_name(stone: Tombstone, word: str, lang: str) -> set[Kind]:
    """What a word of a referent's name, which is in its base form, is in the erased one."""
    return _roles(stone, _own_forms(word, lang))


def named_in(stones: Tombstones, texts: Iterable[tuple[str, str]]) -> set[int]:
    """The erasures whose surname is in any of some texts, each given with its language."""
    words = {(word, lang) for text, lang in texts for word in WORD.findall(text)}
    forms = {form for word, lang in words for form in _forms_in_text(word, lang)}
    return {n for form in forms for role in ("family", "whole") for n in stones.having(role, form)}


def hits(stone: Tombstone, text: str, lang: str) -> list[Hit]:
    found = []
    for run in _runs(stone, text, lang):
        if naming := [(span, roles) for span, roles in run if roles.intersection(_NAMING)]:
            roles = {role for _, own in naming for role in own}
            is_full = "whole" in roles or (len(naming) > 1 and roles >= {"given", "family"})
            span = naming[0][0][0], naming[-1][0][1]
            found.append(Hit(span, is_full, "family" in roles, "sole" in roles))
    return found


def _runs(stone: Tombstone, text: str, lang: str) -> Iterator[list[tuple[Span, set[Kind]]]]:
    run: list[tuple[Span, set[Kind]]] = []
    for word in WORD.finditer(text):
        roles = _roles(stone, _forms_in_text(word[0], lang))
        belongs = roles or (len(word[0]) == 1 and word[0].isupper())
        if run and not (belongs and len(text[run[-1][0][1] : word.start()].strip()) < 2):
            yield run
            run = []
        if belongs:
            run.append((word.span(), roles))
    yield run


def spells(stone: Tombstone, text: str, lang: str) -> bool:
    """Whether `text` holds the full name."""
    return any(hit.is_full for hit in hits(stone, text, lang))


def readable(address: str) -> str:
    """An id or a URL with its words as they are read, those in camel case included."""
    plain = unquote(address)
    return f"{plain} / {re.sub('(?<=[a-z])(?=[A-Z])', ' ', plain)}"


def masked(text: str, spans: Iterable[Span]) -> str:
    """Of the same length, so that offsets stay as they are."""
    for start, end in spans:
        text = text[:start] + MASK * (end - start) + text[end:]
    return text


def blanked(text: str) -> str:
    """Broken so that a page can wrap it, and evenly, so that no word's length shows."""
    return ((MASK * 7 + " ") * len(text))[: len(text) - 1] + MASK if text else ""


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)
