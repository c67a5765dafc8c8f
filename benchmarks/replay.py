"""An endless archive, made from a few analysed articles by changing their names and wording.

Every word gives way to one of the same length, so all offsets hold. An article depends on its
number alone, so a replay can be resumed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from hashlib import shake_128
from pathlib import Path
from random import Random

from msgspec.structs import replace

from framekb.api.analysis import Analysed
from framekb.kb import articles
from framekb.kb.sightings import sightings
from framekb.kb.store import open_store
from framekb.ontology.annotation import Sentence
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Referent
from framekb.ontology.name_keys import legal_forms
from framekb.ontology.places import is_place

RECURRING = 4
"""A name in so many of the sources' articles is kept, and so keeps its share of the archive."""
NAMES, SURNAMES, GIVEN_NAMES = (40, 1.4), (30, 1.5), (8, 2.0)
"""Of each, the rank r has a chance that falls as (r + first) to the power of -second.

They are set so that two people share a surname or a given name about as often as in Wikinews.
"""
CALLINGS, OTHER_CALLING, OTHER_ALIASES, OTHER_GENDER = (10, 1.5), 0.25, 0.25, 0.005
"""The chances that a kept name is described otherwise than in its source, or misread."""
REPRINT_EVERY = 20
FIRST_DAY, DAYS = date(2000, 1, 1), 20 * 365
_WORDS = re.compile(r"([^\W\d_]+)")


def analysed_in(folder: Path) -> Iterator[Analysed]:
    with open_store(folder) as store:
        for id_, model in store.db.execute("SELECT id, model FROM articles ORDER BY id").fetchall():
            found = articles.as_extracted(store, id_)
            assert found
            yield Analysed(*found, model)


class Archive:
    def __init__(self, sources: Sequence[Analysed]) -> None:
        uses = Counter(own.key for source in sources for own in source.extraction.referents)
        words = {word for source in sources for word in _WORDS.findall(source.article.text)}
        common = {word for word in words if word.islower()} | legal_forms()
        self._by_length = defaultdict(list)
        for word in sorted(common):
            self._by_length[len(word)].append(word)
        self._aliases = defaultdict(list)
        for source in sources:
            for own in source.extraction.referents:
                if _is_kept(own, uses):
                    self._aliases[own.type, own.key] += own.aliases
        self._models = [_Model(source, uses, common) for source in sources]
        Random(0).shuffle(self._models)

    def article(self, number: int) -> Analysed:
        story = number - (number % REPRINT_EVERY == REPRINT_EVERY - 1)
        model, chance = self._models[story % len(self._models)], Random(story)
        article, extraction = model.source.article, model.source.extraction
        names, pieces = model.names(chance), model.pieces.copy()
        for at in model.naming:
            pieces[at] = names[pieces[at]]
        for at in model.wording:
            if (draw := chance.random()) < 0.5:
                others = self._by_length[len(pieces[at])]
                pieces[at] = others[int(2 * draw * len(others))]
        text = "".join(pieces)
        sentences = [
            replace(own, text=text[own.start : own.start + len(own.text)])
            for own in article.sentences
        ]
        for at, word in model.callings:
            if chance.random() < OTHER_CALLING:
                sentences[at] = _with_lemma(sentences[at], word, _rank(chance.random(), *CALLINGS))
        article = replace(
            article,
            id=f"{digest(number)[:8]}-{number}",
            text=text,
            title=_respelt(article.title, names),
            date=str(FIRST_DAY + timedelta(chance.randrange(DAYS))),
            sentences=tuple(sentences),
        )
        referents = tuple(
            _renamed(self._varied(own, chance), names) for own in extraction.referents
        )
        return Analysed(article, replace(extraction, referents=referents), model.source.model)

    def _varied(self, own: Referent, chance: Random) -> Referent:
        """A much-named entity comes in ever more forms, each of which the store keeps."""
        known = self._aliases.get((own.type, own.key))
        if known and chance.random() < OTHER_ALIASES:
            aliases = {*own.aliases[1:], *chance.choices(known, k=2)} - {own.name}
            own = replace(own, aliases=tuple(sorted(aliases)))
        if known is not None and own.gender and chance.random() < OTHER_GENDER:
            own = replace(own, gender="masculine" if own.gender == "feminine" else "feminine")
        return own


