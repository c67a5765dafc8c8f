"""A sentence as the naming steps see it: how its words are written, and the names found so far."""

from collections.abc import Iterator
from itertools import compress, count
from operator import ne

from msgspec import Struct

from framekb.ontology.annotation import Span
from framekb.ontology.extraction import EntityType
from framekb.ontology.morphology import strip_particles, word_forms
from framekb.ontology.names import Words, name_words, tidy
from framekb.ontology.places import country_of_demonym
from framekb.pipeline.extraction.naming.dictionary import listed_lemma
from framekb.pipeline.tree import Tree

QUOTES = frozenset("\"“”„«»‘’'‚「」『』")
_DOUBLE_QUOTES = frozenset('"“”„«»')
JOINERS = frozenset("-‐‑'’&")
SURE = 0.9
"""The confidence above which the parser is seldom wrong about a type."""
_NOMINAL = frozenset({"PROPN", "NOUN", "ADJ", "X"})
_CONTENT = frozenset({"NOUN", "VERB", "ADJ", "ADV"})
_LONGEST_QUOTED_NAME = 6


def quoted_after(tree: Tree, noun: int) -> range:
    """The words of a name in quotation marks, if one follows and `noun` can classify it."""
    forms, first = tree.forms, noun + 2
    if first >= len(forms) or forms[noun + 1] not in _DOUBLE_QUOTES:
        return range(0)
    ends = range(first + 1, min(first + _LONGEST_QUOTED_NAME + 1, len(forms)))
    name = range(first, next((word for word in ends if forms[word] in _DOUBLE_QUOTES), first))
    start = tree.words[first].span[0]
    opens = tree.sentence.text[start].isupper() and tree.words[noun + 1].span[1] == start
    is_noun = tree.words[noun].upos == "NOUN" or (noun == 0 and tree.words[noun].upos == "PROPN")
    is_speech = bool(name) and forms[name[-1]] in ",.?!"
    return name if opens and is_noun and not is_speech else range(0)


class Spot(Struct, gc=False):
    """The words of a name, from `first` to `last`."""

    first: int
    last: int
    type: EntityType
    confidence: float = 0.6
    """In the type."""
    firm: bool = False
    """Whether a word in or beside the name shows its type."""

    @property
    def words(self) -> range:
        return range(self.first, self.last + 1)


