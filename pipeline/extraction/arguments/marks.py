"""What prepositions, cases, particles and dependency relations say of a word's dependents."""

from collections import defaultdict
from functools import cache

from msgspec import Struct

from framekb.ontology.languages import knowledge
from framekb.ontology.morphology import strip_particles
from framekb.ontology.relations import Event, Slot
from framekb.pipeline.extraction.reference.genders import of_participle
from framekb.pipeline.extraction.reference.words import is_possessive, pronouns
from framekb.pipeline.tree import SUBJECTS, Tree

Arguments = dict[Slot, list[int]]
"""The head of each argument. A verb stands as its own argument where its subject is dropped."""

_NOMINALS = (*SUBJECTS, "obj", "iobj", "obl", "obl:agent", "nmod", "nmod:poss", "compound", "amod")


class Syntax(Struct, frozen=True, forbid_unknown_fields=True):
    markers: dict[str, tuple[Slot, ...]] = {}
    """The slots of a preposition, a case (`Loc`), the two together (`na Acc`), or a particle."""
    drops_subjects: bool = False
    free_order: bool = False
    """Whether case and agreement tell subject from object, where the parser often errs."""
    head_last: bool = False
    """Whether a clause comes before the noun that it modifies, and particles mark arguments."""
    verb_endings: tuple[str, ...] = ()
    """Endings of lemmas that show a verb more surely than its tag does."""
    passive_endings: tuple[str, ...] = ()
    """Endings of lemmas, or of forms, that show a passive."""
    copulas: tuple[str, ...] = ()
    """Endings that make a predicate of a noun."""
    topics: tuple[str, ...] = ()
    """Particles of a word that is the object if another is the subject."""
    misread_verbs: frozenset[str] = frozenset()
    """Finite verbs that the tagger takes for nouns or adjectives."""
    relative_places: frozenset[str] = frozenset()
    becoming: dict[str, Event] = {}
    """Verbs that give their subject a title, and whether it then holds, starts or ends."""
    making: dict[str, Event] = {}
    """The same for verbs that give their object one."""
    boards: frozenset[str] = frozenset()
    """Those who appoint on behalf of their organisation."""
    conjunctions: frozenset[str] = frozenset()
    """Nouns that only join the clause before them to the next."""
    having: frozenset[str] = frozenset()
    """Verbs whose subject has or does what their object names."""
    locating: frozenset[str] = frozenset()
    """Verbs that say only where their subject is."""


@cache
def syntax(lang: str) -> Syntax:
    return knowledge(lang, "syntax", Syntax)


def is_verb(tree: Tree, word: int) -> bool:
    upos = tree.words[word].upos
    if endings := syntax(tree.lang).verb_endings:
        return upos == "VERB" or tree.lemmas[word].endswith(endings)
    return upos == "VERB" or (upos == "ADJ" and not tree.children(word, "amod", "det"))


def slots(tree: Tree, word: int) -> tuple[Slot, ...]:
    """The slots that the preposition, case or particle of `word` marks."""
    markers, case = syntax(tree.lang).markers, case_of(tree, word)
    for marker in tree.children(word, "case", "mark"):
        for name in (tree.lemmas[marker], tree.forms[marker]):
            if found := markers.get(f"{name} {case}") or markers.get(name):
                return found
        if tree.words[marker].relation == "case":
            return ()
    if syntax(tree.lang).head_last:
        # In a list, the last word's particle is that of all.
        listed = (w for w in tree.children(word, "conj") if tree.forms[w] != tree.lemmas[w])
        last = max([word, *listed])
        particles = tree.forms[last][len(strip_particles(tree.forms[last], tree.lang)) :]
        fitting = (particles[:end] for end in range(len(particles), 0, -1))
        return next((markers[particle] for particle in fitting if particle in markers), ())
    return markers.get(case, ())


