"""Where names begin and end, as far as their own sentence shows."""

from collections.abc import Iterator

from framekb.ontology.morphology import word_forms
from framekb.ontology.places import country_of_demonym, is_place, places_named
from framekb.pipeline.extraction.naming import cues, persons
from framekb.pipeline.extraction.naming.line import QUOTES, Line, Spot

_DASHES = frozenset("-–—")
_LONGEST_TAIL = 5


def mend_names(line: Line) -> None:
    """Put the parser's names in `line`, cut and joined where its words say so."""
    for name in line.tree.sentence.names:
        for first, last in _pieces(line, line.tree.within(name.span), name.type == "LOC"):
            _add(line, Spot(first, last, name.type, name.confidence or 1.0))
    if not line.known.capitals or not line.spot_at:
        return
    for spot in line.standing_spots():
        while other := persons.next_part(line, spot):
            spot = line.put(Spot(spot.first, other.last, "PER", other.confidence))
    for spot in line.standing_spots():
        persons.widen(line, spot)
    for reach in (_reach_head, _reach_classifier, _reach_last_noun):
        for spot in line.standing_spots():
            reach(line, spot)


def _pieces(line: Line, words: range, is_located: bool) -> Iterator[tuple[int, int]]:
    """The names in "Tulsa Oklahoma", "Warsaw - Poland" and "Goldsmits (Goldsmith)"."""
    if not words:
        return
    first, last = words[0], words[-1]
    for word in words[1:-1]:
        is_gloss = line.form(word) + line.form(last) == "()" and line.known.transliterates
        is_dash = line.form(word) in _DASHES and not line.touches(word) and is_located
        if is_gloss or is_dash:
            yield from ((first, word - 1), (word + 1, max(word + 1, last - is_gloss)))
            return
    if is_located and last > first and _is_town_and_region(line, first, last):
        yield from ((first, last - 1), (last, last))
    else:
        yield first, last


def _is_town_and_region(line: Line, first: int, last: int) -> bool:
    return (
        any(place.kind in ("region", "country") for place in places_named(line.texts[last]))
        and line.upos(last - 1) == "PROPN"
        and not is_place(line.written(first, last))
        and len(town := line.written(first, last - 1)) > len("South")
        and any(place.kind == "city" for place in places_named(town))
    )


def _add(line: Line, spot: Spot) -> None:
    if line.form(spot.first) in QUOTES and line.form(spot.last) in QUOTES and len(spot.words) > 2:
        spot.first, spot.last = spot.first + 1, spot.last - 1
    if spot.type == "PER":
        persons.trim(line, spot)
        persons.split_off_employer(line, spot)
    else:
        _trim(line, spot)
    if _is_name(line, spot):
        line.put(spot)


def _trim(line: Line, spot: Spot) -> None:
    if spot.first < spot.last and line.form(spot.first) in line.known.determiners:
        is_elided = line.form(spot.first + 1) in QUOTES and line.touches(spot.first)
        spot.first = min(spot.first + 1 + is_elided, spot.last)
    while spot.first < spot.last and line.upos(spot.last) in ("ADP", "CCONJ", "DET"):
        if not line.texts[spot.last].islower():
            break
        spot.last -= 1


def _is_name(line: Line, spot: Spot) -> bool:
    word, text = spot.first, line.written(spot.first, spot.last)
    if spot.type != "PER" and country_of_demonym(text, line.lang) and not is_place(text):
        return False
    if word < spot.last:
        return True
    if line.form(word - 1) + line.form(word + 1) == "[]" and word == line.opening:
        return False
    if line.is_title(word):
        # King and Bishop are surnames too.
        return spot.type == "PER" and line.is_capital(word) and not line.is_capital(word + 1)
    return not (text.islower() and line.upos(word) in ("NOUN", "ADJ", "VERB"))


