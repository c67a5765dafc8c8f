"""Which part of a knowledge base is wanted, and the triples of that part."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from pyoxigraph import NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.export.closure import closure
from framekb.kb.export.matches import Matches
from framekb.kb.export.whole import whole
from framekb.kb.facts.listing import Fact, Filters
from framekb.kb.facts.relations import relations_of
from framekb.kb.rdf.relations import shortcuts_of
from framekb.kb.rdf.terms import article_node, node, term
from framekb.kb.store import Store
from framekb.ontology.inventory import framenet


class Selection(Struct, frozen=True, kw_only=True):
    """The filters of `facts`, and frames. All must hold; with none, everything is selected."""

    entity: str = ""
    frames: tuple[str, ...] = ()
    """Any of these, or a frame that inherits from one."""
    relation: str = ""
    article: str = ""
    min_confidence: float = 0
    min_sources: int = 1
    since: str = ""
    until: str = ""
    id: str = ""
    """Of one fact or claim."""

    @property
    def is_everything(self) -> bool:
        return self == Selection()

    def require_frames(self, snapshot: Path) -> None:
        """Each is FrameNet's, or one of the user's own that has an instance."""
        graph = Graph.read_only(str(snapshot))
        for name in self.frames:
            if not any(graph.quads_for_pattern(None, None, term(f"frame:{name}"))):
                framenet().frame(name)  # which explains a name that is wrong

    def matches(self, store: Store) -> Matches:
        """What passes the filters. A filter that makes no sense is refused here."""
        filters = Filters(
            entity=self.entity,
            relation=self.relation,
            article=self.article,
            min_confidence=self.min_confidence,
            min_sources=self.min_sources,
            since=self.since,
            until=self.until,
            id=self.id,
        )
        return Matches(store, filters, self.frames)


def select(store: Store, snapshot: Path | None, selection: Selection) -> Iterator[Quad]:
    """What matches and all that it refers to, each triple once, in a repeatable order."""
    if selection.is_everything:
        return whole(store)
    assert snapshot
    return closure(Graph.read_only(str(snapshot)), _seeds(store, selection.matches(store)))


def _seeds(store: Store, matches: Matches) -> Iterator[NamedNode | Quad]:
    relations = relations_of(store)
    yield from map(node, sorted(matches.entities))
    for found in matches.assertions():
        yield node(found.id)
        if isinstance(found, Fact) and not found.ended and found.relation in relations:
            ends = (end.id or end.name for end in (found.subject, found.object))
            yield from shortcuts_of(found.relation, relations[found.relation], *ends)
    for story in matches.stories():
        if matches.takes_whole_articles:
            yield article_node(story.article.id)
        yield from (story.nodes(number).node for number in matches.sentences(story))
        for filling in matches.instances(story):
            yield story.nodes(filling.sentence).instances[filling.instance]
