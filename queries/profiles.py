"""All that is known of one entity, in plain sentences."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Literal

from msgspec import Struct, json

from framekb.kb.facts.around import Side, best_sourced, ranges_of
from framekb.kb.facts.listing import Claim, Fact, in_brief
from framekb.kb.facts.records import Named
from framekb.kb.roles import FrameRoles, frames_of
from framekb.kb.saying.wording import wording
from framekb.kb.search.descriptions import article_count, description
from framekb.kb.store import Store
from framekb.ontology.errors import require_choice
from framekb.queries.telling import tell
from framekb.queries.verbalising import Said

OTHER, CLAIMS, CLAIMS_MADE = "Other", "Claims", "Claims made"
_MARKS: dict[Side, str] = {"subject": "", "object": "^", "at": "@"}

_Ranges = list[tuple[Side, str]]


class Topic(Struct, frozen=True):
    title: str
    said: tuple[Said, ...]
    more: bool
    """Whether a later page has more."""


class Moment(Struct, frozen=True):
    date: str
    event: Literal["happened", "began", "ended"]
    fact: Said


class Profile(Struct, frozen=True, kw_only=True):
    entity: Named
    description: str
    aliases: tuple[str, ...]
    links: tuple[str, ...]
    articles: int
    topics: tuple[Topic, ...]
    """Facts alone."""
    claims: tuple[Topic, ...]
    """Those about the entity, and those that it made."""
    timeline: tuple[Moment, ...]
    """The dates of the facts in `topics`."""
    frames: tuple[FrameRoles, ...]


def profile(store: Store, entity: Named, topic: str, limit: int, offset: int) -> Profile:
    """Each topic has its `limit` best sourced sentences after the first `offset`."""
    assert entity.id and entity.type
    titles = [*wording().topics, OTHER, CLAIMS, CLAIMS_MADE]
    if topic:
        topic = next((title for title in titles if title.lower() == topic.lower()), topic)
        require_choice("topic", topic, titles)
    topics: list[Topic] = []
    claims: list[Topic] = []
    timeline: list[Moment] = []
    grouped = _by_topic(store, entity.id)
    for title in [topic] if topic else titles:
        is_claim = title in (CLAIMS, CLAIMS_MADE)
        ties = best_sourced(store, entity.id, grouped[title], offset + limit + 1, claims=is_claim)
        found = [in_brief(store, tie.key, entity.id) for tie in ties[offset : offset + limit]]
        found.sort(key=partial(_place, title))
        if said := tuple(tell(store, own) for own in found):
            (claims if is_claim else topics).append(Topic(title, said, len(ties) > offset + limit))
        if not is_claim:
            timeline += (m for pair in zip(found, said, strict=True) for m in _moments(*pair))
    query = "SELECT aliases, links FROM entities WHERE id = ?"
    lists = store.db.execute(query, [entity.id]).fetchone()
    aliases, links = (json.decode(listed, type=tuple[str, ...]) for listed in lists)
    articles = article_count(store, entity.id)
    return Profile(
        entity=entity,
        description=description(store, entity.id, entity.type, articles),
        aliases=aliases,
        links=links,
        articles=articles,
        topics=tuple(topics),
        claims=tuple(claims),
        timeline=tuple(sorted(timeline, key=lambda moment: moment.date)),
        frames=() if topic else tuple(frames_of(store, entity.id)),
    )


def _by_topic(store: Store, entity: str) -> dict[str, _Ranges]:
    titles = {entry: title for title, entries in wording().topics.items() for entry in entries}
    grouped: dict[str, _Ranges] = defaultdict(list)
    for side, relation in ranges_of(store, entity, _MARKS):
        grouped[titles.get(_MARKS[side] + relation, OTHER)].append((side, relation))
    grouped[CLAIMS] = ranges_of(store, entity, _MARKS, claims=True)
    grouped[CLAIMS_MADE] = ranges_of(store, entity, ["speaker"], claims=True)
    return grouped


def _place(title: str, found: Fact | Claim) -> int:
    """A birth is told before a death, however they are sourced."""
    order = [entry.lstrip("^@") for entry in wording().topics.get(title, ())]
    return order.index(found.relation) if order else 0


def _moments(found: Fact | Claim, said: Said) -> Iterator[Moment]:
    if found.object.type is None:
        yield Moment(found.object.name, "happened", said)
    elif found.start and found.start == found.end:
        yield Moment(found.start, "happened", said)
    else:
        if found.start:
            yield Moment(found.start, "began", said)
        if found.end:
            yield Moment(found.end, "ended", said)
