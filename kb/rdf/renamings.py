"""The roles that change name under Inheritance, from each frame to every one of its ancestors.

A name can change at one step and stay at the next, which no property path can follow.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from pyoxigraph import Quad

from framekb.kb.rdf.terms import about, term
from framekb.ontology.inventory import INHERITANCE, Inventory

_Role = tuple[str, str]
"""A frame, and a role's name there."""


def triples(inventory: Inventory) -> Iterator[Quad]:
    """One node serves all the frames that have the same name for an ancestor's role."""
    heirs = defaultdict(list)
    for (frame, own), (ancestor, inherited) in _renamed(inventory):
        heirs[ancestor, inherited, own].append(frame)
    for (ancestor, inherited, own), frames in sorted(heirs.items()):
        renaming = term(f"id:r-{ancestor}.{inherited}.{own}")
        yield from about(
            renaming,
            ("kb:ancestor", term(f"frame:{ancestor}")),
            ("kb:ancestorRole", term(f"role:{inherited}")),
            ("kb:ownRole", term(f"role:{own}")),
        )
        yield from (Quad(term(f"frame:{name}"), term("kb:renames"), renaming) for name in frames)


def _renamed(inventory: Inventory) -> Iterator[tuple[_Role, _Role]]:
    """A role that stands for several of one ancestor's has them all, its namesake too."""
    parents: dict[_Role, list[_Role]] = {}
    for link in inventory.relations:
        if link.kind == INHERITANCE:
            for above, below in link.elements:
                parents.setdefault((link.child, below), []).append((link.parent, above))

    @cache
    def ancestors(role: _Role) -> set[_Role]:
        return set(direct := parents.get(role, ())).union(*map(ancestors, direct))

    for role in parents:
        renaming = {frame for frame, name in ancestors(role) if name != role[1]}
        yield from ((role, above) for above in ancestors(role) if above[0] in renaming)
