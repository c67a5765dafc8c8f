"""Words for a nationality, which stand for its country."""

from collections.abc import Iterator

from framekb.ontology.annotation import Span
from framekb.ontology.places import country_of_demonym
from framekb.pipeline.extraction.naming.line import Line

_LONGEST_DEMONYM = 3


def find_demonyms(line: Line) -> Iterator[tuple[Span, str]]:
    """Each one that is in no name, with its country's name."""
    taken = -1
    for first in line.capitalised if line.known.capitalised_demonyms else range(line.size):
        if first <= taken:
            continue
        longest = _LONGEST_DEMONYM if line.is_capital(first + 1) or line.touches(first) else 1
        for last in reversed(range(first, min(first + longest, line.size))):
            text = line.written(first, last) if last > first else line.bare[first]
            if country := country_of_demonym(text, line.lang):
                if line.is_free(first) and line.is_free(last) and not _is_language(line, last):
                    yield line.span_to(first, last, line.bare[last]), country
                taken = last
                break


def _is_language(line: Line, word: int) -> bool:
    head = line.tree.words[word].head
    is_subject = line.tree.words[word].relation == "nsubj"
    return line.among(head, line.known.languages) and not is_subject
