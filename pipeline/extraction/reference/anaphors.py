"""The words that refer to something mentioned elsewhere, and what they ask of it."""

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import ROOT
from framekb.ontology.extraction import EntityType
from framekb.ontology.places import country_of_demonym
from framekb.pipeline.extraction.reference.genders import of_participle
from framekb.pipeline.extraction.reference.words import (
    BODIES,
    PEOPLE,
    Dropping,
    Pronoun,
    pronouns,
    reference_words,
    sort_of,
)
from framekb.pipeline.tree import AUXILIARIES, SUBJECTS, Tree

_CLAUSES = ("root", "conj", "ccomp", "advcl", "parataxis")
_NARROWING = ("amod", "nmod", "nmod:poss", "compound", "nummod", "flat", "acl", "acl:relcl", "det")


class Anaphor(Struct, frozen=True):
    word: int
    kind: Literal["pronoun", "description", "dropped"]
    wants: Pronoun
    """A description or a dropped subject asks what some pronoun would."""


def pronoun_at(tree: Tree, word: int) -> Anaphor | None:
    entries, own = pronouns(tree.lang).get(tree.forms[word]), tree.words[word]
    if entries is None or own.relation in ("expl", "expl:pv", "mark", "cc", "advmod", "fixed"):
        return None
    owns = own.relation in ("nmod:poss", "det", "nmod") and word < own.head
    wants = next((entry for entry in entries if entry.possessive == owns), entries[0])
    is_tagged = own.upos in ("PRON", "DET") or reference_words(tree.lang).titles_follow
    if not (is_tagged or wants.possessive or (wants.plural and own.relation in SUBJECTS)):
        return None
    if wants.verbs and not tree.forms[own.head].startswith(wants.verbs):
        return None
    if wants.use != "personal" or wants.possessive:
        return Anaphor(word, "pronoun", wants)
    if own.relation == "det" or tree.children(word, "nmod"):  # "both men", "both of the engines"
        return None
    if not owns and "PER" not in wants.types and _is_empty(tree, word):
        return None
    return Anaphor(word, "pronoun", replace(wants, possessive=owns))


def _is_empty(tree: Tree, word: int) -> bool:
    """Whether an "it" may well stand for a clause, a situation or nothing."""
    head = tree.words[word].head
    if head == ROOT or tree.words[word].relation not in (*SUBJECTS, "obj"):
        return True
    if tree.among(head, reference_words(tree.lang).impersonal) or tree.children(head, "csubj"):
        return True
    if tree.words[head].upos != "VERB":
        return sort_of(tree, head) not in (*BODIES, "either", "place")
    is_active = tree.words[word].relation == "nsubj"
    return not is_active and bool(tree.children(head, "ccomp", "xcomp"))


def description_at(tree: Tree, noun: int, is_personal: bool) -> Anaphor | None:
    """A definite noun that nothing narrows: "the company", and not "the company in Leeds".

    A noun that the language's lists lack counts only if its frame shows that it `is_personal`.
    """
    sort, known = sort_of(tree, noun), reference_words(tree.lang)
    relation = tree.words[noun].relation
    if is_pair(tree, noun) and not tree.children(noun, "nmod", "nmod:poss", "appos", "flat"):
        is_known = not known.articles or tree.forms[noun - 1] in known.articles or sort != "pair"
        two = Anaphor(noun, "description", Pronoun(types=("PER",), plural=True))
        return two if is_known and not tree.children(noun, "cop", "amod") else None
    if sort == "company" and tree.is_plural(noun) and relation in SUBJECTS:
        is_known = [tree.forms[c] in known.articles for c in tree.children(noun)] == [True]
        two = Anaphor(noun, "description", Pronoun(types=("ORG",), plural=True))
        return two if is_known else None
    if sort in ("", "relative", "thing", "pair") and not is_personal:
        return None
    if sort == "relative" or relation in ("appos", "xcomp", "flat", "amod"):
        return None
    is_named = any(tree.words[word].upos != "NOUN" for word in tree.children(noun, "appos"))
    if tree.is_plural(noun) or is_named or tree.children(noun, "cop"):
        return None
    markers = tree.children(noun, "det", "case", "mark")
    if any(tree.forms[marker] in known.as_words for marker in markers):
        return None
    if any(_narrows(tree, child) for child in tree.children(noun, *_NARROWING)):
        return None
    if known.articles:
        if not any(tree.forms[marker] in known.articles for marker in markers):
            return None
    elif not (noun and tree.forms[noun - 1] in known.demonstratives):
        # With no article to show it, only a subject or a company is surely a known one.
        if relation not in SUBJECTS and (sort != "company" or known.titles_follow):
            return None
        if known.titles_follow and noun and tree.words[noun - 1].head == noun:
            return None
    return Anaphor(noun, "description", Pronoun(types=("ORG",)) if sort in BODIES else Pronoun())


def is_pair(tree: Tree, noun: int) -> bool:
    pairs = reference_words(tree.lang).nouns.pairs
    if f"{tree.forms[noun - 1]} {tree.lemmas[noun]}" in pairs:
        return True
    return tree.among(noun, pairs) and sort_of(tree, noun) == "pair"


