"""The frames, elements and lexical units that a corpus adds to a model's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from framekb.ontology.annotation import FrameInstance, Sentence, Span
from framekb.pipeline.lexicon import units as listed
from framekb.pipeline.lexicon.lemmas import headword_of, names_its_unit
from framekb.pipeline.parser.folder import Labels, Unit
from framekb.pipeline.parser.lexicon import LEXICON_LANGUAGE, Lexicon
from framekb.pipeline.parser.text import split_words
from framekb.pipeline.tree import Tree

UnitKey = tuple[str, str, str]
"""A unit's language, name and frame."""

_LEAST_SUPPORT = 1.0
"""One annotator's instance makes a unit. Uncertain ones must add up to as much."""


def weight(confidence: float | None) -> float:
    return 1.0 if confidence is None else min(max(confidence, 0.0), 1.0)


def covered(spans: Sequence[Span], by: Sequence[Span]) -> list[int]:
    """The indices of the `spans` that overlap any of `by`."""
    return [i for i, (a, b) in enumerate(spans) if any(a < end and start < b for start, end in by)]


def with_frames(labels: Labels, instances: Iterable[FrameInstance]) -> Labels:
    """New frames and elements come last, so that the old ones keep their numbers."""
    roles = {frame: list(own) for frame, own in zip(labels.frames, labels.roles, strict=True)}
    for instance in instances:
        own = roles.setdefault(instance.frame, [])
        own += dict.fromkeys(e.name for e in instance.elements if e.name not in own)
    return replace(labels, frames=list(roles), roles=list(roles.values()))


def with_listed(labels: Labels, lexicon: Iterable[listed.Unit]) -> Labels:
    """`labels` with the units of a lexicon that it lacks, if it has their frames."""
    frames = set(labels.frames)
    known = {(unit.lang, unit.lu, unit.frame) for unit in labels.lexicon}
    units = [
        Unit(unit.name, unit.frame, tuple((word,) for word in words), unit.lang, induced=True)
        for unit in lexicon
        if unit.frame in frames and (unit.lang, unit.name, unit.frame) not in known
        if (words := split_words(unit.lemma.lower())[0])
    ]
    return replace(labels, lexicon=[*labels.lexicon, *units])


def with_units(labels: Labels, sentences: Iterable[Sentence]) -> tuple[Labels, set[UnitKey]]:
    """`labels` with the units that its lexicon misses, and those of them that were seen once.

    A sentence needs `words` unless an annotator named each of its units.
    """
    known = Lexicon(labels)
    numbers = {frame: number for number, frame in enumerate(labels.frames)}
    support: dict[UnitKey, list[float]] = defaultdict(list)
    forms: dict[tuple[UnitKey, int], list[set[str]]] = {}
    for sentence in sentences:
        tree, (words, spans) = Tree(sentence), split_words(sentence.text)
        matches = known.match(words, sentence.lang) if sentence.frames else None
        for instance in sentence.frames:
            if matches is None or not (members := covered(spans, instance.target)):
                continue
            headword = headword_of(tree, instance)
            found = {m.lu for m in matches.at[members[0]] if m.frame == numbers[instance.frame]}
            # An induced unit may match the same words under another name than the annotator's.
            by_name = names_its_unit(instance) and sentence.lang != LEXICON_LANGUAGE
            if str(headword) in found if by_name else found:
                continue
            key = (sentence.lang, str(headword), instance.frame)
            support[key].append(weight(instance.confidence))
            lemma = split_words(headword.lemma.lower())[0]
            for spelling in (lemma, [words[member].lower() for member in members]):
                lexemes = forms.setdefault((key, len(spelling)), [set() for _ in spelling])
                for lexeme, form in zip(lexemes, spelling, strict=True):
                    lexeme.add(form)
    units = [
        Unit(lu, frame, tuple(tuple(sorted(lexeme)) for lexeme in lexemes), lang, induced=True)
        for ((lang, lu, frame), _), lexemes in sorted(forms.items())
        if lexemes and sum(support[lang, lu, frame]) >= _LEAST_SUPPORT
    ]
    once = {key for key, weights in support.items() if len(weights) == 1}
    return replace(labels, lexicon=[*labels.lexicon, *units]), once