class Line:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.lang, self.known = tree, tree.lang, name_words(tree.lang)
        self.texts = tree.texts
        self.bare = self.texts
        """Less their particles."""
        if word_forms(tree.lang).particles:
            self.bare = [self._stripped(word) for word in range(len(self.texts))]
        self.size = len(self.texts)
        self.spot_at: dict[int, Spot] = {}
        self.capitalised = list(compress(count(), map(ne, self.texts, tree.forms)))
        """The words of which `is_capital` is true."""
        self.opening = next(compress(count(), map(str.isalnum, self.texts)), 0)
        content = list(compress(self.texts, map(_CONTENT.__contains__, tree.tags)))
        self.is_headline = len(content) > 1 and all(text[:1].isupper() for text in content)
        """Whether capitals say nothing, because every word has one."""

    def _stripped(self, word: int) -> str:
        text, own = self.texts[word], self.tree.words[word]
        bare = strip_particles(text, self.lang)
        # A noun with a copula passes for a verb, but has no other form as its lemma.
        is_predicate = own.upos == "VERB" and bare == own.lemma == text and len(text) > 3
        is_predicate = is_predicate and not self.tree.children(word, "obj")
        rules = word_forms(self.lang).conjugation
        return text.removesuffix(rules.citation) if is_predicate and rules else bare

    def spots(self) -> list[Spot]:
        at = self.spot_at
        return [at[word] for word in sorted(at) if at[word].first == word] if at else []

    def standing_spots(self) -> Iterator[Spot]:
        """The same, less those that are replaced before their turn comes."""
        for spot in self.spots():
            if self.spot_at.get(spot.first) is spot:
                yield spot

    def put(self, spot: Spot) -> Spot:
        """Add `spot`, in place of any that it overlaps."""
        for word in range(spot.first, spot.last + 1):
            if other := self.spot_at.get(word):
                self.drop(other)
            self.spot_at[word] = spot
        return spot

    def drop(self, spot: Spot) -> None:
        for word in spot.words:
            del self.spot_at[word]

    def widen(self, spot: Spot, first: int, last: int) -> Spot:
        return self.put(Spot(first, last, spot.type, spot.confidence, spot.firm))

    def form(self, word: int) -> str:
        """In lower case, and empty outside the sentence."""
        return self.tree.forms[word] if 0 <= word < self.size else ""

    def upos(self, word: int) -> str:
        return self.tree.tags[word] if 0 <= word < self.size else ""

    def among(self, word: int, words: Words) -> bool:
        return 0 <= word < self.size and self.tree.among(word, words)

    def feature(self, word: int, name: str) -> str:
        return self.tree.feature(word, name)

    def written(self, first: int, last: int) -> str:
        return self.texts[first] if first == last else self.at(self.tree.span(first, last))

    def at(self, span: Span) -> str:
        return tidy(self.tree.sentence.at(span))

    def span_to(self, first: int, last: int, kept: str) -> Span:
        """The span of words, cut after `kept`, the composed beginning of the last."""
        if kept == self.texts[last]:
            return self.tree.span(first, last)
        start, end = self.tree.words[last].span
        cuts = (cut for cut in range(end, start, -1) if self.at((start, cut)) == kept)
        return self.tree.words[first].span[0], next(cuts, end)

    def touches(self, left: int) -> bool:
        """Whether no space follows word `left`."""
        words = self.tree.words
        return 0 <= left < self.size - 1 and words[left].span[1] == words[left + 1].span[0]

    def is_free(self, word: int) -> bool:
        return 0 <= word < self.size and word not in self.spot_at

    def is_capital(self, word: int) -> bool:
        """Whether it has a capital letter, if only inside, as "easyJet" has."""
        return 0 <= word < self.size and self.texts[word] != self.tree.forms[word]

    def opens(self, word: int) -> bool:
        """Whether `word` would have a capital whatever it was."""
        return word == self.opening or self.is_headline or self.form(word - 1) in {":", *QUOTES}

    def is_title(self, word: int) -> bool:
        return self.among(word, self.known.styles)

    def is_proper(self, word: int) -> bool:
        """Whether `word` is written as part of a name, and is no title, month or nationality."""
        if not self.is_capital(word) or self.tree.tags[word] not in _NOMINAL:
            return False
        text = self.texts[word]
        if self.is_title(word) or self.among(word, self.known.calendar):
            return False
        if country_of_demonym(text, self.lang):
            return False
        if self.upos(word) == "PROPN" or not self.opens(word):
            return True
        return text.istitle() and listed_lemma(text, self.lang).istitle()

    def token(self, word: int, step: int) -> int:
        """The far end, to the left (-1) or right (1), of a token such as O'Neill or Mei-hua."""
        while (
            self.form(word + step) in JOINERS
            and self.touches(min(word, word + step))
            and self.touches(min(word + step, word + 2 * step))
            and self.is_free(word + 2 * step)
            and self.is_capital(word + 2 * step)
            and self.form(min(word, word + 2 * step)) not in word_forms(self.lang).clitics
            and self.form(max(word, word + 2 * step)) != "s"
        ):
            word += 2 * step
        return word

    def runs(self) -> Iterator[tuple[int, int]]:
        """The first and last word of each run of proper words that is in no name yet."""
        last = -1
        for first in self.capitalised:
            if first > last and first not in self.spot_at and self.is_proper(first):
                last = self.token(first, 1)
                while self.is_free(last + 1) and self.is_proper(last + 1):
                    last = self.token(last + 1, 1)
                yield first, last
