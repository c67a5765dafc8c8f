"""The entity that an editor means at one end of a fact. Only `new:` makes one, never a slip."""

from collections.abc import Sequence

from framekb.kb.decisions.parties import as_newcomer
from framekb.kb.decisions.records import LONGEST_NAME, Newcomer
from framekb.kb.facts.records import Named
from framekb.kb.search.lookup import NoSuchEntityError, find_entity, search
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError
from framekb.ontology.extraction import EntityType
from framekb.ontology.relations import EndType
from framekb.ontology.shapes import TYPE_NAMES

NEW = "new:"


def party(store: Store, text: str, end: str, allowed: Sequence[EndType]) -> str | Newcomer:
    """An entity's id, or a newcomer. `end` says which end it is, for messages."""
    types: list[EntityType] = [type_ for type_ in allowed if type_ != "DATE"]
    text = " ".join(text.split())
    if not text or not text.isprintable() or len(text) > LONGEST_NAME:
        raise FramekbError(f"{end} cannot be {text[:LONGEST_NAME]!r}; give a name or an id")
    if text.startswith(NEW):
        return _newcomer(text.removeprefix(NEW).strip(), end, types)
    found = _known(store, text, types)
    assert found.id and found.type
    if found.type not in types:
        raise _mistyped(end, types, f"{found.name} ({found.id})", found.type)
    return as_newcomer(store, found.id) or found.id


def _known(store: Store, text: str, types: list[EntityType]) -> Named:
    if "PER" not in types:  # the club or the town, whichever the relation takes
        hits = [hit for t in types for hit in search(store, text, type_=t) if hit.how == "exact"]
        text = hits[0].id if len(hits) == 1 else text
    try:
        return find_entity(store, text)
    except NoSuchEntityError as error:
        hint = f"For one that no article names, write {_as_new(text, types)}"
        error.args = (f"{error}\n{hint}",)
        raise


def _newcomer(text: str, end: str, types: list[EntityType]) -> Newcomer:
    given, _, name = text.partition(":")
    if given.upper() not in TYPE_NAMES:
        if len(types) > 1:
            raise FramekbError(f"{end} needs a type; write {_as_new(text, types)}")
        given, name = types[0], text
    if not any(map(str.isalnum, name)):
        raise FramekbError(f"{end} needs a name; write {_as_new('NAME', types)}")
    for type_ in types:
        if type_ == given.upper():
            return Newcomer(name.strip(), type_)
    raise _mistyped(end, types, name.strip(), given.upper())


def _as_new(name: str, types: list[EntityType]) -> str:
    prefixes = [f"{NEW}{type_}:" for type_ in types] if len(types) > 1 else [NEW]
    return " or ".join(repr(prefix + name) for prefix in prefixes)


def _mistyped(end: str, types: list[EntityType], who: str, type_: str) -> FramekbError:
    wanted = " or ".join(TYPE_NAMES[own] for own in types)
    return FramekbError(f"{end} must be {wanted}, and {who} is {TYPE_NAMES[type_]}")
