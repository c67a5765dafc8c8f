"""What the words around a word say of it: its modifiers, its dates, and what fills its slots."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import cast

from framekb.ontology.annotation import ROOT
from framekb.ontology.extraction import Mention
from framekb.ontology.relations import Slot, relation_words
from framekb.pipeline.extraction.arguments import arguments, is_verb
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.periods import Dated


class Predicate:
    """A word in its sentence, as part of an idiom or alone."""

    def __init__(
        self,
        discourse: Discourse,
        sentence: int,
        word: int,
        instances: Sequence[int] = (),
        idiom: Collection[int] = (),
    ) -> None:
        self._idiom = idiom
        self.instances = instances
        """The frame instances that it is the target of."""
        self.discourse, self.sentence, self.word = discourse, sentence, word
        self.tree = discourse.trees[sentence]
        self._named = discourse.named[sentence]
        self._known = relation_words(self.tree.lang)

    @cached_property
    def _arguments(self) -> dict[Slot, list[int]]:
        return arguments(self.tree, self.word, self._idiom)

    @property
    def is_usable(self) -> bool:
        """Not part of a name, and not changed in meaning by a word beside it."""
        return self.word not in self._named and self._known.voiding.isdisjoint(self._modifiers)

    @property
    def is_former(self) -> bool:
        return not self._known.former.isdisjoint(self._modifiers)

    @property
    def is_respective(self) -> bool:
        return not self._known.respectively.isdisjoint(self.tree.forms)

    @cached_property
    def _modifiers(self) -> set[str]:
        tree, word = self.tree, self.word
        near = tree.children(word, "amod", "advmod", "compound", "part", "dep")
        near += [noun for noun in tree.children(word, "nmod") if noun == word - 1]
        # The other half of "ex-wife" and "president-elect".
        for part, step in product((word, *self._idiom), (-2, 2)) if "-" in tree.forms else ():
            if 0 <= part + step < len(tree.words) and tree.forms[part + step // 2] == "-":
                near = [*near, part + step]
        after = [form for form in tree.forms[word + 1 : word + 5] if form != "-"]
        words = {text for w in near for text in (tree.forms[w], tree.lemmas[w])}
        marks = (
            m for clause in tree.children(word, "advcl") for m in tree.children(clause, "mark")
        )
        words |= {f"{tree.lemmas[word]} {tree.forms[mark]}" for mark in marks}  # "join in"
        words.add(" ".join(tree.forms[max(word - 1, 0) : word + 1]))  # "both married"
        return words | {" ".join(after[:2])}  # "in law"

    def is_qualified(self, own_words: Collection[int]) -> bool:
        """Whether a word that names no entity narrows this noun: "deputy", "of sales"."""
        tree, known = self.tree, self._known
        modifiers = [
            word
            for slot in ("of", "in", "for")
            for word in self._arguments.get(slot, ())
            if slot == "of" or tree.words[word].head == self.word
        ]
        # Wherever the tree puts it, "vice" before a title is a qualifier.
        before = [form for form in tree.forms[max(self.word - 3, 0) : self.word] if form != "-"]
        if not known.lesser.isdisjoint(before[-2:]) or self._is_for_part(own_words):
            return True
        return any(
            word not in own_words
            and not self.discourse.denoted(self.sentence, word)
            and word not in self._named
            and tree.words[word].upos != "PRON"
            and not tree.among(word, known.asides)
            and not self._dated(word)
            for word in modifiers
        )

    def _is_for_part(self, own_words: Collection[int]) -> bool:
        """Whether the title covers one calling or one region: chief economist, CEO for Europe."""
        word = self.tree.words[self.word]
        if word.relation == "amod" and word.head not in own_words and word.head not in self._named:
            return True
        names = (self._named.get(own) for own in self._arguments.get("for", ()))
        return any(map(self._is_place, filter(None, names)))

    def _is_place(self, mention: Mention) -> bool:
        return self.discourse.referents[mention.referent].type == "LOC"

    def dates(self) -> list[Dated]:
        """The dates that modify this word, or a place that does."""
        return [dated for dated in self.discourse.periods[self.sentence] if self._modifies(dated)]

    def heads(self, slot: str) -> Iterator[int]:
        """The words in `slot`, with their conjuncts."""
        for head in self._arguments.get(cast(Slot, slot), ()):
            is_modified = head > self.word and self.tree.words[self.word].head == head
            words = [head] if head == self.word or is_modified else self._conjuncts(head)
            # In "Ada, who died, and Leo", only Ada did.
            yield from (word for word in words if not head < self.word < word)

    def _conjuncts(self, head: int) -> list[int]:
        words = [head]
        for word in words:
            others = self.tree.children(word, "conj")
            words += [
                w for w in others if not is_verb(self.tree, w) and not self.tree.children(w, "cop")
            ]
        return words

    def _head(self, dated: Dated) -> int:
        return self.tree.head(self.tree.within(dated.span))

    def _dated(self, word: int) -> Dated | None:
        periods = self.discourse.periods[self.sentence]
        return next((dated for dated in periods if word in self.tree.within(dated.span)), None)

    def _modifies(self, dated: Dated) -> bool:
        word = self.tree.words[self._head(dated)]
        if word.head != ROOT and self.tree.among(word.head, self._known.dayparts):
            word = self.tree.words[word.head]
        if word.head == ROOT or (
            word.relation in ("compound", "nummod", "amod") and not is_verb(self.tree, word.head)
        ):
            return False
        place = self._named.get(word.head)
        if place and place.kind != "demonym" and self._is_place(place):
            return self.tree.words[word.head].head == self.word
        return word.head == self.word or word.head in self._idiom
