"""Names that the article gives in one place, found again where the parser missed or cut them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

from framekb.ontology.declension import owner, stem
from framekb.ontology.extraction import EntityType
from framekb.ontology.names import fold
from framekb.ontology.places import country_of_demonym
from framekb.pipeline.extraction.naming.line import Line, Spot

_LONGEST_NAME = 12
_SHORTEST_PART = 3
_CREDIBLE = 0.6
"""Below this confidence, a lone word may be no name at all."""
_ECHO = 0.3
"""The confidence in an echo's type, which is low so that it does not outvote its source."""

Known = dict[tuple[str, ...], EntityType]


def add_echoes(lines: Sequence[Line]) -> None:
    known, parts = _known(lines)
    if _part_neighbours(lines, known):
        known, parts = _known(lines)
    longest = {words[0]: len(words) for words in sorted((*known, *parts), key=len)}
    for line in lines:
        taken = -1
        for word in line.capitalised if line.known.capitals else range(line.size):
            if word <= taken:
                continue
            if length := longest.get(_loose(line.bare[word], line.lang)):
                taken = _echo(line, word, min(length, _LONGEST_NAME), known, parts)
            elif line.is_free(word) and (name := owner(line.texts[word], line.lang)):
                loose = (_loose(name, line.lang),)
                if "PER" in (known.get(loose), parts.get(loose)):
                    line.put(Spot(word, word, "PER", _ECHO))


@lru_cache(maxsize=50_000)
def _loose(word: str, lang: str) -> str:
    return fold(stem(word.title(), lang))


def _spelling(line: Line, first: int, last: int) -> tuple[str, ...]:
    return tuple(map(_loose, line.bare[first : last + 1], repeat(line.lang)))


def _known(lines: Sequence[Line]) -> tuple[Known, Known]:
    """The names, and the words that a longer name may be cut down to."""
    known: Known = {}
    parts: Known = {}
    for line in lines:
        for spot in line.spots():
            first, last, words = spot.first, spot.last, _spelling(line, spot.first, spot.last)
            is_credible = spot.firm or spot.confidence >= _CREDIBLE
            if first < last or (is_credible and len(line.bare[first]) > 1):
                known.setdefault(words, spot.type)
            ends = [first, last] if spot.type == "PER" else []
            if spot.type == "ORG" and line.upos(first) == "PROPN":
                ends = [first]
            for end in ends:
                is_long = len(line.texts[end]) >= _SHORTEST_PART
                if is_long and line.form(end) not in line.known.determiners:
                    parts.setdefault((words[end - first],), spot.type)
    return known, parts


def _part_neighbours(lines: Sequence[Line], known: Known) -> bool:
    """Split "Acme Ada Moreno", taken for one person, where Acme or Ada Moreno stands alone too.

    Tell whether any name was split.
    """
    any_split = False
    surnames = {words[-1:] for words, type_ in known.items() if type_ == "PER" and len(words) > 1}
    for line in lines:
        for spot in line.spots():
            if spot.type != "PER" or spot.firm:
                continue
            for cut in range(spot.first, min(spot.last - 1, spot.first + _LONGEST_NAME)):
                opening = _spelling(line, spot.first, cut)
                type_ = known.get(opening)
                is_whole = known.get(_spelling(line, cut + 1, spot.last)) == "PER"
                is_other = type_ == "ORG" or opening in surnames or (type_ == "LOC" and is_whole)
                if type_ and is_other and not line.touches(cut) and line.is_capital(cut + 1):
                    line.put(Spot(spot.first, cut, type_, _ECHO))
                    line.put(Spot(cut + 1, spot.last, "PER", spot.confidence))
                    any_split = True
                    break
    return any_split


def _echo(line: Line, first: int, longest: int, known: Known, parts: Known) -> int:
    """Mark the longest known name that begins at `first`, and return its last word."""
    if (own := line.spot_at.get(first)) and own.last >= first + longest - 1:
        return first  # Nothing longer than its own name begins so.
    words = _spelling(line, first, first + longest - 1)
    for length in range(len(words), 0, -1):
        last = first + length - 1
        if (type_ := known.get(words[:length])) and _fits(line, first, last):
            line.put(Spot(first, last, type_, _ECHO))
            return last
    if (type_ := parts.get(words[:1])) and _fits(line, first, first):
        is_alone = line.is_headline or not line.is_proper(first + 1)
        if is_alone and (type_ == "PER" or line.upos(first) == "PROPN"):
            line.put(Spot(first, first, type_, _ECHO))
    return first


def _fits(line: Line, first: int, last: int) -> bool:
    """Whether the words can be a name, and would be a longer one than any that they overlap."""
    for end in (first, last):
        spot = line.spot_at.get(end)
        if spot and (spot.first < first or spot.last > last or len(spot.words) > last - first):
            return False
    if last > first:
        # Marks fold to nothing, so any two compare equal.
        return line.texts[last].isalnum() or line.form(last) == "."
    if not line.known.capitals:
        return line.upos(first) != "VERB" and len(line.bare[first]) > 1
    if line.is_free(first - 1) and line.is_proper(first - 1) and not line.is_headline:
        # Another person of that surname, or a longer name that is nobody's.
        return False
    if line.token(first, 1) > first or country_of_demonym(line.form(first + 1), line.lang):
        # SARS-CoV, or South Korean.
        return False
    is_acronym = line.texts[first].isupper() and not line.is_headline
    return line.is_proper(first) or is_acronym or line.upos(first) in ("NOUN", "X")
