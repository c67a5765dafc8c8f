"""What a word's own form, auxiliaries, adverbs and conjunctions say of it."""

from collections.abc import Iterator
from itertools import pairwise

from framekb.ontology.annotation import ROOT
from framekb.pipeline.extraction.arguments import syntax
from framekb.pipeline.extraction.stance.cues import (
    FRAMES,
    REPORTS,
    Effect,
    Role,
    claim_words,
    cues,
    pair_openers,
    pairs,
)
from framekb.pipeline.extraction.stance.scope import NEGATED, PLAIN, Scope, Voice, scope_of
from framekb.pipeline.tree import AUXILIARIES, Tree

ANY_SUBJECT = ("nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl")
_OF_A_CLAUSE = (*AUXILIARIES, *ANY_SUBJECT)
_MODIFIERS = frozenset(
    {*AUXILIARIES, "advmod", "advmod:emph", "mark", "det", "amod", "discourse", "cc", "cc:preconj"}
)
_MOODS: dict[str, Effect] = {
    "Tense=Fut": "planned",
    "Mood=Cnd": "hypothetical",
    "Mood=Nec": "hypothetical",
    "Mood=Qot": "alleged",
}


class Marks:
    def __init__(self, tree: Tree, sentence: int) -> None:
        self.tree, self.sentence = tree, sentence
        lang, forms = tree.lang, tree.forms
        self.cues = cues(lang, forms, tree.lemmas)
        self.modifiers = [found.modifier for found in self.cues]
        for first, effect in enumerate(map(pairs(lang, "modifiers").get, pairwise(forms))):
            if effect:
                self.modifiers[first : first + 2] = effect, effect
        self.names = {word for name in tree.sentence.names for word in tree.within(name.span)}
        self._prefix = claim_words(lang).negative_prefix

    def plays(self, word: int, role: Role) -> bool:
        return role in self.cues[word].roles

    def has_child(self, word: int, role: Role, *relations: str) -> bool:
        return any(role in self.cues[c].roles for c in self.tree.children(word, *relations))

    def is_clause(self, word: int) -> bool:
        tree = self.tree
        if tree.tags[word] in ("VERB", "AUX") or "VerbForm" in tree.words[word].features:
            return tree.tags[word] != "NOUN" or bool(tree.children(word, "cop"))
        return bool(tree.children(word, *_OF_A_CLAUSE))

    def is_past(self, word: int) -> bool:
        tree, group = self.tree, (word, *self.tree.children(word, *AUXILIARIES))
        if len(group) > 1 and tree.children(word, "aux:pass"):
            return any(tree.has(w, "Tense=Past") or tree.has(w, "Tense=Imp") for w in group[1:])
        return any(tree.has(w, "Tense=Past") or tree.has(w, "Tense=Imp") for w in group)

    def is_infinitive(self, word: int) -> bool:
        tree = self.tree
        if self.has_child(word, "infinitive", "mark"):
            return True
        return tree.has(word, "VerbForm=Inf") and not tree.children(word, *AUXILIARIES)

    def is_tag(self, verb: int) -> bool:
        """Whether a verb of saying has nothing said under it, and so reports its neighbour."""
        tree = self.tree
        if self.cues[verb].governor not in (*REPORTS, "hypothetical") or not self.is_clause(verb):
            return False
        if self.governs(verb) not in REPORTS and tree.words[verb].relation != "parataxis":
            return False
        if tree.children(verb, "ccomp", "xcomp", "cc") or self.is_infinitive(verb):
            return False
        if tree.words[verb].relation == "parataxis":
            return self.governs(verb) == "said" or not tree.children(verb, "obj", "aux:pass")
        return self.governs(verb) == "said" and not tree.children(verb, "obj")

    def is_condition(self, clause: int) -> bool:
        tree = self.tree
        if any(self.modifiers[c] == "conditional" for c in tree.children(clause, "mark", "advmod")):
            return True
        # "Had Acme bought it", with no conjunction and the auxiliary first.
        first, subjects = tree.children(clause, *AUXILIARIES), tree.children(clause, "nsubj")
        if syntax(tree.lang).drops_subjects:
            return False
        return bool(first and subjects and first[0] < subjects[0] < clause)

    def is_title(self, noun: int) -> bool:
        """Whether a name stands beside the noun and says who it is."""
        tree, names = self.tree, self.names
        word = tree.words[noun]
        if word.relation == "appos" or (word.head in names and word.relation != "conj"):
            return not self.is_clause(word.head) or word.relation not in ANY_SUBJECT
        beside = tree.children(noun, "appos", "flat", "nmod")
        return any(c in names and c > noun and not tree.children(c, "case") for c in beside)

    def is_aside(self, noun: int, verb: int) -> bool:
        """As is "As chief of Acme, she will not comment", but not "will serve as chief"."""
        lemma, known = self.tree.lemmas[verb], syntax(self.tree.lang)
        return noun < verb and lemma not in known.becoming and lemma not in known.making

    def governs(self, word: int) -> Effect | None:
        """What `word` is listed as doing to its complement."""
        return (
            None if word in self.names else self.governs_as_pair(word) or self.cues[word].governor
        )

    def governs_as_pair(self, word: int) -> Effect | None:
        """As do "call off" and "go on"."""
        tree, listed = self.tree, pairs(self.tree.lang, "governors")
        if tree.lemmas[word] not in pair_openers(tree.lang):
            return None
        for other in (*tree.children(word), *range(word + 1, len(tree.words))[:1]):
            if effect := listed.get((tree.lemmas[word], tree.forms[other])):
                return effect
        return None

    def frame_governs(self, word: int) -> Effect | None:
        start = self.tree.words[word].span[0]
        frames = self.tree.sentence.frames
        return next((FRAMES.get(f.frame) for f in frames if f.target[0][0] == start), None)

    def own(self, word: int) -> Scope:
        scope = PLAIN
        for found in self._own(word):
            if found is not PLAIN:
                scope = scope.beside(found)
        return scope

    def is_excluded(self, word: int) -> bool:
        """Whether a phrase is negated by itself: "not in Paris", "neither Ada", "no company"."""
        if self.plays(word, "nobody") and word not in self.names:
            return True
        tree = self.tree
        return "negated" in self.modifiers and any(
            self.modifiers[child] == "negated" and child < word and child not in self.names
            for child in tree.children(word)
            if tree.words[child].relation in _MODIFIERS or tree.words[child].relation == "case"
        )

    def _own(self, word: int) -> Iterator[Scope]:
        tree, is_clause = self.tree, self.is_clause(word)
        if is_clause:
            yield from self._inflected(word)
            marks, auxiliaries = tree.children(word, "mark"), tree.children(word, *AUXILIARIES)
            if auxiliaries and any(m > auxiliaries[0] and self.plays(m, "purpose") for m in marks):
                yield scope_of("planned")  # "is to step down", "sta per acquistare"
            if len(marks) == 1 and self.plays(marks[0], "infinitive") and self._stands_alone(word):
                yield scope_of("planned")  # a headline: "Acme to buy Bolt"
        for child in tree.children(word):
            relation = tree.words[child].relation
            if relation in _MODIFIERS or (
                relation == "compound" and tree.words[child].upos == "VERB"
            ):
                yield self._modifier(child, word)
                if relation in AUXILIARIES:
                    yield from self._inflected(child)
                if relation in (*AUXILIARIES, "advmod"):  # "no longer", "most probably"
                    yield from (self._modifier(c, word) for c in tree.children(child, "advmod"))
            elif not is_clause:
                continue
            elif relation in ("nsubj", "nsubj:pass", "obj"):
                if self.is_excluded(child) and not self._is_contrasted(child):
                    yield NEGATED
            elif relation in ("obl", "nmod", "obl:tmod", "obl:npmod"):
                yield from self._adjunct(child)
                quantifiers = (
                    c for c in tree.children(child, "det", "amod") if c not in self.names
                )
                if any(
                    self.plays(c, "none") and self.modifiers[c] != "neutral" for c in quantifiers
                ):
                    yield NEGATED  # "at no point"
                if self.plays(child, "fiction") and child < word and not self.is_past(word):
                    yield scope_of("hypothetical")  # "In the film, she kills him."

    def _stands_alone(self, verb: int) -> bool:
        tree = self.tree
        return tree.words[verb].head == ROOT or bool(tree.children(verb, "nsubj", "nsubj:pass"))

    def _is_contrasted(self, word: int) -> bool:
        others = self.tree.children(word, "conj")
        return any(self.has_child(other, "contrast", "cc") for other in others)

    def _modifier(self, child: int, word: int) -> Scope:
        effect, words = self.modifiers[child], self.tree.words
        if effect is None or child in self.names:
            return PLAIN
        if effect == "said":
            return PLAIN  # It leads the source, which `_adjunct` finds.
        if effect == "future_in_past" and words[word].relation == "ccomp":
            effect = "planned"
        is_complement = words[word].relation in ("ccomp", "csubj")
        if effect == "conditional" and is_complement and words[word].head != ROOT:
            effect = "asked"
        return scope_of(effect)

    def _adjunct(self, noun: int) -> Iterator[Scope]:
        """As are "according to Ada", "in case of a sale" and "next year"."""
        for child in (*self.tree.children(noun, "case", "amod"), noun):
            effect = self.modifiers[child]
            if effect == "said":
                yield scope_of(effect, Voice(self.sentence, source=noun))
                return
            word = self.tree.words[child]
            is_ordinary = word.relation == "amod" or self.tree.children(child, "det", "nmod:poss")
            if effect in ("conditional", "planned") and not is_ordinary and child not in self.names:
                yield scope_of(effect)

    def _inflected(self, verb: int) -> Iterator[Scope]:
        tree, word = self.tree, self.tree.words[verb]
        if self.is_prefixed(verb):
            yield NEGATED
        effect = self.cues[verb].verb_form
        if effect == "alleged" and word.relation in ("advcl", "acl", "xcomp"):
            effect = None  # The quotative is spelt like the converb.
        if self.modifiers[verb] is None:
            effect = effect or next(filter(None, map(_MOODS.get, word.features.split("|"))), None)
        if effect and verb not in self.names and tree.words[verb].upos in ("VERB", "AUX"):
            yield scope_of(effect)

    def is_prefixed(self, verb: int) -> bool:
        """Whether the verb carries its negation. The tagger misses some, so the spelling counts."""
        if not self._prefix or self.plays(verb, "unprefixed"):
            return False
        return self.tree.forms[verb].startswith(self._prefix) or self.tree.has(verb, "Polarity=Neg")
