"""How well each antecedent suits an anaphor, by agreement and by syntax."""

from collections.abc import Container, Mapping, Sequence
from itertools import islice

from framekb.ontology.annotation import ROOT
from framekb.pipeline.extraction.reference.anaphors import Anaphor
from framekb.pipeline.extraction.reference.cast import Cast
from framekb.pipeline.extraction.reference.phrases import Phrases
from framekb.pipeline.extraction.reference.salience import (
    DECAY,
    DEPTH,
    OBJECT,
    OBLIQUE,
    Antecedent,
    subject_over,
)
from framekb.pipeline.extraction.reference.words import sort_of
from framekb.pipeline.tree import SUBJECTS

_UNKNOWN_GENDER = 0.7
_BOUND = 3.0
"""The gain of the subject above a pronoun: "Ada said that she", "Ada sold her shares"."""
_PERSON = 1.6
"""The least weight of a person, whom readers keep in mind wherever the sentence puts them."""
_FARTHEST = 2
"""How many sentences back a pronoun may reach."""
_ACROSS_QUOTES = 0.35


def _may_speak(antecedent: Antecedent) -> bool:
    return antecedent.type == "PER" and antecedent.is_subject and not antecedent.quoted


class Fit:
    """An anaphor in its sentence."""

    def __init__(
        self,
        anaphor: Anaphor,
        phrases: Phrases,
        heads: Mapping[int, Antecedent],
        recent: Sequence[Antecedent],
        cast: Cast,
    ) -> None:
        self._anaphor, self._phrases, self._recent, self._cast = anaphor, phrases, recent, cast
        tree, word = phrases.tree, anaphor.word
        self._is_quoted = word in phrases.quoted
        self._is_subject = tree.words[word].relation in SUBJECTS or anaphor.kind == "dropped"
        near = islice(tree.ancestors(word), DEPTH)
        above = subject_over(tree, word, {w for w in near if w in heads and tree.is_predicate(w)})
        self._subject = self._favoured = None if above is None else heads.get(above)
        self._has_subject = above is not None
        self._barred: set[tuple[int, ...]] = set()
        clause = () if above is None else (above, tree.words[above].head)
        if anaphor.wants.possessive and tree.words[word].head != ROOT:
            self._bind_possessor(tree.words[word].head, clause, heads)
        elif not self._is_subject:
            self._bind_object(tree.words[word].head, clause)
        elif anaphor.kind == "pronoun" and "PER" not in anaphor.wants.types:
            # "Acme said that it" is Acme, and "Acme hid the post because it" is not.
            self._favoured = self._subject if self._subject and self._subject.speaks else None
        if self._favoured and self._favoured.word > word and not self._is_fronted(clause):
            self._favoured = None
        if self._is_quoted:  # inside a quotation, its speaker is "I"
            speakers = (heads.get(speaker) for speaker in phrases.speakers)
            earlier = (a for a in reversed(recent) if a.speaks or _may_speak(a))
            if speaker := next(filter(None, speakers), None) or next(earlier, None):
                self._barred.add(speaker.identity)
            if self._favoured and not self._favoured.quoted:
                self._favoured = None

    def _bind_possessor(
        self, noun: int, clause: Container[int], heads: Mapping[int, Antecedent]
    ) -> None:
        phrases, tree, word = self._phrases, self._phrases.tree, self._anaphor.word
        owned = tree.words[noun]
        self._barred = {(mention.referent,) for mention in phrases.denoted.get(noun, ())}
        if owned.relation == "conj" and owned.head in heads:  # "Ada and her husband"
            self._favoured = heads[owned.head]
        elif word > 1 and tree.words[word - 1].upos == "CCONJ" and word - 2 in phrases.named:
            first = (phrases.named[word - 2].referent,)
            self._favoured = next((a for a in reversed(self._recent) if a.identity == first), None)
        elif phrases.known.reflexive_possessives and owned.relation not in SUBJECTS:
            self._favoured = None
            if self._subject and owned.head in clause:
                self._barred.add(self._subject.identity)
        elif owned.head in clause:  # "Leo mocked Max for his accent"
            objects = (heads.get(o) for o in tree.children(owned.head, "obj") if o < word)
            if any(found and found.type == "PER" and self.agrees(found) for found in objects):
                self._favoured = None

    def _bind_object(self, verb: int, clause: Container[int]) -> None:
        """In "Leo met him" and "Leo came and met him", he is not Leo."""
        tree, self._favoured = self._phrases.tree, None
        if self._subject:
            joined = tree.words[verb].relation in ("conj", "xcomp")
            if verb in clause or (joined and not tree.children(verb, *SUBJECTS)):
                self._barred = {self._subject.identity}

    @property
    def ahead(self) -> Antecedent | None:
        """A subject that is yet to come: "In her speech, Ada said"."""
        favoured = self._favoured
        is_ahead = favoured and favoured.word > self._anaphor.word
        return favoured if is_ahead and self._anaphor.kind != "description" else None

    def agrees(self, antecedent: Antecedent) -> bool:
        return not self._anaphor.wants.plural and self._of_gender(antecedent) > 0

    def allows_title(self, bearer: Antecedent) -> bool:
        """In "Ada met the singer" and "Ada said the singer had left", she is not the singer."""
        return not self._subject or self._subject.identity != bearer.identity

    def salience(self, antecedent: Antecedent) -> float:
        anaphor, phrases = self._anaphor, self._phrases
        if antecedent.plural != anaphor.wants.plural or antecedent.identity in self._barred:
            return 0.0
        weight = self._of_type(antecedent)
        if not weight:
            return 0.0
        distance = phrases.number - antecedent.sentence
        place, decay = antecedent.weight, DECAY
        if anaphor.kind == "description":
            decay = DECAY**0.5
            # After "Acme was sold to Bolt", "the company" is as often one as the other.
            if antecedent.is_named and place >= OBLIQUE:
                place = max(place, OBJECT)
        elif antecedent.type == "PER":
            place = max(place, _PERSON)
        weight *= place * decay**distance * self._of_gender(antecedent)
        if antecedent is self._favoured:
            return weight * _BOUND
        if not distance and (antecedent.word > anaphor.word or self._is_beside(antecedent)):
            return 0.0
        if antecedent.quoted and not self._is_quoted:
            weight *= _ACROSS_QUOTES
        if self._is_subject and not distance and not antecedent.is_subject:
            weight *= 0.7
        return weight

    def admits(self, winner: Antecedent) -> bool:
        """Whether the most salient antecedent is also a likely one. Weak anaphors ask more."""
        anaphor, phrases = self._anaphor, self._phrases
        wants, distance = anaphor.wants, phrases.number - winner.sentence
        if anaphor.kind == "description":
            return True
        if self._is_quoted and not (winner.quoted and not distance) and winner.type != "PER":
            return False
        if wants.gender and winner.type == "PER" and self._of_gender(winner) < 1:
            return self._admits_unknown_gender(winner)
        if wants.possessive and "PER" not in wants.types and self._has_subject and distance:
            return False
        if wants.plural and self._is_quoted:
            return False
        if anaphor.kind == "dropped":
            near = distance <= 1 and (winner.is_subject or bool(wants.gender))
            return near and (not self._is_quoted or winner is self._favoured)
        if winner.type == "PER" and not wants.plural:
            return distance <= _FARTHEST
        if winner.type == "LOC":
            return not distance and winner.is_subject
        if distance == 1 and winner.weight >= OBJECT and (wants.gender or wants.verbs):
            return True
        return not distance or (
            distance == 1
            and (self._is_subject or wants.possessive)
            and (winner.is_subject or wants.plural)
        )

    def _admits_unknown_gender(self, winner: Antecedent) -> bool:
        """A "she" may be someone of unknown gender only if no known woman is about."""
        if self._is_quoted or self._phrases.number - winner.sentence > 1:
            return False
        if not (self._is_subject or self._anaphor.wants.possessive or winner.is_subject):
            return False
        people = (a for a in self._recent if a.type == "PER" and not a.plural)
        return not any(self._of_gender(a) == 1 and a.identity not in self._barred for a in people)

    def _is_beside(self, antecedent: Antecedent) -> bool:
        """Whether it is another argument of the verb whose subject is dropped."""
        if self._anaphor.kind != "dropped" or antecedent.is_subject:
            return False
        above = self._phrases.tree.ancestors(antecedent.word)
        return self._anaphor.word in islice(above, 2)

    def _is_fronted(self, clause: Container[int]) -> bool:
        """Whether the anaphor is in an adjunct of `clause`."""
        tree, word = self._phrases.tree, self._anaphor.word
        path = (tree.words[w] for w in (word, *islice(tree.ancestors(word), DEPTH)))
        return any(w.head in clause and w.relation in ("obl", "advcl", "ccomp") for w in path)

    def _of_type(self, antecedent: Antecedent) -> float:
        anaphor, type_ = self._anaphor, antecedent.type
        types = anaphor.wants.types
        if anaphor.kind == "description" and not anaphor.wants.plural:
            return self._of_description(antecedent)
        if type_ == "LOC" and not antecedent.is_subject:
            return 0.3 * (type_ in types)
        is_agent = anaphor.kind == "dropped" and anaphor.wants.gender and "PER" in types
        if is_agent and type_ == "ORG" and not antecedent.is_subject:
            return 0.3 * (type_ in types)
        if type_ in types or not type_:
            return 1.0
        if types == ("PER",):
            return 0.2 if type_ == "unlisted" else 0.0
        if type_ == "PER":
            return 0.0
        tree = self._phrases.tree
        verb = anaphor.word if anaphor.kind == "dropped" else tree.words[anaphor.word].head
        speaks = self._is_subject and tree.among(verb, self._phrases.known.saying)
        return 0.3 if speaks else 1.0 if antecedent.is_subject or not self._is_subject else 0.3

    def _of_description(self, antecedent: Antecedent) -> float:
        tree, noun = self._phrases.tree, self._anaphor.word
        if not antecedent.is_named:
            return {"ORG": 1.0 if antecedent.is_subject else 0.5, "": 0.4}.get(antecedent.type, 0.0)
        if antecedent.type != "ORG":
            return 0.0
        referent = antecedent.identity[0]
        if referent in self._cast.called(tree.lemmas[noun]):
            return 1.5
        if sort_of(tree, noun) != "company":
            return 0.0
        return {True: 1.3, None: 1.0, False: 0.0}[self._cast.is_business(referent)]

    def _of_gender(self, antecedent: Antecedent) -> float:
        wanted, gender = self._anaphor.wants.gender, antecedent.gender
        if not wanted:
            return 1.0
        if antecedent.type == "PER" and antecedent.is_named:
            gender = self._cast.gender(antecedent.identity[0], self._phrases.tree.lang)
        if not gender:
            return _UNKNOWN_GENDER
        return float(gender == wanted)
