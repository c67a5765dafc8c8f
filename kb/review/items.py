"""From leads to items: each side with its evidence, and the decisions that would settle it."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import asdict, replace

from framekb.kb.checking.findings import mentioned_in, side_of
from framekb.kb.identity.partition import Member
from framekb.kb.review import mixtures
from framekb.kb.review.agenda import Agenda
from framekb.kb.review.leads import BETWEEN_NAMESAKES
from framekb.kb.review.records import Item, ItemKind, ItemSide, Lead, Queue, Remedy
from framekb.kb.search.descriptions import article_count, description
from framekb.kb.store import Store
from framekb.ontology.shapes import Severity


def open_leads(store: Store, agenda: Agenda) -> list[Lead]:
    """Those that nobody has dismissed: by kind, and then the gravest first."""
    dismissed = {item for (item,) in store.db.execute("SELECT item FROM dismissals")}
    kinds, severities = get_args(ItemKind), get_args(Severity)
    return sorted(
        (lead for lead in agenda.leads.values() if lead.id not in dismissed),
        key=lambda own: (
            *(kinds.index(own.kind), severities.index(own.severity)),
            *(own.topic, own.reason, own.parties, own.id),
        ),
    )


def page(store: Store, agenda: Agenda, kind: ItemKind | None, limit: int, offset: int) -> Queue:
    found = open_leads(store, agenda)
    shown = [lead for lead in found if kind in (None, lead.kind)][offset : offset + limit]
    counts = {own: sum(lead.kind == own for lead in found) for own in get_args(ItemKind)}
    return Queue([item(store, lead) for lead in shown], counts)


def item(store: Store, lead: Lead) -> Item:
    sides = tuple(side for own in lead.sides if (side := _side(store, own)))
    if lead.kind != "merge":
        told, remedies = "; ".join(side.says for side in sides), list(_on_facts(lead, sides))
    else:
        told = " and ".join(side.entity.name for side in sides if side.entity)
        if lead.topic == "maybe_one":
            remedies = list(_on_pair(*lead.sides))
        else:
            sides, remedies = _on_mixture(store, sides[0])
    return Item(
        id=lead.id,
        kind=lead.kind,
        topic=lead.topic,
        severity=lead.severity,
        message=f"{lead.reason}: {told}".rstrip(".") + ".",
        sides=sides,
        remedies=(*remedies, *_dismissal(lead)),
    )


def _side(store: Store, id_: str) -> ItemSide | None:
    if not (side := side_of(store, id_)):
        return None
    if not side.entity:
        return ItemSide(**asdict(side))
    count = article_count(store, id_)
    described = description(store, id_, side.entity.type or "", count)
    return ItemSide(**asdict(side), description=described, articles=count)


def _on_facts(lead: Lead, sides: tuple[ItemSide, ...]) -> Iterator[Remedy]:
    stated = [side for side in sides if not side.entity]
    if lead.kind == "harmful":
        yield Remedy("approve", "Approve", {"fact": lead.sides[0]})
    for side in stated:
        label = f"Reject: {side.says}" if len(stated) > 1 else "Reject"
        yield Remedy("reject", label, {"fact": side.id})
    subjects = sorted({side.fact.subject.id or "" for side in stated if side.fact})
    if lead.topic in BETWEEN_NAMESAKES and len(subjects) == 2:
        merging, parting = _on_pair(*subjects)
        yield from (merging, parting) if lead.topic == "namesakes" else (merging,)


def _on_pair(one: str, other: str) -> tuple[Remedy, Remedy]:
    return (
        Remedy("merge", "They are one: merge", {"one": one, "other": other}),
        Remedy("keep_apart", "They are two: keep apart", {"one": one, "other": other}),
    )


def _on_mixture(store: Store, whole: ItemSide) -> tuple[tuple[ItemSide, ...], list[Remedy]]:
    sides, articles = [], []
    for field, members in mixtures.walks(store, whole.id).items():
        articles = _articles(store, members)
        ties = ", ".join(sorted({tie for member in members for tie in member.identity.ties})[:3])
        mentions = tuple(mentioned_in(store, whole.id, articles[0]))
        described = f"person in {field}: {ties}"
        sides.append(
            replace(whole, description=described, articles=len(articles), mentions=mentions)
        )
    label = "They are two: split the second off"
    return tuple(sides), [Remedy("split", label, {"entity": whole.id, "articles": articles})]


def _articles(store: Store, members: list[Member]) -> list[str]:
    query = (
        "SELECT a.id FROM identities i JOIN referents r ON r.identity = i.key"
        " JOIN articles a ON a.key = r.article WHERE i.digest = ?"
    )
    return sorted({own for m in members for (own,) in store.db.execute(query, [m.digest])})


def _dismissal(lead: Lead) -> Iterator[Remedy]:
    """A pair has `keep_apart` for this, and a harmful fact `approve`, which also releases it."""
    if lead.kind == "conflict" or lead.topic == "maybe_two":
        yield Remedy("dismiss", "This is fine", {"item": lead.id})
