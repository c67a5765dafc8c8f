"""Marks that a text shares with its reprints: the bands of a MinHash signature.

Two texts whose runs of words overlap by a share J have a mark in common with the chance
1 - (1 - J^rows)^bands. A mark depends on one text alone, so no pair is ever compared, and the
order in which articles arrive does not matter.
"""

import re
from collections import defaultdict
from hashlib import shake_128
from zlib import crc32

import numpy as np

from framekb.kb.articles import Line, Outline
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.digest import digest
from framekb.ontology.names import fold

# Up to a dash, bracket or colon: "LEEDS (Wire) - ", "(서울=통신) 김 기자 = ", "UPDATE: ".
_DATELINE = re.compile(r".{0,80}(?:\s-|-\s|--|[–—=)\]:|])", re.DOTALL)
_MIXERS = np.frombuffer(shake_128(b"framekb").digest(8 * 128), dtype="<u8") | np.uint64(1)
_RUNS_AT_ONCE = 4096


class Marks:
    """The marks of an article's evidence. A translation bears its original's as well as its own."""

    def __init__(self, article: Article | Outline) -> None:
        self._story = _story_marks(article.id, article.text)
        translated = defaultdict(list)
        for original in dict.fromkeys(s.original for s in article.sentences if s.original):
            translated[original.article].append(original.text)
        self._originals = {
            id_: _story_marks(id_, "\n".join(texts)) for id_, texts in translated.items()
        }

    def of(self, sentence: Sentence | Line, first_end: int) -> tuple[int, ...]:
        """For evidence in `sentence`, where a dateline can only lie before `first_end`."""
        marks = self._story + _sentence_marks(sentence.text, first_end)
        if original := sentence.original:
            marks += self._originals[original.article]
            # Where the original's statement begins is not known, so both readings are marked.
            marks += _sentence_marks(original.text, 0) + _sentence_marks(original.text, first_end)
        return tuple(dict.fromkeys(marks))


def _story_marks(article_id: str, text: str) -> tuple[int, ...]:
    """Shared by 99.6% of texts that overlap by 0.7, and by 0.2% of those that overlap by 0.1.

    The id's mark ties an article to a translation of however small a part of it.
    """
    by_id = (int(digest(article_id)[:11], 16),) if article_id else ()
    return _marks(text, run=3, rows=4, bands=20) + by_id


def _sentence_marks(sentence: str, first_end: int) -> tuple[int, ...]:
    """Shared with the same sentence in any story."""
    dateline = _DATELINE.match(sentence, 0, first_end)
    return _marks(sentence[dateline.end() if dateline else 0 :], run=2, rows=6, bands=8)


def _marks(text: str, *, run: int, rows: int, bands: int) -> tuple[int, ...]:
    words = np.array([crc32(word.encode()) for word in fold(text).split() or [text]], np.uint64)
    windows = np.lib.stride_tricks.sliding_window_view(words, min(run, len(words)))
    runs = windows @ _MIXERS[-windows.shape[1] :]
    runs ^= runs >> np.uint64(29)
    least = [
        np.outer(runs[first : first + _RUNS_AT_ONCE], _MIXERS[: rows * bands]).min(axis=0)
        for first in range(0, len(runs), _RUNS_AT_ONCE)
    ]
    marks = np.min(least, axis=0).reshape(bands, rows) @ _MIXERS[-rows:]
    return tuple((marks >> np.uint64(17)).tolist())  # what SQLite keeps in six bytes
