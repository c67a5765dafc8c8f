"""From the words that a method chose to frame instances, and to a record of what was lost."""

from collections.abc import Sequence

from msgspec.structs import replace

from framekb.ontology.annotation import Element, FrameInstance, Span, Word
from framekb.pipeline.parser.frames import lexical_unit, pieces
from framekb.pipeline.transfer.methods import Found, WordBased, is_incorporated
from framekb.pipeline.transfer.records import Cause, Loss


def carry(method: WordBased) -> tuple[tuple[FrameInstance, ...], tuple[Loss, ...]]:
    """The frame instances of a pair's source as they are in its translation, and the losses."""
    bitext = method.bitext
    sources, words = bitext.source.sentence.frames, bitext.target.words
    wholes = method.wholes
    carried: dict[tuple[tuple[Span, ...], str], FrameInstance] = {}
    lost: list[Loss] = []
    for source in sources:
        if (target := method.target(source)) is None:
            lost += all_lost([source], Cause.TARGET_UNALIGNED)
            continue
        members = wholes.whole(target.words)
        spans = pieces(members, words)
        if (spans, source.frame) in carried:
            lost += all_lost([source], Cause.TARGET_TAKEN)
            continue
        elements = []
        wanted = source.elements
        if not wholes.conventions.incorporated_elements:
            wanted = tuple(e for e in wanted if not is_incorporated(e, source))
            left = (e.name for e in source.elements if e not in wanted)
            lost += (Loss(Cause.INCORPORATED, source.frame, source.target, name) for name in left)
        placed = method.elements(replace(source, elements=wanted), target)
        for element, found in zip(wanted, placed, strict=True):
            if isinstance(found, Cause):
                lost.append(Loss(found, source.frame, source.target, element.name))
            else:
                span = wholes.span(element.span, found.words, members)
                elements.append(Element(element.name, span, _confidence(found, element)))
        carried[spans, source.frame] = FrameInstance(
            frame=source.frame,
            target=spans,
            lu=_unit([words[word] for word in members]),
            elements=tuple(sorted(elements, key=lambda element: element.span)),
            origin="projected",
            confidence=_confidence(target, source),
            unann=source.unann,
            original=source.target,
        )
    return tuple(carried[key] for key in sorted(carried)), tuple(lost)


def all_lost(instances: Sequence[FrameInstance], cause: Cause) -> tuple[Loss, ...]:
    return tuple(
        Loss(cause, instance.frame, instance.target, name)
        for instance in instances
        for name in ("", *(element.name for element in instance.elements))
    )


def _unit(target: Sequence[Word]) -> str:
    lexical = [index for index, word in enumerate(target) if word.upos != "PUNCT"] or [0]
    return lexical_unit([], list(target[lexical[0] : lexical[-1] + 1]))


def _confidence(found: Found, source: FrameInstance | Element) -> float:
    """A projection is no surer than the annotation that it came from."""
    return round(found.confidence * (1 if source.confidence is None else source.confidence), 3)
