"""Carrying names over the links, for a language that has no names to learn from.

A sentence's names also say that its other words are none. So it gets all of them or, if any is
in doubt, none.
"""

from collections.abc import Sequence

from framekb.ontology.annotation import Name
from framekb.pipeline.transfer.bitext import Bitext, forms

LEAST_CONFIDENCE = 0.7
"""Of a name that the parser found in the source."""

_EDGES = frozenset({"PUNCT", "ADP", "DET", "CCONJ", "PART"})
"""Parts of speech that are in a name only between its other words, or with a capital."""


def carry_names(bitext: Bitext) -> tuple[Name, ...]:
    """The source's names as they are in the translation."""
    target, carried = bitext.target, list[Name]()
    texts = forms(target.sentence)
    first = next((word for word, form in enumerate(texts) if form.isalnum()), 0)
    named: set[int] = set()
    taken: set[int] = set()
    for name in bitext.source.sentence.names:
        sure = 1.0 if name.confidence is None else name.confidence
        own = bitext.covered([name.span])
        links = bitext.aligned(own)
        words = [word for word in links if not _is_edge(bitext, texts, word)]
        if sure < LEAST_CONFIDENCE or not words:
            return ()
        named.update(own)
        adjectives = all(target.words[word].upos == "ADJ" for word in words)
        opens = words == [first] and name.type != "PER"
        if adjectives and (opens or all(texts[word].islower() for word in words)):
            continue  # "US troops" are "americké jednotky", with no name.
        hull = range(words[0], words[-1] + 1)
        strays = (word for word in hull if word not in links and not _is_edge(bitext, texts, word))
        if texts[hull[0]].islower() or any(strays) or not taken.isdisjoint(hull):
            return ()
        if name.type == "PER" and texts[hull[-1]].islower():
            return ()
        taken.update(hull)
        linked = sum(links[word] for word in words) / len(words)
        carried.append(Name(target.span(hull[0], hull[-1]), name.type, round(sure * linked, 3)))
    # A capital must be explained: by a name, or by a source word that has one and is no name.
    originals = enumerate(forms(bitext.source.sentence))
    capitals = {word for word, form in originals if form.istitle() or form.isupper()}
    explained = taken | set(bitext.aligned(capitals - named))
    if any(texts[w][0].isupper() and w not in explained for w in range(first + 1, len(texts))):
        return ()
    return tuple(sorted(carried, key=lambda name: name.span))


def _is_edge(bitext: Bitext, texts: Sequence[str], word: int) -> bool:
    form = texts[word]
    if not any(map(str.isalnum, form)):
        return True
    return bitext.target.words[word].upos in _EDGES and (form.islower() or word == 0)