class _Model:
    """An article, and the words in it that vary."""

    def __init__(self, source: Analysed, uses: Counter[str], common: set[str]) -> None:
        self.source, self.pieces = source, _WORDS.split(source.article.text)
        referents = source.extraction.referents
        taken = {w for own in referents if _is_kept(own, uses) for w in _words(own.name)}
        self.callings = list(_callings(source, uses))
        self._varying: list[tuple[Referent, list[str]]] = []
        for own in sorted(referents, key=lambda own: -len(own.name)):
            free = (w for w in dict.fromkeys(_words(own.name)) if len(w) > 2 and w.isascii())
            words = [w for w in free if w not in taken and (own.type == "PER" or w not in common)]
            if words:
                self._varying.append((own, words))
                taken.update(words)
        names, numbered = self.names(Random(0)), list(enumerate(self.pieces))
        self.naming = [at for at, piece in numbered if piece in names and not piece.islower()]
        self.wording = [
            at for at, own in numbered if len(own) > 3 and own in common and own not in taken
        ]

    def names(self, chance: Random) -> dict[str, str]:
        """The word that takes the place of each, in each letter case."""
        found = {}
        for own, words in self._varying:
            kind = own.type, own.gender == "feminine"
            new = _name(*kind, tuple(map(len, words)), _rank(chance.random(), *NAMES))
            for old, word in zip(words, new, strict=True):
                found |= {old: word, old.title(): word.title(), old.upper(): word.upper()}
        return found


def _is_kept(own: Referent, uses: Counter[str]) -> bool:
    is_known = own.type not in ("PER", "ORG", "LOC") or (own.type == "LOC" and is_place(own.name))
    return is_known or uses[own.key] >= RECURRING


def _callings(source: Analysed, uses: Counter[str]) -> Iterator[tuple[int, int]]:
    """The sentence and the word that first say what each kept person is."""
    for own in sightings(source.article, source.extraction):
        if own.callings and _is_kept(own.referent, uses):
            found = (
                (mention.sentence, number)
                for mention in own.mentions
                for number, word in enumerate(source.article.sentences[mention.sentence].words)
                if word.lemma.lower() == own.callings[0]
            )
            yield next(found)


def _with_lemma(sentence: Sentence, number: int, rank: int) -> Sentence:
    words = list(sentence.words)
    words[number] = replace(words[number], lemma=_word(8, rank), upos="NOUN")
    return replace(sentence, words=tuple(words))


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name) if word.istitle() or word.isupper()]


def _rank(draw: float, flat: int, power: float) -> int:
    """By Zipf's law with no last rank, so that new ones keep coming, by Heaps' law."""
    return int(flat * ((1 - draw) ** (1 / (1 - power)) - 1))


@lru_cache(maxsize=20_000)
def _name(type_: str, is_woman: bool, lengths: tuple[int, ...], rank: int) -> list[str]:
    """People share their given names and surnames with others."""
    chance = Random(f"{type_} {is_woman} {lengths} {rank}")
    if type_ != "PER":
        return [_word(length, chance.random()) for length in lengths]
    given = [_word(n, (is_woman, _rank(chance.random(), *GIVEN_NAMES))) for n in lengths[:-1]]
    return [*given, _word(lengths[-1], _rank(chance.random(), *SURNAMES))]


def _word(length: int, seed: object) -> str:
    draws = shake_128(f"{length} {seed}".encode()).digest(length)
    letters = ("bcdfghjklmnprstvwz", "aeiou")
    return "".join(letters[at % 2][n % len(letters[at % 2])] for at, n in enumerate(draws))


def _respelt(text: str, names: dict[str, str]) -> str:
    return "".join([names.get(piece, piece) for piece in _WORDS.split(text)])


def _renamed(own: Referent, names: dict[str, str]) -> Referent:
    if (name := _respelt(own.name, names)) == own.name:
        return own
    aliases = tuple(_respelt(alias, names) for alias in own.aliases)
    return replace(own, name=name, key=_respelt(own.key, names), aliases=aliases)
