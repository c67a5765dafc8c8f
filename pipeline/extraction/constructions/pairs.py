"""The pairs of things in a sentence that a construction might relate, and the path between them."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse

from msgspec import Struct

from framekb.ontology.annotation import ROOT
from framekb.ontology.extraction import Mention, Period
from framekb.pipeline.extraction.candidates import identity_of
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.periods import Dated

MAX_STEPS = 6
MAX_ENDS = 24
"""A sentence with more is a list or a table, and its pairs would grow with the square."""
MIN_LIFE = 25
"""Fewer bare years after a name are more likely a term of office than a life."""

_SUBJECTS = ("PER", "ORG")
_DASH = re.compile(r"\s*[–—~]\s*|\s+-+\s+|(?<=\d{4})-")


class End(Struct, frozen=True):
    value: Mention | Dated
    kind: str
    """A type of entity, DEMONYM, DATE, or the FROM or TO of a range that could be a life."""
    words: range
    head: int
    identity: int | Period


class Pair(Struct, frozen=True):
    subject: End
    object: End
    up: tuple[int, ...]
    down: tuple[int, ...]
    """The words from the subject up to `top`, and from there down to the object, without it."""
    top: int

    @property
    def kinds(self) -> str:
        return f"{self.subject.kind} {self.object.kind}"

    @property
    def steps(self) -> int:
        return len(self.up) + len(self.down)

    @property
    def path(self) -> tuple[int, ...]:
        return (*self.up, self.top, *self.down)

    @property
    def gap(self) -> range:
        """The words between the two in the sentence."""
        one, other = self.subject.words, self.object.words
        return range(min(one.stop, other.stop), max(one.start, other.start))


def entity_type(kind: str) -> str:
    """The type, as relations name it, of an end of this kind."""
    return {"DEMONYM": "LOC", "FROM": "DATE", "TO": "DATE"}.get(kind, kind)


class Scene:
    """One sentence's mentions and dates."""

    def __init__(self, discourse: Discourse, sentence: int, mentions: list[Mention]) -> None:
        self.discourse, self.sentence, self._mentions = discourse, sentence, mentions
        self.tree = discourse.trees[sentence]
        self._chains: dict[int, tuple[int, ...]] = {}
        self._links: dict[int, str] = {}

    @cached_property
    def ends(self) -> list[End]:
        dates = (
            part for dated in self.discourse.periods[self.sentence] for part in _parts(self, dated)
        )
        ends = [self.end(mention) for mention in self._mentions if mention.kind != "phrase"]
        return [end for end in (*ends, *(self.end(*date) for date in dates)) if end]

    @cached_property
    def end_at(self) -> dict[int, End]:
        return {word: end for end in self.ends for word in end.words}

    @cached_property
    def _places(self) -> set[int]:
        return {word for word, end in self.end_at.items() if end.kind == "LOC"}

    def end(self, value: Mention | Dated, kind: str = "DATE") -> End | None:
        if isinstance(value, Mention):
            if value.sentence != self.sentence:
                return None
            is_demonym = value.kind == "demonym"
            kind = "DEMONYM" if is_demonym else self.discourse.referents[value.referent].type
        words = self.tree.within(value.span)
        return End(value, kind, words, self.tree.head(words), identity_of(value)) if words else None

    def pairs(self) -> Iterator[Pair]:
        """The near pairs that have no rival."""
        return filterfalse(self.has_rival, self.near_pairs())

    def near_pairs(self) -> Iterator[Pair]:
        """Each person or organisation with each other end that is near it in the tree."""
        if self.discourse.types[self.sentence].isdisjoint(_SUBJECTS):
            return
        for subject in self.ends if len(self.ends) <= MAX_ENDS else ():
            for object_ in self.ends if subject.kind in _SUBJECTS else ():
                if subject.identity != object_.identity:
                    pair = self.pair(subject, object_)
                    if pair and 0 < pair.steps <= MAX_STEPS:
                        yield pair

    def pair(self, subject: End, object_: End) -> Pair | None:
        up, down = self._chain(subject.head), self._chain(object_.head)
        for height, top in enumerate(up):
            if top in down:
                return Pair(subject, object_, up[:height], down[: down.index(top)][::-1], top)
        return None

    def link(self, word: int) -> str:
        """The relation by which `word` hangs, with its preposition or conjunction."""
        if word not in self._links:
            tree, first = self.tree, self.attached(word)
            markers = tree.children(word, "case", "mark") or tree.children(first, "case", "mark")
            relation = tree.words[first].relation
            self._links[word] = f"{relation}:{tree.forms[markers[-1]]}" if markers else relation
        return self._links[word]

    def is_predicate(self, word: int) -> bool:
        return self.tree.words[word].upos == "VERB" or bool(self.tree.children(word, "cop"))

    def attached(self, word: int) -> int:
        """The word whose place in the tree `word` shares: a list's first, or Leeds for England."""
        while (head := self.tree.words[word].head) != ROOT:
            listed = self.tree.words[word].relation == "conj" and not self.is_predicate(head)
            places = head < word and word in self._places and head in self._places
            wider = places and not self.tree.children(word, "case")
            if (
                not (listed or wider)
                or self.is_predicate(word)
                or self.tree.words[head].head == ROOT
            ):
                break
            word = head
        return word

    def has_rival(self, pair: Pair) -> bool:
        """Whether another of either end's kind stands between them, to take what is said."""
        ends = (pair.subject, pair.object)
        places = {self.attached(end.head) for end in ends}
        return any(
            (other := self.end_at.get(word))
            and any(other.kind == end.kind for end in ends)
            and all(other.identity != end.identity for end in ends)
            and self.attached(other.head) not in places
            for word in (*pair.gap, *pair.path[1:-1])
        )

    def _chain(self, word: int) -> tuple[int, ...]:
        if word not in self._chains:
            chain = [word]
            while (head := self.tree.words[self.attached(chain[-1])].head) != ROOT:
                chain.append(head)
            self._chains[word] = tuple(chain)
        return self._chains[word]


def scenes(discourse: Discourse) -> list[Scene]:
    mentions: list[list[Mention]] = [[] for _ in discourse.trees]
    for mention in discourse.mentions:
        mentions[mention.sentence].append(mention)
    return [Scene(discourse, sentence, own) for sentence, own in enumerate(mentions)]


def _parts(scene: Scene, dated: Dated) -> Iterator[tuple[Dated, str]]:
    start, end = dated.period.start, dated.period.end
    if dated.marker == "at" and start == end:
        yield dated, "DATE"
    elif dated.marker == "between" and start[:4].isdigit() and end[:4].isdigit():
        dash = _DASH.search(scene.tree.sentence.text, *dated.span)
        years = int(end[:4]) - int(start[:4])
        if dash and (years >= MIN_LIFE or (years > 10 and len(start) > 7)):
            yield Dated((dated.span[0], dash.start()), Period(start, start)), "FROM"
            yield Dated((dash.end(), dated.span[1]), Period(end, end)), "TO"
