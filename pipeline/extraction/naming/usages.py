"""The uses of names in an article."""

from collections.abc import Sequence

from msgspec import Struct

from framekb.ontology.annotation import Span
from framekb.ontology.extraction import EntityType
from framekb.ontology.names import Gender
from framekb.ontology.places import is_place
from framekb.pipeline.extraction.naming import cues
from framekb.pipeline.extraction.naming.line import Line, Spot

_USUAL_SYLLABLES = 3
"""Of a Korean person's name."""


class Usage(Struct):
    sentence: int
    line: Line
    spot: Spot
    span: Span
    text: str
    """As written, less particles."""
    base: str = ""
    fit: float = 0.0
    """How sure the base form is, beside those of other uses."""
    gender: Gender = ""
    """Set only where it is sure."""
    key: str = ""

    @property
    def type(self) -> EntityType:
        return self.spot.type


def find_usages(lines: Sequence[Line]) -> list[Usage]:
    stripped = {
        line.bare[spot.last]
        for line in lines
        if line.bare is not line.texts
        for spot in line.spots()
        if line.bare[spot.last] != line.texts[spot.last]
    }
    usages = []
    for number, line in enumerate(lines):
        for spot in line.spots():
            span = line.span_to(spot.first, spot.last, _last_word(line, spot, stripped))
            text = line.at(span)
            if any(map(str.isalpha, text)):
                usages.append(Usage(number, line, spot, span, text))
    return _without_storms(usages)


def _without_storms(usages: list[Usage]) -> list[Usage]:
    """A hurricane has a person's name, and what it does must not be said of a person."""
    storms = [u for u in usages if u.type == "PER" and cues.is_storm(u.line, u.spot.first)]
    names = {usage.text for usage in storms} | {usage.text.split()[-1] for usage in storms}
    return [usage for usage in usages if usage.type == "LOC" or usage.text not in names]


def _last_word(line: Line, spot: Spot, stripped: set[str]) -> str:
    """The last word less its particles, unless they are the name's own last syllables.

    `stripped` are the names that the article shows with a particle after them.
    """
    text, bare = line.texts[spot.last], line.bare[spot.last]
    if line.known.capitals or text in stripped:
        return text
    if spot.type == "PER":
        if len(bare) > _USUAL_SYLLABLES and bare[:-1] in stripped:
            return bare[:-1]
        if len(bare) > 1 and bare[-1] in line.known.honorifics:
            return bare[:-1]
        # No particle comes between a name and its title.
        is_titled = len(text) <= _USUAL_SYLLABLES and line.is_title(spot.last + 1)
        return text if is_titled else bare
    if bare != text:
        longer = (text[:cut] for cut in range(len(text), len(bare), -1))
        return next(filter(is_place, longer), bare)
    return bare
