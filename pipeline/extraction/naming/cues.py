"""What the words in and beside a name say of its bearer."""

from framekb.ontology.extraction import EntityType
from framekb.ontology.name_keys import has_legal_form, legal_forms
from framekb.ontology.names import Gender
from framekb.pipeline.extraction.naming.line import QUOTES, Line, quoted_after
from framekb.pipeline.extraction.reference.words import BODIES, sort_of

_LONGEST_LEGAL_FORM = 9
"""In words: "spol. s r. o." """


def before(line: Line, first: int) -> int:
    """The word before a name, past a quotation mark or the full stop of "Dr."."""
    mark = line.form(first - 1)
    return first - 2 if mark in QUOTES or mark == "." else first - 1


def legal_form_end(line: Line, last: int) -> int | None:
    """The last word of the legal form that follows word `last`, if one does."""
    marks = (",", "&") if line.known.capitals else ("(",)
    start = last + 2 if line.form(last + 1) in marks else last + 1
    spelled, end = "", None
    for word in range(start, min(start + _LONGEST_LEGAL_FORM, line.size)):
        if line.form(word) == ".":
            continue
        spelled += line.bare[word].lower()
        if spelled in legal_forms() and _is_meant(line, start, word, spelled):
            end = word
        if len(line.form(word)) > 1 and line.form(word + 1) != ".":
            break
    if end is None:
        return None
    has_stop = line.form(end + 1) == "." and (end + 2 < line.size or line.form(end - 1) == ".")
    return end + 1 if has_stop or line.form(start - 1) + line.form(end + 1) == "()" else end


def _is_meant(line: Line, first: int, last: int, spelled: str) -> bool:
    """Whether words that spell a legal form are one. In lower case, "se" and "sia" are words."""
    is_dotted = line.form(last - 1) == "." and last > first
    is_own = spelled in line.known.legal_forms and len(spelled) > 2
    is_marked = line.is_capital(last) or is_dotted or is_own or not line.known.capitals
    is_word = last == first and len(spelled) < 4 and line.upos(last) in ("ADP", "PRON", "SCONJ")
    is_prefix = line.form(last + 1) == "-" and line.touches(last)
    return is_marked and not is_word and not is_prefix


def is_legal_form_first(line: Line, word: int) -> bool:
    known = line.known
    if not known.legal_form_first or line.form(word) not in known.legal_forms:
        return False
    return len(line.form(word)) > 1 and not line.texts[word].islower()


def inner_type(line: Line, first: int, last: int) -> EntityType | None:
    """The type that a name's own words give it."""
    known = line.known
    if first == last and not known.organisation_endings:
        return None
    words = [word for word in range(first, last + 1) if line.texts[word].isalnum()]
    if known.organisation_endings and words:
        noun = line.bare[words[-1]]
        ending = next(filter(noun.endswith, known.organisation_endings), "")
        if ending and len(noun) - len(ending) > 1 and noun not in known.common_nouns:
            return "ORG"
    if len(words) < 2:
        return None
    # Abu Sa is a person, and Acme SA is not.
    is_word = not line.texts[words[-1]].isupper() and line.form(last) not in known.legal_forms
    is_word = is_word or (line.texts[last].istitle() and len(line.texts[last]) < 3)
    is_registered = has_legal_form(line.written(first, last)) and not is_word
    if is_registered or is_legal_form_first(line, first):
        return "ORG"
    linker = next((word for word in words[1:] if line.form(word) in known.linkers), None)
    heads = [words[-1] if linker is None else linker - 1] if known.head_last else words
    for head in heads:
        if line.among(head, known.organisation_heads):
            return "ORG"
        if line.among(head, known.place_heads):
            return "LOC"
    return None


def outer_type(line: Line, first: int, last: int) -> EntityType | None:
    """The type that a neighbouring word gives a name: "the company X", "Mr X"."""
    known, previous = line.known, before(line, first)
    if not known.capitals:
        is_bare = line.bare[last] == line.texts[last]
        return "PER" if is_bare and line.among(last + 1, known.honorifics) else None
    if line.among(previous, known.honorifics) and line.upos(previous) != "ADP":
        return "PER"
    if is_classified(line, first):
        return "LOC" if line.among(previous, known.place_classifiers) else "ORG"
    return None


def is_classified(line: Line, first: int) -> bool:
    previous = before(line, first)
    is_place = line.among(previous, line.known.place_classifiers)
    return (is_place or classifies_body(line, previous)) and line.upos(previous) != "VERB"


def classifies_body(line: Line, noun: int) -> bool:
    """Whether a name after `noun` is an organisation's: "the brewery Acme"."""
    if noun < 0 or (line.form(noun + 1) == "." and len(line.form(noun)) > 1):
        return False
    sort = sort_of(line.tree, noun)
    is_quoted = sort in BODIES and bool(quoted_after(line.tree, noun))
    is_listed = line.among(noun, line.known.organisation_classifiers)
    return is_quoted or is_listed or sort in ("company", "business")


def is_personal(line: Line, word: str) -> bool:
    """Where a name is written as one word, whether this is a surname and a given name."""
    known, surname = line.known, word[:-2]
    is_surname = surname in known.double_surnames or (
        len(surname) == 1 and surname in known.surnames
    )
    return is_surname and not word.endswith(known.common_endings)


def is_storm(line: Line, first: int) -> bool:
    return line.among(first, line.known.storms) or line.among(first - 1, line.known.storms)


def has_title(line: Line, first: int, last: int) -> bool:
    """Whether a title stands where a person's would. An employer's name may stand there too."""
    if line.known.capitals:
        return line.is_title(before(line, first))
    return line.is_title(last + 1)


def shown_gender(line: Line, first: int, last: int) -> Gender:
    """The gender of the title or the honorific beside a person's name."""
    beside = before(line, first) if line.known.capitals else last + 1
    if line.among(beside, line.known.feminine):
        return "feminine"
    return "masculine" if line.among(beside, line.known.masculine) else ""
