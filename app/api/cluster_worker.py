"""What a node of a cluster does with a batch of articles. Nothing here knows of Ray."""

import socket
from functools import cache, lru_cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct

from framekb.api.analysis import Analysed, Analyst
from framekb.api.faults import analyse_all_that_can_be
from framekb.api.parsing import load_parser
from framekb.kb.packing import pack, unpack
from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice
from framekb.ontology.extraction import FrameSet
from framekb.ontology.relations import Relations
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.parser.folder import SHIPPED


class Outcome(Struct, frozen=True):
    analysed: list[Analysed]
    notices: list[Notice]
    refusal: str = ""
    """Why the node cannot do the work."""


class _Setup(Struct, frozen=True):
    folder: str
    """Empty for the shipped model, which each installation has in a place of its own."""
    model: str
    frames: FrameSet
    relations: Relations


def describe(analyst: Analyst) -> tuple[str, bytes]:
    """What `work` needs to do as `analyst` does. The first part is readable by any version."""
    parser, extractor = analyst.parser, analyst.extractor
    folder = "" if parser.folder.resolve() == SHIPPED.resolve() else str(parser.folder.resolve())
    return release(), pack(_Setup(folder, parser.name, extractor.frames, extractor.relations))


def work(wanted_release: str, setup: bytes, articles: bytes) -> bytes:
    """From packed articles to their packed `Outcome`."""
    notices: list[Notice] = []
    try:
        analyst, given = _analyst(wanted_release, setup), unpack(articles, list[Article])
        analysed = list(analyse_all_that_can_be(analyst, given, notices.append))
    except FramekbError as error:
        return pack(Outcome([], [], f"on the node {socket.gethostname()}, {error}"))
    return pack(Outcome(analysed, notices))


@cache
def release() -> str:
    """The version, with a digest of the code and rules, since two checkouts can share a version."""
    folders = (import_module(f"framekb.{name}").__path__[0] for name in ("ontology", "pipeline"))
    files = (file for folder in folders for file in sorted(Path(folder).rglob("*")))
    sources = [file.read_bytes() for file in files if file.suffix in (".py", ".toml", ".json")]
    return f"{version('framekb')} ({digest(sources)[:8]})"


@lru_cache(maxsize=1)
def _analyst(wanted_release: str, packed: bytes) -> Analyst:
    if release() != wanted_release:
        raise FramekbError(
            f"framekb is {release()}, but here it is {wanted_release}; "
            "install the same on every node"
        )
    setup = unpack(packed, _Setup)
    remedy = f"copy this machine's model {setup.model} to {setup.folder or SHIPPED} on every node"
    try:
        parser = load_parser(setup.folder or None, workers=1)
    except FramekbError as error:
        raise FramekbError(f"the model is missing or not whole; {remedy}") from error
    if parser.name != setup.model:
        raise FramekbError(f"the model is {parser.name}; {remedy}")
    return Analyst(parser, Extractor(setup.frames, setup.relations))
