"""What `<lang>/reference.toml` says: the pronouns, and which nouns are said of what."""

from functools import cache
from typing import Literal

from msgspec import Struct

from framekb.ontology.extraction import EntityType
from framekb.ontology.languages import knowledge
from framekb.pipeline.tree import Tree

Gender = Literal["", "Masc", "Fem", "Neut"]
Sort = Literal["", "person", "relative", "either", "company", "business", "institution", "place",
               "pair", "thing"]  # fmt: skip

PEOPLE: tuple[Sort, ...] = ("person", "relative")
BODIES: tuple[Sort, ...] = ("company", "business", "institution")


class Pronoun(Struct, frozen=True, forbid_unknown_fields=True):
    forms: tuple[str, ...] = ()
    use: Literal["personal", "relative", "reflexive", "speaker"] = "personal"
    types: tuple[EntityType, ...] = ("PER", "ORG", "LOC")
    gender: Gender = ""
    plural: bool = False
    possessive: bool = False
    verbs: tuple[str, ...] = ()
    """For one that mostly stands for a clause, how the verbs begin under which it does not."""


class Nouns(Struct, frozen=True, forbid_unknown_fields=True):
    """By lemma or by form, in lower case."""

    masculine: frozenset[str] = frozenset()
    feminine: frozenset[str] = frozenset()
    people: frozenset[str] = frozenset()
    people_endings: tuple[str, ...] = ()
    epithets: frozenset[str] = frozenset()
    """Callings by which the news speaks of its subject again, even unintroduced: the singer."""
    relatives: frozenset[str] = frozenset()
    """People who are somebody's, so that a name beside the noun may be the other person's."""
    either: frozenset[str] = frozenset()
    """Said of people and of organisations: owner, rival."""
    companies: frozenset[str] = frozenset()
    """Said of any business, even one that the article has not called so."""
    businesses: frozenset[str] = frozenset()
    business_endings: tuple[str, ...] = ()
    institutions: frozenset[str] = frozenset()
    """Organisations that "the company" does not stand for."""
    places: frozenset[str] = frozenset()
    namesakes: frozenset[str] = frozenset()
    """Places whose own name follows a `linking` word, as that of a capital does not."""
    pairs: frozenset[str] = frozenset()
    """Two people. An entry may have a word before the noun: "i due"."""
    things: frozenset[str] = frozenset()
    """Nouns that often stand beside a name and are not its bearer."""


class Dropping(Struct, frozen=True, forbid_unknown_fields=True):
    """How a language that drops subjects shows what they are."""

    singular: str
    """A pattern found in a finite verb of the third person."""
    plural: str = "$^"
    agreeing: frozenset[str] = frozenset()
    """If only some auxiliaries make a participle agree with the subject, those."""
    voiding: frozenset[str] = frozenset()
    """Clitics and auxiliaries that make a verb impersonal."""
    personal: tuple[str, ...] = ()
    corporate: tuple[str, ...] = ()
    """How verbs, or their objects, begin that are said only of people, or of organisations."""
    topics: tuple[str, ...] = ()
    """Particles of a topic, which is the subject of its sentence wherever the tree hangs it."""
    subjects: tuple[str, ...] = ()
    """The other particles of a subject."""


class ReferenceWords(Struct, frozen=True, forbid_unknown_fields=True):
    nouns: Nouns = Nouns()
    pronouns: tuple[Pronoun, ...] = ()
    dropping: Dropping | None = None
    least_confidence: float = 0.78
    """Below this an anaphor is left open. Vague pronouns and poor trees call for more."""
    gendered: bool = False
    """Whether every noun has a gender, which pronouns and verbs agree with."""
    participles: dict[str, Gender] = {}
    """The genders that the endings of participles show, more surely than their tags do."""
    reflexive_possessives: bool = False
    """Whether what the subject owns takes a reflexive, so that "his" is somebody else's."""
    titles_follow: bool = False
    """Whether a title comes after the name, as in 서해린 대표."""
    between_titles: frozenset[str] = frozenset()
    """Where they do, the words that join two titles of one person."""
    name_locale: str = ""
    """The Faker locale whose first names overrule the others': Andrea is a man in Italian."""
    articles: frozenset[str] = frozenset()
    """Where a language has them, a description needs one of these."""
    demonstratives: frozenset[str] = frozenset()
    neutral: frozenset[str] = frozenset()
    """Modifiers that leave a description standing for the same thing."""
    ages: str = "$^"
    """A pattern found in a word that gives an age, which is neutral too."""
    displacing: frozenset[str] = frozenset()
    """Modifiers after which a title is not simply the person's: former, deputy."""
    linking: frozenset[str] = frozenset()
    """Prepositions between a kind of place and its name: the city of Leeds."""
    namings: frozenset[str] = frozenset()
    """Participles between a noun and its name: a firm called Acme."""
    negators: frozenset[str] = frozenset()
    as_words: frozenset[str] = frozenset()
    """Words or particles of a noun that is said of somebody, and refers to nobody: as director."""
    saying: frozenset[str] = frozenset()
    impersonal: frozenset[str] = frozenset()
    """Predicates whose "it", or missing subject, is seldom anybody."""


@cache
def reference_words(lang: str) -> ReferenceWords:
    return knowledge(lang, "reference", ReferenceWords)


@cache
def pronouns(lang: str) -> dict[str, tuple[Pronoun, ...]]:
    """By form. A form has two entries where it is another pronoun as a possessive."""
    entries = reference_words(lang).pronouns
    return {f: tuple(e for e in entries if f in e.forms) for own in entries for f in own.forms}


@cache
def _sorts(lang: str) -> dict[str, Sort]:
    nouns = reference_words(lang).nouns
    lists: dict[Sort, frozenset[str]] = {
        "person": nouns.people | nouns.epithets | nouns.masculine | nouns.feminine,
        "relative": nouns.relatives,
        "either": nouns.either,
        "company": nouns.companies,
        "business": nouns.businesses,
        "institution": nouns.institutions,
        "place": nouns.places,
        "pair": nouns.pairs,
        "thing": nouns.things,
    }
    return {noun: sort for sort, listed in lists.items() for noun in listed}


def sort_of(tree: Tree, noun: int) -> Sort:
    """What `noun` is said of, or empty where the language's lists do not tell."""
    sorts, lemma = _sorts(tree.lang), tree.lemmas[noun]
    if listed := sorts.get(tree.forms[noun]) or sorts.get(lemma):
        return listed
    nouns = reference_words(tree.lang).nouns
    if lemma.endswith(nouns.people_endings):
        return "person"
    is_common = tree.words[noun].upos == "NOUN"
    return "business" if is_common and tree.forms[noun].endswith(nouns.business_endings) else ""


def is_possessive(tree: Tree, word: int) -> bool:
    return any(pronoun.possessive for pronoun in pronouns(tree.lang).get(tree.forms[word], ()))
