"""Choosing among the records that bear a name, by name, type, context and popularity."""

from functools import lru_cache

from framekb.kb.linking.context import Context, verdict
from framekb.kb.linking.links import Links, clear_best
from framekb.kb.linking.words import linking_words
from framekb.kb.sightings import Sighting
from framekb.ontology.authority import Record
from framekb.ontology.extraction import Referent
from framekb.ontology.name_keys import has_legal_form, name_key
from framekb.ontology.names import fold
from framekb.ontology.places import Place, country_name, is_place, places_in, places_named

LEAD = 1.5
OBSCURE, FAMOUS = 3, 20
"""Popularity below which a name alone is not enough, and from which a short one may be."""
OWN_NAME, EXACT, SHARED_WORD, SAME_COUNTRY, FITS = 1.5, 1.5, 2, 1.5, 10
"""What each piece of evidence multiplies popularity by."""


def choose(own: Sighting, records: list[Record], context: Context) -> Links:
    referent = own.referent
    fitting = [record for record in records if record.type in (referent.type, None)]
    if not fitting and not (referent.gender or own.callings or " " in referent.name.strip()):
        # The parser often mistakes an organisation whose name is one word.
        fitting = [r for r in records if r.type == "ORG" and context.shared_words(r)]
    verdicts = {r.id: verdict(own, r) if referent.type == "PER" else None for r in fitting}
    scored = [
        (_score(own, record, context) * (FITS if verdicts[record.id] else 1), record)
        for record in fitting
        if verdicts[record.id] is not False
    ]
    best = clear_best(scored, LEAD)
    if best and (verdicts[best.id] or _is_enough(own, best, context)):
        return Links(found=(best.link,))
    return Links(refuted=tuple(sorted(r.link for r in fitting if verdicts[r.id] is False)))


def choose_place(place: Place, records: list[Record]) -> Record | None:
    """The record of a place of the gazetteer. It is the same for every article."""
    country = country_name(place.country) or place.name
    scored = [
        ((record.popularity or 1) * (SHARED_WORD if country in record.description else 1), record)
        for record in records
        if record.type in ("LOC", None) and not _is_elsewhere(place, record)
    ]
    return clear_best(scored, LEAD)


@lru_cache(maxsize=20_000)
def _is_elsewhere(place: Place, record: Record) -> bool:
    """Whether the record describes a namesake: the state for the city, or one abroad."""
    kinds = linking_words("en").kinds
    said = {kind for kind in kinds if kinds[kind].intersection(fold(record.description).split())}
    if said and place.kind in kinds and place.kind not in said:
        return True
    named = [other for other in places_in(record.description) if other.id.startswith("wd:")]
    if named and not any(other.country == place.country for other in named):
        return True
    regions = {other.region for other in named if other.country == place.country} - {""}
    if place.region and regions:
        return place.region not in regions
    # With nothing to say where it is, a record is more likely the best known of its name.
    return not named and not place.is_capital and _has_greater_namesake(place)


def _has_greater_namesake(place: Place) -> bool:
    return any(other.population > place.population for other in places_named(place.name))


def _score(own: Sighting, record: Record, context: Context) -> float:
    name = fold(own.referent.name)
    score: float = (record.popularity or 1) * SHARED_WORD ** min(context.shared_words(record), 3)
    score *= OWN_NAME if fold(record.name) == name else 1
    score *= EXACT if own.referent.name in (record.name, *record.aliases) else 1
    return score * (SAME_COUNTRY if context.shares_country(record) else 1)


def _is_enough(own: Sighting, record: Record, context: Context) -> bool:
    """Whether the best record is more than the only one that happens to bear the name."""
    referent, words = own.referent, context.shared_words(record)
    is_short = " " not in referent.name and referent.name.isascii()
    if record.popularity is None and not record.description:
        return not (is_short and referent.type == "PER") or record.name == referent.name
    popularity = FAMOUS if record.popularity is None else record.popularity
    if referent.type == "PER":
        if is_short:
            return popularity >= FAMOUS and (words > 0 or context.shares_country(record))
        if own.callings or own.ties:
            return words > 0 or (popularity >= FAMOUS and not record.description)
        return words > 0 or popularity >= OBSCURE
    if not _is_one_word(referent):
        return True
    # One word is the name of many things, most of which no authority holds.
    if words > 1:
        return True
    is_own_name = referent.key in name_key(record.name, "ORG", "en").split()[:1]
    if referent.name.isupper() and len(referent.name) <= 4:
        return words > 0 or (popularity >= OBSCURE and (is_own_name or _spells(referent, record)))
    if referent.type == "ORG" and is_place(referent.name):
        return words > 0
    if has_legal_form(referent.name) and not _is_company(record):
        return False
    if referent.type == "LOC":
        return is_own_name and (words > 0 or popularity >= FAMOUS or is_place(referent.name))
    if is_own_name:
        return words > 0 or popularity >= OBSCURE
    return words > 0 and popularity >= FAMOUS


def _is_company(record: Record) -> bool:
    is_called_so = any(map(has_legal_form, (record.name, *record.aliases)))
    described = set(fold(record.description).split())
    return is_called_so or not described or bool(described & linking_words("en").kinds["company"])


def _is_one_word(referent: Referent) -> bool:
    """Whether the name is one word, but for its legal form."""
    return " " not in referent.key and referent.name.isascii()


def _spells(acronym: Referent, record: Record) -> bool:
    return "".join(filter(str.isupper, record.name)) == acronym.name.replace(".", "")
