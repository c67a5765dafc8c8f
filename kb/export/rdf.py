"""The graph as Turtle, N-Triples and N-Quads."""

import re
from collections.abc import Iterable, Mapping
from typing import IO

from pyoxigraph import Quad, RdfFormat, serialize

from framekb.kb.export.base import prefixes, rebased, rebased_text
from framekb.kb.export.job import Job
from framekb.kb.export.mending import mended

# A string has no backslash before a full stop but one that is itself escaped.
_ENDS_IN_A_STOP = re.compile(rb"\b([a-z]+):((?:[^\s\\]|\\\S)*?\\\.)(?=\s)")


def write_turtle(job: Job, output: IO[bytes]) -> None:
    as_turtle(rebased(job.quads(), job.base), output, prefixes(job.base))


def as_turtle(quads: Iterable[Quad], output: IO[bytes], namespaces: Mapping[str, str]) -> None:
    def in_full(name: re.Match[bytes]) -> bytes:
        return b"<%b%b>" % (namespaces[name[1].decode()].encode(), name[2].replace(b"\\", b""))

    # `authority:Acme_Inc\.` is good Turtle, but rdflib cannot read it.
    def mend(lines: bytes) -> bytes:
        return _ENDS_IN_A_STOP.sub(in_full, lines) if b"\\." in lines else lines

    with mended(output, mend) as stream:
        serialize(quads, stream, RdfFormat.TURTLE, prefixes=dict(namespaces))


def write_ntriples(job: Job, output: IO[bytes]) -> None:
    output.writelines(rebased_text(job.quads(), job.base))


def write_nquads(job: Job, output: IO[bytes]) -> None:
    """All is in one graph, which the base names, so that a server can replace it as a whole."""
    output.writelines(rebased_text(job.quads(), job.base, graph=job.base))
