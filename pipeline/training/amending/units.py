"""The lexical units that a corpus bears out. Projection proposes many by misalignment."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import Sentence
from framekb.pipeline.parser.folder import Labels, Unit
from framekb.pipeline.parser.lexicon import Lexicon, readings
from framekb.pipeline.parser.text import split_words
from framekb.pipeline.training.tuning.labels import UnitKey, covered, with_units

LEAST_TARGET_RATE = 0.3
"""The share of a unit's matches that must be targets, of any frame."""
LEAST_FRAME_SHARE = 0.1
"""The share of those that must be of its own frame."""


class _Record(Struct):
    """What a corpus has at the words that a unit matches."""

    matches: int = 0
    targets: int = 0
    own: int = 0
    annotated: bool = False

    def rate(self) -> float:
        """As if it had matched once more in vain, so that one instance is not certainty."""
        return round(self.own / (self.matches + 1), 2)

    def bears_out(self) -> bool:
        # Annotators mark a word or two in a sentence, so their silence says nothing.
        return self.annotated or (
            self.targets >= LEAST_TARGET_RATE * self.matches
            and self.own >= max(LEAST_FRAME_SHARE * self.targets, 1)
        )


def attested_units(labels: Labels, sentences: Iterable[Sentence]) -> list[Unit]:
    """The units to add to `labels`, for frames that it has. Sentences are as for `with_units`."""
    frames = set(labels.frames)
    usable = [
        replace(sentence, frames=own)
        for sentence in sentences
        if (own := tuple(instance for instance in sentence.frames if instance.frame in frames))
    ]
    found = with_units(labels, usable)[0].lexicon[len(labels.lexicon) :]
    proposed = [_lean(unit) for unit in found]
    records = _records(replace(labels, lexicon=proposed), usable)
    return [
        replace(unit, rate=record.rate())
        for unit in proposed
        if (record := records[unit.lang, unit.lu, unit.frame]).bears_out()
    ]


def _lean(unit: Unit) -> Unit:
    """The unit without the forms that its lemma matches anyway."""
    lemma = split_words(unit.lu.rpartition(".")[0].lower())[0]
    if len(lemma) != len(unit.forms):
        return unit
    forms = (
        tuple(form for form in own if form == word or word not in readings(form, unit.lang))
        for word, own in zip(lemma, unit.forms, strict=True)
    )
    return replace(unit, forms=tuple(forms))


def _records(labels: Labels, sentences: Sequence[Sentence]) -> dict[UnitKey, _Record]:
    lexicon, records = Lexicon(labels), defaultdict[UnitKey, _Record](_Record)
    for sentence in sentences:
        words, spans = split_words(sentence.text)
        origins: dict[int, dict[str, str]] = defaultdict(dict)
        for instance in sentence.frames:
            for first in covered(spans, instance.target)[:1]:
                origins[first][instance.frame] = instance.origin
        for word, matches in enumerate(lexicon.match(words, sentence.lang).at):
            for lu, frame in {(match.lu, labels.frames[match.frame]) for match in matches}:
                record = records[sentence.lang, lu, frame]
                record.matches += 1
                record.targets += bool(origins[word])
                record.own += frame in origins[word]
                record.annotated |= origins[word].get(frame) == "annotated"
    return records
