"""Finding the words of an article that an editor points at, by offsets or by quoting them."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from unicodedata import normalize

from msgspec import Struct, ValidationError, convert

from framekb.ontology.annotation import Article, Sentence, Span
from framekb.ontology.errors import FramekbError

Words = str | Span | Sequence[Span]
"""Offsets in the article's text, or its words there. " … " stands for a gap: "took … over"."""

GAP = " … "
_LISTED, _CONTEXT, _MOST_PARTS = 5, 20, 4


class Place(Struct, frozen=True):
    """Whole words of one sentence. The spans count in it, and are in order."""

    number: int
    sentence: Sentence
    spans: tuple[Span, ...]

    @property
    def words(self) -> str:
        return GAP.join(map(self.sentence.at, self.spans))


def point(
    article: Article,
    words: Words,
    *,
    sentence: int | None = None,
    prefer: Callable[[Place], object] = bool,
) -> Place:
    """Of several places that have the words, it is the only one that passes `prefer`, if any is."""
    if not isinstance(words, str):
        place = _at(article, words)
        if sentence not in (None, place.number):
            raise FramekbError(
                f"{place.words!r} is not in the target's sentence, as a role must be"
            )
        return place
    numbers = range(len(article.sentences)) if sentence is None else [sentence]
    found = [own for n in numbers for own in _quoted(n, article.sentences[n], words)]
    places = [place for place, is_whole in found if is_whole] or [place for place, _ in found]
    places = list(filter(prefer, places)) or places
    where = f"article {article.id}" if sentence is None else "the target's sentence"
    if not places:
        raise FramekbError(f"{where} does not have the words {words!r}; quote them as written")
    if len(places) > 1:
        choices = "".join(f"\n  {_in_context(place)}" for place in places[:_LISTED])
        raise FramekbError(
            f"{where} has {words!r} {len(places)} times; give the offsets of one:{choices}"
        )
    return places[0]


def _at(article: Article, given: Span | Sequence[Span]) -> Place:
    try:
        is_one = len(given) == 0 or isinstance(given[0], int)
        spans = sorted(convert([given] if is_one else given, list[Span]))
    except (ValidationError, TypeError) as error:
        raise FramekbError(f"{given!r} is no span; give a start and an end, or words") from error
    for start, end in spans:
        if not 0 <= start < end <= len(article.text):
            raise FramekbError(
                f"the span {start}:{end} does not fit article {article.id}, which has "
                f"{len(article.text):,} characters"
            )
    touched = [
        Place(number, own, _widened(own, [(a - own.start, b - own.start) for a, b in spans]))
        for number, own in enumerate(article.sentences)
        if own.start < spans[-1][1] and spans[0][0] < own.start + len(own.text)
    ]
    if len(places := [place for place in touched if place.spans]) != 1:
        fault = "runs over several sentences" if places else "covers no word"
        raise FramekbError(
            f"the span {spans[0][0]}:{spans[-1][1]} {fault}; give words of one sentence"
        )
    return places[0]


def _widened(sentence: Sentence, spans: Sequence[Span]) -> tuple[Span, ...]:
    """One span for each run of neighbouring words that `spans` touch."""
    runs: list[Span] = []
    last = None
    for index, word in enumerate(sentence.words):
        if any(start < word.span[1] and word.span[0] < end for start, end in spans):
            runs.append((runs.pop()[0] if last == index - 1 else word.span[0], word.span[1]))
            last = index
    return tuple(runs)


def _quoted(number: int, sentence: Sentence, words: str) -> Iterator[tuple[Place, bool]]:
    """With each place, whether the quotation ends with its word. A Korean particle may follow."""
    starts = {word.span[0] for word in sentence.words}

    def occurrences(part: str) -> list[Span]:
        found = re.finditer(_pattern(part), sentence.text) if part.strip() else ()
        return [own.span() for own in found if own.start() in starts]

    parts = re.split(r" (?:…|\.\.\.) ", words, maxsplit=_MOST_PARTS - 1)
    # The text may have an ellipsis of its own.
    literal = occurrences(words)
    for spans in product(*([literal] if literal else map(occurrences, parts))):
        if list(spans) == sorted(set(spans)):
            widened = _widened(sentence, spans)
            yield Place(number, sentence, widened), widened[-1][1] == spans[-1][1]


def _pattern(words: str) -> str:
    """Any white space fits any other, and an accent fits whether it is composed or not."""

    def either(letter: str) -> str:
        return f"(?:{re.escape(letter)}|{re.escape(normalize('NFD', letter))})"

    return r"\s+".join("".join(map(either, word)) for word in normalize("NFC", words).split())


def _in_context(place: Place) -> str:
    sentence, start, end = place.sentence, place.spans[0][0], place.spans[-1][1]
    offsets = ",".join(f"{sentence.start + a}:{sentence.start + b}" for a, b in place.spans)
    before, after = sentence.text[max(start - _CONTEXT, 0) : start], sentence.text[end:][:_CONTEXT]
    return f"{offsets}  {' '.join(f'{before}[{place.words}]{after}'.split())}"
