"""A gazetteer of continents, countries, regions and cities, and the words for their people.

`places.json.xz` is derived by `python -m framekb.pipeline.training.gazetteer`.
"""

import lzma
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from framekb.ontology.languages import LANGUAGES, knowledge
from framekb.ontology.names import fold

FILE = "places.json.xz"


class Place(Struct, frozen=True, array_like=True, gc=False):
    id: str
    """`wd:Q213`, `geonames:3067696`, or `iso:CZ-64` for a region that has neither."""
    name: str
    kind: Literal["continent", "country", "region", "city"]
    country: str
    """Its ISO 3166-1 code."""
    population: int
    """0 if it is not known."""
    region: str = ""
    """The ISO 3166-2 code of a region, or of a city's region where that is known."""
    is_capital: bool = False


class Gazetteer(Struct, frozen=True):
    places: list[Place]
    names: dict[str, tuple[int, ...]]
    """The places that bear each spelling."""
    countries: dict[str, dict[str, str]]
    """Each country's name, by language and ISO code."""


class _Unread(Struct, frozen=True):
    """A `Gazetteer` whose entries are decoded when they are asked for, as few of them ever are."""

    places: list[Raw]
    names: dict[str, Raw]
    countries: dict[str, dict[str, str]]


class PlaceWords(Struct, frozen=True, forbid_unknown_fields=True):
    home: tuple[str, ...] = ()
    """The countries that news in the language is mostly about."""
    names: dict[str, tuple[str, ...]] = {}
    """What the press calls a country, beyond its official names, by ISO code."""
    demonyms: dict[str, str] = {}
    """The stems of each country's adjective, with commas between them."""
    endings: tuple[str, ...] = ("",)
    """What may follow such a stem."""
    citizens: dict[str, str] = {}
    """Whole words for a country's citizen, where they are not its adjective."""
    after_country: tuple[str, ...] = ()
    """Endings that make a demonym of any country's name."""


@lru_cache(maxsize=50_000)
def spelling(name: str) -> str:
    """`name` as it is looked up: U.S. and US are one, and so are Hong Kong and Hongkong."""
    return fold(name).removeprefix("the ").replace(" ", "")


def places_named(name: str) -> list[Place]:
    """The places that bear `name`, a base form in any of the languages."""
    return list(_bearers(spelled)) if (spelled := spelling(name)) in _gazetteer().names else []


def places_in(text: str) -> list[Place]:
    """The places that the runs of capitalised words in `text` could name."""
    return [
        p for run in re.findall(r"[A-Z][\w.]*(?: [A-Z][\w.]*)*", text) for p in places_named(run)
    ]


def is_place(name: str) -> bool:
    """Whether some place bears `name`. Many towns share theirs with people and firms."""
    return spelling(name) in _gazetteer().names


def country_name(code: str, lang: str = "en") -> str | None:
    countries = _gazetteer().countries
    return countries.get(lang, countries["en"]).get(code)


def country_of_demonym(word: str, lang: str) -> str | None:
    """The name in `lang` of the country that `word` derives from: Czechia for Czech."""
    code = _demonyms(lang).get(word.casefold()) if lang in LANGUAGES else None
    return country_name(code, lang) if code else None


def place_words(lang: str) -> PlaceWords:
    return knowledge(lang, "places", PlaceWords)


@cache
def _demonyms(lang: str) -> dict[str, str]:
    words = place_words(lang)
    derived = {
        name + ending: code
        for ending in words.after_country
        for code, official in _gazetteer().countries[lang].items()
        for name in (official, *words.names.get(code, ()))
    }
    listed = {
        stem.strip() + ending: code
        for table, endings in ((words.demonyms, words.endings), (words.citizens, ("",)))
        for code, stems in table.items()
        for stem in stems.casefold().split(",")
        for ending in endings
    }
    return derived | listed


@cache
def _bearers(spelled: str) -> list[Place]:
    known = _gazetteer()
    numbers = msgspec.json.decode(known.names[spelled], type=list[int])
    return [msgspec.json.decode(known.places[number], type=Place) for number in numbers]


@cache
def _gazetteer() -> _Unread:
    packed = files(__package__).joinpath(FILE).read_bytes()
    return msgspec.json.decode(lzma.decompress(packed), type=_Unread)