def _narrows(tree: Tree, modifier: int) -> bool:
    """An age, a nationality and a clause between commas pick nobody out."""
    known, form, noun = reference_words(tree.lang), tree.forms[modifier], tree.words[modifier].head
    if tree.words[modifier].relation in ("acl", "acl:relcl"):
        return tree.forms[noun + 1 : noun + 2] != [","]
    if sort_of(tree, noun) in PEOPLE and country_of_demonym(form, tree.lang):
        return False
    harmless = (known.articles, known.demonstratives, known.neutral)
    return not (any(tree.among(modifier, own) for own in harmless) or re.search(known.ages, form))


def dropped_at(tree: Tree, word: int) -> Anaphor | None:
    """The missing subject of a finite predicate in the third person."""
    known, own = reference_words(tree.lang), tree.words[word]
    rules = known.dropping
    if rules is None or own.relation not in (("root",) if rules.topics else _CLAUSES):
        return None
    if not (rules.topics or tree.is_predicate(word)) or tree.among(word, known.impersonal):
        return None
    if _has_subject(tree, word, rules):
        return None
    types: tuple[EntityType, ...] = ("PER", "ORG")
    if own.upos == "NOUN":  # "he is a poet", and not "it was a defeat"
        if (sort := sort_of(tree, word)) not in (*PEOPLE, *BODIES, "either"):
            return None
        types = types if sort == "either" else ("PER",) if sort in PEOPLE else ("ORG",)
    said = [tree.forms[w] for w in (word, *tree.children(word, "obj"))]
    if any(form.startswith(rules.personal) for form in said):
        types = ("PER",)
    elif any(form.startswith(rules.corporate) for form in said):
        types = ("ORG",)
    wants = _agreement(tree, word, rules)
    if wants is None:
        return None
    if not rules.topics and _follows_bare_noun(tree, word, bool(wants.gender)):
        return None
    if own.upos == "ADJ" and own.relation == "root" and not wants.gender:  # "è terribile"
        return None
    return Anaphor(word, "dropped", replace(wants, types=types))


def _follows_bare_noun(tree: Tree, verb: int, shows_gender: bool) -> bool:
    """Whether a word before the verb could be its subject, with its case misread."""
    for child in tree.children(verb, "obj", "iobj", "obl", "nmod"):
        own = tree.words[child]
        if child < verb and not tree.children(child, "case") and not tree.has(child, "Case=Loc"):
            is_noun = own.upos == "NOUN" and own.relation != "obl" and not shows_gender
            if is_noun or own.upos == "PROPN":
                return True
    return False


def _agreement(tree: Tree, word: int, rules: Dropping) -> Pronoun | None:
    """The number and gender that a predicate shows, if it is finite and in the third person."""
    auxiliaries = tree.children(word, *AUXILIARIES)
    if rules.topics:
        ending = tree.forms[max([word, *auxiliaries])]
        return Pronoun() if re.search(rules.singular, ending) else None
    finite = min(auxiliaries, key=lambda a: not tree.feature(a, "Mood"), default=word)
    is_past = tree.has(finite, "VerbForm=Part") and tree.has(finite, "Voice=Act")
    if not (tree.feature(finite, "Mood") in ("Ind", "Cnd", "Sub") or is_past):
        return None
    if tree.has(word, "Mood=Nec"):
        return None
    singular, plural = (re.search(p, tree.forms[finite]) for p in (rules.singular, rules.plural))
    if plural and (not singular or tree.is_plural(finite)):
        return Pronoun(plural=True) if tree.is_plural(finite) else None
    if not singular or (not rules.agreeing and finite != word and tree.is_plural(word)):
        return None
    agrees = not rules.agreeing or any(tree.lemmas[a] in rules.agreeing for a in auxiliaries)
    gender = (of_participle(tree, word) or of_participle(tree, finite)) if agrees else ""
    return None if gender == "Neut" else Pronoun(gender=gender)


def _has_subject(tree: Tree, verb: int, rules: Dropping) -> bool:
    """Whether the verb has a subject or wants none, though the tree may call it something else."""
    if tree.children(verb, *SUBJECTS, "csubj"):
        return True
    children = tree.children(verb)
    if any(tree.forms[child] in rules.voiding for child in children):
        return True
    for child in tree.children(verb, "obj", "obl", "iobj", "nmod", "appos", "flat"):
        if tree.has(child, "Case=Nom") and not tree.children(child, "case", "mark"):
            classified = any(tree.feature(c, "Case") != "Nom" for c in tree.children(child, "nmod"))
            if not classified:
                return True
    objects = tree.children(verb, "obj")
    if rules.agreeing and any(child > verb for child in objects):
        # A subject after its verb passes for an object: "è morto il poeta", "lo dice Rossi".
        auxiliaries = tree.children(verb, *AUXILIARIES)
        intransitive = any(tree.lemmas[a] in rules.agreeing for a in auxiliaries)
        reports = tree.among(verb, reference_words(tree.lang).saying)
        return intransitive or reports or len(objects) > 1 or bool(tree.children(verb, "expl"))
    return False
