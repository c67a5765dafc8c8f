"""A name's place in its sentence's tree."""

from framekb.ontology.extraction import Mention, Referent
from framekb.pipeline.tree import Tree


class Naming:
    def __init__(self, tree: Tree, mention: Mention, referent: Referent) -> None:
        self.mention, self.type = mention, referent.type
        self.words = words = tree.within(mention.span)
        self.head = tree.head(words)
        self.dependents = [c for word in words for c in tree.children(word) if c not in words]
        self.case = ""
        """The first that is not the genitive, if there is one."""
        for word in words:
            if self.case in ("", "Gen"):
                self.case = tree.feature(word, "Case") or self.case
        self.prepositions = [
            c for c in self.dependents if c < words[0] and tree.words[c].relation == "case"
        ]
