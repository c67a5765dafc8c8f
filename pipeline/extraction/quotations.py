"""Direct quotations, which may run over the sentences of a paragraph."""

import re
from collections.abc import Sequence

from msgspec import Struct

from framekb.ontology.annotation import Article, Span
from framekb.pipeline.tree import Tree

_MARKS = re.compile(
    r"""(?=[„«「»」"“”`'‘’])(?:(?P<opening>[„«「]|(?<![^\s(\[:—–'’])(?:["“”]|``|['‘](?=[^\W\da-z]))(?=\S)|^["“])"""
    r"""|[»」"“”]|''|(?<=\S)['’](?![a-zà-ž]))"""
)
_SINGLE = "'‘’"


class Quotation(Struct):
    parts: dict[int, Span]
    """By sentence, what lies between the marks."""
    follows_break: bool
    """Whether its sentence opens a paragraph, where the speaker may change."""


def find_quotations(article: Article) -> list[Quotation]:
    """One that is never closed ends with its paragraph."""
    found: list[Quotation] = []
    opened: list[str] = []
    previous_end = 0
    for number, sentence in enumerate(article.sentences):
        text, gap = sentence.text, article.text[previous_end : sentence.start]
        previous_end = sentence.start + len(text)
        if gap.count("\n") > 1 or ("\n" in gap and _MARKS.match(text)):
            opened.clear()
        if opened:
            found[-1].parts[number] = 0, len(text)
        for mark in _MARKS.finditer(text):
            if mark["opening"]:
                if not opened:
                    found.append(Quotation({number: (mark.end(), len(text))}, "\n" in gap))
                opened.append(mark[0])
            elif opened and (mark[0] in _SINGLE) == (opened[-1] in _SINGLE):
                opened.pop()
                if not opened:
                    found[-1].parts[number] = found[-1].parts[number][0], mark.start()
    return found


def quoted_words(quotations: Sequence[Quotation], trees: Sequence[Tree]) -> list[set[int]]:
    """By sentence. A name is no quotation, though Czech and Latvian put it in the same marks."""
    quoted: list[set[int]] = [set() for _ in trees]
    for quotation in quotations:
        for number, (start, end) in quotation.parts.items():
            names = (name.span for name in trees[number].sentence.names)
            if not any(first <= start and end <= last for first, last in names):
                quoted[number].update(trees[number].within((start, end)))
    return quoted
