"""From each method's candidates to statements, with a confidence, a stance and a time."""

from collections import defaultdict
from collections.abc import Collection

from framekb.ontology.annotation import Span
from framekb.ontology.extraction import Mention, Stance, Statement
from framekb.ontology.relations import Relations
from framekb.pipeline.extraction.candidates import Candidate
from framekb.pipeline.extraction.confidence import THRESHOLD, confidence
from framekb.pipeline.extraction.constructions.constructicon import Constructicon, shipped
from framekb.pipeline.extraction.constructions.matcher import ConstructionMatcher
from framekb.pipeline.extraction.constructions.pairs import Scene, scenes
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.expectations import expected_names
from framekb.pipeline.extraction.overruling import standing
from framekb.pipeline.extraction.periods import Dated
from framekb.pipeline.extraction.stance import Judge
from framekb.pipeline.extraction.tenure import tenure
from framekb.pipeline.extraction.ways import WayMatcher

METHODS = ("frame", "words", "construction")


class StatementFinder:
    def __init__(
        self,
        relations: Relations,
        learned: Constructicon | None = None,
        methods: Collection[str] = METHODS,
    ) -> None:
        """With fewer `methods`, it keeps only what those find, to measure each one's part."""
        self._relations, self._methods = relations, methods
        self._learned = learned or shipped()
        self._ways = WayMatcher(relations)
        self._constructions = ConstructionMatcher(relations, self._learned.constructions)

    def groups(self, scene: Scene) -> list[list[Candidate]]:
        """A sentence's candidates, with those that propose the same statement together."""
        worded = list(self._ways(scene.discourse, scene.sentence))
        learned = [
            c
            for c in self._constructions(scene, worded)
            if not (_is_crossed(c, worded) or _skips_a_person(scene, c))
        ]
        if not worded and not learned:
            return []
        groups = defaultdict(list)
        for candidate in (*worded, *learned):
            if any(candidate.signs.get(method) for method in self._methods):
                ends = candidate.identities
                is_symmetric = self._relations[candidate.relation].symmetric
                key = candidate.relation, frozenset(ends) if is_symmetric else ends, candidate.at
                groups[key].append(candidate)
        kept = (
            standing(scene.discourse, self._relations[g[0].relation], g) for g in groups.values()
        )
        return list(filter(None, kept))

    def __call__(self, discourse: Discourse, judge: Judge) -> list[Statement]:
        if expected := expected_names(discourse, self._ways):
            discourse.read(expected)
        return [
            self._statement(discourse, judge, group, score)
            for scene in scenes(discourse)
            for group in self.groups(scene)
            if (score := confidence(self._learned, scene, group)) >= THRESHOLD
        ]

    def _statement(
        self, discourse: Discourse, judge: Judge, group: list[Candidate], score: float
    ) -> Statement:
        best = group[0]
        start, end, ended = tenure(discourse, best)
        relation, object_ = self._relations[best.relation], best.object
        return Statement(
            sentence=best.sentence,
            relation=best.relation,
            subject=best.subject.referent,
            subject_span=_evidence(discourse, best.subject),
            object=object_.period.start if isinstance(object_, Dated) else object_.referent,
            object_span=_evidence(discourse, object_),
            confidence=round(score, 3),
            stance=self._stance(judge, best),
            at=best.at.referent if best.at else None,
            start=start,
            end=end,
            ended=ended and bool(relation.said),
            instance=best.instance,
            methods=tuple(m for m in METHODS if any(c.signs.get(m) for c in group)),
        )

    def _stance(self, judge: Judge, candidate: Candidate) -> Stance:
        is_harmful = self._relations[candidate.relation].harmful
        parties = [] if is_harmful else [end.referent for end in candidate.mentions]
        return judge.stance(candidate.sentence, candidate.trigger, candidate.ends, parties)


def _is_crossed(candidate: Candidate, worded: list[Candidate]) -> bool:
    """Whether the words pair both its ends, but each with another: Leo and Leeds, in "Ada lives in
    Leeds and Leo in York"."""
    pairs = [c.identities for c in worded if c.relation == candidate.relation]
    subject, object_ = own = candidate.identities
    return (
        own not in pairs
        and any(p[0] == subject for p in pairs)
        and any(p[1] == object_ for p in pairs)
    )


def _skips_a_person(scene: Scene, candidate: Candidate) -> bool:
    """In "Swiss pilot Ada Moreno, engineer Leo Brandt", only Ada is said to be Swiss."""
    country, discourse = candidate.object, scene.discourse
    if not isinstance(country, Mention) or country.kind != "demonym":
        return False
    return any(
        country.span < name.span < candidate.subject.span
        and discourse.referents[name.referent].type == "PER"
        and name.referent != candidate.subject.referent
        and "," in scene.tree.sentence.text[name.span[1] : candidate.subject.span[0]]
        for name in discourse.named[scene.sentence].values()
    )


def _evidence(discourse: Discourse, end: Mention | Dated) -> Span:
    """Where the sentence names the referent, or else the words that stand for it."""
    if isinstance(end, Dated) or end.kind in ("name", "demonym"):
        return end.span
    names = discourse.named[end.sentence].values()
    return next((name.span for name in names if name.referent == end.referent), end.span)
