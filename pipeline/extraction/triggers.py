"""Finding the words of a list in a sentence."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Generic, TypeVar

from framekb.pipeline.extraction.arguments import syntax
from framekb.pipeline.extraction.stance.cues import claim_words
from framekb.pipeline.tree import Tree

Label = TypeVar("Label", bound=Hashable)


class Triggers(Generic[Label]):
    """An index of entries as `RelationWords.words` describes them, each with a label."""

    def __init__(self, entries: Iterable[tuple[str, Label]]) -> None:
        self._index: dict[str, list[tuple[list[str], Label]]] = defaultdict(list)
        for entry, label in entries:
            parts = entry.lower().split()
            for number, part in enumerate(parts):
                self._index[part].append((parts[:number] + parts[number + 1 :], label))
        self._keys_of = lru_cache(maxsize=50_000)(self._listed_keys)
        self._starts = tuple(key[:-1] for key in self._index if key.endswith("*"))
        self._ends = tuple(key[1:] for key in self._index if key.startswith("*"))

    def find(self, tree: Tree) -> Iterator[tuple[int, Label, set[int]]]:
        """Each word that heads an entry, with the entry's label and its other words."""
        keys = {
            word: self._keys_of(tree.forms[word], tree.lemmas[word], tree.tags[word], tree.lang)
            for word in self._suspects(tree)
        }
        present = set(chain.from_iterable(keys.values()))
        for word, listed in keys.items():
            for key in listed:
                for others, label in self._index[key]:
                    if not present.issuperset(others):
                        continue
                    near = [w for w in _near(tree, word) if w in keys] if others else []
                    found = [next((w for w in near if own in keys[w]), None) for own in others]
                    if None not in found:
                        yield word, label, {w for w in found if w is not None}

    def _suspects(self, tree: Tree) -> Iterable[int]:
        """The words that may have a key. Without affixes, most are ruled out at a glance."""
        if syntax(tree.lang).copulas or claim_words(tree.lang).negative_prefix:
            return range(len(tree.words))
        index, starts, ends = self._index, self._starts, self._ends
        has_start = any(map(" ".join(tree.forms + tree.lemmas).__contains__, starts))
        return [
            word
            for word, (form, lemma) in enumerate(zip(tree.forms, tree.lemmas, strict=True))
            if form in index
            or lemma in index
            or (has_start and (form.startswith(starts) or lemma.startswith(starts)))
            or (ends and lemma.endswith(ends))
        ]

    def _listed_keys(self, form: str, lemma: str, tag: str, lang: str) -> list[str]:
        keys = [form] if form == lemma else [form, lemma]
        keys += [lemma.removesuffix(c) for c in syntax(lang).copulas if lemma.endswith(c)]
        texts = [form, lemma]
        prefix = claim_words(lang).negative_prefix
        if prefix and form.startswith(prefix) and tag == "VERB":
            texts.append(form.removeprefix(prefix))  # its stance tells that it is negated
            keys.append(texts[-1])
        keys += [f"{start}*" for text in texts for start in _fitting(text.startswith, self._starts)]
        keys += [f"*{end}" for end in _fitting(lemma.endswith, self._ends)]
        return [key for key in dict.fromkeys(keys) if key in self._index]


def _fitting(has: Callable[[str | tuple[str, ...]], bool], affixes: tuple[str, ...]) -> list[str]:
    return sorted(filter(has, affixes), key=len) if has(affixes) else []


def _near(tree: Tree, word: int) -> list[int]:
    children = tree.children(word)
    return children + [w for c in children for w in tree.children(c, "case", "amod", "compound")]
