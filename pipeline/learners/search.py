"""C6.0's exhaustive search: for every example, the best rule that covers it.

It walks the subsets of the features depth first, and counts all rules over one subset at once, so
it does at most 2^n sorts of the examples. A rule is refined no further when either holds:

- Even without its mistakes it would not beat the best rule of any example that it gets right.
  A refinement has no more true positives, so (tp + 1) / (tp + 2) bounds its Laplace ratio.
- Its last condition excluded nothing. Each refinement then has a shorter twin without that one.

Neither loses a best rule.
"""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Integers = NDArray[np.int64]
ANY = -1
"""As a rule's value, no condition. As an example's target, nothing to be concluded."""


class Column:
    """One feature: for each example, the codes of the values that a rule may ask of it."""

    def __init__(self, cells: Iterable[Iterable[Hashable]]) -> None:
        self.codes: dict[Hashable, int] = {}
        flat: list[int] = []
        sizes = []
        for cell in cells:
            own = {self.codes.setdefault(value, len(self.codes)) for value in cell}
            flat += own
            sizes.append(len(own))
        self.values = list(self.codes)
        self._flat, self._sizes = np.array(flat, np.int64), np.array(sizes, np.int64)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._single = bool((self._sizes == 1).all())

    def expand(self, rows: Integers) -> tuple[Integers, Integers]:
        """For each value of each of `rows`, its place in `rows` and its code."""
        if self._single:
            return np.arange(len(rows)), self._flat[rows]
        sizes = self._sizes[rows]
        places = np.repeat(np.arange(len(rows)), sizes)
        offsets = self._starts[rows] - (np.cumsum(sizes) - sizes)
        return places, self._flat[offsets[places] + np.arange(len(places))]

    def having(self, value: Hashable, rows: Integers) -> Integers:
        places, codes = self.expand(rows)
        return np.asarray(rows[places[codes == self.codes.get(value, ANY)]])


class Found(Struct, frozen=True):
    pattern: tuple[int, ...]
    target: int
    right: int
    wrong: int


class Search:
    """The best rule has the highest Laplace ratio and, of those, the fewest conditions."""

    def __init__(
        self,
        columns: Sequence[Column],
        targets: Integers,
        min_laplace: float,
        min_right: int,
        max_conditions: int,
        required: int,
    ) -> None:
        self._columns, self._targets = columns, targets
        self._min_laplace, self._min_right = min_laplace, min_right
        self._max_conditions, self._required = max_conditions, required
        self._kinds = int(targets.max(initial=0)) + 1
        count = len(targets)
        self._laplace = np.zeros(count)
        self._length, self._right, self._covered = np.zeros((3, count), np.int64)
        self._patterns = np.full((count, len(columns)), ANY)

    def run(self) -> list[Found]:
        rows = np.arange(len(self._targets))
        empty = np.full((1, len(self._columns)), ANY)
        self._visit(rows, np.zeros_like(rows), empty, np.array([len(rows)]), 0, 0)
        wrong = self._covered - self._right
        table = np.column_stack([self._patterns, self._targets, self._right, wrong])
        best = np.unique(table[self._laplace > 0], axis=0).tolist()
        return [Found(tuple(row[:-3]), *row[-3:]) for row in best]

    def _visit(
        self,
        rows: Integers,
        rules: Integers,
        patterns: Integers,
        parents_sizes: Integers,
        length: int,
        first: int,
    ) -> None:
        """Rule `rules[i]` covers example `rows[i]`, and has the values `patterns[rules[i]]`."""
        sizes = np.bincount(rules, minlength=len(patterns))
        telling = self._targets[rows] != ANY
        if length > self._required:
            telling &= (sizes < parents_sizes)[rules]
        own_rows, own_rules = rows[telling], rules[telling]
        right = _frequencies(own_rules * self._kinds + self._targets[own_rows], self._kinds == 1)
        if length >= self._required:
            self._record(own_rows, own_rules, right, sizes[own_rules], patterns, length)
        if length == self._max_conditions:
            return
        bound = (right + 1) / (right + 2)
        for position in range(first, len(self._columns) if length >= self._required else first + 1):
            # Asked again for each feature, since the one before may have found better rules.
            hopeful = np.zeros(len(patterns), bool)
            hopeful[own_rules[self._improves(own_rows, bound, right, length + 1)]] = True
            if not len(kept := np.flatnonzero(hopeful[rules])):
                return
            column = self._columns[position]
            places, codes = column.expand(rows[kept])
            if not len(kept := kept[places]):
                continue
            keys, refined = np.unique(rules[kept] * len(column.values) + codes, return_inverse=True)
            parents, values = np.divmod(keys, len(column.values))
            longer = patterns[parents]
            longer[:, position] = values
            self._visit(rows[kept], refined, longer, sizes[parents], length + 1, position + 1)

    def _improves(
        self, rows: Integers, laplace: NDArray[np.float64], right: Integers, length: int
    ) -> NDArray[np.bool_]:
        best = self._laplace[rows]
        # Division rounds correctly, so equal ratios are equal floats.
        better = (laplace > best) | ((laplace == best) & (length < self._length[rows]))
        allowed = (laplace >= self._min_laplace) & (right >= self._min_right)
        return np.asarray(better & allowed)

    def _record(
        self,
        rows: Integers,
        rules: Integers,
        right: Integers,
        covered: Integers,
        patterns: Integers,
        length: int,
    ) -> None:
        laplace = (right + 1) / (covered + 2)
        better = np.flatnonzero(self._improves(rows, laplace, right, length))
        if not len(better):
            return
        better = better[np.argsort(-laplace[better], kind="stable")]
        changed, firsts = np.unique(rows[better], return_index=True)
        better = better[firsts]
        self._laplace[changed], self._length[changed] = laplace[better], length
        self._right[changed], self._covered[changed] = right[better], covered[better]
        self._patterns[changed] = patterns[rules[better]]


def _frequencies(keys: Integers, dense: bool) -> Integers:
    """How often each element occurs."""
    if not dense:
        keys = np.unique(keys, return_inverse=True)[1]
    return np.bincount(keys)[keys]
