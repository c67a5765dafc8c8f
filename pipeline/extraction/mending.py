"""Mending a tree where the parser errs in ways that the words themselves give away."""

import re
from collections.abc import Iterator
from unicodedata import category

from msgspec.structs import replace

from framekb.ontology.annotation import ROOT, Sentence, Word
from framekb.pipeline.extraction.arguments import syntax
from framekb.pipeline.extraction.naming.line import QUOTES, quoted_after
from framekb.pipeline.extraction.reference.words import BODIES, sort_of
from framekb.pipeline.tree import Tree

_DATELINE = re.compile(r"[^\W\d]{3}[^!?]{0,45}?\s(?:--?|[–—])\s")
_OPENING = 3
"""How many of an article's sentences may have a dateline."""
_BY_CASE = {"Acc": "obj", "Dat": "iobj", "Loc": "obl"}
_FINITE = "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin|Voice=Act"

Changes = Iterator[tuple[int, Word]]


def mended(sentence: Sentence, number: int) -> Tree:
    """The tree of an article's `number`th sentence."""
    tree = Tree(sentence)
    if skipped := dateline(tree, number):
        tree = _changed(tree, _without(tree, skipped))
    known = syntax(tree.lang)
    if not (known.misread_verbs or known.free_order) and sentence.text.isascii():
        return tree
    for word, form in enumerate(tree.forms):
        if form in known.misread_verbs and tree.words[word].upos != "VERB":
            tree = _changed(tree, _as_verb(tree, word))
        elif form and category(form[0]) == "So" and tree.children(word, "flat"):  # an emoji
            tree = _changed(tree, _without(tree, range(word, word + 1)))
        elif known.free_order and (name := quoted_after(tree, word)):
            tree = _changed(tree, _under_classifier(tree, word, name))
    return _changed(tree, _objects(tree)) if known.free_order else tree


def dateline(tree: Tree, number: int) -> range:
    """The words of "LEEDS, May 6 (Gazette) - ", which trees take for the subject."""
    text = tree.sentence.text
    is_possible = number < _OPENING and text[:4].isupper() and not text.isupper()
    return (
        tree.within(found.span()) if is_possible and (found := _DATELINE.match(text)) else range(0)
    )


def _changed(tree: Tree, changes: Changes) -> Tree:
    new = dict(changes)
    words = tuple(new.get(index, word) for index, word in enumerate(tree.words))
    return Tree(replace(tree.sentence, words=words)) if new else tree


def _without(tree: Tree, skipped: range) -> Changes:
    """The first phrase that hangs on the skipped words takes their place."""
    top = tree.head(skipped)
    if tree.words[top].head == ROOT:
        return
    below = (child for word in skipped for child in tree.children(word) if child not in skipped)
    heirs = sorted(child for child in below if tree.words[child].upos != "PUNCT")
    place = tree.words[top]
    yield top, replace(place, relation="dep")
    for heir in heirs[:1]:
        yield heir, replace(tree.words[heir], head=place.head, relation=place.relation)
    yield from ((other, replace(tree.words[other], head=heirs[0])) for other in heirs[1:])


def _as_verb(tree: Tree, word: int) -> Changes:
    """There is a verb in "Sídlí v Brně", and in "a vlastní slévárnu"."""
    own = tree.words[word]
    verb = replace(own, upos="VERB", features=_FINITE)
    if own.head == ROOT and not tree.children(word, "cop"):
        yield word, verb
    elif own.relation == "amod" and tree.children(word, "cc"):
        noun = tree.words[own.head]
        if noun.relation == "obj":
            yield word, replace(verb, head=noun.head, relation="conj")
            yield own.head, replace(noun, head=word)


def _objects(tree: Tree) -> Changes:
    """Mend "a řídí ateliér Acme", where the noun has one form for subject and object."""
    for word, own in enumerate(tree.words):
        verb = own.head
        if own.relation != "nsubj" or verb > word or tree.words[verb].relation != "conj":
            continue
        is_body = any(sort_of(tree, w) in BODIES for w in (word, *tree.children(word, "nmod")))
        is_set_off = "," in tree.forms[tree.words[verb].head : verb]
        if is_body and not is_set_off and not tree.children(verb, "obj", "cop", "expl:pv"):
            yield word, replace(own, relation="obj")


def _under_classifier(tree: Tree, noun: int, name: range) -> Changes:
    """In 'uzņēmumam "Acme"' only the noun shows the case, so it heads the phrase."""
    phrase, head = range(noun, name.stop + 1), name[-1]
    tops = [word for word in phrase if tree.words[word].head not in phrase]
    tops = [word for word in tops if not any(w in phrase for w in tree.ancestors(word))]
    place = tree.words[
        min(tops, key=lambda w: (tree.words[w].head != ROOT, tree.forms[w] in QUOTES))
    ]
    relation, case = place.relation, tree.feature(noun, "Case")
    is_argument = relation in ("nsubj", "obj", "iobj") and tree.words[place.head].upos == "VERB"
    if is_argument and not any(tree.children(word, "case") for word in phrase):
        relation = _BY_CASE.get(case, relation)
    yield noun, replace(tree.words[noun], head=place.head, relation=relation, upos="NOUN")
    for word in phrase[1:]:
        own = tree.words[word]
        if word not in name:
            yield word, replace(own, head=head)
        elif word == head:
            yield word, replace(own, head=noun, relation="nmod", features="")
        else:
            yield word, replace(own, head=head, relation="flat", features="")
        outside = (child for child in tree.children(word) if child not in phrase)
        yield from ((child, replace(tree.words[child], head=noun)) for child in outside)