def inflected(tree: Tree, word: int) -> int:
    """The word that shows a phrase's case and gender: in 'uzņēmumā "Acme"', not the name."""
    for noun in tree.children(word, "nmod"):
        in_own_case = tree.feature(noun, "Case") not in ("", "Gen")
        is_bare = tree.feature(word, "Case") in ("", "Nom") and not tree.children(noun, "case")
        if noun < word and tree.words[noun].upos == "NOUN" and in_own_case and is_bare:
            return noun
    return word


def case_of(tree: Tree, word: int) -> str:
    return tree.feature(inflected(tree, word), "Case")


def marked(tree: Tree, head: int) -> Arguments:
    """The dependents of `head`, by their marks, and by their relation where they have none."""
    found: Arguments = defaultdict(list)
    for child in tree.children(head):
        for slot in _slots_under(tree, head, child):
            found[slot].append(child)
    if syntax(tree.lang).head_last:  # a list that the tree has not joined
        found["subject"][:0] = [word for word in found["with"] if word + 1 in found["subject"]]
    if len(found["subject"]) > 1 or (found["subject"] and found["object"]):
        _tell_subject_from_object(tree, head, found)
    return found


def _slots_under(tree: Tree, head: int, child: int) -> tuple[Slot, ...]:
    relation = tree.words[child].relation
    has_particle = child < head and syntax(tree.lang).head_last and not is_verb(tree, child)
    if has_particle and (own := slots(tree, child)):
        return own
    if relation == "det" and tree.words[child].upos in ("PRON", "DET"):
        return ("of",) if is_possessive(tree, child) else ()
    if relation not in _NOMINALS:
        return ()
    if relation in SUBJECTS:
        is_emphatic = any(
            p.use == "reflexive" for p in pronouns(tree.lang).get(tree.forms[child], ())
        )
        return () if is_emphatic and not syntax(tree.lang).head_last else ("subject",)
    if relation == "obl:agent":
        return ("by",)
    if tree.children(child, "case", "mark"):
        return slots(tree, child)
    follows_particle = child > max(tree.children(head, "compound:prt"), default=child)
    if relation == "obj" or (relation == "obl" and follows_particle):
        return ("object",)
    if (own := slots(tree, child)) or relation == "obl":
        return own
    if relation == "iobj":
        return ("to",) if tree.children(head, "obj") else ("object",)
    # "Leeds-based" and "Acme-owned" before a verb, and "Acme chief" before a noun.
    is_participle = is_verb(tree, head) and not syntax(tree.lang).head_last
    return ("in", "by") if is_participle else ("of",)


def _tell_subject_from_object(tree: Tree, verb: int, found: Arguments) -> None:
    known, subjects = syntax(tree.lang), found["subject"]
    topics = [tree.forms[word].endswith(known.topics) for word in subjects]
    if topics == [True, False] and is_verb(tree, verb) and not found["object"]:
        found["object"].append(subjects.pop(0))
    if not known.free_order or tree.has(verb, "Voice=Pass") or not is_verb(tree, verb):
        return

    def agrees(word: int) -> bool:
        genders = {tree.feature(inflected(tree, word), "Gender"), of_participle(tree, verb)} - {""}
        return len(genders) < 2 or bool(tree.children(word, "conj"))

    both = subjects + found["object"]
    fitting = [w for w in both if agrees(w) and case_of(tree, w) in ("Nom", "")]
    if not fitting and not tree.is_plural(verb):  # a case is misread more often than a gender
        fitting = [w for w in both if agrees(w) and tree.words[w].upos == "NOUN"]
    if len(both) == 2 and len(fitting) == 1 and (len(subjects) == 2 or not agrees(subjects[0])):
        found["subject"], found["object"] = fitting, [w for w in both if w not in fitting]
    elif len(subjects) > 1:
        # Of several before the verb, the earlier ones are its possessors or parts.
        before = [word for word in subjects if word < verb]
        found["subject"] = before[-1:] or subjects[:1]
        found["object"] += [word for word in subjects if word > verb and before]
