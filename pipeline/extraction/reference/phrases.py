"""A sentence's phrases, named or not, as antecedents."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from framekb.ontology.extraction import Mention
from framekb.pipeline.extraction.reference import genders
from framekb.pipeline.extraction.reference.cast import Cast
from framekb.pipeline.extraction.reference.naming import Naming
from framekb.pipeline.extraction.reference.salience import MAIN_SUBJECT, Antecedent, role_weight
from framekb.pipeline.extraction.reference.titles import Titles
from framekb.pipeline.extraction.reference.words import (
    BODIES,
    PEOPLE,
    Gender,
    reference_words,
    sort_of,
)
from framekb.pipeline.tree import SUBJECTS, Tree

_PEOPLE_FRAMES = ("People", "Kinship", "Medical_professionals", "Leadership", "Performers")
"""How the names begin of frames whose nouns are often people."""


class Phrases:
    def __init__(
        self, number: int, tree: Tree, named: Mapping[int, Mention], quoted: set[int], cast: Cast
    ) -> None:
        self.number, self.tree, self.quoted, self._cast = number, tree, quoted, cast
        self.named, self.known = named, reference_words(tree.lang)
        self.titles = Titles(tree, named, cast.referents)
        self.denoted: dict[int, tuple[Mention, ...]] = {
            w: (m,) for w, m in named.items() if w not in self.titles.possessors
        }
        """What each word stands for. The resolver adds the anaphors."""
        self.denoted |= self.titles.nouns
        self.personal = {
            word
            for instance in tree.sentence.frames
            if instance.frame.startswith(_PEOPLE_FRAMES)
            for word in tree.within(instance.target[0])[:1]
        }
        """The words whose frames suggest a person."""
        self.speakers = [
            next(iter(tree.children(verb, *SUBJECTS)), verb)
            for verb, tag in enumerate(tree.tags if tree.has_any(self.known.saying) else ())
            if tag == "VERB" and verb not in quoted and tree.lemmas[verb] in self.known.saying
        ]
        """The subjects of the verbs of saying outside quotations."""

    def of_names(self) -> Iterator[Antecedent]:
        """Each name with its titles, and each list of names."""
        nouns: dict[Mention, list[int]] = defaultdict(list)
        for noun, mentions in self.titles.nouns.items():
            if len(mentions) == 1:
                nouns[mentions[0]].append(noun)
        found = {}
        for name in self.titles.names:
            antecedent = self._of_name(name, nouns[name.mention] if nouns else [])
            found[antecedent.word] = antecedent
        yield from found.values()
        for word, first in found.items():
            if others := self.tree.children(word, "conj"):
                listed = [found[o] for o in others if o in found and found[o].type == first.type]
                group = self.unnamed(word, first.type, plural=True)
                if len(listed) == len(others):
                    group.identity = tuple(dict.fromkeys(a.identity[0] for a in [first, *listed]))
                if len(group.identity) > 1 or not group.is_named:
                    yield group

    def _of_name(self, name: Naming, nouns: list[int]) -> Antecedent:
        tree, cast, referent = self.tree, self._cast, name.mention.referent
        top = name.head
        if nouns:
            own = {*name.words, *nouns}
            tops = [word for word in (top, *nouns) if tree.words[word].head not in own]
            top = max(tops or [top], key=lambda word: role_weight(tree, word))
        if name.type == "ORG":
            nouns = nouns + [word for word in name.words if sort_of(tree, word) in BODIES]
        for noun in nouns:
            cast.call(referent, tree, noun)
        gender: Gender = ""
        if self.known.gendered and name.type != "PER":
            gender = genders.of_noun(tree, nouns[0]) if nouns else ""
        elif self.known.gendered:
            cast.learn_gender(referent, self._shown_gender(name, nouns, top), tree.lang)
        antecedent = self.placed(top, (referent,), name.type, gender)
        if name.head in self.titles.possessors:
            antecedent.weight, antecedent.is_subject = 1.0, False
        return antecedent

    def _shown_gender(self, name: Naming, nouns: list[int], top: int) -> Gender:
        """A feminine title shows a woman, though a masculine one need not show a man."""
        tree = self.tree
        if any(sort_of(tree, n) in PEOPLE and genders.of_noun(tree, n) == "Fem" for n in nouns):
            return "Fem"
        verb = tree.words[top].head
        is_subject = tree.words[top].relation in SUBJECTS and name.case == "Nom"
        return genders.of_participle(tree, verb) if is_subject else ""

    def of_noun(self, noun: int) -> Antecedent | None:
        """A noun that stands for no referent, and so competes with those that do."""
        tree, word = self.tree, self.tree.words[noun]
        if word.relation in ("compound", "flat", "appos", "xcomp", "fixed", "amod"):
            return None
        if word.relation == "obl" and any(tree.forms[c].isdigit() for c in tree.children(noun)):
            return None  # a date
        if tree.forms[noun].removeprefix(tree.lemmas[noun]) in self.known.as_words:
            return None
        for marker in tree.children(noun, "cop", "case", "mark"):
            if tree.words[marker].relation == "cop" or tree.forms[marker] in self.known.as_words:
                return None
        sort = sort_of(tree, noun)
        speaks = word.relation in SUBJECTS and tree.among(word.head, self.known.saying)
        if sort in BODIES or sort in PEOPLE:
            type_ = "ORG" if sort in BODIES else "PER"
        elif sort == "either" or (not sort and (word.upos == "PROPN" or noun in self.personal)):
            type_ = ""
        else:
            type_ = "" if speaks or (not sort and word.relation in SUBJECTS) else "thing"
        plural = tree.is_plural(noun) or (type_ == "thing" and bool(tree.children(noun, "conj")))
        found = self.unnamed(noun, type_, genders.of_noun(tree, noun), plural)
        if not type_ and not (sort or speaks or word.upos == "PROPN" or noun in self.personal):
            found.type = "unlisted"
        if word.head in self.titles.possessors and tree.feature(noun, "Case") == "Nom":
            found.weight, found.is_subject = MAIN_SUBJECT, True
        return found

    def unnamed(
        self, word: int, type_: str, gender: Gender = "", plural: bool = False
    ) -> Antecedent:
        return self.placed(word, (-1 - self.number, word), type_, gender, plural)

    def placed(
        self, word: int, identity: tuple[int, ...], type_: str, gender: Gender, plural: bool = False
    ) -> Antecedent:
        """An antecedent with the weight of the place that `word` has."""
        tree, own = self.tree, self.tree.words[word]
        own = tree.words[own.head] if own.relation == "conj" else own
        return Antecedent(
            self.number, word, identity, type_, role_weight(tree, word), gender, plural,
            word in self.quoted, own.relation in SUBJECTS, word in self.speakers,
        )  # fmt: skip
