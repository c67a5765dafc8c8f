"""A verb's logical arguments, with those that it shares or leaves unsaid."""

from framekb.ontology.annotation import ROOT
from framekb.pipeline.extraction.arguments.marks import (
    Arguments,
    case_of,
    is_verb,
    marked,
    slots,
    syntax,
)
from framekb.pipeline.extraction.reference.words import pronouns
from framekb.pipeline.tree import SUBJECTS, Tree

_NEAR = 4
"""How far apart two joined verbs may be and share what follows: "founded and now leads Acme"."""


def of_verb(tree: Tree, verb: int) -> Arguments:
    found = marked(tree, verb)
    if _is_object_taken_for_subject(tree, verb, found):
        found["object"] = found.pop("subject")
    surface = found.pop("subject", None) or _understood_subject(tree, verb)
    surface = surface + _add_gapped(tree, verb, surface, found)
    if _is_passive(tree, verb, found):
        found["object"] += surface
        found["subject"] = found.pop("by", [])
    else:
        found["subject"] = surface
    noun = _modified(tree, verb)
    if noun is not None and noun not in surface:
        if any(tree.forms[c] in syntax(tree.lang).relative_places for c in tree.children(verb)):
            found["in"].append(noun)
        elif not found["object"] and not _has_relative_pronoun(tree, verb):
            found["object"].append(noun)
    if noun is not None and tree.children(noun, "cop") and not tree.children(noun, "case"):
        # In "Acme is a firm that Ada founded", she founded Acme.
        for words in (found["subject"], found["object"]):
            if any(word == noun or _is_relative(tree, word) for word in words):
                words += marked(tree, noun)["subject"]
    for other in tree.children(verb, "conj"):
        between = any(verb < word < other for words in found.values() for word in words)
        if other - verb <= _NEAR and not between and not tree.children(other, *SUBJECTS):
            for slot, words in marked(tree, other).items():
                found[slot] = found[slot] or words
    return found


def surface_subject(tree: Tree, predicate: int) -> list[int]:
    return marked(tree, predicate)["subject"] or _understood_subject(tree, predicate)


def _is_object_taken_for_subject(tree: Tree, verb: int, found: Arguments) -> bool:
    subjects = found["subject"]
    return not found["object"] and bool(subjects) and case_of(tree, subjects[0]) == "Acc"


def _add_gapped(tree: Tree, verb: int, subjects: list[int], found: Arguments) -> list[int]:
    """Add York of "Ada lives in Leeds and Leo in York", and return Leo."""
    others, heads = [], [verb, *subjects, *(word for words in found.values() for word in words)]
    for other in (w for head in heads for w in tree.children(head, "conj", "appos") if w > verb):
        is_name = any(other in tree.within(name.span) for name in tree.sentence.names)
        if not is_name or tree.children(other, "cop", "case"):
            continue
        for rest in tree.children(other, "orphan", "nmod", "obl"):
            for slot in slots(tree, rest) if rest > other else ():
                is_parallel = slot != "of" and any(word < other for word in found[slot])
                # In "worked for Acme and Bolt in York", Bolt is no subject.
                hangs_on = tree.words[other].head
                if is_parallel and hangs_on in (verb, *subjects, *found[slot]):
                    found[slot].append(rest)
                    others.append(other)
    return others


def _is_passive(tree: Tree, verb: int, found: Arguments) -> bool:
    word, known = tree.words[verb], syntax(tree.lang)
    if tree.children(verb, "aux:pass", "nsubj:pass") or tree.has(verb, "Voice=Pass"):
        return True
    if any(text.endswith(known.passive_endings) for text in (tree.lemmas[verb], tree.forms[verb])):
        return True
    if found["object"] or tree.children(verb, "aux") or tree.has(verb, "Voice=Act"):
        return False
    if known.head_last or tree.has(verb, "VerbForm=Fin"):
        return False
    if word.relation == "conj" and not tree.children(verb, *SUBJECTS):
        return _is_passive(tree, word.head, marked(tree, word.head))
    if any(tree.has(verb, form) for form in ("Tense=Pres", "VerbForm=Ger", "VerbForm=Inf")):
        return False
    return word.relation in ("acl", "advcl", "amod") or bool(found["by"])


def _modified(tree: Tree, verb: int) -> int | None:
    """The noun that a relative clause or a participle modifies."""
    word = tree.words[verb]
    if word.relation == "conj" and not tree.children(verb, *SUBJECTS):
        return _modified(tree, word.head) if is_verb(tree, word.head) else None
    if word.head == ROOT or is_verb(tree, word.head):
        return None
    if tree.lemmas[word.head] in syntax(tree.lang).conjunctions:
        return None
    if "," in tree.forms[verb : word.head] or ";" in tree.forms[word.head : verb]:
        return None  # it has been hung on another item of a list
    modifies = syntax(tree.lang).head_last or word.relation in ("acl", "acl:relcl", "amod", "appos")
    return word.head if modifies else None


def _has_relative_pronoun(tree: Tree, verb: int) -> bool:
    return any(_is_relative(tree, word) for word in tree.subtree(verb)[:3])


def _is_relative(tree: Tree, word: int) -> bool:
    return any(own.use == "relative" for own in pronouns(tree.lang).get(tree.forms[word], ()))


def _understood_subject(tree: Tree, verb: int) -> list[int]:
    """The surface subject of a predicate that has none of its own."""
    word, known = tree.words[verb], syntax(tree.lang)
    if known.head_last:
        # The subject of a chain of clauses stands first, and often hangs on the last.
        for later in tree.children(verb, "conj"):
            if shared := [subject for subject in marked(tree, later)["subject"] if subject < verb]:
                return shared
    if word.relation == "conj" and (shared := surface_subject(tree, word.head)):
        return [verb if subject == word.head else subject for subject in shared]
    if (noun := _modified(tree, verb)) is not None:
        # In "Leo, con cui vive", the pronoun is Leo and the subject is dropped.
        is_taken = any(_is_relative(tree, w) for w in tree.children(verb, "obl", "iobj"))
        return [verb] if is_taken and known.drops_subjects else [noun]
    if word.relation == "xcomp" and (objects := tree.children(word.head, "obj")):
        return objects
    finite = tree.has(verb, "VerbForm=Fin") or bool(tree.children(verb, "aux", "cop"))
    shares = word.relation == "xcomp" or (word.relation == "advcl" and not finite)
    if word.head != ROOT and (shares or known.head_last):
        return surface_subject(tree, word.head)
    return [verb] if known.drops_subjects else []
