"""The relations that facts are made of, as relations.toml and users' own files define them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from framekb.ontology.errors import FramekbError
from framekb.ontology.extraction import EntityType
from framekb.ontology.languages import LANGUAGES, knowledge

Slot = Literal[
    "subject", "object", "self", "title", "time", "since",
    "of", "in", "at", "for", "to", "from", "with", "by", "as",
]  # fmt: skip
"""A word's arguments, named alike in every language. See pipeline/extraction/arguments/."""
EndType = Literal[EntityType, "DATE"]
Event = Literal["state", "start", "end"]


class Way(Struct, frozen=True, forbid_unknown_fields=True):
    """One way of expressing a relation: a word, and where its two ends stand."""

    subject: tuple[str, ...]
    object: tuple[str, ...]
    """Slots in lower case, and roles of `frames` with a capital."""
    words: str | dict[str, tuple[str, ...]] = ""
    """Lemmas by language, or the name of a list in each language's relations.toml.

    Opposites share a frame, so a frame alone counts only where there are no words.
    """
    frames: tuple[str, ...] = ()
    event: Event = "state"
    """Whether the word tells that the relation holds, began or ended."""
    subject_types: tuple[EndType, ...] = ()
    object_types: tuple[EndType, ...] = ()
    """Where they are narrower than the relation's."""
    unqualified: bool = False
    """Whether a qualifier voids it: a deputy chief, or a head of sales, leads no company."""
    without: tuple[Slot, ...] = ()
    """Slots that must be empty: to have traded in Spain since 1990 is not to date from then."""
    tells_types: bool = True
    """Whether an unknown name at one end can be taken to have that end's type."""
    named: str = ""
    not_named: str = ""
    """Lists of words, one of which the object's name or noun must have, or none of which an
    organisation's may: one joins a party as a member, and a company to work."""
    at_types: tuple[EndType, ...] = ("ORG",)
    at: tuple[Slot, ...] = ()
    """For a post, where to find the organisation or place. Without one there is no statement."""

    def __post_init__(self) -> None:
        for place in self.subject + self.object:
            if not place[:1].isupper() and place not in get_args(Slot):
                raise ValueError(
                    f"{place!r} is neither a Role nor one of {', '.join(get_args(Slot))}"
                )
            if place[:1].isupper() and not self.frames:
                raise ValueError(f"the role {place!r} needs `frames`; a slot is in lower case")
        if not self.words and not self.frames:
            raise ValueError("a way needs `words` or `frames`")
        if isinstance(self.words, str) and self.words and not any(map(self.words_in, LANGUAGES)):
            raise ValueError(f'no list is named {self.words!r}; write words.en = ["{self.words}"]')
        for lang in self.words if isinstance(self.words, dict) else ():
            if lang not in LANGUAGES:
                raise ValueError(f"words.{lang} is no language; write {', '.join(LANGUAGES)}")
        for name in filter(None, (self.named, self.not_named)):
            if not any(name in relation_words(lang).words for lang in LANGUAGES):
                raise ValueError(f"no language's relations.toml has a list named {name!r}")

    def words_in(self, lang: str) -> tuple[str, ...]:
        if isinstance(self.words, dict):
            return self.words.get(lang, ())
        return relation_words(lang).words.get(self.words, ())


