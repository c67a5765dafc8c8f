"""Whether a name is a person's, an organisation's or a place's, by all that the article shows."""

from collections import defaultdict
from collections.abc import Sequence

from framekb.ontology.extraction import EntityType
from framekb.ontology.name_keys import name_key
from framekb.ontology.places import is_place, places_named
from framekb.pipeline.extraction.naming import cues
from framekb.pipeline.extraction.naming.line import SURE
from framekb.pipeline.extraction.naming.usages import Usage

_CERTAIN = 0.98
_FIRM = 300
"""The votes of a word that shows the type. The parser has its confidence, in per cent."""
_IN_HEADLINE = 40


def mend_types(usages: Sequence[Usage]) -> None:
    named = [usage for usage in usages if usage.type != "PRIZE"]
    keys = [name_key(usage.text.title(), "ORG", usage.line.lang) for usage in named]
    votes: dict[str, dict[EntityType, int]] = defaultdict(lambda: defaultdict(int))
    for usage, key in zip(named, keys, strict=True):
        spot = usage.spot
        if not spot.firm and (shown := _shown_type(usage)):
            spot.type, spot.firm = shown, True
        weight = _IN_HEADLINE if usage.line.is_headline else 100
        votes[key][spot.type] += _FIRM if spot.firm else round(weight * spot.confidence)
        if not spot.firm and spot.type != "PER" and _is_country(usage):
            votes[key]["LOC"] += _FIRM
    for usage, key in zip(named, keys, strict=True):
        is_doubtful = usage.type == "LOC" and not usage.spot.firm and not is_place(usage.text)
        if is_doubtful and " " in key and set(votes.get(key.rpartition(" ")[2], ())) == {"PER"}:
            votes[key]["PER"] += _FIRM
    bearers: dict[str, set[EntityType]] = defaultdict(set)
    voted = {key: max(counts, key=counts.__getitem__) for key, counts in votes.items()}
    for key, type_ in voted.items():
        first, *others = key.split() or [""]
        if others and type_ != "LOC":
            bearers[first].add(type_)
            if type_ == "PER":
                bearers[others[-1]].add(type_)
    for usage, key in zip(named, keys, strict=True):
        if not usage.spot.firm:
            usage.spot.type = _voted_type(usage, voted[key], bearers.get(key, set()))


def _shown_type(usage: Usage) -> EntityType | None:
    """The type that a word in or beside the name shows, unless the parser knows better."""
    line, spot = usage.line, usage.spot
    inner = cues.inner_type(line, spot.first, spot.last)
    outer = cues.outer_type(line, spot.first, spot.last)
    if outer == "PER":
        return outer
    is_doubtful = spot.type == "ORG" and spot.confidence < SURE and not inner
    if is_doubtful and cues.is_personal(line, usage.text):
        return "PER"
    if spot.type == "PER":
        if cues.has_title(line, spot.first, spot.last) and spot.confidence > SURE:
            return None
        if spot.last > spot.first and spot.confidence > SURE:
            # Greg Lake, or the director of the firm, Ada Moreno.
            return inner if inner == "ORG" else None
    if spot.type == "ORG" and inner == "LOC":
        # Manchester City.
        return outer
    is_disputed = spot.type == "LOC" and "ORG" in (inner, outer)
    if is_disputed and ((spot.confidence > _CERTAIN and not outer) or is_place(usage.text)):
        # The West Bank.
        return None
    return outer if outer == "ORG" else inner or outer


def _voted_type(usage: Usage, voted: EntityType, bearers: set[EntityType]) -> EntityType:
    """`bearers` are the types of the article's longer names that this may be short for."""
    line, spot = usage.line, usage.spot
    if spot.type in bearers or (spot.type == voted and not bearers):
        return spot.type
    if spot.type == "PER" and cues.has_title(line, spot.first, spot.last):
        return "PER"
    if spot.type == "LOC" and _is_located(usage, "PER" in bearers):
        return "LOC"
    if bearers:
        return voted if voted in bearers else max(bearers)
    # A person and a city of one name stay two.
    return "PER" if (spot.type, voted) == ("PER", "LOC") and spot.confidence > SURE else voted


def _is_country(usage: Usage) -> bool:
    return len(usage.text) > 3 and any(p.kind == "country" for p in places_named(usage.text))


def _is_located(usage: Usage, is_surname: bool) -> bool:
    """Whether the parser is right to call it a place, as far as the gazetteer and grammar show."""
    line, spot = usage.line, usage.spot
    word = line.tree.words[spot.last]
    if is_place(usage.text) or is_place(word.lemma):
        return not (is_surname and word.relation == "nsubj" and spot.confidence < SURE)
    is_oblique = line.upos(spot.first - 1) == "ADP" or line.feature(spot.last, "Case") == "Loc"
    return spot.confidence > SURE and is_oblique and not is_surname
