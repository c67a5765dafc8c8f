"""An article and its extraction, without one person. The text keeps its length.

A sentence that refers to them is blanked. If it states something of others too, it stays as their
evidence, less the words for the person.
"""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from framekb.kb.erasure.recognition import Recognition
from framekb.kb.erasure.spelling import MASK, blanked, masked, overlaps, readable, spells
from framekb.kb.erasure.tombstones import Tombstone
from framekb.ontology.annotation import ROOT, Article, Sentence, Span, Word
from framekb.ontology.extraction import Extraction, Filling, Mention, Stance, Statement

_GAP = re.compile(f"{MASK}+")


class Redacted(Struct, frozen=True):
    article: Article
    extraction: Extraction
    gone: frozenset[int]
    """The former numbers of the referents that were taken for the person, or named after them."""


def redact(stone: Tombstone, article: Article, extraction: Extraction) -> Redacted:
    found = Recognition(stone, article, extraction)
    text = masked(article.text, found.spans)
    cut = _Cut(article, extraction, text, found.gone)
    sentences = []
    for number, sentence in enumerate(article.sentences):
        new = cut.sentence(number, sentence)
        if new is not sentence:
            text = text[: new.start] + new.text + text[new.start + len(new.text) :]
        if original := new.original:
            # The words for them in another language are not known, so all of them go.
            if new is not sentence or found.is_in(original.text, original.lang):
                original = replace(original, text=blanked(original.text))
            if found.is_in(readable(original.article), original.lang):
                original = replace(original, article=stone.among.pseudonym(original.article))
            new = replace(new, original=original)
        sentences.append(new)
    redacted = replace(
        article,
        id=stone.among.pseudonym(article.id) if found.is_in(readable(article.id)) else article.id,
        text=text,
        title="" if found.is_in(article.title) else article.title,
        source="" if spells(stone, article.source, article.lang) else article.source,
        url="" if found.is_in(readable(article.url)) else article.url,
        sentences=tuple(sentences),
    )
    if redacted != article and all(f.origin == "predicted" for s in sentences for f in s.frames):
        # It can no longer be split afresh, but a new model may still find its frames.
        redacted = replace(redacted, names_only=True)
    return Redacted(redacted, cut.extraction(stone), frozenset(found.gone))


