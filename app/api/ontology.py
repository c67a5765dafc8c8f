"""The OWL ontology, as a file or in owlready2, and drawings of its frames."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from os import PathLike as AnyPath
from pathlib import Path
from typing import IO, TYPE_CHECKING

from pyoxigraph import Quad, RdfFormat, serialize

from framekb.api.inputs import PathLike
from framekb.api.outputs import replacing
from framekb.kb.export.base import checked_base, rebased, rebased_iri
from framekb.kb.export.rdf import as_turtle
from framekb.kb.export.rdfxml import as_rdfxml
from framekb.ontology import inventory
from framekb.ontology.errors import FramekbError, Notice, Report, require_choice, warn
from framekb.ontology.owl.definitions import with_definitions
from framekb.ontology.owl.document import ontology_triples
from framekb.ontology.owl.terms import ONTOLOGY
from framekb.ontology.relations import Relations, built_in, news_frames
from framekb.ontology.vocabulary import ONTOLOGY_PREFIXES

if TYPE_CHECKING:
    import owlready2

Frames = str | Iterable[str]
Output = PathLike | IO[bytes]

SYNTAXES = {"rdfxml": (".owl", ".rdf", ".xml"), "turtle": (".ttl",), "jsonld": (".jsonld", ".json")}
DRAWINGS = {"svg": (".svg",), "dot": (".dot", ".gv")}


def load_ontology(
    frames: Frames = "all", *, framenet: PathLike | None = None, base: str = ""
) -> "owlready2.Ontology":
    """The ontology of `all` frames, the `news` set or named ones, in a world of its own.

    `framenet` is a release's folder, for definitions. `KnowledgeBase.ontology` adds facts.
    """
    return Document(frames, framenet, base, warn).load(built_in())


def write_ontology(
    output: Output,
    frames: Frames = "all",
    *,
    format: str | None = None,
    framenet: PathLike | None = None,
    base: str = "",
    report: Report = warn,
) -> None:
    """Write the same to a binary stream, or to a path, whose suffix may give the format."""
    Document(frames, framenet, base, report).write(output, format, built_in())


def draw_frame(
    frame: str,
    output: Output | None = None,
    *,
    format: str | None = None,
    depth: int = 1,
) -> str:
    """The frames within `depth` relations of `frame`, as SVG or DOT. `output` gets a copy."""
    from framekb.ontology.owl import drawing
    from framekb.ontology.owl.neighbourhood import neighbourhood

    draw = drawing.svg if _format(output, format, DRAWINGS) == "svg" else drawing.dot
    picture = draw(neighbourhood(inventory.framenet(), frame, depth))
    if output is not None:
        with _opened(output) as stream:
            stream.write(picture.encode())
    return picture


class Document:
    """The options that shape an ontology, checked before anything is written."""

    def __init__(
        self,
        frames: Frames,
        release: PathLike | None,
        base: str,
        report: Report,
        *,
        with_graph: bool = False,
    ) -> None:
        self._inventory, self._base, self._report = inventory.framenet(), checked_base(base), report
        given = [frames] if isinstance(frames, str) else list(frames)
        self._sets = {"all", "news"}.intersection(given)
        self._named: list[str] = []
        for name in (name for name in given if name not in self._sets):
            try:
                self._named.append(self._inventory.frame(name).name)
            except FramekbError:
                if not with_graph or self._sets:
                    raise
                self._named.append(name)  # The slice refuses it, unless it is the user's own.
        if release is not None:
            self._define(Path(release))

    @property
    def only(self) -> tuple[str, ...]:
        """The frames that a knowledge base's slice is held to. A set takes the whole."""
        return () if self._sets else tuple(self._named)

    def load(self, relations: Relations, graph: Iterable[Quad] = ()) -> "owlready2.Ontology":
        from framekb.ontology.owl.hermit import load

        return load(self._triples(relations, graph), rebased_iri(ONTOLOGY, self._base))

    def write(
        self,
        output: Output,
        format_: str | None,
        relations: Relations,
        graph: Iterable[Quad] = (),
        outside: Path | None = None,
    ) -> None:
        syntax = _format(output, format_, SYNTAXES)
        prefixes = {name: rebased_iri(iri, self._base) for name, iri in ONTOLOGY_PREFIXES.items()}
        with _opened(output, outside) as stream:
            triples = self._triples(relations, graph)
            if syntax == "rdfxml":
                as_rdfxml(triples, stream, prefixes, self._report)
            elif syntax == "turtle":
                as_turtle(triples, stream, prefixes)
            else:
                serialize(triples, stream, RdfFormat.JSON_LD)

    def _triples(self, relations: Relations, graph: Iterable[Quad]) -> Iterator[Quad]:
        frames = self._inventory.frames.keys() & self._named
        if "all" in self._sets:
            frames.update(self._inventory.frames)
        if "news" in self._sets:
            frames.update(news_frames(relations))
        return rebased(ontology_triples(self._inventory, frames, relations, graph), self._base)

    def _define(self, folder: Path) -> None:
        from framekb.pipeline.formats.framenet import read_inventory

        release = read_inventory(folder, report=self._report)
        if missing := self._inventory.frames.keys() - release.frames.keys():
            problem = f"lacks {len(missing):,} of FrameNet 1.7's frames, which get no definition"
            self._report(Notice(str(folder), problem))
        self._inventory = with_definitions(self._inventory, release)


def _format(output: Output | None, given: str | None, known: Mapping[str, tuple[str, ...]]) -> str:
    """The format that is given, else that of the path, else the first one."""
    if given or not isinstance(output, str | AnyPath):
        require_choice("format", given := given or next(iter(known)), known)
        return given
    by_suffix = {suffix: name for name, suffixes in known.items() for suffix in suffixes}
    for suffix in reversed(Path(output).suffixes[-2:]):  # the last may be a compression's
        if suffix.lower() in by_suffix:
            return by_suffix[suffix.lower()]
    raise FramekbError(
        f"the name {output} gives no format; end it in one of {', '.join(by_suffix)},"
        " or name the format"
    )


def _opened(output: Output, outside: Path | None = None) -> AbstractContextManager[IO[bytes]]:
    if isinstance(output, str | AnyPath):
        return replacing(Path(output), outside=outside)
    return nullcontext(output)
