"""What every frame parser can do, so that one evaluation serves them all."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

from msgspec.structs import replace

from framekb.ontology.annotation import Element, FrameInstance, Sentence
from framekb.pipeline.lexicon.lemmas import headword_of, names_its_unit
from framekb.pipeline.parser import Parser
from framekb.pipeline.tree import Tree

if TYPE_CHECKING:
    from framekb.pipeline.parser.opinion import Opinion

Given = Literal["nothing", "targets", "frames"]

SENTENCES_A_BATCH = 200


class System(Protocol):
    def annotate(
        self, sentences: Sequence[Sentence], given: Given = "nothing"
    ) -> Iterator[Sentence]:
        """One sentence out for each one in, in order, with the system's own `frames`.

        With "targets" it keeps each given instance's target (and may read its `lu`) and chooses
        the frame and the elements; an instance that it has no frame for is left out. With "frames"
        it keeps the frame too and chooses the elements.
        """
        ...


class NeuralSystem:
    """The neural parser as a `System`. A given unit that its lexicon lists limits the frames."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self._last: tuple[list[Sentence], list[Opinion]] = [], []

    def annotate(
        self, sentences: Sequence[Sentence], given: Given = "nothing"
    ) -> Iterator[Sentence]:
        from framekb.pipeline.parser.language import identify

        for first in range(0, len(sentences), SENTENCES_A_BATCH):
            batch = sentences[first : first + SENTENCES_A_BATCH]
            bare = [Sentence(s.text, s.lang or identify(s.text), s.start) for s in batch]
            # An evaluation asks about one batch with each `given`, and one pass answers them all.
            if bare != self._last[0]:
                self._last = bare, self.parser.opinions(bare)
            for sentence, opinion in zip(batch, self._last[1], strict=True):
                yield completed(sentence, opinion, given)


def completed(sentence: Sentence, opinion: "Opinion", given: Given) -> Sentence:
    """The parsed sentence, with the instances of `sentence` as the model would finish them."""
    parsed = opinion.sentence
    if given == "nothing":
        return parsed
    chances = opinion.frames() if given == "targets" and sentence.frames else None
    instances = []
    for instance in sentence.frames:
        start = min(instance.target)[0]
        anchor = next((i for i, word in enumerate(parsed.words) if word.span[1] > start), None)
        if anchor is None:
            continue
        frame, confidence = instance.frame, None
        if chances is not None:
            unit = str(headword_of(Tree(parsed), instance))
            listed = names_its_unit(instance) and opinion.lexicon.frames(unit, parsed.lang)
            best = max(listed or range(len(opinion.frame_names)), key=chances[anchor].item)
            frame, confidence = opinion.frame_names[best], round(chances[anchor].item(best), 3)
        elements = _elements(opinion, anchor, frame)
        instances.append(
            FrameInstance(frame, instance.target, instance.lu, elements, "predicted", confidence)
        )
    return replace(parsed, frames=tuple(instances))


def _elements(opinion: "Opinion", anchor: int, frame: str) -> tuple[Element, ...]:
    # That module imports NumPy and ONNX Runtime, which a user of the protocol may not need.
    from framekb.pipeline.parser.frames import ROLE_THRESHOLD, choose_elements

    roles = opinion.roles(anchor, frame)
    candidates = [
        (float(spans[:, last].max()), role, int(spans[:, last].argmax()), last)
        for role, spans in enumerate(roles.values())
        for last in (spans.max(0) > ROLE_THRESHOLD).nonzero()[0].tolist()
    ]
    return choose_elements(candidates, list(roles), opinion.sentence.words)
