"""A knowledge base's triples, made fit for OWL 2 DL."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from pyoxigraph import Literal, NamedNode, Quad

from framekb.ontology.owl.relations import bounded, is_functional
from framekb.ontology.owl.terms import declared_role
from framekb.ontology.owl.triples import axiom, local_name, term
from framekb.ontology.relations import Relations
from framekb.ontology.vocabulary import vocabulary


class Individuals:
    """Passes triples through, declares the `roles` that they use, and notes their `frames`."""

    def __init__(self, relations: Relations) -> None:
        self.frames: set[str] = set()
        self.roles: set[str] = set()
        self._functional = {term(f"kb:{n}") for n, r in relations.items() if is_functional(r)}

    def triples(self, quads: Iterable[Quad]) -> Iterator[Quad]:
        nodes: set[NamedNode] = set()
        seen: set[object] = set()
        of_role = {term("kb:role"), term("claimed:role")}
        firsts: dict[NamedNode, Literal] = {}
        lasts: dict[NamedNode, Literal] = {}
        bounds = {term("kb:from"): firsts, term("kb:to"): lasts}
        rivals: dict[tuple[NamedNode, NamedNode], set[NamedNode]] = defaultdict(set)
        for quad in quads:
            subject, predicate, value = quad.subject, quad.predicate, quad.object
            own = local_name(subject, "id")
            if not isinstance(subject, NamedNode) or not own or own.startswith("r-"):
                continue  # frames, relations and renamed roles: the ontology says more of them
            for node in (subject, value):
                if isinstance(node, NamedNode) and node not in nodes and local_name(node, "id"):
                    nodes.add(node)
                    yield Quad(node, term("rdf:type"), term("owl:NamedIndividual"))
            if (used := value if predicate in of_role else predicate) not in seen:
                seen.add(used)
                yield from self._new_role(used)
            if isinstance(value, Literal):
                value = _reasonable(value)
                if predicate in bounds:
                    bounds[predicate][subject] = value
            elif predicate in self._functional and isinstance(value, NamedNode):
                rivals[subject, predicate].add(value)
            elif frame := local_name(value, "frame"):
                self.frames.add(frame)
            yield Quad(subject, predicate, value)
        for period, first in firsts.items():
            yield from axiom(period, "rdf:type", bounded(first, lasts[period]))
        # Unless told that they differ, a reasoner concludes that two rival objects are one.
        for objects in rivals.values():
            for one, other in combinations(sorted(objects, key=str), 2):
                yield Quad(one, term("owl:differentFrom"), other)

    def _new_role(self, property_: object) -> Iterator[Quad]:
        claimed = local_name(property_, "claimed")
        role = local_name(property_, "role") or claimed
        if role and role not in self.roles and f"kb:{claimed}" not in vocabulary().properties:
            self.roles.add(role)
            yield from declared_role(role)


def _reasonable(value: Literal) -> Literal:
    """OWL 2 has no xsd:date, so a day becomes its first second."""
    if value.datatype == term("xsd:date"):
        return Literal(f"{value.value}T00:00:00", datatype=term("xsd:dateTime"))
    return value
