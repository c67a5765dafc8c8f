"""Whether an article speaks for or against an authority's record."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from framekb.kb.linking.words import linking_words
from framekb.kb.sightings import Sighting
from framekb.ontology.annotation import Article
from framekb.ontology.authority import Record
from framekb.ontology.languages import LANGUAGES
from framekb.ontology.names import fold
from framekb.ontology.places import Place, country_name, country_of_demonym

STEM = 6
"""Words are compared by so many letters, which joins "economy" and "economist" in any language."""


class Context:
    def __init__(self, article: Article, places: Iterable[Place], country: str) -> None:
        self.lang, self.country = article.lang, country
        self._article = article
        self._countries = {country_name(place.country) for place in places} - {None}

    def shared_words(self, record: Record) -> int:
        """How many telling words of the record's description are in the article."""
        return len(telling & self._stems) if (telling := _telling(record)) else 0

    def shares_country(self, record: Record) -> bool:
        of_demonyms = _nationalities(record.description)
        return any(c in of_demonyms or str(c) in record.description for c in self._countries)

    @cached_property
    def _stems(self) -> set[str]:
        return _stems(self._article.text)


def verdict(own: Sighting, record: Record) -> bool | None:
    """Whether what is said of a person fits the record. None if nothing can be compared."""
    if (born := own.dates.get("born_on")) and record.born:
        return born[:4] == record.born
    told = _stems(" ".join([*own.callings, *(t.name for t in own.ties if t.type != "LOC")]))
    if told & _telling(record):
        return True
    posts = (word for tie in own.ties if tie.type == "POST" for word in tie.name.lower().split())
    ours = fields_of([*own.callings, *posts])
    theirs = fields_of(re.findall(r"\w+", record.description.lower()))
    return bool(ours & theirs) if ours and theirs else None


@lru_cache(maxsize=20_000)
def _telling(record: Record) -> set[str]:
    return _stems(record.description) - _stems(record.name)


@lru_cache(maxsize=20_000)
def _nationalities(description: str) -> set[str | None]:
    return {country_of_demonym(word, "en") for word in re.findall(r"\w+", description)}


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[^\W\d]{2,}", text.lower())) - _empty()
    return {fold(word)[:STEM] for word in words if len(word) > 3 or not word.isascii()}


def fields_of(words: Iterable[str]) -> set[str]:
    return {field for word in words for field in _callings().get(word, ())}


@cache
def _empty() -> frozenset[str]:
    return frozenset().union(*(linking_words(a).empty for a in LANGUAGES))


@cache
def _callings() -> dict[str, set[str]]:
    # All languages together, since an article and a description need not share one.
    callings: dict[str, set[str]] = {}
    for lang in LANGUAGES:
        for field, words in linking_words(lang).fields.items():
            for word in words.split():
                callings.setdefault(word, set()).add(field)
    return callings
