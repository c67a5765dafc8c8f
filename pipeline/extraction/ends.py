"""The entities and dates that stand in a word's slots and in its frame's roles."""

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from typing import cast

from msgspec import Struct

from framekb.ontology.annotation import FrameInstance
from framekb.ontology.extraction import Mention
from framekb.ontology.relations import Slot
from framekb.pipeline.extraction.arguments import slots, syntax
from framekb.pipeline.extraction.candidates import identity_of
from framekb.pipeline.extraction.owners import may_lack_owner, unsaid_owner
from framekb.pipeline.extraction.periods import Dated
from framekb.pipeline.extraction.posts import post_of
from framekb.pipeline.extraction.predicates import Predicate
from framekb.pipeline.extraction.reference.words import PEOPLE, sort_of


class End(Struct):
    value: Mention | Dated
    word: int
    by_slot: bool = False
    by_role: bool = False

    @property
    def identity(self) -> object:
        return identity_of(self.value)

    def is_same(self, other: "End") -> bool:
        return self.identity == other.identity


class Trigger(Predicate):
    """A word that may express a relation."""

    def is_portfolio(self, end: End) -> bool:
        """Whether an end is only the field in a title, as in "Defence Secretary"."""
        if not isinstance(end.value, Mention):
            return False
        referent = self.discourse.referents[end.value.referent]
        return referent.type == "ORG" and self._known.portfolios.issuperset(
            referent.name.lower().split()
        )

    def may_have(self, places: Collection[str], types: Collection[str]) -> bool:
        """Whether `ends` could find anything, as far as can be told without reading the tree."""
        if "title" in places or not self.discourse.types[self.sentence].isdisjoint(types):
            return True
        return "of" in places and may_lack_owner(self.tree, self.sentence, self.word)

    def ends(
        self, places: Collection[str], instance: FrameInstance | None, types: Collection[str]
    ) -> list[End]:
        """What stands in any of the slots and roles `places` and has one of the `types`."""
        if not self.may_have(places, types):
            return []
        if instance and self.is_corrected(places):
            return self._as_corrected(places, instance, types)
        found: dict[object, End] = {}
        if instance and self.has_unnamed(places):
            instance = None  # in "Leo, whose wife died", the role is all too often given to Leo
        for place in places:
            is_role = place[0].isupper()
            for end in self._in_role(place, instance, places) if is_role else self._in_slot(place):
                if self._type(end.value, place) in types:
                    known = found.setdefault(end.identity, end)
                    known.by_role |= is_role
                    known.by_slot |= not is_role
        return sorted(found.values(), key=lambda end: end.word)

    def is_corrected(self, places: Collection[str]) -> bool:
        """Whether an editor has fixed any role in `places`."""
        correction = self.discourse.corrected.get((self.sentence, self.word))
        return correction is not None and not correction.roles.isdisjoint(places)

    def _as_corrected(
        self, places: Collection[str], instance: FrameInstance, types: Collection[str]
    ) -> list[End]:
        """What lies in the roles, as sure as slots: an editor has been here, and the tree errs."""
        found: dict[object, End] = {}
        slotted = [(e, s) for s in places if not s[0].isupper() for e in self._in_slot(s)]
        for element in instance.elements:
            if element.name not in places or not (words := self.tree.within(element.span)):
                continue
            head = self.tree.head(words)
            values = (*self.discourse.heading(self.sentence, element.span), self._dated(head))
            heading = [(End(value, head), element.name) for value in values if value]
            # Only a slot finds Leeds in "at her home in Leeds", or a country in "Irish".
            for end, place in (*heading, *slotted):
                if end.word in words and self._type(end.value, place) in types:
                    found.setdefault(end.identity, End(end.value, end.word, True, True))
        return sorted(found.values(), key=lambda end: end.word)

    def has_unnamed(self, places: Collection[str]) -> bool:
        """Whether a person with no name is the subject or the object, of those in `places`."""
        return any(
            sort_of(self.tree, word) in PEOPLE and not self.discourse.denoted(self.sentence, word)
            for slot in ("subject", "object")
            if slot in places
            for word in self._arguments.get(slot, ())
        )

    def is_named(self, end: End, words: str) -> bool:
        """Whether an organisation's name, or the noun beside it, has a word of the list `words`."""
        if not isinstance(end.value, Mention) or self._type(end.value, "of") == "PER":
            return False
        beside = [end.word, *self.tree.children(end.word, "nmod")]
        own = self.discourse.referents[end.value.referent].name.lower().split()
        own += [self.tree.lemmas[word] for word in beside if word <= end.word]
        return any(
            fnmatchcase(word, entry) for entry in self._known.words.get(words, ()) for word in own
        )

    def _type(self, value: Mention | Dated, place: str) -> str:
        if isinstance(value, Dated):
            is_point = value.marker == "at" and value.period.start == value.period.end
            return "DATE" if (value.marker == "since" if place == "since" else is_point) else ""
        if value.kind == "demonym" and place != "of":
            return ""
        return self.discourse.referents[value.referent].type

    def _in_slot(self, slot: str) -> Iterator[End]:
        if slot in ("time", "since"):
            yield from (End(dated, self._head(dated)) for dated in self.dates())
        elif slot == "title":
            if "title" in self._arguments:
                yield End(post_of(self.discourse, self.sentence, self.word), self.word)
        elif slot == "of" and (
            owner := unsaid_owner(self.discourse, self.sentence, self.word, self._arguments)
        ):
            yield End(owner, self.word)
        elif slot in self._arguments:
            for word in self.heads(slot):
                yield from self._at(word, locative=slot in ("in", "at", "to"))

    def _in_role(
        self, role: str, instance: FrameInstance | None, places: Collection[str]
    ) -> Iterator[End]:
        """Nothing from an element in which `places` has an unnamed argument: "Ada's sister"."""
        for element in instance.elements if instance else ():
            words = self.tree.within(element.span) if element.name == role else range(0)
            if words and self._unnamed(places).isdisjoint(words):
                head = self.tree.head(words)
                if not self._is_own(head):
                    continue
                yield from (
                    End(m, head) for m in self.discourse.heading(self.sentence, element.span)
                )
                if dated := self._dated(head):
                    yield End(dated, head)

    def _unnamed(self, places: Collection[str]) -> set[int]:
        heads = (w for place in places for w in self._arguments.get(cast(Slot, place), ()))
        return {w for w in heads if not self.discourse.denoted(self.sentence, w)} - {self.word}

    def _is_own(self, head: int) -> bool:
        """Not "near Paris", which is no slot, nor an argument of a clause below this word's."""
        tree = self.tree
        if tree.children(head, "case") and not slots(tree, head) and not self._dated(head):
            return False
        above = list(tree.ancestors(head))
        below = above[: above.index(self.word)] if self.word in above else []
        return not any(tree.words[word].upos == "VERB" for word in below)

    def _at(self, word: int, locative: bool) -> Iterator[End]:
        mentions = self.discourse.denoted(self.sentence, word)
        yield from (End(mention, word) for mention in mentions)
        if not locative or any(self._type(mention, "in") == "PER" for mention in mentions):
            return
        # Whoever is "at home in Leeds, England" is in Leeds and in England.
        for child in self.tree.children(word, "appos", "nmod"):
            inside = "in" in slots(self.tree, child) or (
                mentions and not self.tree.children(child, "case")
            )
            is_before = not mentions and syntax(self.tree.lang).head_last  # "대구의 자택에서"
            if is_before or (inside and child > word):
                wider = self._at(child, locative)
                yield from (e for e in wider if self._type(e.value, "in") == "LOC")
