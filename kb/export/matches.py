"""The facts, claims, sentences and frame instances that pass a selection's filters."""

import json
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain

from framekb.kb.export.stories import Story
from framekb.kb.facts import listing
from framekb.kb.facts.listing import Claim, Fact, Filters
from framekb.kb.facts.timeline import LAST
from framekb.kb.search.index import wanted
from framekb.kb.store import Store
from framekb.ontology.extraction import Filling
from framekb.ontology.inventory import framenet

_NAMING = (
    "key IN (SELECT article FROM identities i JOIN referents r ON r.identity = i.key"
    " WHERE i.entity IN (SELECT value FROM json_each(:entities)))"
)


class Matches:
    def __init__(self, store: Store, filters: Filters, frames: Collection[str]) -> None:
        listing.check_filters(store, filters)
        self._store, self._filters = store, filters
        self._frames = _with_descendants(frames)
        self._expressing = lru_cache(maxsize=4096)(self._places_of_frames)
        self.entities = wanted(store, filters["entity"]) if filters["entity"] else set()
        """Those that the filter `entity` means."""
        self._takes_instances = filters["min_sources"] <= 1 and not (
            filters["relation"] or filters["id"]
        )
        self._takes_sentences = self._takes_instances and not (frames or filters["min_confidence"])
        self.takes_whole_articles = self._takes_sentences and not filters["entity"]

    def facts(self) -> Iterator[Fact]:
        return filter(self._has_frame, listing.facts(self._store, self._filters, ended=True))

    def claims(self) -> Iterator[Claim]:
        return filter(self._has_frame, listing.claims(self._store, self._filters))

    def assertions(self) -> Iterator[Fact | Claim]:
        return chain(self.facts(), self.claims())

    def stories(self) -> Iterator[Story]:
        """The articles in which a sentence or an instance can match, in the order of their ids."""
        if not self._takes_instances:
            return
        filters = self._filters
        clauses = {
            "id = :article": filters["article"],
            _NAMING: filters["entity"],
            "date != '' AND date BETWEEN :since AND :last": filters["since"] or filters["until"],
        }
        where = " AND ".join(clause for clause, given in clauses.items() if given) or "1"
        values = {"last": filters["until"] + LAST, "entities": json.dumps(list(self.entities))}
        query = f"SELECT id FROM articles WHERE {where} ORDER BY id"
        for (article_id,) in self._store.db.execute(query, {**filters, **values}):
            yield Story(self._store, article_id)

    def sentences(self, story: Story) -> list[int]:
        """The sentences that match by themselves, and not for a frame or a fact in them."""
        if self.takes_whole_articles:
            return list(range(len(story.article.sentences)))
        mentions = story.extraction.mentions if self._takes_sentences else ()
        return sorted({m.sentence for m in mentions if story.entities[m.referent] in self.entities})

    def instances(self, story: Story) -> Iterator[Filling]:
        least = self._filters["min_confidence"]
        for filling in story.extraction.fillings:
            instance = story.instance(filling)
            if (
                (not self._frames or instance.frame in self._frames)
                # The graph has three decimals, and nothing for what was annotated.
                and (instance.confidence is None or round(instance.confidence, 3) >= least)
                and (not self.entities or self.entities & story.parties(filling))
            ):
                yield filling

    def is_empty(self) -> bool:
        return not any(self.assertions()) and not any(
            self.sentences(story) or any(self.instances(story)) for story in self.stories()
        )

    def _has_frame(self, found: Fact | Claim) -> bool:
        return not self._frames or any(
            (piece.sentence_start, piece.instance) in self._expressing(piece.article)
            for piece in found.evidence
            if piece.instance is not None
        )

    def _places_of_frames(self, article_id: str) -> set[tuple[int, int]]:
        story = Story(self._store, article_id)
        return {
            (story.article.sentences[filling.sentence].start, filling.instance)
            for filling in story.extraction.fillings
            if story.instance(filling).frame in self._frames
        }


def _with_descendants(frames: Collection[str]) -> set[str]:
    known = (name for name in frames if name in framenet().frames)
    return set(frames).union(*(framenet().descendants(name) for name in known))
