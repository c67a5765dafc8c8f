"""The whole of training: constructions, then weights from what they find in held-out folds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError
from framekb.ontology.relations import Relations
from framekb.pipeline.evaluation.facts import Gold
from framekb.pipeline.extraction.confidence import THRESHOLD, confidence, signs, surroundings
from framekb.pipeline.extraction.constructions.constructicon import Constructicon
from framekb.pipeline.extraction.statements import StatementFinder
from framekb.pipeline.extraction.ways import WayMatcher
from framekb.pipeline.training.constructions import rules
from framekb.pipeline.training.constructions.lessons import Lesson, lessons
from framekb.pipeline.training.constructions.weights import (
    Proposal,
    general_weights,
    specific_weights,
)

FOLDS = 5


class Band(Struct, frozen=True):
    """The held-out statements whose confidence lies in one tenth of the scale."""

    count: int
    confidence: float
    right: float


class Validation(Struct, frozen=True):
    """On held-out gold articles, before claims are set apart. Optional facts are not counted."""

    precision: float
    recall: float
    bands: tuple[Band, ...]

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


class Trainer:
    def __init__(
        self, gold: Sequence[tuple[Article, Gold]], news: Iterable[Article], relations: Relations
    ) -> None:
        if not gold:
            raise FramekbError("there are no gold articles to learn from")
        self._relations = relations
        self._lang = Counter(article.lang for article, _ in gold).most_common(1)[0][0]
        given = [each for each in (*gold, *((a, None) for a in news)) if each[0].lang == self._lang]
        self._required = sum(not f.optional for _, own in given if own for f in own.facts)
        ways = WayMatcher(relations)
        self._lessons: list[Lesson] = [
            lesson
            # Runs of ten, because neighbouring passages come from one document.
            for number, (article, own) in enumerate(given)
            for lesson in lessons(article, own, number // 10 % FOLDS, ways, relations)
        ]
        self._examples = rules.examples(self._lessons, relations)

    def train(self) -> tuple[Constructicon, Validation]:
        proposals = list(self._proposals())
        constructions = (
            *rules.learn(self._examples, self._lang),
            *rules.learn_wordless(self._examples),
        )
        validation = self._validate(list(self._held_out(proposals)))
        general, specific = general_weights(proposals), specific_weights(proposals)
        return Constructicon(self._lang, constructions, general, specific), validation

    def _proposals(self) -> Iterator[Proposal]:
        """Every candidate whose truth is known, by constructions that never saw its sentence."""
        for fold in range(FOLDS):
            learned = tuple(rules.learn(self._examples, self._lang, without_fold=fold))
            finder = StatementFinder(self._relations, Constructicon(self._lang, learned))
            for lesson in (lesson for lesson in self._lessons if lesson.fold == fold):
                for group in finder.groups(lesson.scene):
                    if (holds := lesson.holds(group)) is not None:
                        around = surroundings(lesson.scene, group)
                        yield Proposal(lesson, group, signs(group), around, holds)

    def _held_out(self, proposals: Sequence[Proposal]) -> Iterator[tuple[Proposal, float]]:
        """Each proposal, with the confidence that the other folds' weights give it."""
        for fold in range(FOLDS):
            others = [each for each in proposals if each.lesson.fold != fold]
            if len({each.holds for each in others}) < 2:
                raise FramekbError(
                    f"{len(proposals)} candidates are too few to learn from; give some hundreds "
                    "of gold articles, some of which state none of their `annotated` relations"
                )
            weights = Constructicon(
                self._lang, (), general_weights(others), specific_weights(others)
            )
            for each in (each for each in proposals if each.lesson.fold == fold):
                yield each, confidence(weights, each.lesson.scene, each.group)

    def _validate(self, scored: Sequence[tuple[Proposal, float]]) -> Validation:
        judged = [
            (each.lesson.facts(each.relation, each.group[0].subject, each.group[0].object), score)
            for each, score in scored
            if each.lesson.gold and each.relation in each.lesson.gold.annotated
        ]
        kept = [facts for facts, score in judged if score >= THRESHOLD]
        found = {id(fact) for facts in kept for fact in facts if not fact.optional}
        wrong = kept.count([])
        bands = []
        for tenth in range(10):
            if own := [(bool(f), score) for f, score in judged if min(int(score * 10), 9) == tenth]:
                right, total = map(sum, zip(*own, strict=True))
                bands.append(Band(len(own), total / len(own), right / len(own)))
        precision = len(found) / (len(found) + wrong or 1)
        return Validation(precision, len(found) / (self._required or 1), tuple(bands))
