"""The names of prizes and competitions, which the parser does not mark."""

from itertools import islice

from framekb.ontology.morphology import word_forms
from framekb.pipeline.extraction.naming.line import JOINERS, Line, Spot, quoted_after

_SHORTEST_COMPOUND = 3


def add_prizes(line: Line) -> None:
    known = line.known
    if known.capitals and not line.tree.has_any(known.prizes):
        return
    for word in range(line.size):
        spot = line.spot_at.get(word)
        if spot and spot.type == "PRIZE":
            continue
        if not known.capitals:
            if _is_compound(line, word):
                line.put(Spot(word, word, "PRIZE", firm=True))
        elif line.among(word, known.prizes) and line.upos(word) != "VERB":
            _add_phrase(line, word)


def _is_compound(line: Line, word: int) -> bool:
    noun, known = line.bare[word], line.known
    if len(noun) < _SHORTEST_COMPOUND:
        return False
    if noun.endswith(known.prize_endings):
        return True
    return noun.endswith(tuple(known.prizes)) and line.is_free(word) and _is_won(line, word)


def _is_won(line: Line, word: int) -> bool:
    above = islice(line.tree.ancestors(word), 1 if line.upos(word) == "NOUN" else 2)
    return any(line.among(head, line.known.winning) for head in above)


def _add_phrase(line: Line, head: int) -> None:
    known, own = line.known, line.spot_at.get(head)
    if own and own.type == "PER" and own.first == head and known.head_last:
        # Oscar Wilde.
        return
    if name := quoted_after(line.tree, head):
        line.put(Spot(head, name.stop, "PRIZE", firm=True))
        return
    first = head
    while _is_part(line, first - 1) or (
        line.form(first - 1) in JOINERS
        and line.touches(first - 1)
        and line.touches(first - 2)
        and _is_part(line, first - 2)
        and line.form(first - 2) not in word_forms(line.lang).clitics
    ):
        first -= 1
    last = head if known.head_last else _following(line, head)
    while known.head_last and line.among(last + 1, known.prizes) and line.is_capital(last + 1):
        last += 1
    is_capital = line.is_capital(head) and not line.opens(head)
    if (
        own
        and (own.last > last or own.first < first)
        and line.form(last + 1) not in known.prize_linkers
    ):
        # The Nobel Prize Committee.
        return
    if not is_capital and not _is_won(line, head):
        # A firm's prices and its awards of contracts are no prizes.
        others = (line.spot_at.get(word) for word in range(first, last + 1))
        is_owned = any(other and other.type != "PER" for other in others)
        if is_owned or (last > head and line.feature(last, "Case") == "Gen"):
            return
    if is_capital or last > head or first < head:
        last = _with_field(line, last)
    if last > first:
        line.put(Spot(first, last, "PRIZE", firm=True))


def _is_part(line: Line, word: int) -> bool:
    if not line.is_capital(word) or line.upos(word) in ("DET", "ADP", "PRON", "VERB", "AUX"):
        return False
    if line.among(word, line.known.winning):
        return False
    return not line.opens(word) or line.is_proper(word) or line.is_capital(word + 1)


def _following(line: Line, head: int) -> int:
    """The end of the name after `head`. In "premio Nobel Dario Fo", the winner is no part."""
    last = head
    while line.is_capital(last + 1):
        spot = line.spot_at.get(last + 1)
        is_namesake = line.feature(last, "Case") == line.feature(last + 1, "Case") == "Gen"
        is_other = spot and spot.first > last and not is_namesake
        if last > head and (line.among(last, line.known.prizes) or is_other):
            break
        last += 1
    # Czech gives a capital to the first word only: "cena Stříbrný pilíř".
    is_cut = last > head and line.upos(last) == "ADJ" and line.upos(last + 1) == "NOUN"
    return last + is_cut


def _with_field(line: Line, last: int) -> int:
    """Take in "for Literature", but not "in Oslo" or "in March"."""
    word = last + 1
    while line.form(word) in line.known.prize_linkers:
        word += 1
    if word == last + 1:
        return last
    spot = line.spot_at.get(word)
    if spot and spot.first > last and spot.confidence > 0.8:
        return last
    while line.is_capital(word) and not line.among(word, line.known.calendar):
        last, word = word, word + 1
    return last
