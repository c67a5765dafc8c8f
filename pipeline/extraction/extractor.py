"""The steps of extraction, in order."""

from collections.abc import Sequence
from typing import get_args

from framekb.ontology.annotation import Article
from framekb.ontology.correction import Correction
from framekb.ontology.digest import digest
from framekb.ontology.errors import require_choice
from framekb.ontology.extraction import Extraction, Filling, FrameSet
from framekb.ontology.relations import Relations, built_in, news_frames
from framekb.pipeline.extraction.constructions.constructicon import shipped
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.fillings import find_fillings
from framekb.pipeline.extraction.statements import StatementFinder

RULES = 3
"""Raise this when the same annotation would give another extraction."""


class Extractor:
    def __init__(self, frames: FrameSet = "all", relations: Relations | None = None) -> None:
        require_choice("frames", frames, get_args(FrameSet))
        self._frames, relations = frames, relations or built_in()
        self._statements = StatementFinder(relations)
        self._news = news_frames(relations)
        self.name = digest(RULES, shipped(), frames, relations)
        """Articles that were stored under another name are extracted again, though not parsed."""

    def __call__(self, article: Article, corrections: Sequence[Correction] = ()) -> Extraction:
        """`corrections` are those that made the annotation what it is."""
        discourse = Discourse(article, corrections)
        statements = [] if article.exemplar else self._statements(discourse)
        cited = {(statement.sentence, statement.instance) for statement in statements}
        cited |= {
            (own.sentence, index)
            for own in corrections
            for index, instance in enumerate(article.sentences[own.sentence].frames)
            if instance.target == own.target
        }
        fillings = [
            filling
            for filling in find_fillings(discourse)
            if self._keeps(article, filling) or (filling.sentence, filling.instance) in cited
        ]
        return Extraction(
            tuple(discourse.referents),
            tuple(discourse.mentions),
            tuple(fillings),
            tuple(statements),
        )

    def _keeps(self, article: Article, filling: Filling) -> bool:
        if self._frames == "news":
            return article.sentences[filling.sentence].frames[filling.instance].frame in self._news
        return self._frames == "all" or any(value.referents for value in filling.values)
