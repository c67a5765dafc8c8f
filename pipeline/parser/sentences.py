"""Splitting a text into sentences.

The layout gives blocks that no sentence crosses. Within a block any stop before a space ends a
sentence, in a quotation too, unless what is known of the language says otherwise. A language
with no `words.toml` borrows that knowledge from sentencex, which must agree to each end.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from framekb.ontology.annotation import Span
from framekb.ontology.languages import LANGUAGES
from framekb.ontology.morphology import WordForms, word_forms
from framekb.pipeline.parser.text import Clean

_QUOTES = "\"'“”„‟‘’‚«»‹›「」『』"
_CLOSERS = _QUOTES + ")]"
_STOPS = tuple(".!?…。")

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_LINE_BREAKS = ("\n", "\r\n", "\r")
_LIST_ITEM = re.compile(r"(?:[-*•–]|\d{1,2}[.)]|[a-z]\))\s")
_WIDTHS = range(30, 133)
"""Those that text is wrapped to."""
_USUAL_WIDTH = 60
_FULL, _RAGGED = 0.8, 0.6
"""Shares of the width: one to show that a text is wrapped, and one for its lines once it is."""

# A no-break space is the writer's word that the sentence goes on.
_GAP = re.compile(
    rf"[{''.join(_STOPS)}](?:[{re.escape(_CLOSERS)}]|\s[»”](?=\s))*(?P<space>(?!\xa0\S)\s+)"
)
_QUOTES_AND_BREAKS = re.compile(rf"[^\S ]|(?<!\w)[{_QUOTES}]|[{_QUOTES}](?!\w)")
_LAST_WORD = re.compile(r"\w[\w.:]*(?<=\w)(?=\.$)")
_FIRST_WORD = re.compile(r"(?![;:]|,\s)\W*(\w+)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")
_ORDINAL = re.compile(r"(?<![^\s(])(?:\d{1,2}|[IVX]+)\.$")
_DAY_AND_MONTH = re.compile(r"\d{1,2}\.\d{1,2}")
_CONTEXT = 40
_LONGEST_HEADLINE = 300


def split_sentences(text: str, lang: str) -> list[Span]:
    """The span of each sentence in `text`, less the space around it."""
    clean = Clean(text)
    spans = []
    for offset, block_end in _blocks(clean.text, word_forms(lang)):
        block = clean.text[offset:block_end]
        if block.count("\xa0") > block.count(" "):  # then it is an editor's, and says nothing
            block = block.replace("\xa0", " ")
        for start, end in pairwise([0, *_starts(block, lang), len(block)]):
            length = len(block[start:end].rstrip())
            spans.append(clean.given((offset + start, offset + start + length)))
    return spans


def _blocks(text: str, known: WordForms) -> Iterator[Span]:
    """Each line, with those that it wraps onto."""
    lines = [line for line in _LINE.finditer(text) if not line.group().isspace()]
    neighbours = [
        (above.group().rstrip(), below.group().rstrip())
        if text[above.end() : below.start()] in _LINE_BREAKS
        else None
        for above, below in pairwise(lines)
    ]
    width = _wrapping_width(
        [line.group().rstrip() for line in lines], [*filter(None, neighbours)], known
    )
    start = None
    for line, pair in zip(lines, [*neighbours, None], strict=False):
        if start is None:
            start = line.end() - len(line.group().lstrip())
        # A line that the one above has run on to is running text, however short it is.
        is_running = start < line.start()
        opening = text[start : min(line.end(), start + _LONGEST_HEADLINE)]
        if not pair or _is_set_apart(opening, *pair) or not _wraps(*pair, width, is_running):
            yield start, line.start() + len(line.group().rstrip())
            start = None


def _wrapping_width(
    lines: list[str], neighbours: list[tuple[str, str]], known: WordForms
) -> int | None:
    """The width of the text, if most of its lines run out of room in mid-sentence."""
    width = max(map(len, lines), default=0)
    # A list of headlines has lines of like length too, but no full stop.
    if width not in _WIDTHS or not any(map(_is_finished, lines)):
        return None
    broken = sum(
        not (_is_finished(line) and _is_end(line[-_CONTEXT:], following.lstrip(), known))
        for line, following in neighbours
        if _is_full(line, following, _FULL * width)
    )
    enough = broken > len(neighbours) / 2 and (broken > 1 or width >= _USUAL_WIDTH)
    return width if enough else None


def _is_full(line: str, following: str, room: float) -> bool:
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) > room


def _is_finished(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(_STOPS)


def _is_set_apart(opening: str, line: str, following: str) -> bool:
    """Whether `following` starts afresh: under a headline in capitals, or by its indent.

    `opening` is the start of the block that `line` belongs to.
    """
    first = _FIRST_WORD.match(following)
    if first and first[1].islower():
        return False
    if opening.isupper():
        return not following.isupper() and any(map(str.isalpha, following))
    is_deeper = len(following) - len(following.lstrip()) > len(line) - len(line.lstrip())
    return is_deeper and not _LIST_ITEM.match(opening)


def _wraps(line: str, following: str, width: int | None, is_running: bool) -> bool:
    following = following.lstrip()
    if _LIST_ITEM.match(following) and (width is None or not following[0].isdigit()):
        return False
    if width is not None and _is_full(line, following, _RAGGED * width):
        return True
    if is_running and not _is_finished(line) and not line.endswith(":"):
        return True
    in_lower_case = following.split(maxsplit=1)[0].islower() and following[0].isalpha()
    return in_lower_case and not _is_finished(line)


def _starts(block: str, lang: str) -> Iterator[int]:
    """Where each sentence of `block` but the first starts."""
    known, start = word_forms(lang), 0
    proposed = None if lang in LANGUAGES else _proposed_starts(block, lang)
    for gap in _GAP.finditer(block):
        end, following = gap.span("space")
        if proposed is not None and proposed.isdisjoint(range(gap.start(), following + 2)):
            continue
        before = block[max(start, end - _CONTEXT) : end]
        if _is_end(before, block[following : following + _CONTEXT], known):
            start = following
            yield start


def _proposed_starts(block: str, lang: str) -> set[int]:
    """By sentencex, which counts code points. It splits no quotation, so it is shown none."""
    found = sentencex.get_sentence_boundaries(lang, _QUOTES_AND_BREAKS.sub(" ", block))
    return {sentence["start_index"] for sentence in found}


def _is_end(before: str, after: str, known: WordForms) -> bool:
    """Whether a sentence ends with `before` and another begins with `after`."""
    following = _FIRST_WORD.match(after)
    if following is None or not any(map(str.isalpha, before)):
        return False
    first = following[1]
    if (first.islower() and first[0].isalpha()) or first in known.continuations:
        return False
    last = _LAST_WORD.search(before)
    if last is None:
        return True
    word, before_number = last.group(), first[0].isdigit()
    if word.lower() in known.abbreviations and not (word.isupper() and len(word) > 1):
        return False
    if before_number and word.lower() in known.before_numbers:
        return False
    letters = after.lstrip(_QUOTES)[:2]
    if word.lower() in known.firm_ends and letters.istitle() and letters.isalpha():
        opening = re.findall(r"\w+", after.lower())[:2]
        return opening[0] in known.openers or known.after_firms.isdisjoint(opening)
    is_initials = _INITIALS.fullmatch(word) and (len(word) > 1 or word.isupper())
    is_date = before_number and _DAY_AND_MONTH.fullmatch(word)
    is_ordinal = known.dotted_ordinals and (is_date or _ORDINAL.search(before))
    if is_initials or is_ordinal or word.lower() in known.last_abbreviations:
        # "The U.S. Senate met", but "It left the U.S. The Senate met".
        return first.lower() in known.openers and after[following.end() :][:1] != "."
    return True
