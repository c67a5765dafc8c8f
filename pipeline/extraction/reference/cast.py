"""What an article has said so far of its referents: their gender, and what it calls them."""

from collections import defaultdict
from collections.abc import Sequence

from framekb.ontology.extraction import Referent
from framekb.pipeline.extraction.reference import genders
from framekb.pipeline.extraction.reference.words import BODIES, Gender, reference_words, sort_of
from framekb.pipeline.tree import Tree


class Cast:
    def __init__(self, referents: Sequence[Referent]) -> None:
        self.referents = referents
        self._genders: dict[int, Gender] = {}
        self._called: dict[str, set[int | None]] = defaultdict(set)
        self._is_business: dict[int, bool] = {}

    def gender(self, referent: int, lang: str) -> Gender:
        if referent not in self._genders:
            known = self.referents[referent]
            self._genders[referent] = genders.of_name(known, lang) if known.type == "PER" else ""
        return self._genders[referent]

    def learn_gender(self, referent: int, gender: Gender, lang: str) -> None:
        if self.referents[referent].type == "PER" and not self.gender(referent, lang):
            self._genders[referent] = gender

    def call(self, referent: int | None, tree: Tree, noun: int) -> None:
        """Note that `noun` is said of `referent`, or of somebody unnamed."""
        known, sort = reference_words(tree.lang), sort_of(tree, noun)
        near = [*tree.children(noun), *range(max(noun - 2, 0), noun)]
        if not any(tree.among(word, known.displacing) for word in near):
            self._called[tree.lemmas[noun]].add(referent)
        if referent is None:
            return
        if sort in BODIES:
            self._is_business.setdefault(referent, sort != "institution")
        elif tree.among(noun, known.nouns.feminine):
            self._genders[referent] = "Fem"
        elif tree.among(noun, known.nouns.masculine):
            self._genders[referent] = "Masc"

    def called(self, lemma: str) -> set[int | None]:
        return self._called.get(lemma, set())

    def is_business(self, referent: int) -> bool | None:
        return self._is_business.get(referent)
