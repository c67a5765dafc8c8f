"""From what an editor asks about entities to an action and its summary, or to a refusal."""

import re
import unicodedata
from collections.abc import Collection

from msgspec import Struct

from framekb.kb.decisions.records import (
    LONGEST_NAME,
    EntityAction,
    KeepApart,
    Merge,
    Party,
    Rename,
    SetLink,
    Split,
)
from framekb.kb.decisions.standins import Use, core, party, sample, signs_of, uses_of
from framekb.kb.search.descriptions import KINDS
from framekb.kb.search.lookup import find_entity
from framekb.kb.store import Store
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError
from framekb.ontology.vocabulary import PREFIXES

_LINK = re.compile(
    r"wd:Q[1-9][0-9]*|geonames:[1-9][0-9]*|iso:[A-Z]{2}-[A-Z0-9]{1,3}"
    r"|authority:(?:[\w.~-]|%[0-9A-F]{2})+",
    re.ASCII,
)
_ADDRESSES = {
    "wikidata.org/wiki/": "wd:",
    **{
        PREFIXES[own].partition("//")[2].removeprefix("www."): f"{own}:"
        for own in ("wd", "geonames")
    },
}

Asked = tuple[EntityAction, str]


class _Entity(Struct, frozen=True):
    id: str
    name: str
    type: str
    uses: list[Use]

    @property
    def is_bare(self) -> bool:
        return all(use.identity.bare_in for use in self.uses)

    @property
    def weight(self) -> tuple[bool, int]:
        return not self.is_bare, len(self.uses)


def merge(store: Store, one: str, other: str) -> Asked:
    """The better reported is the first party, and keeps its id."""
    first, second = _two(store, one, other, "there is nothing to merge")
    types = {first.type, second.type}
    # The parser takes firms for places, and a firm's one-word name for a person's.
    is_misread = "ORG" in types and ("LOC" in types or first.is_bare or second.is_bare)
    if len(types) > 1 and not is_misread:
        kinds = (f"{own.name} is of the type {KINDS[own.type]}" for own in (first, second))
        raise FramekbError(f"{' and '.join(kinds)}, so they cannot be one entity")
    return Merge((_whole(store, first), _whole(store, second))), f"{second.name} is {first.name}"


def keep_apart(store: Store, one: str, other: str) -> Asked:
    """The better reported is the second party, and gets later mentions that could be either."""
    second, first = _two(store, one, other, "to make two of it, split it or undo its merge")
    parties = tuple(
        party(store, own.id, core(store, own.uses), signs_of(own.uses, but=rival.uses))
        for own, rival in ((first, second), (second, first))
    )
    return KeepApart(parties), f"{first.name} is not {second.name}"


def split(store: Store, entity: str, articles: Collection[str], name: str) -> Asked:
    own = _entity(store, entity)
    taken = _chosen(own, articles, name)
    chosen = set(taken)
    if not (rest := [use for use in own.uses if use not in chosen]):
        raise FramekbError(f"those are all the mentions of {own.name}; leave some to split it")
    if articles:
        signs = signs_of(taken, but=rest), signs_of(rest, but=taken)
    else:
        # The spelling finds the others, but a bare name is tied to nothing outside its article.
        bare = [use for use in taken if use.identity.bare_in]
        signs = {digest("name", taken[0].identity.name)}, set()
        taken = [*bare, *sample(use for use in taken if not use.identity.bare_in)]
    parties = (
        party(store, own.id, taken, signs[0]),
        party(store, own.id, core(store, rest), signs[1]),
    )
    where = f"{len(articles)} articles" if len(articles) > 1 else f"article {taken[0].article}"
    told = f" as {taken[0].identity.name}" * bool(name) + f" in {where}" * bool(articles)
    summary = f"{own.name}{told} is another {KINDS[own.type]}"
    return Split(parties, by_name=not articles), summary


def rename(store: Store, entity: str, name: str) -> Asked:
    own, name = _entity(store, entity), unicodedata.normalize("NFC", " ".join(name.split()))
    has_controls = any(unicodedata.category(char) in ("Cc", "Cs", "Cn") for char in name)
    if has_controls or len(name) > LONGEST_NAME or not any(map(str.isalnum, name)):
        raise FramekbError(
            f"{name[: LONGEST_NAME + 1]!r} cannot be a name; give up to {LONGEST_NAME} printable "
            "characters, with a letter or a digit among them"
        )
    return Rename((_whole(store, own),), name), f"{own.name} is called {name}"


def set_link(store: Store, entity: str, link: str | None) -> Asked:
    own, link = _entity(store, entity), None if link is None else _prefixed(link)
    summary = f"{own.name} is linked to {link or 'nothing'}"
    return SetLink((_whole(store, own),), link), summary


def _prefixed(given: str) -> str:
    link = re.sub(r"^[Qq](?=\d)", "wd:Q", given.strip())
    for address, prefix in _ADDRESSES.items():
        link = re.sub(rf"^https?://(?:www\.)?{re.escape(address)}(\w+)/?$", rf"{prefix}\1", link)
    if not _LINK.fullmatch(link):
        raise FramekbError(
            f"{given!r} cannot be a link; give a Wikidata id such as Q42, or a prefixed name such "
            "as geonames:2644688, iso:US-TX or authority:p-1041"
        )
    return link


def _chosen(own: _Entity, articles: Collection[str], name: str) -> list[Use]:
    if not articles and not name:
        raise FramekbError("give the articles or the spelling whose mentions are someone else's")
    taken = own.uses
    if name:
        spelt = unicodedata.normalize("NFC", name.strip())
        if not (taken := [use for use in taken if use.identity.name == spelt]):
            names = ", ".join(map(repr, sorted({use.identity.name for use in own.uses})))
            raise FramekbError(f"no article calls {own.name} {name!r} first; they use {names}")
    if missing := sorted(set(articles) - {use.article for use in taken}):
        raise FramekbError(
            f"the article {missing[0]!r} does not mention {name or own.name}; "
            f"`framekb mentions --entity {own.id}` lists those that do"
        )
    wanted = set(articles)
    return [use for use in taken if not wanted or use.article in wanted]


def _entity(store: Store, name_or_id: str) -> _Entity:
    found = find_entity(store, name_or_id)
    assert found.id and found.type
    if not (uses := uses_of(store, found.id)):
        raise FramekbError(f"no article mentions {found.name} ({found.id}) any more")
    return _Entity(found.id, found.name, found.type, uses)


def _two(store: Store, one: str, other: str, remedy: str) -> list[_Entity]:
    """The better reported first."""
    both = _entity(store, one), _entity(store, other)
    if both[0].id == both[1].id:
        raise FramekbError(f"{one!r} and {other!r} are the same entity, {both[0].name}; {remedy}")
    return sorted(both, key=lambda own: own.weight, reverse=True)


def _whole(store: Store, own: _Entity) -> Party:
    return party(store, own.id, core(store, own.uses))
