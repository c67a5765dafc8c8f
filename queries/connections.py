"""The chains of facts between two entities, and an entity's neighbours."""

import heapq
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from msgspec import Struct

from framekb.kb.facts.around import Tie, best_sourced, between, ranges_of
from framekb.kb.facts.records import Named
from framekb.kb.facts.relations import relations_of
from framekb.kb.search.index import fame
from framekb.kb.search.lookup import by_id
from framekb.kb.store import Store
from framekb.queries.telling import tell_row
from framekb.queries.verbalising import Said

if TYPE_CHECKING:
    import networkx as nx

FAN_OUT = 100
"""How many of an entity's facts are followed, the best sourced first."""
TIES_A_SIDE = 1500
"""How many facts are read outwards from each end."""
_THROUGH_A_PLACE, _PER_DOUBLING = 3.0, 0.1
"""What passing through an entity costs, in steps. To share a country says next to nothing."""
_DETOUR = 2.0
"""How many steps worse than the best a chain may be."""
_PATHS_WEIGHED = 12


class Neighbour(Struct, frozen=True):
    entity: Named
    facts: tuple[Said, ...]
    """Those that tie it to the entity before it, the best sourced first."""


class Chain(Struct, frozen=True):
    start: Named
    steps: tuple[Neighbour, ...]


def neighbours(store: Store, entity: Named, limit: int, offset: int) -> list[Neighbour]:
    assert entity.id
    wanted, read = offset + limit, offset + limit
    # Several facts may lead to one neighbour.
    while True:
        ties = _ties(store, entity.id, read := read * 2)
        others = list(dict.fromkeys(_other(tie, entity.id) for tie in ties))
        if len(others) >= wanted or len(ties) < read:
            return [_step(store, entity.id, other) for other in others[offset:wanted]]


def connect(store: Store, one: Named, other: Named, limit: int, max_steps: int) -> list[Chain]:
    """The best chains first. Only the surroundings of the two ends are read."""
    import networkx as nx

    assert one.id and other.id
    ends = one.id, other.id
    toll = cache(partial(_toll, store, ends))
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(ends)

    def add(tie: Tie) -> float:
        doubt = (1 - tie.confidence) / 2 + 1 / (2 * tie.sources + 2)
        cost = 1 + doubt + (toll(tie.subject) + toll(tie.object)) / 2
        known = graph.get_edge_data(tie.subject, tie.object, {"cost": cost})
        graph.add_edge(tie.subject, tie.object, cost=min(cost, known["cost"]))
        return cost

    for tie in between(store, *ends):
        add(tie)
    for end in ends:
        queue, done, read = [(0.0, 0, end)], set(ends) - {end}, 0
        while queue and read < TIES_A_SIDE:
            so_far, steps, entity = heapq.heappop(queue)
            if entity not in done and steps < max_steps - 1 + (entity == end):
                done.add(entity)
                for tie in _ties(store, entity, FAN_OUT):
                    heapq.heappush(queue, (so_far + add(tie), steps + 1, _other(tie, entity)))
                    read += 1
    return [
        Chain(one, tuple(_step(store, *pair) for pair in pairwise(path)))
        for path in islice(_paths(graph, *ends, max_steps, limit), limit)
    ]


def _paths(
    graph: "nx.Graph[str]", start: str, goal: str, max_steps: int, limit: int
) -> Iterator[list[str]]:
    import networkx as nx

    if not nx.has_path(graph, start, goal):
        return
    best = None
    paths = nx.shortest_simple_paths(graph, start, goal, weight="cost")
    for path in islice(paths, limit + _PATHS_WEIGHED):
        cost = nx.path_weight(graph, path, "cost")
        if best and cost > best + _DETOUR:
            return
        # Where two of its entities are tied directly, the rest is a digression.
        if len(path) - 1 <= max_steps and graph.subgraph(path).size() < len(path) + (not best):
            best = best or cost
            yield path
    if not best and len(path := nx.shortest_path(graph, start, goal)) - 1 <= max_steps:
        yield path


def _ties(store: Store, entity: str, limit: int) -> list[Tie]:
    """No dates, and a post leads to where it is held: two presidents are not thereby tied."""
    relations = relations_of(store)
    ranges = [
        (side, name)
        for side, name in ranges_of(store, entity, ("subject", "object", "at"))
        if "DATE" not in relations[name].object
        and (side != "object" or "POST" not in relations[name].object)
    ]
    return best_sourced(store, entity, ranges, limit)


def _toll(store: Store, ends: tuple[str, str], entity: str) -> float:
    if entity in ends or not (named := by_id(store, entity)):
        return 0
    return _THROUGH_A_PLACE * (named.type in ("LOC", "POST")) + _PER_DOUBLING * fame(store, entity)


def _other(tie: Tie, entity: str) -> str:
    return tie.object if tie.subject == entity else tie.subject


def _step(store: Store, entity: str, other: str) -> Neighbour:
    named = by_id(store, other)
    assert named
    facts = (tell_row(store, tie.key, entity) for tie in between(store, entity, other))
    return Neighbour(named, tuple(facts))
