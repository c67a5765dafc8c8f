"""Names and types that a word expects: what one founds or chairs is an organisation.

The parser types a name that it has never seen by its sound. It takes many firms for places or
people, and misses others.
"""

from collections import defaultdict
from collections.abc import Iterator

from framekb.ontology.extraction import EntityType, Mention
from framekb.ontology.places import is_place
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.ends import Trigger
from framekb.pipeline.extraction.naming import cues
from framekb.pipeline.extraction.naming.dictionary import listed_lemma
from framekb.pipeline.extraction.naming.line import SURE, Line, Spot
from framekb.pipeline.extraction.reference import genders
from framekb.pipeline.extraction.reference.words import reference_words, sort_of
from framekb.pipeline.extraction.ways import Use, WayMatcher

_TELLING = frozenset({"subject", "object", "self", "of", "for", "by", "with"})
"""One works "in" a village as well as "in" a firm."""
_SHORTEST_UNTAGGED, _SHORTEST_MARKED = 5, 3
"""In syllables. Shorter words that the tagger calls common nouns mostly are."""

Expected = dict[int, tuple[set[str], set[str]]]
"""By word, the types that would fit there, and the slots that it fills."""


def expected_names(discourse: Discourse, ways: WayMatcher) -> dict[int, list[Spot]]:
    """By sentence, the names to mark or to retype on a second reading."""
    found = defaultdict(list)
    names = [mention for mention in discourse.mentions if mention.kind == "name"]
    settled: set[int] = set()
    for mention in names:
        if mention.referent not in settled and _is_settled(discourse, mention):
            settled.add(mention.referent)
    doubtful = {mention.sentence for mention in names if mention.referent not in settled}
    for sentence, line in enumerate(discourse.lines):
        is_open = sentence in doubtful or not line.known.capitals
        if not is_open and (line.is_headline or not any(line.runs())):
            continue
        for predicate, uses in ways.predicates(discourse, sentence, _tells_types):
            expected: Expected = defaultdict(lambda: (set(), set()))
            for use, _ in uses:
                for word, types, slot in _expected(predicate, use):
                    expected[word][0].update(types)
                    expected[word][1].add(slot)
            for word, (fitting, slots) in expected.items():
                is_telling = not _TELLING.isdisjoint(slots) or ("to" in slots and "PER" in fitting)
                mentions = discourse.denoted(sentence, word)
                if not mentions and (spot := _missed(line, word, fitting, is_telling)):
                    found[sentence].append(spot)
                for mention in mentions:
                    if mention.kind == "name" and mention.referent not in settled:
                        found[sentence] += _retyped(discourse, mention, fitting, is_telling)
    return {sentence: spots for sentence, spots in found.items() if spots}


def _tells_types(use: Use, predicate: Trigger) -> bool:
    way = use.way
    if way.event == "end" or way.named or way.at or not way.tells_types:
        return False
    has_subject = predicate.may_have(way.subject, use.subject_types)
    return has_subject or predicate.may_have(way.object, use.object_types)


def _expected(predicate: Trigger, use: Use) -> Iterator[tuple[int, tuple[str, ...], str]]:
    """Each word at an end whose other end is filled, with the types that fit and its slot."""
    sides = (use.way.subject, use.subject_types), (use.way.object, use.object_types)
    for (places, types), (other_places, other_types) in (sides, sides[::-1]):
        if predicate.ends(other_places, None, other_types):
            # In "Acme's CEO for Europe", the firm is the owner, and Europe stays a place.
            slots = [slot for slot in places if slot != "for" or not list(predicate.heads("of"))]
            yield from ((word, types, slot) for slot in slots for word in predicate.heads(slot))


def _missed(line: Line, word: int, types: set[str], is_telling: bool) -> Spot | None:
    """A name for the words at `word`, if they are written like one of a type that fits."""
    if not line.is_free(word) or sort_of(line.tree, word):
        return None
    if line.known.capitals:
        first, last = next((run for run in line.runs() if run[0] <= word <= run[1]), (word, -1))
        is_name = last >= 0 and line.upos(word) == "PROPN" and not line.is_headline
        is_name = is_name and not line.is_capital(last + 1) and len(line.texts[word]) > 1
        is_person = is_name and genders.has_first_name(line.written(first, last))
        # Words of the dictionary may name a subject, a war or a mission.
        is_coined = not all(listed_lemma(text, line.lang) for text in line.texts[first : last + 1])
        is_firm = is_name and is_coined and line.upos(last + 1) != "NUM"
    else:
        first, last, noun = word, word, line.bare[word]
        is_classified = sort_of(line.tree, word - 1) == "business" and word > 0
        is_marked = is_classified or line.upos(word) == "PROPN"
        is_firm = len(noun) >= (_SHORTEST_MARKED if is_marked else _SHORTEST_UNTAGGED)
        is_firm = is_firm and not noun.endswith(line.known.common_endings) and noun.isalpha()
        is_name, is_person = len(noun) > 1, cues.is_personal(line, noun)
    text = line.written(first, last) if last > first else line.tree.words[word].lemma
    if is_name and is_place(text):
        return Spot(first, last, "LOC", firm=True) if "LOC" in types else None
    if is_person and is_telling:
        return Spot(first, last, "PER", firm=True) if "PER" in types else None
    is_apt = "ORG" in types and types.isdisjoint(("LOC", "PRIZE"))
    return Spot(first, last, "ORG", firm=True) if is_firm and is_apt else None


def _retyped(
    discourse: Discourse, mention: Mention, types: set[str], is_telling: bool
) -> Iterator[Spot]:
    line, referent = discourse.lines[mention.sentence], discourse.referents[mention.referent]
    spot = _spot(discourse, mention)
    is_firm = cues.inner_type(line, spot.first, spot.last) == "ORG"
    is_person = not is_firm and (
        genders.has_first_name(referent.name) or cues.is_personal(line, referent.name)
    )
    type_: EntityType = "PER" if is_person else "ORG"
    if is_place(referent.name):
        type_ = "LOC"
    is_shown = is_telling or is_firm or referent.type == "PER" or spot.confidence < SURE
    if referent.type not in types and type_ in types and is_shown:
        yield Spot(spot.first, spot.last, type_, firm=True)


def _spot(discourse: Discourse, mention: Mention) -> Spot:
    line = discourse.lines[mention.sentence]
    return line.spot_at[line.tree.within(mention.span)[0]]


def _is_settled(discourse: Discourse, mention: Mention) -> bool:
    referent, spot = discourse.referents[mention.referent], _spot(discourse, mention)
    if referent.type == "LOC":
        return is_place(referent.name)
    if not spot.firm and spot.first == spot.last and is_place(referent.name):
        return False
    if spot.firm or referent.type != "PER":
        return spot.firm or spot.confidence >= SURE
    tree, (start, end) = discourse.trees[mention.sentence], mention.span
    own = (n for n in tree.sentence.names if n.span[0] < end and start < n.span[1])
    is_sure = all(name.type == "PER" and (name.confidence or 1) >= SURE for name in own)
    # "La Tessoria" is more often a firm than a woman.
    is_sure = is_sure and tree.forms[spot.first - 1] not in reference_words(tree.lang).articles
    return is_sure or genders.has_first_name(referent.name)