def _reach_head(line: Line, spot: Spot) -> None:
    """Widen "Cabell" to "Cabell County Library", and "University" to "University of Leeds"."""
    known, last = line.known, spot.last
    for word in range(last + 1, last + 1 + _LONGEST_TAIL * known.head_last):
        other = line.spot_at.get(word)
        if not line.is_capital(word) or line.is_title(word) or (other and other.type == "PER"):
            break
        # The "District" of "U.S. District Judge" is the judge's.
        ends_place = line.among(word, known.place_heads) and not line.is_capital(word + 1)
        if ends_place or line.among(word, known.organisation_heads):
            last = other.last if other else word
        elif not line.is_proper(word) or (other and other.type == "ORG"):
            break
    if spot.type != "PER" and line.among(last, known.organisation_heads):
        last = linked_end(line, last)
    if last > spot.last:
        line.put(Spot(spot.first, last, spot.type))


def _reach_classifier(line: Line, spot: Spot) -> None:
    """After "pastificio", all of "Granoro Vecchio" is the firm, and "Pivovar Hořčák" is one."""
    first = spot.first
    if spot.type == "PER" and spot.last > first and cues.classifies_body(line, first):
        is_common = line.upos(first) == "NOUN"
        if is_common or not line.known.head_last:
            line.put(Spot(first + (is_common and line.opens(first)), spot.last, "ORG", firm=True))
    elif spot.type != "PER" and first == spot.last and cues.classifies_body(line, first - 2):
        is_cut = line.is_free(first - 1) and line.is_proper(first - 1)
        if is_cut:
            line.put(Spot(first - 1, spot.last, "ORG", firm=True))


def _reach_last_noun(line: Line, spot: Spot) -> None:
    """The parser cuts off a last word that is also a common plural: "Orlen Garden Centres"."""
    after = spot.last + 1
    if (
        spot.type == "PER"
        or line.is_headline
        or not line.is_proper(after)
        or line.is_capital(after + 1)
    ):
        return
    is_plural = line.tree.is_plural(after) and line.tree.words[spot.last].head == after
    is_compound = line.tree.words[spot.last].relation == "compound"
    is_own = is_compound and not is_place(line.written(spot.first, spot.last))
    is_cut = is_plural and (spot.type == "LOC" or line.upos(spot.last) != "PROPN")
    # A firm's one word is seldom followed by a product that has none: "Orlen Dredging".
    is_halved = spot.type == "ORG" and spot.first == spot.last and not line.is_title(after)
    is_halved &= line.tree.words[spot.last].head == after and line.is_free(after)
    if is_own and (is_cut or (is_halved and not line.texts[spot.last].isupper())):
        line.put(Spot(spot.first, after, "ORG"))


def linked_end(line: Line, head: int) -> int:
    """The end of "University of Leeds", given its head. After other words, "of" starts anew."""
    if line.is_capital(head - 1) or line.form(head + 1) not in line.known.linkers:
        return head
    if other := line.spot_at.get(head + 2):
        return other.last if other.type == "LOC" else head
    word = head + 1
    while line.is_free(word + 1) and line.is_proper(word + 1):
        word = head = word + 1
    return head


def add_legal_forms(line: Line) -> None:
    """Widen names to their legal forms, and to the full stop of a last abbreviation."""
    forms = word_forms(line.lang)
    for spot in line.standing_spots():
        if spot.type == "PRIZE":
            continue
        first, last = spot.first, spot.last
        while (end := cues.legal_form_end(line, last)) and _is_own_form(line, spot, last, end):
            last = end
        if cues.is_legal_form_first(line, leading := cues.before(line, first)):
            last += line.form(first - 1) in QUOTES and line.form(last + 1) in QUOTES
            first = leading
        if (first, last) != (spot.first, spot.last):
            spot = line.put(Spot(first, last, "ORG", firm=True))
        is_cut = (
            line.form(last) in forms.abbreviations or line.form(last) in forms.last_abbreviations
        )
        if is_cut and first < last < line.size - 2 and line.form(last + 1) == ".":
            line.widen(spot, first, last + 1)


def _is_own_form(line: Line, spot: Spot, last: int, end: int) -> bool:
    """After a person or a place, "Co" and "SA" may be a county and a state."""
    if spot.type == "ORG":
        return True
    return line.form(last + 1) != "," and len(line.written(last + 1, end)) > 2
