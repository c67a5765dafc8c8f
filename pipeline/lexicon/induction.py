"""Lexical units and their valence patterns, from annotated sentences with trees."""

from collections.abc import Iterable, Iterator

from framekb.ontology.annotation import Element, Sentence
from framekb.ontology.morphology import word_forms
from framekb.pipeline.lexicon.lemmas import headword_of, target_words
from framekb.pipeline.lexicon.markers import marker_of, phrase_type
from framekb.pipeline.lexicon.units import Pattern, Unit, Valent, merged
from framekb.pipeline.tree import Tree


def induce(sentences: Iterable[Sentence], *, given: bool = True) -> list[Unit]:
    """With `given`, the unit that an annotator named is taken at their word."""
    return merged(unit for sentence in sentences for unit in _units(Tree(sentence), given))


def _units(tree: Tree, given: bool) -> Iterator[Unit]:
    for instance in tree.sentence.frames:
        target = target_words(tree, instance)
        valents = {_valent(tree, target, element) for element in instance.elements}
        pattern = Pattern(tuple(filter(None, valents)), 1)
        lemma, pos = headword_of(tree, instance, given=given)
        patterns = () if instance.unann else (pattern,)
        yield Unit(tree.lang, lemma, pos, instance.frame, 1, instance.origin, patterns)


def _valent(tree: Tree, target: list[int], element: Element) -> Valent | None:
    if not (words := tree.within(element.span)):
        return None
    head = tree.head(words)
    phrase = phrase_type(tree, head)
    if head in target:
        return Valent(element.name, phrase, "self")
    if any(tree.words[word].head == head for word in target):
        # Its marker and case answer to another word, and say nothing about this unit.
        return Valent(element.name, phrase, "head")
    relation = tree.words[head].relation if tree.words[head].head in target else "external"
    marker = marker_of(tree, head, words, target)
    if phrase == "NP" and marker and not word_forms(tree.lang).particles:
        phrase = "PP"
    return Valent(element.name, phrase, relation, marker, tree.feature(head, "Case"))
