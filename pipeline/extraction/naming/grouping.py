"""Which uses of names stand for the same thing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from framekb.ontology.extraction import EntityType, Referent
from framekb.ontology.names import fold
from framekb.ontology.places import country_name, places_named
from framekb.pipeline.extraction.naming.short_names import (
    acronym_keys,
    declares,
    may_be_short,
    short_keys,
)
from framekb.pipeline.extraction.naming.usages import Usage

Identity = tuple[EntityType, str]

_BY_RECENCY = 0.6
"""The confidence that a name which fits several people stands for the one last mentioned."""
_MOST_BEARERS = 8


def group(usages: Sequence[Usage]) -> list[tuple[Identity, float]]:
    """For each usage, the type and key of the full name that it stands for, and a confidence."""
    own = [_identity(usage) for usage in usages]
    bearers = _bearers(usages, own)
    genders = {identity: u.gender for u, identity in zip(usages, own, strict=True) if u.gender}
    declared = _declared(usages, own)
    last_seen: dict[Identity, int] = {}
    chosen: list[tuple[Identity, float]] = []
    for usage, identity in zip(usages, own, strict=True):
        identity, confidence = declared.get(usage.key, identity), 1.0
        fitting = [
            full
            for full in bearers.get(identity, ())
            if not usage.gender or genders.get(full, usage.gender) == usage.gender
        ]
        if len(fitting) == 1:
            identity = fitting[0]
        elif fitting and usage.type == "PER":
            seen = sorted((last_seen[full], full) for full in fitting if full in last_seen)
            if len(seen) == 1:  # A relative who is introduced later is not yet meant.
                identity = seen[0][1]
            elif seen and seen[-1][0] > seen[-2][0]:
                identity, confidence = seen[-1][1], _BY_RECENCY
        last_seen[identity] = usage.sentence
        chosen.append((identity, confidence))
    return chosen


def _identity(usage: Usage) -> Identity:
    return usage.type, (usage.type == "LOC" and country_key(usage.base)) or usage.key


@lru_cache(maxsize=10_000)
def country_key(name: str) -> str | None:
    """The key that all names of a country share, in any language: that of its English name."""
    if len(name) <= 3 and name.isascii() and not name.isupper():
        return None
    codes = (place.country for place in places_named(name) if place.kind == "country")
    return fold(country_name(code) or name) if (code := next(codes, None)) else None


def _declared(usages: Sequence[Usage], own: Sequence[Identity]) -> dict[str, Identity]:
    """What each acronym or original spelling in brackets stands for."""
    declared: dict[str, Identity] = {}
    for (left, of_left), (right, of_right) in pairwise(zip(usages, own, strict=True)):
        if declares(left, right):
            declared.setdefault(right.key, of_left)
        elif declares(right, left):
            declared.setdefault(left.key, of_right)
    return declared


def _bearers(usages: Sequence[Usage], own: Sequence[Identity]) -> dict[Identity, list[Identity]]:
    """By short name, the full names that it fits and that are not short for another."""
    uses: dict[Identity, list[Usage]] = defaultdict(list)
    for identity, usage in zip(own, usages, strict=True):
        uses[identity].append(usage)
    shouted = {identity for identity, same in uses.items() if same[0].text.isupper()}
    fits: dict[Identity, list[Identity]] = defaultdict(list)
    for identity, same in uses.items():
        full = same[0]
        shorts = [(full.type, key) for key in short_keys(full)]
        shorts = [s for s in shorts if s in uses and may_be_short(uses[s], full)]
        if shouted:
            acronyms = [(type_, key) for key in acronym_keys(full) for type_ in (full.type, "LOC")]
            shorts += [s for s in acronyms if s in shouted]
        for short in dict.fromkeys(shorts):
            is_country = short[0] != "PER" and country_key(uses[short][0].base)
            if short != identity and not is_country and len(fits[short]) < _MOST_BEARERS:
                fits[short].append(identity)
    return {
        short: [full for full in found if full not in fits] or found
        for short, found in fits.items()
    }


def referent_of(identity: Identity, usages: Sequence[Usage]) -> Referent:
    """The referent that `usages` stand for. Its name is the best base form of its full name."""
    if len(usages) == 1:
        return Referent(usages[0].base, *identity, gender=usages[0].gender)
    by_key: dict[str, list[Usage]] = defaultdict(list)
    for usage in usages:
        by_key[usage.key].append(usage)
    names = {key: _best_base(same) for key, same in by_key.items()}
    full = [key for key, same in by_key.items() if _identity(same[0]) == identity] or list(names)
    best = max(full, key=lambda k: (not names[k].isupper(), len(k.split()), len(by_key[k])))
    genders = [usage.gender for usage in usages if usage.gender]
    return Referent(
        names[best],
        *identity,
        aliases=tuple(sorted(set(names.values()) - {names[best]})),
        gender=Counter(genders).most_common(1)[0][0] if genders else "",
    )


def _best_base(usages: Sequence[Usage]) -> str:
    fits: dict[str, float] = defaultdict(float)
    for usage in usages:
        fits[usage.base] += usage.fit
    return max(fits, key=lambda base: (not base.isupper(), len(base.split()), fits[base]))