class _Cut:
    def __init__(self, article: Article, whole: Extraction, text: str, gone: set[int]) -> None:
        self._whole, self._lang = whole, article.lang
        self._gaps = [
            [gap.span() for gap in _GAP.finditer(text[own.start : own.start + len(own.text)])]
            for own in article.sentences
        ]
        # A post such as "aide to Moreno" is called by the very words that go.
        spoilt = {m.referent for m in whole.mentions if m.kind == "phrase" and self._is_cut(m)}
        mentions = [
            m
            for m in whole.mentions
            if m.referent not in gone | spoilt and not (m.kind == "name" and self._is_cut(m))
        ]
        self._left = {m.referent for m in mentions}
        self._statements = list(filter(self._stands, whole.statements))
        evidence = {statement.sentence for statement in self._statements}
        self._blank = {n for n, gaps in enumerate(self._gaps) if gaps and n not in evidence}
        staying = {m.referent for m in mentions if m.sentence not in self._blank}
        # Without its fullest name, a later "he" or surname would pass to somebody else.
        names = sorted((m for m in mentions if m.kind == "name"), key=_first_fullest)
        needed = {m.referent: m for m in reversed(names) if m.referent in staying}.values()
        self._mentions = [m for m in mentions if m.sentence not in self._blank or m in needed]
        staying |= {end for statement in self._statements for end in _ends(statement)}
        self._mentions += [
            next(m for m in mentions if m.referent == referent)
            for referent in sorted(staying - {m.referent for m in self._mentions})
        ]
        self._numbers = {old: new for new, old in enumerate(sorted(staying))}

    def _is_cut(self, mention: Mention) -> bool:
        return overlaps(mention.span, self._gaps[mention.sentence])

    def _stands(self, statement: Statement) -> bool:
        return self._left >= set(_ends(statement)) and not self._is_their_claim(statement)

    def _is_their_claim(self, made: Statement | Filling) -> bool:
        return made.stance.is_claim and self._is_their_word(made)

    def _is_their_word(self, made: Statement | Filling) -> bool:
        speaker, span = made.stance.speaker, made.stance.speaker_span
        if speaker is not None:
            return speaker not in self._left
        return bool(span and overlaps(span, self._gaps[made.sentence]))

    def sentence(self, number: int, sentence: Sentence) -> Sentence:
        if not (gaps := self._gaps[number]):
            return sentence
        text, frames = masked(sentence.text, gaps), sentence.frames
        names = tuple(name for name in sentence.names if not overlaps(name.span, gaps))
        words = (replace(w, lemma=MASK) if overlaps(w.span, gaps) else w for w in sentence.words)
        if number not in self._blank:
            frames = tuple(
                replace(own, lu="") if any(overlaps(span, gaps) for span in own.target) else own
                for own in frames
            )
            return replace(sentence, text=text, frames=frames, names=names, words=tuple(words))
        shown = [m.span for m in self._mentions if m.sentence == number and m.kind == "name"]
        letters = list(blanked(text))
        for start, end in shown:
            around = slice(max(start - 1, 0), end + 1)
            letters[around] = " " * len(letters[around])
            letters[start:end] = text[start:end]
        return replace(
            sentence,
            text="".join(letters),
            frames=(),
            names=tuple(name for name in names if overlaps(name.span, shown)),
            words=_flat([w for w in sentence.words if overlaps(w.span, shown)], len(text)),
        )

    def extraction(self, stone: Tombstone) -> Extraction:
        numbers, referents = self._numbers, []
        for own in map(self._whole.referents.__getitem__, numbers):
            is_namesake = spells(stone, own.name, self._lang)
            aliases = (a for a in own.aliases if is_namesake or not spells(stone, a, self._lang))
            referents.append(replace(own, aliases=tuple(aliases)))
        return Extraction(
            tuple(referents),
            tuple(replace(m, referent=numbers[m.referent]) for m in self._mentions),
            tuple(self._fillings()),
            tuple(
                replace(
                    own,
                    subject=numbers[own.subject],
                    object=numbers[own.object] if isinstance(own.object, int) else own.object,
                    at=None if own.at is None else numbers[own.at],
                    stance=self._stance(own),
                )
                for own in self._statements
            ),
        )

    def _fillings(self) -> Iterator[Filling]:
        cited = {(own.sentence, own.instance) for own in self._statements}
        for own in self._whole.fillings:
            parties = {referent for value in own.values for referent in value.referents}
            is_theirs = not self._left >= parties or self._is_their_claim(own)
            if own.sentence in self._blank or (
                is_theirs and (own.sentence, own.instance) not in cited
            ):
                continue
            values = (
                replace(
                    value,
                    referents=tuple(
                        self._numbers[r] for r in value.referents if r in self._numbers
                    ),
                )
                for value in own.values
            )
            yield replace(own, values=tuple(values), stance=self._stance(own))

    def _stance(self, made: Statement | Filling) -> Stance:
        stance = made.stance
        if self._is_their_word(made):
            return replace(stance, speaker=None, speaker_span=None)
        speaker = None if stance.speaker is None else self._numbers.get(stance.speaker)
        return replace(stance, speaker=speaker)


def _ends(statement: Statement) -> list[int]:
    ends = statement.subject, statement.object, statement.at
    return [end for end in ends if isinstance(end, int)]


def _first_fullest(mention: Mention) -> tuple[int, int, Span]:
    return mention.span[0] - mention.span[1], mention.sentence, mention.span


def _flat(shown: list[Word], length: int) -> tuple[Word, ...]:
    """A tree that keeps the words that are shown, and says nothing of the others."""
    words = [replace(w, head=0, relation="flat") for w in shown]
    words = words or [Word((0, length), MASK, "X", ROOT, "root")]
    return replace(words[0], head=ROOT, relation="root"), *words[1:]
