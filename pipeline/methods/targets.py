"""What a frame method may know of a target."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from framekb.ontology.annotation import ROOT
from framekb.pipeline.lexicon.markers import marker_of
from framekb.pipeline.methods.classifiers import Vector
from framekb.pipeline.methods.table import Context
from framekb.pipeline.tree import Tree

if TYPE_CHECKING:
    from framekb.pipeline.parser import Parser

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ")


class Target(Struct, frozen=True, gc=False):
    unit: str
    likeliest: str
    """The unit's commonest frame."""
    place: str
    """The sentence, and where in it."""
    form: str
    pos: str
    relation: str
    parent: str
    """A lemma, as are `before` and `after`."""
    parent_pos: str
    before: str
    after: str
    children: tuple[str, ...]
    """Their relations."""
    slots: tuple[str, ...]
    """The children's relations, each with its preposition or particle."""
    cases: tuple[str, ...]
    """The children's cases, and the prepositions that do a case's work."""
    dependents: tuple[str, ...]
    """The children's lemmas."""
    lemmas: tuple[str, ...]
    """Those of the sentence's content words."""


def head_of(tree: Tree, words: Sequence[int]) -> int:
    return min(words, key=lambda word: sum(1 for _ in tree.ancestors(word)))


def lemma_at(tree: Tree, word: int) -> str:
    return tree.lemmas[word] if 0 <= word < len(tree.words) else ""


def pos_at(tree: Tree, word: int) -> str:
    return tree.words[word].upos if 0 <= word < len(tree.words) else ""


def slot(relation: str, marker: str) -> str:
    return f"{relation}.{marker}" if marker else relation


def describe(tree: Tree, words: Sequence[int], unit: str, likeliest: str) -> Target:
    head = head_of(tree, words)
    own = tree.words[head]
    children = [c for c in tree.children(head) if c not in words and pos_at(tree, c) != "PUNCT"]
    relations = tuple(tree.words[child].relation for child in children)
    markers = [marker_of(tree, child, range(len(tree.words)), words) for child in children]
    return Target(
        unit=unit,
        likeliest=likeliest,
        place=f"{head} {tree.sentence.text}",
        form=tree.forms[head],
        pos=own.upos,
        relation=own.relation,
        parent=lemma_at(tree, own.head),
        parent_pos=pos_at(tree, own.head),
        before=lemma_at(tree, words[0] - 1),
        after=lemma_at(tree, words[-1] + 1),
        children=relations,
        slots=tuple(map(slot, relations, markers)),
        cases=tuple(filter(None, [*markers, *(tree.feature(c, "Case") for c in children)])),
        dependents=tuple(tree.lemmas[child] for child in children),
        lemmas=tuple(
            dict.fromkeys(
                lemma
                for word, lemma in enumerate(tree.lemmas)
                if tree.words[word].upos in _CONTENT and word not in words
            )
        ),
    )


class WordVectors:
    """The encoder's vectors of words on their own, before its first layer."""

    def __init__(self, parser: "Parser", trees: Sequence[Tree]) -> None:
        forms = sorted({form for tree in trees for form in tree.forms})
        found = parser.vectors([[form] for form in forms], 0) if forms else []
        self._vectors = {form: rows[0] for form, rows in zip(forms, found, strict=True)}

    def around(self, tree: Tree, words: Sequence[int], context: Context) -> Vector:
        near: Sequence[int] = range(len(tree.words))
        if context == "neighbours":
            head = head_of(tree, words)
            linked = (tree.words[head].head, *tree.children(head))
            near = [word for word in linked if word != ROOT and word not in words] or words
        mean: Vector = np.mean([self._vectors[tree.forms[word]] for word in near], axis=0)
        return mean
