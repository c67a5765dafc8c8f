"""Names that the parser missed, where their sentence shows what they are."""

from framekb.ontology.extraction import EntityType
from framekb.ontology.places import is_place, places_named
from framekb.pipeline.extraction.naming import cues
from framekb.pipeline.extraction.naming.boundaries import linked_end
from framekb.pipeline.extraction.naming.line import SURE, Line, Spot, quoted_after
from framekb.pipeline.extraction.reference.genders import has_first_name
from framekb.pipeline.extraction.reference.words import PEOPLE, sort_of

_WELL_KNOWN = 100_000
"""Inhabitants. A smaller town's name is as likely to be a product's or a person's."""


def add_missed_names(line: Line) -> None:
    if not line.known.capitals:
        for word in range(line.size):
            if line.is_free(word) and (type_ := _uncased_type(line, word)):
                line.put(Spot(word, word, type_))
        return
    # Either sort of name has a capital two words after its noun.
    for noun in [word - 2 for word in line.capitalised if word >= 2]:
        if (name := quoted_after(line.tree, noun)) and cues.classifies_body(line, noun):
            _add_quoted(line, noun, name)
        elif _is_full_name(line, noun + 1) and sort_of(line.tree, noun) in PEOPLE:
            line.put(Spot(noun + 1, noun + 2, "PER"))
    for first, last in line.runs():
        last = _adjective_end(line, first, last)
        if line.among(last, line.known.organisation_heads):
            last = linked_end(line, last)
        if type_ := _type(line, first, last):
            line.put(Spot(first, last, type_))
    # At the start of a sentence, the parser takes Hull or Bath for the common noun.
    word = line.opening
    if line.is_free(word) and _has_place_suffix(line, word) and is_place(line.texts[word]):
        line.put(Spot(word, word, "LOC"))


def _adjective_end(line: Line, first: int, last: int) -> int:
    """Czech gives a capital to the first word only: "Slezská konzervatoř", "hnutí Čistý kraj"."""
    head = line.tree.words[last].head
    if line.upos(last) != "ADJ" or not 0 < head - last <= 2 or line.is_capital(head):
        return last
    is_named = line.among(head, line.known.organisation_heads) or cues.is_classified(line, first)
    return head if is_named and line.feature(head, "Case") else last


def _add_quoted(line: Line, noun: int, name: range) -> None:
    """The quotation marks bound the name, and a capital on the words before it says nothing."""
    before = line.spot_at.get(noun) or line.spot_at.get(noun - 1)
    is_opening = before and before.first == before.last == line.opening
    if before and is_opening and (before.first == noun or before.confidence < SURE):
        line.drop(before)
    own = line.spot_at.get(name[0])
    if not own or (own.first >= name[0] and own.type != "PRIZE"):
        line.put(Spot(name[0], name[-1], "ORG", firm=True))


def _is_full_name(line: Line, first: int) -> bool:
    """A known first name and a surname, of which the parser has marked one at most."""
    if not (line.is_capital(first) and line.is_capital(first + 1)) or line.is_headline:
        return False
    spots = [line.spot_at.get(word) for word in (first, first + 1)]
    is_open = all(not spot or spot.first == spot.last for spot in spots) and None in spots
    return (
        is_open
        and not line.is_capital(first + 2)
        and has_first_name(line.written(first, first + 1))
    )


def _has_place_suffix(line: Line, word: int) -> bool:
    return line.form(word + 1) == "-" and line.form(word + 2) in line.known.place_suffixes


def _uncased_type(line: Line, word: int) -> EntityType | None:
    if cues.inner_type(line, word, word):
        return "ORG"
    is_name = line.upos(word) == "PROPN" and line.bare[word] == line.texts[word]
    if is_name and line.among(word + 1, line.known.honorifics):
        return "PER"
    is_bare, before = line.bare[word] == line.texts[word], max(word - 1, 0)
    is_kin = sort_of(line.tree, before) == "relative" and line.bare[before] == line.texts[before]
    is_titled = (is_kin or (is_bare and line.is_title(word + 1))) and not sort_of(line.tree, word)
    return "PER" if is_titled and cues.is_personal(line, line.bare[word]) else None


def _type(line: Line, first: int, last: int) -> EntityType | None:
    if cues.legal_form_end(line, last) or cues.is_legal_form_first(line, cues.before(line, first)):
        return "ORG"
    if shown := cues.inner_type(line, first, last) or cues.outer_type(line, first, last):
        return shown
    if _has_place_suffix(line, last):
        # A Python-based tool is based nowhere.
        return "LOC" if is_place(line.written(first, last)) or last + 3 in line.spot_at else None
    if line.upos(last) != "PROPN" or len(line.texts[last]) == 1:
        return None
    is_noun = line.among(last, line.known.organisation_heads) or line.tree.is_plural(last)
    if cues.has_title(line, first, last) and not is_noun and not line.texts[last].isupper():
        return "PER"
    if (line.is_capital(first - 1) and first - 1 != line.opening) or line.is_capital(last + 1):
        return None
    name = line.written(first, last) if last > first else line.tree.words[first].lemma
    places = () if len(name) < 4 else places_named(name)
    is_known = any(p.kind in ("country", "continent") or p.population > _WELL_KNOWN for p in places)
    return "LOC" if is_known else None
