"""Whom a noun is said of, and what it belongs to."""

from framekb.ontology.annotation import ROOT
from framekb.ontology.relations import Event, Slot
from framekb.pipeline.extraction.arguments.marks import Arguments, is_verb, marked, slots, syntax
from framekb.pipeline.extraction.arguments.verbs import of_verb, surface_subject
from framekb.pipeline.extraction.reference.words import sort_of
from framekb.pipeline.tree import SUBJECTS, Tree

_OWNERS: tuple[Slot, ...] = ("of", "at", "for")
_PLACES: tuple[Slot, ...] = ("in", "at", "from")


def of_noun(tree: Tree, noun: int) -> Arguments:
    found, word, known = marked(tree, noun), tree.words[noun], syntax(tree.lang)
    found["object"], found["subject"] = [], []
    subjects = surface_subject(tree, noun) if tree.children(noun, "cop", *SUBJECTS) else []
    # "Ada is at the helm" says who has it, and "Ada is the chief" who is it.
    is_place = bool(tree.children(noun, "case")) and bool(tree.children(noun, "cop"))
    if is_place and "as" in slots(tree, noun):  # "kļuva par direktori"
        is_place, subjects = False, [word.head] if word.relation == "nmod" else subjects
    found["by"] += subjects if is_place else []
    found["self"] = [noun] if is_place else [noun, *subjects]
    found["title"] = [noun]
    if any(word > noun and slots(tree, word) for word in found["of"]):  # "its purchase of Acme"
        found["by"] += [w for w in found["of"] if tree.words[w].relation in ("nmod:poss", "det")]
    if word.relation == "conj" and not is_verb(tree, word.head) and not subjects:
        _take_from_first(tree, word.head, noun, found)
    for other in tree.children(noun, "conj"):  # "founder and chief of Acme"
        if not is_verb(tree, other) and not found["of"] and not tree.children(other, "det"):
            for slot in _OWNERS:
                found[slot] += [w for w in marked(tree, other)[slot] if w > other]
    if word.head == ROOT:
        return found
    found["self"] += _introduced(tree, noun)
    if word.relation == "appos" and word.head < noun and _is_aside_on_noun(tree, noun):
        found["self"].append(word.head)
    owners = (w for w in found["of"] if slots(tree, w) or tree.words[w].upos != "PROPN")
    if sort_of(tree, noun) == "relative" and next(owners, None) is None:
        found["of"] += _companion(tree, noun)
    governor = tree.lemmas[word.head]
    if (verb := titling_verb(tree, noun)) is not None:
        _take_from_titling(tree, verb, noun, found)
    elif word.relation in SUBJECTS:
        _take_from_predicate(tree, noun, word.head, found)
    elif (word.relation == "obj" and governor in known.having) or governor in known.locating:
        outer = of_verb(tree, word.head)
        found["by"] += outer["subject"]
        for slot in (*_PLACES, "to"):
            found[slot] += [other for other in outer[slot] if other != noun]
    elif "with" in slots(tree, noun) or (
        "of" in slots(tree, noun) and (known.head_last or tree.words[word.head].upos == "PROPN")
    ):
        # "Acme, with its seat in Leeds"
        found["by"] += surface_subject(tree, word.head) if is_verb(tree, word.head) else [word.head]
    return found


def _is_aside_on_noun(tree: Tree, noun: int) -> bool:
    """As in "The poet, a resident of Leeds, said"."""
    head = tree.words[noun].head
    is_alone = tree.children(head, "appos", "conj") == [noun]
    is_alone = is_alone and not tree.children(noun, "appos", "flat", "conj")
    return is_alone and tree.words[head].relation in SUBJECTS and sort_of(tree, head) == "person"


def _introduced(tree: Tree, noun: int) -> list[int]:
    """The subject after an opening phrase: "A native of Leeds, Ada writes novels"."""
    if tree.children(noun, "case", "mark", "appos", "flat", "conj") or tree.is_plural(noun):
        return []
    phrase = [word for word in tree.subtree(noun) if tree.forms[word] != ","]
    names = (word for word in tree.children(noun) if tree.words[word].upos == "PROPN")
    if phrase[:1] != [0] or not all(slots(tree, name) for name in names):
        return []
    subjects, after = tree.children(tree.words[noun].head, *SUBJECTS), phrase[-1] + 2
    return [after] if after in subjects and tree.forms[after - 1] == "," else []


