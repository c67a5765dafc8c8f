"""A stored article, together with the graph's names for its parts."""

from framekb.kb import articles
from framekb.kb.entities import entities_of
from framekb.kb.rdf.instances import SentenceNodes, kept_by_sentence
from framekb.kb.store import Store
from framekb.ontology.annotation import FrameInstance
from framekb.ontology.extraction import Filling


class Story:
    def __init__(self, store: Store, article_id: str) -> None:
        stored = articles.get(store, article_id)
        assert stored
        self.article, self.extraction = stored
        self.entities = entities_of(store, article_id)
        """The entity of each referent."""
        self._kept = kept_by_sentence(self.extraction)
        self._nodes: dict[int, SentenceNodes] = {}

    def nodes(self, sentence: int) -> SentenceNodes:
        if sentence not in self._nodes:
            self._nodes[sentence] = SentenceNodes(
                self.article.id,
                self.article.sentences[sentence],
                self._kept[sentence],
                self.entities,
            )
        return self._nodes[sentence]

    def instance(self, filling: Filling) -> FrameInstance:
        return self.article.sentences[filling.sentence].frames[filling.instance]

    def parties(self, filling: Filling) -> set[str]:
        """The entities that fill an instance's roles, and its speaker."""
        referents = [filling.stance.speaker, *(r for v in filling.values for r in v.referents)]
        return {self.entities[referent] for referent in referents if referent is not None}
