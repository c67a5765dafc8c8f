"""Making names whole by the tree, in a language whose names the network never learned.

It tags such a language by analogy with English, where every word of a name has a capital. So it
stops at the small letter of "Demokratická strana" or "Frankfurt nad Mohanem".
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import Name, Word
from framekb.ontology.languages import knowledge
from framekb.pipeline.parser.passages import Passage

_REACH = 2
"""How far after its adjective a name's noun may be."""


class Tagging(Struct, frozen=True):
    """What `<lang>/tagging.toml` says."""

    unsure: bool = False
    """Whether name tags are chosen jointly, and then mended by the tree."""
    linkers: frozenset[str] = frozenset()
    """Prepositions inside the names of towns: Ústí nad Labem."""


def tagging(lang: str) -> Tagging:
    return knowledge(lang, "tagging", Tagging)


def whole_phrases(names: Iterable[Name], passage: Passage, words: Sequence[Word]) -> list[Name]:
    """`names` with the rest of their phrases, less those that have no capital or no noun."""
    forms, linkers = passage.words, tagging(passage.lang).linkers
    starts = {word.span[0]: index for index, word in enumerate(words)}
    ends = {word.span[1]: index for index, word in enumerate(words)}
    whole: list[Name] = []
    taken = -1
    for name in names:
        first, last = starts[name.span[0]], ends[name.span[1]]
        if last <= taken:
            continue
        head = words[last].head - passage.first
        if name.type != "PER" and words[last].upos == "ADJ" and last < head <= last + _REACH:
            if name.type == "ORG" or forms[head].istitle() or first > 0:
                last = head
            elif first == last:
                continue  # "Berlínská policie" has its capital from opening the sentence.
        ahead = forms[last + 1 : last + 3]
        if name.type == "LOC" and ahead[1:] and ahead[0] in linkers and ahead[1].istitle():
            last += 2
        if "".join(forms[first : last + 1]).islower():
            continue
        if first <= taken:
            name = whole.pop()
        whole.append(replace(name, span=(name.span[0], words[last].span[1])))
        taken = last
    return whole
