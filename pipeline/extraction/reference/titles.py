"""Nouns that stand for a name beside them: titles, appositions and classifiers.

Trees hang the noun on the name as often as the name on the noun, so both are read alike, and what
the noun is said of, its case and its number decide.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from framekb.ontology.annotation import ROOT
from framekb.ontology.extraction import Mention, Referent
from framekb.ontology.morphology import strip_particles
from framekb.ontology.names import name_words
from framekb.pipeline.extraction.naming.line import quoted_after
from framekb.pipeline.extraction.reference.naming import Naming
from framekb.pipeline.extraction.reference.words import BODIES, PEOPLE, reference_words, sort_of
from framekb.pipeline.tree import Tree

_BESIDE = ("appos", "flat", "nmod", "compound")
_REACH = 5
"""How many words, or steps up the tree, may part a title from its name."""


class Titles:
    """One sentence's names, and the nouns that stand for them."""

    def __init__(
        self, tree: Tree, named: Mapping[int, Mention], referents: Sequence[Referent]
    ) -> None:
        self._tree, self._named, self._known = tree, named, reference_words(tree.lang)
        mentions = dict.fromkeys([m for m in named.values() if m.kind == "name"])
        self.names = [Naming(tree, m, referents[m.referent]) for m in mentions]
        self._by_word = {word: name for name in self.names for word in name.words}
        self.nouns: dict[int, tuple[Mention, ...]] = {}
        for finder in (self._close, self._loose):
            for name in self.names:
                for noun in finder(name):
                    self._link(noun, name)
        self.possessors = {w for name in self.names if self._is_inverted(name) for w in name.words}
        """The words of genitive names that the tree has put in the place of their noun."""

    def _link(self, noun: int, name: Naming) -> None:
        tree = self._tree
        if noun in self.nouns or self._follows_another(noun, name):
            return
        # Czech and Latvian genitives pass for plurals: "společnosti Morvatex".
        if tree.is_plural(noun) and (name.type == "PER" or not tree.feature(noun, "Case")):
            others = [self._by_word.get(c) for c in name.dependents if self._is(c, "conj")]
            listed = [other.mention for other in others if other and other.type == name.type]
            if listed and noun < name.head:
                self.nouns[noun] = (name.mention, *listed)
            return
        self.nouns[noun] = (name.mention,)
        waiting = [noun]
        for title in waiting:
            for other in self._joined(title, name):
                is_free = other not in self.nouns and not self._follows_another(other, name)
                if is_free and self._fits(other, name, loosely=title > name.head):
                    self.nouns[other] = (name.mention,)
                    waiting.append(other)

    def _follows_another(self, noun: int, name: Naming) -> bool:
        """In a list of names with their titles, the tree may hang any title on the first name."""
        start = self._tree.subtree(noun)[0]
        start += self._tree.forms[start] == ","
        other = self._by_word.get(start - 2) if self._tree.forms[start - 1] == "," else None
        is_far = ";" in self._tree.forms[name.words.stop : noun]
        return is_far or (
            noun > name.head
            and bool(other and other is not name and other.type == name.type == "PER")
        )

    def _joined(self, title: int, name: Naming) -> Iterator[int]:
        """The other titles of a chain: "founder and chief Ada", "Ada, a poet and a critic"."""
        tree, first = self._tree, name.words[0]
        for other in tree.children(title, "conj", "appos"):
            same_side = (other < first) == (title < first)
            if (same_side or self._is(other, "appos")) and self._is_free(other):
                yield other
        head = tree.words[title].head
        if self._is(title, "conj") and title < first and self._is_free(head, but=name):
            # "The minister and her aide Ada" are two people, and each has a determiner.
            own = tree.children(title, "det", "nmod:poss")
            one = not own and not self._takes_plural(head) and sort_of(tree, head) != "relative"
            if one and not self._known.gendered and self._is(head, "appos", "nmod", "compound"):
                yield head

    def _takes_plural(self, noun: int) -> bool:
        head = self._tree.words[noun].head
        return head != ROOT and self._tree.is_plural(head)

    def _is_free(self, noun: int, but: Naming | None = None) -> bool:
        """Whether `noun` is a singular that heads no clause and has no name of its own."""
        tree = self._tree
        if not self._is_noun(noun) or tree.is_plural(noun) or tree.children(noun, "cop", "nsubj"):
            return False
        own = (self._by_word.get(c) for c in tree.children(noun, "appos", "flat"))
        return not any(name and name is not but and name.type == "PER" for name in own)

    def _close(self, name: Naming) -> Iterator[int]:
        """The nouns that make one phrase with the name: "chief Ada Moreno"."""
        tree, first = self._tree, name.words[0]
        if self._known.titles_follow:
            yield from self._around(name)
            return
        if name.type == "ORG" and first and sort_of(tree, first - 1) in ("company", "business"):
            is_free = self._is_noun(first - 1)
            if is_free and self._known.gendered:  # "majitel pekáren Acme" is not Acme
                yield first - 1
                return
        hanging = [c for c in name.dependents if c < first and self._is(c, *_BESIDE)]
        for noun in hanging:
            # "In Leeds, Ada said" and "Acme's Ada" hang on the name too.
            owns = any(c > noun for c in tree.children(noun, "case"))
            nearest = noun == hanging[-1] or sort_of(tree, noun) in PEOPLE
            if nearest and not owns and self._fits(noun, name) and self._agrees(noun, name):
                yield noun
        if (above := self._above(name)) is not None:
            yield above
        if first and name.type == "PER":
            yield from (
                n for n in self._before(name) if self._fits(n, name) and self._agrees(n, name)
            )

    def _before(self, name: Naming) -> Iterator[int]:
        """A person noun whose phrase ends where the name begins, though the tree parts them."""
        tree, last, own = self._tree, name.words[0] - 1, self._tree.words[name.head]
        is_apart = self._is(last, "obj", "iobj", "obl") and self._is(name.head, "nsubj", "obj")
        is_apart &= not name.case or name.case != tree.feature(last, "Case")
        if sort_of(tree, last) in PEOPLE and not is_apart:
            yield last
        elif own.relation == "nsubj" and tree.words[last].upos != "PUNCT":
            above = islice(tree.ancestors(last), _REACH)
            twins = (w for w in above if self._is(w, "nsubj") and tree.words[w].head == own.head)
            yield from (w for w in twins if w < last and sort_of(tree, w) == "person")

    def _above(self, name: Naming) -> int | None:
        """The noun before the name that the name hangs on, or should."""
        tree, known = self._tree, self._known
        noun = tree.words[name.head].head
        if noun == ROOT or noun > name.head:
            return None
        if tree.among(noun, known.namings) and self._is(noun, "acl"):
            noun = tree.words[noun].head
            return noun if self._fits(noun, name) else None
        if not self._is(name.head, *_BESIDE):
            return None
        if name.prepositions:
            linked = all(tree.lemmas[word] in known.linking for word in name.prepositions)
            # "The capital of France" is not France.
            is_place = name.type == "LOC" and tree.among(noun, known.nouns.namesakes)
            return noun if linked and is_place else None
        # In "ambassador under president Bush", the preposition may hang on the name's title.
        titles = (
            c for c in name.dependents if c + 1 == name.words[0] and sort_of(tree, c) in PEOPLE
        )
        marks = [*name.dependents, *(c for title in titles for c in tree.children(title))]
        if any(self._is(c, "case") for c in marks):
            return None
        is_aside = self._is(name.head, "appos") and tree.forms[name.words[0] - 1] in ",:(-–—"
        if self._fits(noun, name, loosely=is_aside) and self._agrees(noun, name):
            return noun
        if name.type != "PER" or (noun in self._by_word and self._by_word[noun].type == "PER"):
            return None
        # In "the chief of Acme, Ada Moreno", the name often hangs on Acme.
        for higher in islice(tree.ancestors(noun), _REACH):
            if not self._is(noun, *_BESIDE) or higher > noun:
                break
            if sort_of(tree, higher) in (*PEOPLE, "either"):
                fits = self._is_free(higher) and self._agrees(higher, name)
                return higher if fits else None
            noun = higher
        return None

    def _loose(self, name: Naming) -> Iterator[int]:
        """The nouns in apposition after the name: "Ada Moreno, the chief"."""
        tree = self._tree
        if not (asides := [noun for noun in name.dependents if self._is(noun, "appos")]):
            return
        first = asides[0]
        for noun in name.dependents:
            # The second of two often hangs on the name, though it has no article of its own.
            is_second = (
                noun > first
                and self._is(noun, "conj")
                and not tree.children(noun, "det", "nmod:poss")
            )
            is_second = is_second and "," not in tree.forms[first:noun] and self._known.gendered
            if noun > name.head and (self._is(noun, "appos") or is_second) and self._is_free(noun):
                # "Ada, her lawyer and Leo" is a list.
                listed = any(c in self._named for c in tree.children(noun, "conj"))
                marked = any(c < noun for c in tree.children(noun, "case"))
                if not listed and not marked and self._fits(noun, name, loosely=True):
                    yield noun

    def _around(self, name: Naming) -> Iterator[int]:
        """Where titles follow names and trees say little, the bare nouns on either side."""
        tree, before = self._tree, name.words[0] - 1
        is_taken = before in self.nouns or before < 0
        is_title = not is_taken and self._is_bare(before) and sort_of(tree, before)
        if is_title and self._fits(before, name):
            yield before
        if name.type != "PER":
            return
        titled = False
        for word in range(name.words.stop, len(tree.words))[:_REACH]:
            other, sort = self._by_word.get(word), sort_of(tree, word)
            if not self._is_bare(word - 1) or sort in ("relative", "thing"):
                break
            if other and (titled or other.type == "PER"):
                break
            if tree.words[word].upos in ("PUNCT", "VERB"):
                break
            if sort == "person" and not other:
                titled = True
                yield word
            elif titled and tree.forms[word] not in self._known.between_titles:
                break

    def _is_bare(self, word: int) -> bool:
        form = self._tree.forms[word]
        return self._tree.lemmas[word] == form or strip_particles(form, self._tree.lang) == form

    def _fits(self, noun: int, name: Naming, loosely: bool = False) -> bool:
        """Whether `noun` can be said of `name`. An unlisted noun needs more from the syntax."""
        if not self._is_noun(noun):
            return False
        tree = self._tree
        if name.type == "PER" and self._has_possessor(noun, name):
            return False
        if name.type == "ORG" and name.words[0] in quoted_after(tree, noun):
            return not tree.among(noun, name_words(tree.lang).styles | self._known.nouns.things)
        if sort := sort_of(tree, noun):
            if name.type == "LOC":
                return sort == "place"
            return sort == "either" or sort in (PEOPLE if name.type == "PER" else BODIES)
        if name.type == "LOC" or tree.words[noun].upos != "NOUN" or tree.children(noun, "nummod"):
            return False
        if loosely:
            return not self._known.titles_follow
        if name.type == "ORG":
            return not self._known.gendered and noun + 1 == name.words[0]
        if any(tree.words[word].upos == "ADP" for word in range(noun, name.words[0])[:_REACH]):
            return False
        # "Il governo Meloni" is not Meloni.
        is_plain = len(name.words) > 1 or name.case != "" or self._is(name.head, "flat")
        return is_plain or not self._known.gendered

    def _has_possessor(self, noun: int, name: Naming) -> bool:
        """In "otec zpěvačky Nely", the name goes with the genitive before it."""
        tree, before = self._tree, name.words[0] - 1
        is_genitive = noun < before and tree.feature(before, "Case") == "Gen"
        return is_genitive and sort_of(tree, before) in PEOPLE

    def _agrees(self, noun: int, name: Naming) -> bool:
        """Whether the cases let the name be the noun's bearer, and not its owner."""
        case, sort = self._tree.feature(noun, "Case"), sort_of(self._tree, noun)
        if not case or not name.case:
            return case != "Gen" or bool(sort) or bool(quoted_after(self._tree, noun))
        if name.type != "PER":
            listed = name_words(self._tree.lang).organisation_classifiers
            is_next = self._tree.among(noun, listed) and noun + 1 == name.words[0]
            is_classifier = (is_next or sort in ("company", "business")) and noun < name.head
            return is_classifier or name.case != "Gen" or (case == "Gen" and sort != "either")
        if name.case == "Gen":
            return case == "Gen" and sort == "person"
        return case == name.case or (case != "Gen" and sort == "person")

    def _is_inverted(self, name: Naming) -> bool:
        if name.case != "Gen":
            return False
        tree = self._tree
        nouns = [c for c in name.dependents if self._is(c, *_BESIDE) and self._is_noun(c)]
        in_other_case = [c for c in nouns if tree.feature(c, "Case") not in ("", "Gen")]
        if any(noun in self.nouns for noun in in_other_case):
            return False
        is_subject = self._is(name.head, "nsubj", "nsubj:pass")
        return is_subject or any(noun < name.head for noun in in_other_case)

    def _is_noun(self, word: int) -> bool:
        if word == ROOT or word in self._named:
            return False
        upos = self._tree.words[word].upos
        return upos in ("NOUN", "PROPN") or (
            upos in ("ADJ", "ADV", "X")
            and sort_of(self._tree, word) != ""
            and not self._is(word, "amod")
        )

    def _is(self, word: int, *relations: str) -> bool:
        return self._tree.words[word].relation in relations
