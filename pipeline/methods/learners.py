"""The learners. Each takes labelled examples, and returns a classifier that is plain data."""

import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from framekb.pipeline.learners import C60C, MEMBER
from framekb.pipeline.methods import classifiers as fitted
from framekb.pipeline.methods.classifiers import NONE, Classifier, Example, Implication, Margin
from framekb.pipeline.methods.table import Learner, Recipe

SMALLEST_WEIGHT = 0.01
SMALLEST_LEAF = 2
LONGEST_RULE = 3

Weights = tuple[float, NDArray[np.float64]]


class Lesson(NamedTuple):
    examples: Iterable[Example]
    """They can be read once, so that a large corpus's features are never all held as text."""
    labels: Sequence[str]
    recipe: Recipe
    seed: int


def learn(lesson: Lesson) -> Classifier:
    if lesson.recipe.learner != "random" and len(set(lesson.labels)) == 1:
        return _counts(lesson)
    # A method may fit thousands of tiny classifiers, whose checks outlast their learning.
    with config_context(skip_parameter_validation=True, assume_finite=True):
        return LEARNERS[lesson.recipe.learner](lesson)


def _counts(lesson: Lesson) -> Classifier:
    return fitted.Counts(dict(Counter(lesson.labels)))


def _matrix(features: Iterable[Sequence[str]]) -> tuple[Any, NDArray[np.object_]]:
    """A sparse row for each example, and the columns' features."""
    vectoriser = CountVectorizer(analyzer=list, binary=True, dtype=np.float64)
    return vectoriser.fit_transform(features), vectoriser.get_feature_names_out()


def _tree(lesson: Lesson) -> Classifier:
    matrix, names = _matrix(example.features for example in lesson.examples)
    learner = DecisionTreeClassifier(min_samples_leaf=SMALLEST_LEAF, random_state=lesson.seed)
    with warnings.catch_warnings():
        # A rare word may well have nearly as many frames as examples.
        warnings.filterwarnings("ignore", "The number of unique classes")
        tree = learner.fit(matrix, lesson.labels).tree_
    leaves: dict[int, Counter[str]] = defaultdict(Counter)
    for leaf, label in zip(learner.apply(matrix).tolist(), lesson.labels, strict=True):
        leaves[leaf][label] += 1
    splits = zip(tree.feature, tree.children_left, tree.children_right, strict=True)
    return fitted.DecisionTree(
        [
            dict(leaves[node]) if node in leaves else fitted.Branch(names[at], int(no), int(yes))
            for node, (at, no, yes) in enumerate(splits)
        ]
    )


def _linear(
    separate: Callable[[Any, NDArray[np.bool_], Lesson], Weights], lesson: Lesson
) -> Classifier:
    """Each label against the rest, on only the examples that may have it.

    That lets one classifier serve a thousand frames or roles, since an example has few options.
    """
    rows: dict[str, list[int]] = {label: [] for label in lesson.labels}

    def features() -> Iterator[Sequence[str]]:
        for row, example in enumerate(lesson.examples):
            for label in rows.keys() & example.options:
                rows[label].append(row)
            yield example.features

    (matrix, names), labels = _matrix(features()), np.array(lesson.labels, object)
    margins: dict[str, Margin] = {}
    if len(rows) == 2 and all(len(own) == len(labels) for own in rows.values()):
        margins[rows.popitem()[0]] = Margin(0.0)
    for label, own in rows.items():
        if (is_label := labels[own] == label).all():
            margins[label] = Margin(math.log(len(own) + 1))
            continue
        part = matrix[own]
        columns = np.unique(part.indices)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            bias, weights = separate(part[:, columns], is_label, lesson)
        kept = abs(weights) >= SMALLEST_WEIGHT
        pairs = zip(names[columns[kept]], weights[kept].round(3).tolist(), strict=True)
        margins[label] = Margin(round(float(bias), 3), dict(pairs))
    return fitted.Linear(margins)


def _svm(matrix: Any, is_label: NDArray[np.bool_], lesson: Lesson) -> Weights:  # noqa: ANN401
    svm = LinearSVC(C=lesson.recipe.cost, dual=True, tol=0.1, random_state=lesson.seed)
    svm.fit(matrix, is_label)
    return svm.intercept_[0], svm.coef_[0]


def _logistic(matrix: Any, is_label: NDArray[np.bool_], lesson: Lesson) -> Weights:  # noqa: ANN401
    model = LogisticRegression(
        C=lesson.recipe.cost, solver="liblinear", dual=True, tol=0.1, random_state=lesson.seed
    )
    model.fit(matrix, is_label)
    return model.intercept_[0], model.coef_[0]


def _bayes(matrix: Any, is_label: NDArray[np.bool_], _: Lesson) -> Weights:  # noqa: ANN401
    bayes = MultinomialNB().fit(matrix, is_label)
    return np.diff(bayes.class_log_prior_)[0], np.diff(bayes.feature_log_prob_, axis=0)[0]


def implications(
    features: Iterable[Sequence[str]],
    templates: Sequence[str],
    labels: Sequence[tuple[str | None, ...]],
    min_laplace: float = 0.5,
) -> list[Implication]:
    """C6.0-CF's rules that conclude at least the first label, with a condition a template."""
    table = [
        [[f for f in own if f.startswith(f"{template}=")] for template in templates]
        for own in features
    ]
    functions = [MEMBER] * len(templates)
    learner = C60C(functions=functions, max_conditions=LONGEST_RULE, min_laplace=min_laplace)
    return [
        Implication(
            tuple(str(condition.value) for condition in rule.conditions),
            "\t".join(str(label) for label in rule.labels if label is not None),
            rule.right,
            rule.wrong,
        )
        for rule in learner.fit(table, labels).rules_
        if rule.labels[0] is not None
    ]


def _c60(lesson: Lesson) -> Classifier:
    labels = [(None if label == NONE else label,) for label in lesson.labels]
    features = (example.features for example in lesson.examples)
    return fitted.Rules(implications(features, lesson.recipe.features, labels))


def _centroids(lesson: Lesson) -> Classifier:
    vectors = defaultdict(list)
    for example, label in zip(lesson.examples, lesson.labels, strict=True):
        assert example.vector is not None
        vectors[label].append(example.vector)
    means = {label: fitted.unit_length(np.mean(own, axis=0)) for label, own in vectors.items()}
    return fitted.Centroids({k: mean.astype(float).round(4).tolist() for k, mean in means.items()})


LEARNERS: dict[Learner, Callable[[Lesson], Classifier]] = {
    "random": lambda lesson: fitted.Chance(lesson.seed),
    "counts": _counts,
    "tree": _tree,
    "svm": partial(_linear, _svm),
    "logistic": partial(_linear, _logistic),
    "bayes": partial(_linear, _bayes),
    "c60": _c60,
    "centroids": _centroids,
}