class RelationWords(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    words: dict[str, tuple[str, ...]] = {}
    """Lemmas or forms, in lower case. `*` stands for the rest of a word, and further words of an
    entry must depend on one of them: "set up", "chief executive"."""
    former: frozenset[str] = frozenset()
    """Modifiers that say that something holds no longer."""
    neutral: frozenset[str] = frozenset()
    """Modifiers that are no part of a post's title, and do not qualify it."""
    lesser: frozenset[str] = frozenset()
    """Words before a title that make it a deputy's."""
    trailing: frozenset[str] = frozenset()
    """Words after a title that are part of it: secretary general."""
    voiding: frozenset[str] = frozenset()
    """Modifiers that make a noun mean something else: a son-in-law is no son."""
    portfolios: frozenset[str] = frozenset()
    """Words of the fields in titles. A name made of these alone is no organisation's."""
    respectively: frozenset[str] = frozenset()
    ownerless: frozenset[str] = frozenset()
    """Nouns that are said of the organisation under discussion without naming it again."""
    dayparts: frozenset[str] = frozenset()
    """Nouns that a date may hang on and still date their verb: "died Sunday night"."""

    @cached_property
    def asides(self) -> frozenset[str]:
        """All the modifiers that leave a title what it is."""
        return self.neutral | self.former


@cache
def relation_words(lang: str) -> RelationWords:
    return knowledge(lang, "relations", RelationWords)


class Relation(Struct, frozen=True, forbid_unknown_fields=True):
    subject: Annotated[tuple[EntityType, ...], Meta(min_length=1)]
    object: Annotated[tuple[EndType, ...], Meta(min_length=1)]
    says: str
    """A sentence with `{subject}` and `{object}` in it."""
    said: str = ""
    """The same for a fact that has ended. Without it, the relation cannot end."""
    schema: str = ""
    dbpedia: str = ""
    wikidata: str = ""
    """Counterparts. `^` in front means that one runs from our object to our subject."""
    symmetric: bool = False
    single: bool = False
    """Whether a subject can have only one object, as it has one day of birth."""
    covers_past: bool = False
    """Whether it is still listed after it has ended: a career is, and a marriage is not."""
    harmful: bool = False
    """Whether a wrong one would hurt someone. Nobody's word for it makes a fact, even a party's."""
    ways: tuple[Way, ...] = ()
    needs_word: bool = False
    """Whether a learned construction counts only in a sentence with a word of one of the `ways`.
    To receive something from a university is to have studied there only if it is a degree."""

    def __post_init__(self) -> None:
        for sentence in (self.says, self.said or self.says):
            if "{subject}" not in sentence or "{object}" not in sentence:
                raise ValueError(f"{sentence!r} needs both {{subject}} and {{object}}")


Relations = Mapping[str, Relation]


ARCHIVE_FRAMES = (
    "Being_born", "Being_employed", "Change_of_leadership", "Death", "Earnings_and_losses",
    "Education_teaching", "Employment_end", "Hiring", "Intentionally_create", "Lending",
    "Membership", "Participation", "People_by_origin", "People_by_vocation",
    "Personal_relationship", "Possession", "Product_line", "Residence", "Statement", "Trial",
    "Win_prize",
)  # fmt: skip
"""The frames that Gosko and Barzdins name, in their Table 3, of those that their agency used."""


def news_frames(relations: Relations) -> frozenset[str]:
    """The `news` frame set: the archive's frames, and those that express `relations`."""
    ways = (way for relation in relations.values() for way in relation.ways)
    return frozenset(ARCHIVE_FRAMES).union(*(way.frames for way in ways))


@cache
def built_in() -> Relations:
    return _decode(files(__package__).joinpath("relations.toml").read_text("utf-8"))


def with_own(text: str, source: str | Path = "relations") -> Relations:
    """The built-in relations and those that the TOML `text` defines."""
    try:
        own = _decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FramekbError(f"{source}: {error}") from error
    for name in own:
        if name in built_in() or not re.fullmatch("[a-z][a-z0-9_]*", name):
            raise FramekbError(f"{source}: {name!r} is taken, or not lower_case_with_underscores")
    return {**built_in(), **own}


def _decode(text: str) -> dict[str, Relation]:
    return msgspec.toml.decode(text, type=dict[str, Relation])


def with_seats(types: Iterable[EndType]) -> tuple[EndType, ...]:
    """News lets a place stand for the body that sits there: one works for the White House."""
    given = tuple(types)
    return (*given, "LOC") if "ORG" in given and "LOC" not in given else given
