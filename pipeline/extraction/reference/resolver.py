"""One pass over an article, which resolves each anaphor against what came before it."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.extraction import Mention, Referent
from framekb.pipeline.extraction.reference import genders
from framekb.pipeline.extraction.reference.agreement import Fit
from framekb.pipeline.extraction.reference.anaphors import (
    Anaphor,
    description_at,
    dropped_at,
    is_pair,
    pronoun_at,
)
from framekb.pipeline.extraction.reference.bound import bound_to, speaker_of, topic_of
from framekb.pipeline.extraction.reference.cast import Cast
from framekb.pipeline.extraction.reference.phrases import Phrases
from framekb.pipeline.extraction.reference.salience import MAIN_SUBJECT, OBLIQUE, Antecedent, choose
from framekb.pipeline.extraction.reference.words import BODIES, pronouns, sort_of
from framekb.pipeline.tree import SUBJECTS, Tree

_MEMORY = 60
"""How many phrases back an antecedent may lie, which keeps the cost linear."""
_SENTENCES = 4
_BY_SYNTAX, _BY_TITLE = 0.97, 0.9

Choice = tuple[Antecedent, float]


def resolve(
    article: Article,
    trees: Sequence[Tree],
    named: Sequence[Mapping[int, Mention]],
    quotations: Sequence[set[int]],
    referents: Sequence[Referent],
) -> Iterator[dict[int, tuple[Mention, ...]]]:
    """For each sentence, what its words stand for."""
    cast, recent = Cast(referents), deque[Antecedent](maxlen=_MEMORY)
    for number, quoted in enumerate(quotations):
        if article.exemplar:  # a dictionary's examples have nothing to do with each other
            cast, recent = Cast(referents), deque(maxlen=_MEMORY)
        while recent and number - recent[0].sentence > _SENTENCES:
            recent.popleft()
        phrases = Phrases(number, trees[number], named[number], quoted, cast)
        _Reading(phrases, cast, recent).read()
        yield phrases.denoted


class _Reading:
    """One sentence, from left to right."""

    def __init__(self, phrases: Phrases, cast: Cast, recent: deque[Antecedent]) -> None:
        self._phrases, self._tree, self._cast, self._recent = phrases, phrases.tree, cast, recent
        self._heads: dict[int, Antecedent] = {}
        """By its head, each phrase, and by its verb, each dropped subject."""
        self._lists: dict[int, Antecedent] = {}
        for antecedent in phrases.of_names():
            (self._lists if antecedent.plural else self._heads)[antecedent.word] = antecedent

    def read(self) -> None:
        phrases, tree = self._phrases, self._tree
        bound, listed, drops = [], pronouns(tree.lang), phrases.known.dropping
        for word, own in enumerate(tree.words):
            if word in phrases.named or word in phrases.denoted or own.upos == "PUNCT":
                pass
            elif tree.forms[word] in listed and (anaphor := pronoun_at(tree, word)):
                if anaphor.wants.use == "personal":
                    self._settle(anaphor, self._by_salience(anaphor))
                else:
                    bound.append(anaphor)
            elif drops and (anaphor := dropped_at(tree, word)):
                self._dropped(anaphor)
            elif (
                own.upos in ("NOUN", "PROPN")
                or (own.upos == "ADV" and sort_of(tree, word))
                or (own.upos == "NUM" and own.relation in SUBJECTS and is_pair(tree, word))
            ):
                self._noun(word)
            if word in self._heads:
                self._recent.append(self._heads[word])
            if word in self._lists:
                self._recent.append(self._lists[word])
        for anaphor in bound:
            self._bound(anaphor)

    def _noun(self, noun: int) -> None:
        tree = self._tree
        anaphor = description_at(tree, noun, noun in self._phrases.personal)
        if anaphor and (noun - 1 not in self._phrases.named or tree.words[noun - 1].head != noun):
            if anaphor.wants.plural:
                choice = self._two(anaphor) or self._by_salience(anaphor)
            else:
                is_body = sort_of(tree, noun) in BODIES
                choice = self._by_salience(anaphor) if is_body else self._by_title(anaphor)
                choice = choice or self._only_one(anaphor)
            if choice:
                self._settle(anaphor, choice)
                return
        if antecedent := self._phrases.of_noun(noun):
            self._heads[noun] = antecedent
            if antecedent.type == "PER" and not anaphor and not tree.is_plural(noun):
                self._cast.call(None, tree, noun)
        elif tree.children(noun, "cop") and not tree.is_plural(noun):  # "Ada is a singer"
            for subject in tree.children(noun, *SUBJECTS):
                for mention in self._phrases.denoted.get(subject, ()):
                    self._cast.call(mention.referent, tree, noun)

    def _dropped(self, anaphor: Anaphor) -> None:
        tree, verb = self._tree, anaphor.word
        own = tree.words[verb]
        if own.relation == "conj" and tree.children(own.head, *SUBJECTS):
            return
        shared = own.head if own.relation == "conj" else topic_of(self._phrases, verb)
        if shared is None:
            self._settle(anaphor, self._by_salience(anaphor))
            return
        subject = self._lists.get(shared) or self._heads.get(shared)
        if subject and (subject.plural or self._fit(anaphor).agrees(subject)):
            self._record(anaphor, shared, _BY_SYNTAX if own.relation == "conj" else _BY_TITLE)
            self._heads[verb] = replace(subject, word=verb)

    def _bound(self, anaphor: Anaphor) -> None:
        phrases = self._phrases
        if anaphor.wants.use == "speaker":
            word = speaker_of(phrases, anaphor, self._cast)
        else:
            word = bound_to(phrases, anaphor, self._cast)
        if word is not None:
            self._record(anaphor, word, _BY_TITLE if anaphor.wants.use == "speaker" else _BY_SYNTAX)

    def _fit(self, anaphor: Anaphor) -> Fit:
        return Fit(anaphor, self._phrases, self._heads, self._recent, self._cast)

    def _by_salience(self, anaphor: Anaphor) -> Choice | None:
        fit = self._fit(anaphor)
        known = [*self._recent, *filter(None, [fit.ahead])]
        choice = choose(zip(known, map(fit.salience, known), strict=True))
        if choice is None or not choice[0].is_named:
            return choice
        is_sure = choice[1] >= self._phrases.known.least_confidence
        return choice if is_sure and fit.admits(choice[0]) else None

    def _two(self, anaphor: Anaphor) -> Choice | None:
        """Whom "the couple" or "the companies" are, where the last sentence spoke of just two."""
        [type_] = anaphor.wants.types
        near = [a for a in self._recent if a.sentence >= self._phrases.number - 1]
        people = dict.fromkeys(a.identity for a in near if a.type in (type_, "") and not a.plural)
        if len(people) != 2 or not all(a.is_named for a in near if a.identity in people):
            return None
        both = tuple(identity[0] for identity in people)
        return self._phrases.placed(anaphor.word, both, type_, "", plural=True), _BY_TITLE

    def _by_title(self, anaphor: Anaphor) -> Choice | None:
        """The one referent that the article has called by this noun."""
        called = self._cast.called(self._tree.lemmas[anaphor.word])
        if len(called) != 1 or (referent := next(iter(called))) is None:
            return None
        type_ = self._cast.referents[referent].type
        if all(antecedent.identity != (referent,) for antecedent in self._recent):
            return None
        found = self._phrases.placed(anaphor.word, (referent,), type_, "")
        fit = self._fit(anaphor)
        return (found, _BY_TITLE) if fit.allows_title(found) else None

    def _only_one(self, anaphor: Anaphor) -> Choice | None:
        """Who "the retailer" or "the singer" is, where the story has had one firm or person."""
        tree, noun = self._tree, anaphor.word
        if tree.among(noun, self._phrases.known.nouns.epithets):
            type_ = "PER"
        elif sort_of(tree, noun) in ("company", "business"):
            type_ = "ORG"
        else:
            return None
        found = [a for a in self._recent if a.type == type_ and (a.is_named or not a.plural)]
        if len({a.identity for a in found}) != 1 or not found[-1].is_named or found[-1].plural:
            return None
        is_topic = any(a.is_subject for a in found) or (
            type_ == "ORG" and found[-1].weight > OBLIQUE
        )
        is_topic = is_topic or sort_of(tree, noun) == "company" or found[-1].sentence == 0
        is_apt = type_ == "PER" or self._cast.is_business(found[-1].identity[0]) is not False
        nearest = 0 if ":" in tree.forms[:noun] else 1
        is_next = nearest <= self._phrases.number - found[-1].sentence <= 2
        is_subject = tree.words[noun].relation in SUBJECTS
        if type_ == "PER" and (gender := genders.of_noun(tree, noun)):
            is_apt = self._cast.gender(found[-1].identity[0], tree.lang) in ("", gender)
        return (found[-1], _BY_TITLE) if is_topic and is_apt and is_next and is_subject else None

    def _settle(self, anaphor: Anaphor, choice: Choice | None) -> None:
        """Record the choice, and let the anaphor be an antecedent in its turn, resolved or not."""
        phrases, word, wants = self._phrases, anaphor.word, anaphor.wants
        if choice is None:
            type_ = "PER" if wants.types == ("PER",) else "" if "PER" in wants.types else "thing"
            own = phrases.unnamed(word, type_, wants.gender, wants.plural)
        else:
            found, confidence = choice
            gender = wants.gender or found.gender
            if anaphor.kind == "description":
                gender = genders.of_noun(self._tree, word)
            own = phrases.placed(word, found.identity, found.type, gender, found.plural)
            own.confidence = confidence = min(confidence, found.confidence)
            if found.is_named:
                self._mention(anaphor, found.identity, confidence)
                if wants.gender:
                    self._cast.learn_gender(found.identity[0], wants.gender, self._tree.lang)
        if anaphor.kind == "dropped":
            own.is_subject, own.weight = True, MAIN_SUBJECT
        self._heads[word] = own

    def _record(self, anaphor: Anaphor, same_as: int, confidence: float) -> None:
        mentions = self._phrases.denoted.get(same_as, ())
        if (listed := self._lists.get(same_as)) and anaphor.wants.use != "relative":
            self._mention(anaphor, listed.identity if listed.is_named else (), confidence)
        elif mentions:
            confidence = min(confidence, *(mention.confidence for mention in mentions))
            self._mention(anaphor, [mention.referent for mention in mentions], confidence)

    def _mention(self, anaphor: Anaphor, referents: Sequence[int], confidence: float) -> None:
        number, span = self._phrases.number, self._tree.words[anaphor.word].span
        self._phrases.denoted[anaphor.word] = tuple(
            Mention(number, span, referent, anaphor.kind, round(confidence, 2))
            for referent in referents
        )
