"""FrameNet's frames as classes, so that a query can follow Inheritance."""

from collections.abc import Iterator

from pyoxigraph import Quad

from framekb.kb.rdf import renamings
from framekb.ontology.inventory import framenet
from framekb.ontology.owl.frames import classes


def triples() -> Iterator[Quad]:
    yield from classes(framenet(), framenet().frames)
    yield from renamings.triples(framenet())
