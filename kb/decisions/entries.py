"""Checking what an editor types for a fact, and making a decision's action of it."""

from datetime import date
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from framekb.kb.decisions import parties, wordings
from framekb.kb.decisions.anchors import Text
from framekb.kb.decisions.ends import party
from framekb.kb.decisions.records import Add, Anchor, Edit, Entry, Newcomer, Promote, Wording
from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.records import Assertion, Evidence, Named, Tenure
from framekb.kb.facts.relations import relations_of
from framekb.kb.facts.timeline import LAST, checked_date
from framekb.kb.search.lookup import find_entity
from framekb.kb.store import Store
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, require_choice
from framekb.ontology.relations import EndType, Relation

_AT: tuple[EndType, ...] = ("ORG", "LOC")


class Typed(Struct, frozen=True):
    """A fact in an editor's words. Entities are ids, names, or `new:` and a name."""

    subject: str
    relation: str
    object: str
    at: str = ""


def addition(store: Store, typed: Typed, tenure: Tenure) -> Add:
    wording = _wording(store, typed)
    known = store.row("SELECT ended FROM assertions WHERE id = ?", wording.assertion.id)
    # To add what is known to have ended is to say that it holds. Else later news may yet end it.
    if tenure.ended is None and not tenure.end and known and known[0]:
        tenure = replace(tenure, ended=False)
    return Add((), Entry(wording, _checked(store, typed.relation, tenure)))


def edit(store: Store, old: Fact | Claim, changes: dict[str, str], tenure: Tenure) -> Edit:
    """`changes` are fields of `Typed`. A value that is the same as before is no change."""
    if isinstance(old, Claim):
        raise FramekbError(f"{old.id} is a claim; promote it first, or reject it and add a fact")
    before = Typed(_text(old.subject), old.relation, _text(old.object), _text(old.at))
    typed = replace(before, **changes)
    relation = _relation(store, typed.relation)
    if "at" not in changes and "POST" not in relation.object:
        typed = replace(typed, at="")
    wording, had = _wording(store, typed), Tenure(old.start or "", old.end or "", old.ended)
    tenure = tenure.apart_from(had)
    entries = [action.entry for action in wordings.entries_for(store, old.id)]
    wrong = wordings.wordings_of(store, old.id)
    is_replaced = _as_stored(store, wording) != old.id
    if is_replaced:
        tenure = _inherited(had, tenure, relation, wording.assertion)
    elif tenure == Tenure():
        raise FramekbError(f"that changes nothing in {old.id}; `approve` vouches for it as it is")
    tenure = _checked(store, typed.relation, tenure, had)
    rests_on = [*map(_quoted, islice(old.evidence, wordings.ARTICLES_ANCHORED))]
    rests_on += [anchor for entry in entries for anchor in entry.rests_on]
    if not all(entry.rests_on for entry in entries):
        rests_on = []  # it was an editor's word, which needs no text
    entry = Entry(_in_place(store, wording, wrong), tenure, tuple(dict.fromkeys(rests_on)))
    return Edit(wrong if is_replaced else (), entry, _articles(old))


def promotion(store: Store, claim: Fact | Claim) -> Promote:
    if isinstance(claim, Fact):
        raise FramekbError(f"{claim.id} is a fact already; `approve` vouches for it")
    if claim.polarity == "negative" or claim.modality == "denied":
        raise FramekbError(
            f"{claim.id} says that something is not so, and promoting it would assert the opposite;"
            " if that is true all the same, state it with `add-fact` (add_fact)"
        )
    return Promote(wordings.wordings_of(store, claim.id), _articles(claim))


def require_new(store: Store, decision: int, entry: Entry) -> None:
    """Once the decision is enforced: nobody known may have been taken for a newcomer."""
    found = parties.introduce(store, decision, entry.wording.newcomers)
    for own in entry.wording.newcomers:
        if own.type != "POST" and parties.is_reported(store, entity := found[own.placeholder]):
            raise FramekbError(
                f"{own.name!r} is not new: articles name {find_entity(store, entity).name},"
                f" {entity}. Give that id, or a fuller name if this is a namesake"
            )


def _text(named: Named | None) -> str:
    return (named.id or named.name) if named else ""


