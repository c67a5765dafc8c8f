"""Anaphors whose antecedent the sentence itself fixes. Each function gives that one's head."""

from itertools import islice

from framekb.pipeline.extraction.reference.anaphors import Anaphor
from framekb.pipeline.extraction.reference.cast import Cast
from framekb.pipeline.extraction.reference.phrases import Phrases
from framekb.pipeline.extraction.reference.salience import subject_over
from framekb.pipeline.tree import SUBJECTS

_REACH = 4


def bound_to(phrases: Phrases, anaphor: Anaphor, cast: Cast) -> int | None:
    """The noun of a relative pronoun, or the subject over a reflexive one."""
    tree, wants = phrases.tree, anaphor.wants
    if wants.use == "reflexive":
        dropped = {w for w in islice(tree.ancestors(anaphor.word), 2 * _REACH)
                   if any(m.kind == "dropped" for m in phrases.denoted.get(w, ()))}  # fmt: skip
        subject = subject_over(tree, anaphor.word, dropped)
        # Where the verb comes last, the tree often reaches past the pronoun's own clause.
        is_far = subject is not None and not 0 < anaphor.word - subject <= 2 * _REACH
        return None if phrases.known.titles_follow and is_far else subject
    above = islice(tree.ancestors(anaphor.word), _REACH)
    clause = next((w for w in above if tree.words[w].relation in ("acl:relcl", "acl")), None)
    if clause is None or (noun := tree.words[clause].head) > anaphor.word:
        return None
    if any(noun < other < anaphor.word for other in tree.children(noun, "conj")):
        return None
    is_vague = not wants.gender and {"PER", "LOC"} <= set(wants.types)
    last = anaphor.word - 1
    if is_vague and phrases.denoted.get(last) != phrases.denoted.get(noun):
        # With no comma before it, "that" belongs to the nearest noun, wherever the tree hangs it.
        is_set_off = tree.forms[last] in ",-–—(" or tree.words[last].upos in ("ADP", "DET")
        if not is_set_off:
            return None
    # In "the brother of Leo, who died", the clause may be about either.
    nearest = phrases.named.get(last - (tree.forms[last] == ","))
    if nearest and nearest not in phrases.denoted.get(noun, ()):
        rival = cast.referents[nearest.referent].type
        if rival in wants.types and (rival == "PER") == (wants.types[0] == "PER"):
            return None
    for step in range(_REACH):
        mentions = phrases.denoted.get(noun, ())
        if not mentions or mentions[0].kind in ("dropped", "demonym"):
            return None
        referent = mentions[0].referent
        gender = cast.gender(referent, tree.lang)
        agrees = not gender or wants.gender in ("", gender)
        type_, relation = cast.referents[referent].type, tree.words[noun].relation
        if agrees and type_ in wants.types:
            # The clause of "a riot in Leeds that lasted a week" hangs on Leeds all too easily.
            is_setting = type_ == "LOC" and relation in ("nmod", "appos") and "PER" in wants.types
            return None if is_setting or (step and type_ != "PER") else noun
        # In "the mayor of Leeds, who", the clause often hangs on Leeds.
        if relation != "nmod" or type_ == "PER":
            return None
        noun = tree.words[noun].head
    return None


def speaker_of(phrases: Phrases, anaphor: Anaphor, cast: Cast) -> int | None:
    """For a quoted "I", the subject of the sentence's one verb of saying outside the quotation."""
    tree, quoted = phrases.tree, phrases.quoted
    if anaphor.word not in quoted or len(phrases.speakers) != 1:
        return None
    mentions = phrases.denoted.get(speaker := phrases.speakers[0], ())
    fits = len(mentions) == 1 and cast.referents[mentions[0].referent].type in anaphor.wants.types
    # What the speaker quotes in turn has another "I".
    verbs = islice(tree.ancestors(anaphor.word), 1, 2 * _REACH)
    nested = any(verb in quoted and tree.among(verb, phrases.known.saying) for verb in verbs)
    return speaker if fits and not nested else None


def topic_of(phrases: Phrases, verb: int) -> int | None:
    """Where particles mark them, a topic or subject that the tree gave to an earlier verb."""
    tree, rules = phrases.tree, phrases.known.dropping
    if rules is None or not rules.topics:
        return None
    for particles in (rules.topics, rules.subjects):
        for word in range(verb):
            own = tree.words[word]
            is_noun = own.relation in SUBJECTS or own.upos in ("NOUN", "PROPN", "PRON")
            if word in phrases.quoted:
                continue
            if is_noun and tree.forms[word].removeprefix(tree.lemmas[word]) in particles:
                # A mere subject may be that of its own clause alone, so the verb is left open.
                is_first = not any(
                    tree.words[w].relation in SUBJECTS
                    for w in range(word)
                    if w not in phrases.quoted
                )
                return word if particles is rules.topics and is_first else verb
    return None
