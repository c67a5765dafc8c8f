"""The shorter names that a full name may be called by."""

from collections.abc import Iterator, Sequence

from framekb.ontology.name_keys import has_legal_form
from framekb.ontology.names import fold
from framekb.ontology.places import is_place
from framekb.pipeline.extraction.naming.line import QUOTES
from framekb.pipeline.extraction.naming.usages import Usage

_LONGEST_NAME = 8
_LONGEST_ACRONYM = 8
_LONGEST_GIVEN_NAME = 2
"""In syllables, where a name is written as one word."""


def short_keys(usage: Usage) -> list[str]:
    """The keys of a person's surname and initials, or of an organisation's first words."""
    words, known = usage.key.split(), usage.line.known
    if len(words) > _LONGEST_NAME or usage.type not in ("PER", "ORG"):
        return []
    if usage.type == "PER":
        if known.capitals and " " not in usage.base:
            return []
        return list(_of_person(usage, words))
    endings = [ending for ending in known.organisation_endings if usage.key.endswith(ending)]
    stems = [usage.key.removesuffix(ending) for ending in endings]
    return stems + [" ".join(words[:end]) for end in range(1, len(words))]


def _of_person(usage: Usage, words: list[str]) -> Iterator[str]:
    known = usage.line.known
    if known.surname_first and len(words) == 1 and not usage.key.isascii():
        surname = next(filter(usage.key.startswith, known.double_surnames), usage.key[0])
        given = usage.key.removeprefix(surname)
        if 0 < len(given) <= _LONGEST_GIVEN_NAME:
            yield surname
        if len(given) == _LONGEST_GIVEN_NAME:
            yield given
        return
    if len(words) > 1 and words[-1] in known.generations:
        # Without it, the full name may be the father's.
        words = words[:-1]
    # Either end may be the surname: Ada Moreno is Moreno, and Lin Mei-hua is Lin.
    for cut in range(1, len(words)):
        names, surname = words[:cut], " ".join(words[cut:])
        initials = [word[0] for word in names]
        yield from (surname, " ".join(names))
        for kept in (names[:1], initials, initials[:1], names[:1] + initials[1:]):
            yield " ".join([*kept, surname])


def may_be_short(uses: Sequence[Usage], full: Usage) -> bool:
    """Whether a name that opens the name first used in `full` is short for it.

    News gives a firm's full name first. Where the short one comes first, the longer is more likely
    a division, as Boeing Commercial Airplanes is.
    """
    short, line = uses[0], full.line
    if full.type == "PER":
        # Two full names in one sentence are two people, often a parent and a child.
        return not any(use.sentence == full.sentence and _has_both_ends(use, full) for use in uses)
    body = next((use for use in uses if not use.line.is_headline and use.sentence > 0), None)
    in_lead = short.sentence == 0 and short.line.form(short.line.size - 1) == "."
    first_use = short if in_lead else body
    is_earlier = first_use and (first_use.sentence, first_use.span) < (full.sentence, full.span)
    rest = full.base[len(short.base) :]
    is_shouted = short.text.isupper()  # SpaceX is a whole name, and its Crew Dragon a product
    if rest.strip().lower() in line.known.umbrellas:
        return True
    return not (
        is_earlier
        or (len(rest.split()) > 1 and short.base[1:] != short.base[1:].lower() and not is_shouted)
        or not full.base.casefold().startswith(short.base.casefold())
        or rest.startswith("-")
        or is_place(rest)
        or any(word in line.known.linkers - {"&"} for word in rest.split())
        or short.line.among(short.spot.first, line.known.organisation_heads)
        or (short.text.isupper() and not short.line.is_headline and not rest.isupper())
        or any(has_legal_form(use.text) for use in uses)
    )


def _has_both_ends(short: Usage, full: Usage) -> bool:
    own, others = short.key.split(), full.key.split()
    return len(own) > 1 and (own[0], own[-1]) == (others[0], others[-1])


def acronym_keys(usage: Usage) -> list[str]:
    if usage.type not in ("ORG", "LOC"):
        return []
    if len(words := usage.base.replace("-", " ").split()) < 2:
        return []
    spellings = (
        initials
        for chosen in ([words, words[:-1]] if has_legal_form(usage.base) else [words])
        for initials in (
            [word[0] for word in chosen],
            [word[0] for word in chosen if word[0].isupper()],
            [word[0] for word in chosen if len(word) > len("the")],
        )
    )
    keys = (fold("".join(initials)) for initials in spellings if len(initials) > 1)
    # The US is not the US Senate.
    return [key for key in keys if key not in usage.key.split()]


def declares(full: Usage, short: Usage) -> bool:
    """Whether brackets give `short` as an acronym or a spelling of `full`, or the reverse."""
    line = full.line
    if short.line is not line or "(" not in line.texts:
        return False
    left, right = sorted((full.spot, short.spot), key=lambda spot: spot.first)
    between = [line.form(word) for word in range(left.last + 1, right.first)]
    closing = right.last + 1 + (line.form(right.last + 1) in QUOTES)
    if [mark for mark in between if mark not in QUOTES] != ["("] or line.form(closing) != ")":
        return False
    if line.known.transliterates and left is full.spot and _is_original(short, full):
        return True
    letters = short.text.replace(".", "")
    is_acronym = sum(map(str.isupper, letters)) > 1 and len(letters) <= _LONGEST_ACRONYM
    if not line.known.capitals and full.type == "ORG" and left is full.spot:
        syllables = iter(full.text)  # 한국전력공사(한전)
        return is_acronym or all(syllable in syllables for syllable in short.text)
    if not is_acronym or " " in letters or " " not in full.text or full.type == "PER":
        return False
    # "Acme Motors (NYSE)" is no acronym, but one from another language may share few initials.
    initials = {word[0] for word in fold(full.text).split()}
    shared = sum(letter in initials for letter in fold(letters))
    is_as_long = abs(len(letters) - len(full.text.split())) <= 1
    return shared >= 2 or (shared == 1 and is_as_long and full.type == short.type == "ORG")


def _is_original(original: Usage, native: Usage) -> bool:
    if original.type != native.type or not fold(original.text).isascii():
        return False
    if not fold(native.text).isascii():
        return True
    return native.type == "PER" and len(original.key.split()) == len(native.key.split())
