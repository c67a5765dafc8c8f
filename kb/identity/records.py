"""An identity: a referent with what tells it from others, the same in every article that fits."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from framekb.kb.facts.timeline import agree
from framekb.kb.linking.links import Links, kind_of
from framekb.kb.linking.spellings import loose_key
from framekb.kb.sightings import Sighting
from framekb.ontology.digest import digest
from framekb.ontology.extraction import EntityType
from framekb.ontology.name_keys import name_key
from framekb.ontology.names import name_words

Trait = tuple[str, str]
"""Something of which an entity has one, and its value: `("born_on", "1941")`."""
Traits = frozenset[Trait]

UNLIKE = "not "
"""Opens the value of a link that the article speaks against."""
TIES = 3
"""Few are kept, so that the identities of a much-named person stay few."""
_LONGEST_LIFE = 123


class Mark(Struct, frozen=True, array_like=True, order=True, gc=False):
    """That a decision is anchored to a referent."""

    decision: int
    role: Literal["whole", "one", "taken", "other"]
    """Where it parts two, `other` is the second. The first is `taken` if chosen by article."""
    link: str = ""
    """The link that it sets."""

    def opposes(self, other: "Mark") -> bool:
        return self.decision == other.decision and self.role != other.role


class Identity(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    type: EntityType
    keys: tuple[str, ...]
    """The name's key in its own language, and then any looser ones."""
    aliases: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()
    """The keys of the aliases that could stand for it in another article."""
    traits: tuple[Trait, ...] = ()
    links: tuple[str, ...] = ()
    ties: tuple[str, ...] = ()
    bare_in: str = ""
    """The article, if the name is too short to mean the same person outside it."""
    is_party: bool = False
    """For such a name, whether a statement takes it for a person's."""
    marks: tuple[Mark, ...] = ()

    @property
    def is_loose(self) -> bool:
        """Whether it is a bare name whose company decides who it is, since no editor has."""
        return bool(self.bare_in) and not self.marks

    @property
    def is_taken(self) -> bool:
        """Whether it was split off by its article, and so tells nothing of its name elsewhere."""
        return any(mark.role == "taken" for mark in self.marks)

    def unmarked(self) -> "Identity":
        return replace(self, marks=()) if self.marks else self

    def role_in(self, decision: int) -> str:
        return next((mark.role for mark in self.marks if mark.decision == decision), "")

    def signs(self) -> tuple[set[str], set[str], set[str]]:
        """Digests of what may show which of two it is, the surest first."""
        return (
            {digest("trait", trait) for trait in self.traits if trait[0] != "gender"},
            {digest("name", self.name)},
            {digest("tie", tie) for tie in self.ties},
        )

    def blocks(self) -> Iterator[str]:
        """Two identities are compared only if they share one of these."""
        yield from self.links
        for mark in self.marks:
            yield from filter(None, (f"#{mark.decision}", mark.link))
        if self.bare_in or (self.type == "PER" and not self.keys):
            return
        for key in (*self.keys, *self.claims):
            yield tight(key)
            if self.type == "PER" and " " in key:
                yield family(key)

    def handles(self) -> set[str]:
        """The single words by which another article might name it."""
        words = self.keys[0].split() if self.keys and not self.bare_in else []
        if self.type == "PER" and len(words) > 1:
            return {word for word in (words[0], words[-1]) if len(word) > 1}
        # The parser often takes a firm or a village of one word for a person.
        is_mistaken = self.type == "ORG" or (self.type == "LOC" and not self.links)
        return set(words) if is_mistaken and len(words) == 1 else set()


def tight(key: str) -> str:
    """Air Bus and Airbus are one."""
    return key.replace(" ", "")


def family(key: str) -> str:
    return f"{key.rpartition(' ')[2]}, {key[0]}"


def conflicts(one: Traits, other: Traits) -> set[str]:
    """The traits that two cannot both have. A year fits any day in it."""
    found = {
        name
        for name, value in one
        for same, rival in other
        if name == same and value != rival and not _within(name, value, rival)
    }
    if one != other and (_is_no_life(one, other) or _is_no_life(other, one)):
        found |= {"born_on", "died_on"}
    return found


def _is_no_life(early: Traits, late: Traits) -> bool:
    """Whether the death in `late` comes before the birth in `early`, or too long after it."""
    births = [int(value[:4]) for name, value in early if name == "born_on"]
    deaths = [int(value[:4]) for name, value in late if name == "died_on"]
    return any(not 0 <= death - birth <= _LONGEST_LIFE for birth in births for death in deaths)


def is_date(trait: str) -> bool:
    return trait.endswith("_on")


def _within(name: str, value: str, rival: str) -> bool:
    if is_date(name):
        return agree(value, rival)
    return value.startswith(UNLIKE) and rival.startswith(UNLIKE)


def identity_of(seen: Sighting, links: Links, article_id: str, lang: str) -> Identity:
    referent = seen.referent
    keys = tuple(dict.fromkeys((referent.key, name_key(referent.name, referent.type, "en"))))
    if links.country:
        keys = tuple(f"{links.country.lower()} {key}" for key in keys)
    if referent.type == "ORG":
        keys = tuple(dict.fromkeys((*keys, loose_key(keys[-1], lang))))
    keys = tuple(filter(None, keys)) or (referent.name,)
    traits = [*seen.dates.items(), *((kind_of(link), link) for link in links.found)]
    traits += [(kind_of(link), UNLIKE + link) for link in links.refuted]
    is_person = referent.type == "PER"
    if is_person and referent.gender:
        traits.append(("gender", referent.gender))
    is_brief = is_person and is_short(keys[0], lang)
    ties = dict.fromkeys([*(tie.key for tie in seen.ties if is_person), *seen.callings[:1]])
    return Identity(
        name=referent.name,
        type=referent.type,
        # All that a linked surname has in common with others is its link.
        keys=() if is_brief and links.found else keys,
        aliases=tuple(sorted(referent.aliases)),
        claims=tuple(sorted(set(_claims(seen, lang)) - set(keys))),
        traits=tuple(sorted(traits)),
        links=links.found,
        ties=tuple(sorted(list(ties)[:TIES])),
        bare_in=article_id if is_brief and not links.found else "",
        is_party=is_brief and not links.found and bool(seen.ties or seen.dates),
    )


def is_short(key: str, lang: str) -> bool:
    """Whether a person's name is one word, with one initial at most."""
    words = [word for word in key.split() if word not in name_words(lang).generations] or [key]
    if not name_words(lang).capitals and not key.isascii():
        return len(tight(key)) < 2
    return len(words) == 1 or (len(words) == 2 and len(words[0]) == 1)


def _claims(seen: Sighting, lang: str) -> Iterator[str]:
    referent = seen.referent
    for alias in referent.aliases:
        if not (key := name_key(alias, referent.type, lang, referent.gender)):
            continue
        if referent.type == "PER":
            if " " in key and not is_short(key, lang):
                yield key
        elif sum(map(str.isupper, alias)) * 2 > len(alias) or (
            referent.type == "ORG" and referent.key.startswith(f"{key} ")
        ):
            yield key
