"""The steps of extraction, in order."""

from collections.abc import Sequence
from typing import get_args

from framekb.ontology.annotation import Article
from framekb.ontology.correction import Correction
from framekb.ontology.digest import digest
from framekb.ontology.errors import require_choice
from framekb.ontology.extraction import Extraction, FrameSet
from framekb.ontology.relations import Relations, built_in, news_frames
from framekb.pipeline.extraction.constructions.constructicon import shipped
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.fillings import find_fillings
from framekb.pipeline.extraction.needs import needed_frames
from framekb.pipeline.extraction.stance import Judge
from framekb.pipeline.extraction.statements import StatementFinder

RULES = 8
"""Raise this when the same annotation would give another extraction."""


class Extractor:
    def __init__(self, frames: FrameSet = "all", relations: Relations | None = None) -> None:
        require_choice("frames", frames, get_args(FrameSet))
        self.frames, self.relations = frames, relations or built_in()
        self._statements = StatementFinder(self.relations)
        self._news = news_frames(self.relations)
        self.name = digest(RULES, shipped(), frames, self.relations)
        """Articles that were stored under another name are extracted again."""
        self.needs = needed_frames(self._news, shipped()) if frames == "news" else None
        """The frames whose roles it reads, or None for all: any role may hold an entity."""

    def __call__(self, article: Article, corrections: Sequence[Correction] = ()) -> Extraction:
        """`corrections` are those that made the annotation what it is."""
        discourse = Discourse(article, corrections)
        judge = Judge(discourse)
        statements = [] if article.exemplar else self._statements(discourse, judge)
        cited = {(statement.sentence, statement.instance) for statement in statements}
        cited |= {
            (own.sentence, index)
            for own in corrections
            for index, instance in enumerate(article.sentences[own.sentence].frames)
            if instance.target == own.target
        }
        wanted = (self._read(discourse, number, cited) for number in range(len(discourse.trees)))
        fillings = [
            filling
            for filling in find_fillings(discourse, judge, wanted)
            if self.frames != "entities"
            or any(value.referents for value in filling.values)
            or (filling.sentence, filling.instance) in cited
        ]
        return Extraction(
            tuple(discourse.referents),
            tuple(discourse.mentions),
            tuple(fillings),
            tuple(statements),
        )

    def _read(
        self, discourse: Discourse, sentence: int, cited: set[tuple[int, int | None]]
    ) -> list[int]:
        """The instances of a sentence that may be kept."""
        is_news = self.frames == "news"
        any_may = self.frames == "all" or (not is_news and discourse.has_referents(sentence))
        return [
            index
            for index, instance in enumerate(discourse.article.sentences[sentence].frames)
            if any_may or (is_news and instance.frame in self._news) or (sentence, index) in cited
        ]
