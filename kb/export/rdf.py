"""The graph in RDF's own syntaxes."""

from typing import IO

from pyoxigraph import RdfFormat, serialize

from framekb.kb.export.base import prefixes, rebased
from framekb.kb.export.job import Job


def write_turtle(job: Job, output: IO[bytes]) -> None:
    serialize(rebased(job.quads(), job.base), output, RdfFormat.TURTLE, prefixes=prefixes(job.base))


def write_ntriples(job: Job, output: IO[bytes]) -> None:
    serialize(rebased(job.quads(), job.base), output, RdfFormat.N_TRIPLES)