def _companion(tree: Tree, noun: int) -> list[int]:
    """Whose relative it is, with no possessive: "Ada e il marito", "vive con la moglie"."""
    known, top = syntax(tree.lang), noun
    if tree.words[noun].relation in ("nmod", "compound") and tree.words[noun].head == noun + 1:
        top = noun + 1  # it hangs on its name
    head = tree.words[top].head
    if head != ROOT and tree.words[head].relation == "advmod":  # "kopā ar sievu"
        head = tree.words[head].head
    if head == ROOT or not known.drops_subjects:
        return []
    if "with" in slots(tree, noun) + slots(tree, top):
        if is_verb(tree, head):
            return [] if tree.children(head, "obj") else surface_subject(tree, head)
    elif tree.words[top].relation != "conj" or len(tree.children(head, "conj")) > 1:
        return []
    kin = (sort_of(tree, word) == "relative" for word in (head, *tree.children(head, "nmod")))
    is_person = head < noun and not is_verb(tree, head) and not tree.children(head, "cop")
    return [head] if is_person and not any(kin) else []


def titling_verb(tree: Tree, noun: int) -> int | None:
    """The verb by which someone is, becomes or ceases to be `noun`: "was named chief"."""
    while tree.words[noun].relation == "conj" and not is_verb(tree, tree.words[noun].head):
        noun = tree.words[noun].head
    word, known = tree.words[noun], syntax(tree.lang)
    if word.head == ROOT or word.relation in (*SUBJECTS, "conj"):
        return None
    if "as" in slots(tree, noun):
        return word.head
    listed = titling_event(tree, word.head) is not None
    bare = word.relation in ("xcomp", "obj", "obl") and not tree.children(noun, "case")
    # "Named the chief" may be said of the chief, but not "named Ada chief".
    is_appointee = word.relation == "obj" and tree.lemmas[word.head] not in known.becoming
    return (
        word.head
        if listed and bare and not (is_appointee and _is_active(tree, word.head))
        else None
    )


def titling_event(tree: Tree, verb: int) -> Event | None:
    """Whether the title that `verb` gives then holds, starts or ends."""
    known = syntax(tree.lang)
    return known.making.get(tree.lemmas[verb]) or known.becoming.get(tree.lemmas[verb])


def _is_active(tree: Tree, verb: int) -> bool:
    return not tree.children(verb, "aux:pass") and len(tree.children(verb, "obj", "iobj")) < 2


def _take_from_first(tree: Tree, first: int, noun: int, found: Arguments) -> None:
    """What the second of two titles has from the first: "Ada is Acme's founder and chief"."""
    if tree.children(first, "cop"):
        found["self"] += surface_subject(tree, first)
    elif tree.words[first].upos == "PROPN":
        return
    is_owned = any(slots(tree, w) or tree.words[w].upos != "NOUN" for w in found["of"])
    if not is_owned and not tree.children(noun, "det"):
        found["of"] += [word for word in marked(tree, first)["of"] if not first < word < noun]


def _take_from_predicate(tree: Tree, noun: int, predicate: int, found: Arguments) -> None:
    """In "Acme's chief is Ada" and "Acme's seat is in Leeds", what is said of the subject."""
    if tree.children(predicate, "cop") or tree.children(noun, "cop"):
        for slot in slots(tree, predicate) if tree.children(predicate, "case") else ("self",):
            found[slot].append(predicate)
    elif tree.lemmas[predicate] in syntax(tree.lang).locating:
        outer = marked(tree, predicate)
        found["in"] += outer["in"] + outer["at"]
        found["by"] += [word for word in outer["to"] if tree.has(word, "Case=Dat")]  # "viņai ir"
    elif tree.forms[predicate].endswith(syntax(tree.lang).copulas):
        found["self"].append(predicate)


def _take_from_titling(tree: Tree, verb: int, noun: int, found: Arguments) -> None:
    """In "Acme hired Ada as chief" and "Ada joined Acme as chief", who is chief, and for whom."""
    outer, known = of_verb(tree, verb), syntax(tree.lang)
    objects = [word for word in outer["object"] if word != noun]
    if tree.lemmas[verb] in known.making and objects:
        boards = (word for word in outer["subject"] if tree.lemmas[word] in known.boards)
        holders = objects
        employers = outer["subject"] + [w for board in boards for w in marked(tree, board)["of"]]
    elif tree.lemmas[verb] in known.becoming:
        holders, employers = outer["subject"], objects
    else:
        return
    found["self"] += holders
    if not any(found[slot] for slot in ("at", "for")):
        places = [w for slot in (*_PLACES, "for") for w in outer[slot] if w != noun]
        found["for"] += employers + places
