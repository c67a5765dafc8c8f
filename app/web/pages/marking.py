"""An article's text cut wherever a mark begins or ends, so that marks may overlap as they like.

All cutting is by code points. The template marked.html writes the pieces.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from framekb.ontology.annotation import Span
from framekb.queries.reading import Annotated, MarkedMention

_REWRITTEN = re.compile(r"\r\n?|\x00")
"""What an HTML parser shortens. A piece ends there, so that its other offsets stay true."""


class Piece(Struct):
    start: int
    end: int
    text: str
    mention: MarkedMention | None = None
    frames: list[int] = []
    """The places in `Annotated.frames` of those whose target it is part of."""


class Passage(Struct, frozen=True):
    """A sentence, or what lies between two."""

    start: int
    is_sentence: bool
    runs: list[tuple[MarkedMention | None, list[Piece]]]
    """Its pieces, with those of one mention together."""


def paragraphs(annotated: Annotated) -> list[list[Passage]]:
    pieces = _Pieces(annotated)
    found: list[list[Passage]] = [[]]
    for span, is_sentence in _stretches(annotated):
        text = annotated.text[slice(*span)]
        if not is_sentence and text.isspace() and "\n" in text:
            found.append([])
        elif text:
            runs = groupby(pieces.within(span), lambda piece: piece.mention)
            found[-1].append(Passage(span[0], is_sentence, [(m, list(own)) for m, own in runs]))
    return list(filter(None, found))


def _stretches(annotated: Annotated) -> Iterator[tuple[Span, bool]]:
    reached = 0
    for start, end in annotated.sentences:
        yield (reached, start), False
        yield (start, end), True
        reached = end
    yield (reached, len(annotated.text)), False


class _Pieces:
    def __init__(self, annotated: Annotated) -> None:
        text = annotated.text
        # A dropped subject is marked on its verb, which is no word for an entity.
        mentions = [own for own in annotated.mentions if own.kind != "dropped"]
        spans = [(0, len(text)), *annotated.sentences, *(own.span for own in mentions)]
        for frame in annotated.frames:
            spans += [*frame.target, *(role.span for role in frame.roles)]
        cuts = {cut for span in spans for cut in span}
        self._cuts = sorted(cuts.union(found.end() for found in _REWRITTEN.finditer(text)))
        self._pieces = [Piece(start, end, text[start:end]) for start, end in pairwise(self._cuts)]
        # Links cannot nest: a name has the first call on its words, and then the shorter mention.
        for mention in sorted(mentions, key=lambda own: (own.kind != "name", len(own.words))):
            for piece in self.within(mention.span):
                piece.mention = piece.mention or mention
        for number, frame in enumerate(annotated.frames):
            for piece in (piece for span in frame.target for piece in self.within(span)):
                piece.frames.append(number)

    def within(self, span: Span) -> list[Piece]:
        return self._pieces[bisect_left(self._cuts, span[0]) : bisect_left(self._cuts, span[1])]