def _articles(found: Fact | Claim) -> tuple[str, ...]:
    return tuple(dict.fromkeys(piece.article for piece in found.evidence))


def _quoted(evidence: Evidence) -> Anchor:
    return Anchor(evidence.article, digest(evidence.sentence), (0, 0), "", "")


def _in_place(store: Store, wording: Wording, wrong: tuple[Wording, ...]) -> Wording:
    """An entity that stays is anchored where the wrong fact was, so a split takes both one way."""
    anchors = [anchor for own in wrong for anchor in own.anchors]
    texts = {article: Text(store, article) for article in {own.article for own in anchors}}
    kept = [
        replace(anchor, entity=entity)
        for anchor in anchors
        if (entity := texts[anchor.article].locate(anchor)) in wording.assertion.entities and entity
    ]
    placed = {anchor.entity for anchor in kept}
    others = (anchor for anchor in wording.anchors if anchor.entity not in placed)
    return replace(wording, anchors=tuple(dict.fromkeys((*kept, *others))))


def _as_stored(store: Store, wording: Wording) -> str:
    """The id that it has, where editors named its entities before."""
    now = {own.placeholder: parties.entity_of(store, own) for own in wording.newcomers}
    return wording.assertion.renamed(now).in_order(relations_of(store)).id


def _inherited(had: Tenure, given: Tenure, relation: Relation, own: Assertion) -> Tenure:
    """The dates of the wrong fact go to the right one, as far as that can have them."""
    if own.is_dated:
        return given
    is_over = had.ended and _can_end(relation) and given.ended is None
    keeps_end = is_over or not had.ended
    return Tenure(
        (had.start or None) if given.start is None else given.start,
        (had.end or None) if given.end is None and keeps_end else given.end,
        True if is_over else given.ended,
    )


def _relation(store: Store, name: str) -> Relation:
    require_choice("the relation", name, relations := relations_of(store))
    return relations[name]


def _can_end(relation: Relation) -> bool:
    return bool(relation.said) or relation.covers_past


def _checked(store: Store, name: str, tenure: Tenure, had: Tenure | None = None) -> Tenure:
    """An end that has passed means that the fact has ended."""
    relation = _relation(store, name)
    if relation.object == ("DATE",) and (tenure.start or tenure.end or tenure.ended):
        raise FramekbError(f"{name} has no start or end; its date is its object")
    if tenure.ended and not _can_end(relation):
        raise FramekbError(f"{name} cannot end; if the fact is wrong, reject it")
    for option, day in (("start", tenure.start), ("end", tenure.end)):
        if day:
            checked_date(option, day)
    start = had.start if had and tenure.start is None else tenure.start
    if start and tenure.end and start > tenure.end + LAST:
        raise FramekbError(f"the end, {tenure.end}, is before the start, {start}")
    if tenure.end and tenure.ended is None and _can_end(relation):
        return replace(tenure, ended=tenure.end <= date.today().isoformat() or None)
    return tenure


def _wording(store: Store, typed: Typed) -> Wording:
    name, relation = typed.relation, _relation(store, typed.relation)
    if typed.at and "POST" not in relation.object:
        raise FramekbError(f"`at` is where a post is held, and {name} has no post as its object")
    day = typed.object.strip()
    is_dated = relation.object == ("DATE",) or ("DATE" in relation.object and day[:1].isdigit())
    if is_dated and checked_date(f"the object of {name}", day) > date.today().isoformat():
        raise FramekbError(f"the object of {name} cannot be {day}, which is in the future")
    ends = {"subject": party(store, typed.subject, f"the subject of {name}", relation.subject)}
    if not is_dated:
        ends["object"] = party(store, typed.object, f"the object of {name}", relation.object)
    if typed.at:
        ends["at"] = party(store, typed.at, "where a post is held", _AT)
    if ends["subject"] == ends.get("object"):
        raise FramekbError("the subject and the object are the same entity")
    ids = {end: own if isinstance(own, str) else own.placeholder for end, own in ends.items()}
    known = (own for own in ends.values() if isinstance(own, str))
    return Wording(
        Assertion(ids["subject"], name, ids.get("object", day), is_dated, ids.get("at", "")),
        tuple(anchor for own in known for anchor in wordings.anchors_for(store, own)),
        tuple(own for own in ends.values() if isinstance(own, Newcomer)),
    )
