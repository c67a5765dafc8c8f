"""Tokenised text as people type it, with its frames still in place."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from framekb.ontology.annotation import Sentence, Span


def respelled(sentence: Sentence, spellings: Mapping[str, str]) -> Sentence | None:
    """The sentence with each key of `spellings` replaced by its value, if it has any."""
    pattern = re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))))
    if not (spellings and (found := list(pattern.finditer(sentence.text)))):
        return None

    def moved(offset: int) -> int:
        # An offset inside a replacement keeps its distance from the end, as far as it can.
        shift = 0
        for match in found:
            if match.start() < offset:
                shift += max(len(spellings[match[0]]) - len(match[0]), match.start() - offset)
        return offset + shift

    def span(old: Span) -> Span:
        return moved(old[0]), moved(old[1])

    frames = tuple(
        replace(
            instance,
            target=tuple(map(span, instance.target)),
            elements=tuple(replace(own, span=span(own.span)) for own in instance.elements),
        )
        for instance in sentence.frames
    )
    text = pattern.sub(lambda match: spellings[match[0]], sentence.text)
    return Sentence(text, sentence.lang, frames=frames)
