"""A sentence's dependency tree, made easy to walk."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Set

from framekb.ontology.annotation import ROOT, Sentence, Span
from framekb.ontology.names import tidy

SUBJECTS = ("nsubj", "nsubj:pass", "dislocated")
AUXILIARIES = ("aux", "aux:pass", "cop")
_FUNCTION_WORDS = frozenset({"PUNCT", "ADP", "DET", "CCONJ", "SCONJ", "PART", "AUX"})


class Tree:
    """Words are named by their index."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.lang = sentence.lang
        self.words = words = sentence.words
        self._starts = [word.span[0] for word in words]
        self._ends = [word.span[1] for word in words]
        self.texts = [sentence.text[word.span[0] : word.span[1]] for word in words]
        if " " in (joined := "".join(self.texts)) or tidy(joined) != joined:
            self.texts = list(map(tidy, self.texts))
        self.forms = list(map(str.lower, self.texts))
        """In lower case, as are `lemmas`."""
        self.lemmas = [word.lemma.lower() for word in words]
        self._vocabulary = {*self.forms, *self.lemmas}
        self.tags = [word.upos for word in words]
        self._children: list[list[int]] = [[] for _ in words]
        for index, word in enumerate(words):
            if word.head != ROOT:
                self._children[word.head].append(index)

    def has_any(self, listed: Set[str]) -> bool:
        """Whether any word's form or lemma is `listed`."""
        return not self._vocabulary.isdisjoint(listed)

    def among(self, word: int, listed: Container[str]) -> bool:
        """Whether the form or the lemma of `word` is `listed`."""
        return self.forms[word] in listed or self.lemmas[word] in listed

    def within(self, span: Span) -> range:
        """The words that overlap `span`."""
        return range(bisect_right(self._ends, span[0]), bisect_left(self._starts, span[1]))

    def span(self, first: int, last: int) -> Span:
        return self._starts[first], self._ends[last]

    def children(self, word: int, *relations: str) -> list[int]:
        """The dependents of `word`, or those that hang on it by one of `relations`."""
        if not relations:
            return self._children[word]
        found = []
        for child in self._children[word]:  # quicker than a comprehension, for so few
            if self.words[child].relation in relations:
                found.append(child)
        return found

    def ancestors(self, word: int) -> Iterator[int]:
        while (word := self.words[word].head) != ROOT:
            yield word

    def subtree(self, word: int) -> list[int]:
        found = [word]
        for member in found:
            found += self._children[member]
        return sorted(found)

    def has(self, word: int, feature: str) -> bool:
        return feature in self.words[word].features.split("|")

    def feature(self, word: int, name: str) -> str:
        """The value of a feature, such as `Nom` for `Case`, or empty."""
        return self.words[word].features.partition(f"{name}=")[2].partition("|")[0]

    def is_plural(self, word: int) -> bool:
        return "Number=Plur" in self.words[word].features

    def is_predicate(self, word: int) -> bool:
        return self.tags[word] == "VERB" or bool(self.children(word, *AUXILIARIES))

    def head(self, words: range) -> int:
        """The word that governs `words`. Where several hang outside, a content word on top."""
        if len(words) == 1:
            return words[0]
        tops = [word for word in words if self.words[word].head not in words]
        if len(tops) == 1:
            return tops[0]
        return min(
            tops,
            key=lambda top: (
                self.words[top].upos in _FUNCTION_WORDS,
                sum(1 for _ in self.ancestors(top)),
            ),
        )
