"""A word's scope, by the clauses and nouns that it is nested in."""

from collections.abc import Collection

from framekb.ontology.annotation import ROOT
from framekb.pipeline.extraction.arguments import syntax, titling_verb
from framekb.pipeline.extraction.stance.cues import REPORTS, Effect
from framekb.pipeline.extraction.stance.marks import ANY_SUBJECT, Marks
from framekb.pipeline.extraction.stance.scope import (
    NEGATED,
    PLAIN,
    PRESUPPOSED,
    Scope,
    Voice,
    scope_of,
)
from framekb.pipeline.tree import AUXILIARIES

_COMPLEMENTS = ("ccomp", "xcomp", "csubj", "csubj:pass")


class Nesting:
    def __init__(self, marks: Marks, future: Collection[int]) -> None:
        """`future` are the words that a date after the article's modifies."""
        self._marks, self._tree, self._future = marks, marks.tree, future
        self._scopes: dict[int, Scope] = {}

    def scope(self, word: int) -> Scope:
        if word not in self._scopes:
            own = self._marks.own(word).under(self._asides(word))
            if word in self._future:
                own = own.under(scope_of("planned"))
            outer = self._outer(word)
            is_conjunct = self._tree.words[word].relation == "conj"
            self._scopes[word] = own.beside(outer) if is_conjunct else own.under(outer)
        return self._scopes[word]

    def _voice(self, verb: int) -> Voice:
        return Voice(self._marks.sentence, verb)

    def _asides(self, word: int) -> Scope:
        """What the clauses that hang on `word` do to it: ", she said" and "if it rains"."""
        tree, marks, scope = self._tree, self._marks, PLAIN
        for child in tree.children(word, "parataxis", "advcl", "discourse", "conj", "dep"):
            if marks.is_tag(child):
                scope = scope.under(scope_of(marks.governs(child), self._voice(child)))
            elif tree.words[child].relation == "advcl" and marks.is_condition(child):
                scope = scope.under(scope_of("conditional"))
        return scope

    def _outer(self, word: int) -> Scope:
        tree, marks = self._tree, self._marks
        head, relation = tree.words[word].head, tree.words[word].relation
        if head == ROOT:
            return PLAIN
        if relation in (*AUXILIARIES, "flat", "fixed", "compound:prt", "case", "mark"):
            return self.scope(head)
        if relation == "conj":
            return self._conjunct(word, head)
        if not marks.is_clause(word):
            return self._phrase(word, head)
        if relation in _COMPLEMENTS:
            return self._complement(word, head)
        if relation in ("acl", "acl:relcl", "amod", "appos") or not marks.is_clause(head):
            return self._on_noun(word, head)
        if relation == "advcl":
            return self._adverbial(word, head)
        if marks.is_tag(word):
            return PLAIN
        if marks.governs(head) in REPORTS:
            return self._governed(head, marks.governs(head))
        return self.scope(head).hearsay()

    def _governed(self, head: int, effect: Effect | None) -> Scope:
        """The scope of what `head` takes as its complement."""
        marks, outer = self._marks, self.scope(head)
        if effect == "factive":
            return outer.hearsay() if outer.modality in (None, "planned") else outer.affirmed()
        if not marks.is_clause(head) and effect != "implicative":
            outer = self._under_noun(head, outer)
        if effect not in REPORTS:
            return scope_of(effect).under(outer)
        if marks.has_child(head, "falsely"):
            effect = "denied"
        if outer.negated:  # "did not say that", "did not deny that"
            return scope_of("hypothetical").under(outer.affirmed())
        if self._tree.children(head, "aux:pass") and self._tree.children(head, "xcomp"):
            return scope_of("alleged" if effect == "said" else effect).under(outer)
        return scope_of(effect, self._voice(head)).under(outer)

    def _under_noun(self, noun: int, scope: Scope) -> Scope:
        """In "denied reports that", the verb reaches through the noun."""
        verb = self._tree.words[noun].head
        if verb != ROOT and self._marks.governs(verb) == "denied":
            return scope_of("denied", self._voice(verb)).under(scope)
        return scope

    def _complement(self, word: int, head: int) -> Scope:
        tree, marks = self._tree, self._marks
        effect = marks.governs(head)
        if marks.own(word).modality == "asked":  # "did not say whether" denies nothing
            return self.scope(head).hearsay()
        if effect is None and tree.words[word].relation == "xcomp":
            known = syntax(tree.lang)
            if tree.lemmas[head] in known.becoming or tree.lemmas[head] in known.making:
                effect = "planned" if marks.is_infinitive(word) else "implicative"
        if effect is None:  # "made a promise to", where the clause hangs on the verb
            effect = next(filter(None, map(marks.governs, tree.children(head, "obj"))), None)
        effect = effect or marks.frame_governs(head) or "hypothetical"
        if marks.is_infinitive(word) and not marks.is_past(word):
            if effect == "factive" or (effect == "said" and tree.children(head, "obj", "iobj")):
                effect = "planned"  # "told Ada to sell", "is happy to sell"
        elif effect == "negated" and marks.has_child(word, "complementiser", "mark"):
            effect = "denied"  # "odmítl, že"
        return self._governed(head, effect)

    def _adverbial(self, word: int, head: int) -> Scope:
        tree, marks = self._tree, self._marks
        if marks.is_condition(word):
            return scope_of("conditional").under(self.scope(head).affirmed())
        if marks.is_tag(word):
            return PLAIN
        effect, has_subject = marks.governs(head), bool(tree.children(word, *ANY_SUBJECT))
        conjunctions = tree.children(word, "mark")
        if word > head and marks.has_child(word, "prevention", "mark") and not has_subject:
            return self._governed(head, "negated")
        is_complement = word > head and marks.has_child(word, "complementiser", "mark")
        if is_complement and has_subject and not effect:  # "a rumour is going round that"
            nouns = map(marks.governs, tree.children(head, "nsubj", "nsubj:pass", "obj"))
            effect = next((own for own in nouns if own in (*REPORTS, "hypothetical")), None)
        if is_complement and (effect or not has_subject):  # "is keen on buying"
            return self._governed(head, effect or "hypothetical")
        if word > head and not has_subject and (effect == "alleged" or marks.governs_as_pair(head)):
            return self._governed(head, effect)
        if (
            (marks.is_infinitive(word) and not conjunctions)
            or marks.has_child(word, "purpose", "mark")
        ) and (not marks.is_past(word) or not tree.children(word, "aux")):
            return scope_of("planned").under(self.scope(head).affirmed())
        return self._alongside(word, self.scope(head))

    def _alongside(self, clause: int, outer: Scope) -> Scope:
        """In "When she joins Acme she will move", the joining is as unreal as the moving."""
        is_past = self._marks.is_past(clause) and outer.modality != "conditional"
        return outer.hearsay() if is_past else outer.affirmed()

    def _conjunct(self, word: int, head: int) -> Scope:
        tree, marks, outer = self._tree, self._marks, self.scope(head)
        is_contrast = marks.has_child(word, "contrast", "cc")
        if not marks.is_clause(word):
            return outer.affirmed() if is_contrast else outer
        if not marks.is_clause(head):
            return outer.hearsay()
        if marks.governs(head) in REPORTS and not tree.children(word, "cc"):
            return self._governed(head, marks.governs(head))
        stands_alone = tree.children(word, *ANY_SUBJECT, "aux", "cop") or (
            not tree.children(head, "aux") and not marks.is_infinitive(word)
        )
        if stands_alone or (tree.has(word, "VerbForm=Fin") and marks.is_past(word)):
            shared = self._asides(head).under(self._outer(head))
            conjunctions = (marks.modifiers[mark] for mark in tree.children(head, "mark"))
            return shared.under(outer.hearsay()).under(scope_of(next(conjunctions, None)))
        is_negated = marks.has_child(word, "alternative", "cc") or marks.is_infinitive(word)
        return outer if is_negated and not is_contrast else outer.affirmed()

    def _on_noun(self, clause: int, noun: int) -> Scope:
        """A relative clause, a participle, or what a noun such as "rumour" or "plan" is about."""
        tree, marks = self._tree, self._marks
        effect = marks.governs(noun)
        if marks.is_infinitive(clause):
            if marks.plays(noun, "ordinal") or marks.has_child(noun, "ordinal"):
                return self.scope(noun)  # "the first woman to win"
            return self._governed(noun, effect if effect not in (None, "said") else "planned")
        if marks.has_child(clause, "complementiser", "mark") and noun not in marks.names:
            return self._governed(noun, effect or marks.frame_governs(noun) or "hypothetical")
        has_comma = "," in tree.forms[noun + 1 : noun + 2]
        is_set_off = has_comma or tree.forms[tree.subtree(clause)[0]] in ",("
        if tree.children(noun, "cop") and not is_set_off:  # "It was not Ada who founded Acme"
            return self._governed(noun, effect) if effect else self.scope(noun)
        if noun in marks.names or marks.is_title(noun):
            return PRESUPPOSED
        is_content = effect in REPORTS or (effect == "planned" and not marks.is_past(clause))
        if is_content and tree.words[clause].relation != "amod" and not is_set_off:
            return self._governed(noun, effect)
        if marks.is_excluded(noun) and not marks.is_clause(noun):
            return NEGATED
        outer = self.scope(noun)
        if marks.is_clause(noun):  # "is not the man who founded Acme"
            return outer
        if outer.presupposed and not is_set_off:  # It picks the noun out, in the speaker's words.
            above = (self.scope(word) for word in tree.ancestors(noun) if marks.is_clause(word))
            return next(above, PLAIN).hearsay()
        return outer.hearsay() if marks.is_past(clause) else outer.affirmed()

    def _phrase(self, word: int, head: int) -> Scope:
        """A noun or an adjective that is not itself a predicate."""
        tree, marks = self._tree, self._marks
        relation = tree.words[word].relation
        if (verb := titling_verb(tree, word)) is not None and not marks.is_aside(word, verb):
            if tree.words[verb].relation == "obj" and not marks.is_clause(verb):
                verb = tree.words[verb].head  # In "wants Ada as chief", it may hang on Ada.
            effect = marks.governs(verb)
            return self._governed(verb, effect) if effect else self.scope(verb)
        if relation in _COMPLEMENTS:
            effect = marks.governs(head)
            return self._governed(head, effect) if effect else self.scope(head)
        is_had = relation == "obj" and tree.lemmas[head] in syntax(tree.lang).having
        if is_had and not marks.is_title(word):
            return self.scope(head)
        if marks.plays(word, "event"):
            return self._event(word, head)
        if word in marks.names or marks.is_title(word):
            return PRESUPPOSED
        if relation in ("nsubj", "nmod:poss"):
            return PRESUPPOSED
        if tree.children(word, "nmod:poss") and tree.children(word, "nmod:poss")[0] in marks.names:
            return PRESUPPOSED
        if marks.governs(head) in ("planned", "hypothetical", "alleged") and relation != "amod":
            return scope_of(marks.governs(head)).under(self.scope(head))  # "a candidate for mayor"
        return self.scope(head) if relation == "obj" else self.scope(head).affirmed()

    def _event(self, noun: int, head: int) -> Scope:
        tree, marks = self._tree, self._marks
        relation, effect = tree.words[noun].relation, marks.governs(head)
        is_argument = relation != "nsubj" or effect not in REPORTS
        if effect == "said" and marks.is_clause(head):
            # "announced the purchase" leaves open whether it has taken place, but it is their word.
            return self._governed(head, effect) if is_argument else self.scope(head).affirmed()
        if effect and is_argument:
            return self._governed(head, effect)
        if any(marks.modifiers[c] == "negated" for c in tree.children(noun, "case")):
            return NEGATED
        objects = (marks.governs(c) for c in tree.children(head, "obj", "obl") if c < noun)
        if (effect := next(objects, None)) in ("planned", "alleged"):  # "made a bid for control"
            return scope_of(effect).under(self.scope(head))
        return self.scope(head) if relation == "obj" else self.scope(head).affirmed()
