"""What marks a phrase's function: its prepositions, conjunctions and particles."""

from collections.abc import Container

from framekb.ontology.morphology import word_forms
from framekb.pipeline.lexicon.lemmas import headword, unit_words
from framekb.pipeline.tree import Tree

_PHRASES = {"n": "NP", "pron": "NP", "num": "NP", "art": "NP", "v": "VP", "a": "AJP", "adv": "AVP"}


def phrase_type(tree: Tree, head: int) -> str:
    return _PHRASES.get(headword(tree, head).pos, "XP")


def marker_of(tree: Tree, head: int, words: Container[int], target: Container[int]) -> str:
    """That of the phrase which has these `words` and this `head`. No target is a marker."""
    markers = [word for word in tree.children(head, "case", "mark") if word not in target]
    spelled = [
        tree.lemmas[w] for marker in markers for w in (marker, *tree.children(marker, "fixed"))
    ]
    if word_forms(tree.lang).particles and phrase_type(tree, head) == "NP":
        # A name or a list has its first word as its head, and its particle on its last.
        last = max([head, *(w for w in tree.children(head, "flat", "conj") if w in words)])
        suffixes = tree.forms[last].removeprefix(headword(tree, last).lemma.lower())
        spelled.insert(0, suffixes.removeprefix(unit_words(tree.lang).plural))
    return " ".join(filter(None, spelled))
