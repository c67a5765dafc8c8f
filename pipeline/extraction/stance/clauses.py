"""A sentence's scopes by its tree, backed by the order of its words where the tree is wrong."""

from collections.abc import Collection, Iterator
from functools import cached_property

from msgspec.structs import replace

from framekb.ontology.annotation import ROOT
from framekb.pipeline.extraction.stance.cues import cue
from framekb.pipeline.extraction.stance.marks import Marks
from framekb.pipeline.extraction.stance.nesting import Nesting
from framekb.pipeline.extraction.stance.scope import NEGATED, PLAIN, Scope, Voice, scope_of

_BREAKS = frozenset(",;:()–—")
_HEDGES = frozenset({"alleged", "conditional", "asked"})
_BETWEEN_NEGATOR_AND_VERB = ("AUX", "ADV", "PRON", "PART")


class Clauses:
    def __init__(self, marks: Marks, future: Collection[int]) -> None:
        self._marks, self._tree = marks, marks.tree
        self._nesting = Nesting(marks, future)

    def scope(self, word: int, arguments: Collection[int]) -> Scope:
        marks = self._marks
        scope = self._backed(word)
        if not marks.is_clause(word):
            for verb in self._joining(word, arguments):
                scope = replace(scope.beside(self._backed(verb)), presupposed=False)
        for argument in arguments:
            if argument != word:
                scope = self._for_argument(scope, argument, word)
        return scope

    def sayings(self) -> Iterator[Voice]:
        marks = self._marks
        for word, found in enumerate(marks.cues):
            if found.governor == "said" and marks.is_clause(word):
                yield Voice(marks.sentence, word)

    def _joining(self, noun: int, arguments: Collection[int]) -> Iterator[int]:
        """The clauses that link a noun to its arguments: "The founder is not Ada"."""
        tree, above = self._tree, list(self._tree.ancestors(noun))
        for argument in arguments:
            between = range(min(noun, argument) + 1, max(noun, argument))
            common = next((w for w in (argument, *tree.ancestors(argument)) if w in above), None)
            if common is None or noun in tree.ancestors(argument) or argument == noun:
                continue
            if self._marks.is_clause(common) and any(
                w in between for w in (common, *tree.children(common, "cop"))
            ):
                yield common

    def _for_argument(self, scope: Scope, argument: int, word: int) -> Scope:
        tree, marks = self._tree, self._marks
        while argument not in (word, ROOT) and not marks.is_clause(argument):
            is_conjunct = tree.words[argument].relation == "conj"
            if marks.is_excluded(argument):
                return scope.beside(NEGATED)
            if is_conjunct and marks.has_child(argument, "contrast", "cc"):
                verbs = (w for w in (word, *tree.ancestors(word)) if marks.is_clause(w))
                return scope.affirmed() if marks.own(next(verbs, word)).negated else scope
            others = [argument] if is_conjunct else tree.children(argument, "conj")
            if not scope.negated and any(marks.has_child(w, "alternative", "cc") for w in others):
                return scope.under(scope_of("hypothetical"))
            if is_conjunct or tree.words[argument].relation not in ("nmod", "flat", "appos"):
                break
            argument = tree.words[argument].head
        return scope

    def _backed(self, word: int) -> Scope:
        scope = self._nesting.scope(word)
        if scope.presupposed:
            if self._has_verb or self._tree.words[word].upos != "ADJ":
                return scope
            scope = PLAIN
        if self._marks.is_clause(word) and not scope.negated and self._follows_negator(word):
            scope = scope.beside(NEGATED)
        if scope.modality is None:
            scope = scope.under(self._hedge(word))
        if not scope.voices:
            scope = scope.under(self._report(word))
        return scope

    @cached_property
    def _has_verb(self) -> bool:
        """Without one, the verb was probably taken for something else, and the tree is no guide."""
        return any(word.upos in ("VERB", "AUX") for word in self._tree.words)

    def _follows_negator(self, verb: int) -> bool:
        tree, marks = self._tree, self._marks
        for word in range(verb - 1, max(verb - 4, -1), -1):
            if tree.words[word].upos not in _BETWEEN_NEGATOR_AND_VERB:
                return False
            if marks.modifiers[word] == "negated" and tree.words[word].upos != "PRON":
                return not marks.own(verb).negated
        return False

    def _hedge(self, word: int) -> Scope:
        """A word such as "allegedly" or "if" earlier in the same stretch between commas."""
        tree, marks = self._tree, self._marks
        if _HEDGES.isdisjoint(marks.modifiers[:word]):
            return PLAIN
        for other in range(word - 1, -1, -1):
            if tree.forms[other] in _BREAKS or marks.plays(other, "contrast"):
                break
            effect, upos = marks.modifiers[other], tree.tags[other]
            is_hedge = effect == "alleged" and upos in ("ADV", "PART", "AUX")
            if is_hedge or (effect in ("conditional", "asked") and upos == "SCONJ"):
                return scope_of(effect)
        return PLAIN

    def _report(self, word: int) -> Scope:
        """The sentence opens or closes with its source, wherever the tree has put that."""
        for first, last, voice in self._sources:
            if not first <= word <= last:
                return Scope(voices=(voice,))
        return PLAIN

    @cached_property
    def _sources(self) -> list[tuple[int, int, Voice]]:
        tree, marks, found = self._tree, self._marks, []
        commas = [word for word, form in enumerate(tree.forms) if form == ","]
        for word, effect in enumerate(marks.modifiers if "said" in marks.modifiers else ()):
            if effect == "said" and (word == 0 or word - 1 in commas):
                head = tree.words[word].head
                if head != ROOT and tree.tags[word] not in ("ADJ", "NUM", "NOUN"):
                    found.append((word, max(word, head), Voice(marks.sentence, source=head)))
        if ":" in tree.forms[1:5]:  # "Police: Reed killed Lind", but not a dateline
            colon, names = tree.forms.index(":"), tree.sentence.names
            is_place = any(name.type == "LOC" and name.span[0] == 0 for name in names)
            is_label = any("label" in cue(tree.lang, form).roles for form in tree.forms[:colon])
            if (
                not is_place
                and not is_label
                and not any(marks.is_clause(word) for word in range(colon))
            ):
                found.append((0, colon, Voice(marks.sentence, source=tree.head(range(colon or 1)))))
        for voice in self.sayings() if commas else ():
            verb = voice.verb or 0
            is_last = commas[-1] < verb and not tree.children(verb, "mark")
            if not is_last or tree.words[verb].relation == "acl:relcl" or not marks.is_tag(verb):
                continue
            if not any(marks.is_clause(c) and c > verb for c in tree.children(verb)):
                found.append((commas[-1], len(tree.words), voice))
        return found
