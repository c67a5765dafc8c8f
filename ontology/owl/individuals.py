"""A knowledge base's triples, made fit for OWL 2 DL."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from pyoxigraph import Literal, NamedNode, Quad

from framekb.ontology.owl.relations import bounded, is_functional
from framekb.ontology.owl.triples import axiom, local_name, term
from framekb.ontology.relations import Relations
from framekb.ontology.vocabulary import vocabulary


class Individuals:
    """Passes triples through, and learns which `frames` and `roles` they need declared."""

    def __init__(self, relations: Relations) -> None:
        self.frames: set[str] = set()
        self.roles: set[str] = set()
        self._functional = {term(f"kb:{n}") for n, r in relations.items() if is_functional(r)}

    def triples(self, quads: Iterable[Quad]) -> Iterator[Quad]:
        nodes: set[NamedNode] = set()
        predicates: set[NamedNode] = set()
        bounds: dict[NamedNode, dict[object, Literal]] = {term("kb:from"): {}, term("kb:to"): {}}
        rivals: dict[tuple[NamedNode, NamedNode], set[NamedNode]] = defaultdict(set)
        for subject, predicate, value, _ in quads:
            if not local_name(subject, "id"):
                continue  # frames and relations, which the ontology describes more fully
            for node in (subject, value):
                if node not in nodes and local_name(node, "id"):
                    nodes.add(node)
                    yield Quad(node, term("rdf:type"), term("owl:NamedIndividual"))
            predicates.add(predicate)
            if isinstance(value, Literal):
                value = _reasonable(value)
                if predicate in bounds:
                    bounds[predicate][subject] = value
            elif predicate in self._functional:
                rivals[subject, predicate].add(value)
            elif frame := local_name(value, "frame"):
                self.frames.add(frame)
            yield Quad(subject, predicate, value)
        self._learn_roles(predicates)
        firsts, lasts = bounds.values()
        for period, first in firsts.items():
            assert isinstance(period, NamedNode)
            yield from axiom(period, "rdf:type", bounded(first, lasts[period]))
        # Unless told that they differ, a reasoner concludes that two rival objects are one.
        for objects in rivals.values():
            for one, other in combinations(sorted(objects, key=str), 2):
                yield Quad(one, term("owl:differentFrom"), other)

    def _learn_roles(self, predicates: Iterable[NamedNode]) -> None:
        own = vocabulary().properties
        for predicate in predicates:
            if (role := local_name(predicate, "role")) or ((role := local_name(predicate, "claimed")) and f"kb:{role}" not in own):
                self.roles.add(role)


def _reasonable(value: Literal) -> Literal:
    """OWL 2 has no xsd:date, so a day becomes its first second."""
    if value.datatype == term("xsd:date"):
        return Literal(f"{value.value}T00:00:00", datatype=term("xsd:dateTime"))
    return value
