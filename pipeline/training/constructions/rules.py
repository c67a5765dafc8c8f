"""Constructions from labelled pairs, by C6.0-F."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from framekb.ontology.relations import Relations
from framekb.pipeline.extraction.constructions.constructicon import Construction
from framekb.pipeline.extraction.constructions.features import Description
from framekb.pipeline.extraction.constructions.matcher import fits
from framekb.pipeline.learners import C60, MEMBER
from framekb.pipeline.training.constructions.lessons import Lesson

_BY_DEMONYM = ("citizen_of", "based_in")
"""To a news desk, "Swedish" tells neither where someone was born nor where they live."""
_TELLING = ("DEMONYM", "FROM", "TO")
"""Objects whose kind says so much that a construction needs no words."""
_MIN_WORDLESS_LAPLACE = 0.65
_ANCHORS = ("wording", "between")
"""A construction starts with one of these, which tie the two ends together by words. A bare path
would take "a critic of Acme" for "a director of Acme"."""
_DETAILS = ("subject", "object", "via", "frame", "near", "name", "steps")
_MIN_LAPLACE, _MIN_RIGHT, _MAX_CONDITIONS = 0.3, 3, 2
"""As chosen by cross-validation. Weak rules are kept, since the confidence weighs them."""


class Example(Struct, frozen=True):
    description: Description
    states: bool
    fold: int


Examples = dict[tuple[str, str], list[Example]]
"""By relation and kinds of ends."""


def examples(lessons: Sequence[Lesson], relations: Relations) -> Examples:
    annotated = {name for lesson in lessons if lesson.gold for name in lesson.gold.annotated}
    found: Examples = defaultdict(list)
    possible: dict[str, list[str]] = {}
    for lesson in lessons:
        seen = set()
        for pair, description in lesson.pairs:
            if pair.kinds not in possible:
                possible[pair.kinds] = [
                    name
                    for name in annotated & relations.keys()
                    if fits(relations[name], pair.kinds)
                    and (pair.object.kind != "DEMONYM" or name in _BY_DEMONYM)
                ]
            for name in possible[pair.kinds]:
                backward = relations[name].symmetric and pair.subject.head > pair.object.head
                if not backward and (states := lesson.states(name, pair)) is not None:
                    # A list of five children is one use of its construction.
                    if (use := (name, pair.kinds, description["wording"][0], states)) not in seen:
                        found[name, pair.kinds].append(Example(description, states, lesson.fold))
                    seen.add(use)
    return dict(sorted(found.items()))


def learn(
    labelled: Examples, lang: str, *, without_fold: int | None = None
) -> Iterator[Construction]:
    for (relation, ends), every in labelled.items():
        own = [example for example in every if example.fold != without_fold]
        anchors = ("path", *_ANCHORS) if ends.endswith(_TELLING) else _ANCHORS
        for conditions, right, wrong in _rules(own, anchors, _DETAILS):
            yield Construction(relation, ends, conditions, right, wrong, lang)


def learn_wordless(labelled: Examples) -> Iterator[Construction]:
    for (relation, ends), every in labelled.items():
        if ends.endswith(_TELLING):
            own = [Example(_wordless(e.description), e.states, e.fold) for e in every]
            for conditions, right, wrong in _rules(own, ("shape", "between"), ()):
                construction = Construction(relation, ends, conditions, right, wrong)
                if construction.laplace >= _MIN_WORDLESS_LAPLACE:
                    yield construction


def _wordless(description: Description) -> Description:
    return description | {
        "between": [text for text in description["between"] if text == text.upper()],
        "shape": [text for text in description["shape"] if "VERB" not in text],
    }


def _rules(
    own: Sequence[Example], anchors: Sequence[str], details: Sequence[str]
) -> Iterator[tuple[tuple[str, ...], int, int]]:
    columns = [anchors, *([name] for name in details)]
    # A value that too few positive examples have can be in no rule, and most values are such.
    counts = Counter(
        (name, value)
        for example in own
        if example.states
        for name, values in example.description.items()
        for value in values
    )
    common = {key: ": ".join(key) for key, count in counts.items() if count >= _MIN_RIGHT}

    def cell(example: Example, names: Sequence[str]) -> list[str]:
        keys = ((name, value) for name in names for value in example.description[name])
        return [common[key] for key in keys if key in common]

    anchored = [example for example in own if cell(example, anchors)]
    if not any(example.states for example in anchored):
        return
    table = [[cell(example, names) for names in columns] for example in anchored]
    learner = C60(
        functions=[MEMBER] * len(columns),
        required=1,
        min_laplace=_MIN_LAPLACE,
        min_right=_MIN_RIGHT,
        max_conditions=_MAX_CONDITIONS,
    )
    # An example that no rule can cover, since the learner needs to see both classes.
    learner.fit([*table, [[]] * len(columns)], [*(example.states for example in anchored), False])
    for rule in learner.rules_:
        yield tuple(str(condition.value) for condition in rule.conditions), rule.right, rule.wrong
