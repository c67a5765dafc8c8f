"""Which words head a frame element: each conjunct, and nothing that it only mentions."""

from framekb.pipeline.extraction.reference.words import reference_words
from framekb.pipeline.tree import Tree


def conjuncts(tree: Tree, words: range) -> list[int]:
    """The head of `words` and those joined to it, less the X of "not X but Y"."""
    heads = [tree.head(words)]
    for head in heads:
        joined = tree.children(head, "conj")
        heads += [word for word in joined if word in words and not tree.is_predicate(word)]
    if len(heads) == 1:
        return heads
    negators = reference_words(tree.lang).negators
    return [h for h in heads if all(tree.forms[c] not in negators for c in tree.children(h))]
