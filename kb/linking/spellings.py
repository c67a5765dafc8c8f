"""Spellings of an organisation's name that differ by more than its key allows for."""

from functools import lru_cache
from itertools import pairwise

from framekb.kb.linking.words import linking_words
from framekb.ontology.names import fold, name_words
from framekb.ontology.places import places_named

LONGEST_COUNTRY = 4
"""In words."""


@lru_cache(maxsize=20_000)
def is_national(name: str, lang: str) -> bool:
    """Whether every country may have a body of this name: "Senate", "Finance Ministry"."""
    known, words = linking_words(lang), loose_key(fold(name), lang).split()
    return name.lower() in known.national or (len(words) == 2 and words[1] in known.turning_heads)


@lru_cache(maxsize=20_000)
def loose_key(key: str, lang: str) -> str:
    """One key for "US Tyre Makers Company" and "United States Tyre Maker"."""
    known, words = linking_words(lang), key.split()
    while len(words) > 2 and words[-1] in known.optional_ends:
        words.pop()
    if len(words) < 2:
        return key
    for size in range(min(LONGEST_COUNTRY, len(words) - 1), 0, -1):
        named = places_named(" ".join(words[:size]))
        if countries := [place.country for place in named if place.kind == "country"]:
            words[:size] = [countries[0].lower()]
            break
    for at, (head, linker) in enumerate(pairwise(words[:-1])):
        if head in known.turning_heads and linker in name_words(lang).linkers:
            words[at:] = [*words[at + 2 :], head]
            break
    words[-1] = words[-1].removesuffix(known.plural) or words[-1]
    return " ".join(known.spellings.get(word, word) for word in words)
