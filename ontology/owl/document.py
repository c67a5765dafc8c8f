"""The ontology's parts, put together."""

from collections.abc import Collection, Iterable, Iterator

from pyoxigraph import Quad

from framekb.ontology.inventory import Inventory
from framekb.ontology.owl.frames import framenet_terms
from framekb.ontology.owl.individuals import Individuals
from framekb.ontology.owl.relations import properties
from framekb.ontology.owl.terms import declarations
from framekb.ontology.relations import Relations


def ontology_triples(
    inventory: Inventory, frames: Collection[str], relations: Relations, graph: Iterable[Quad] = ()
) -> Iterator[Quad]:
    """The vocabulary, relations and frames, and a slice of a `graph` with the frames it uses."""
    yield from declarations()
    yield from properties(relations)
    individuals = Individuals(relations)
    yield from individuals.triples(graph)
    yield from framenet_terms(inventory, individuals.frames.union(frames), individuals.roles)
