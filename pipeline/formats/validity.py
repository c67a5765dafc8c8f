"""What must hold of annotation that comes from a file."""

from collections.abc import Iterable, Sequence

from framekb.ontology.annotation import ROOT, Sentence, Span
from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.limits import MAX_CHARACTERS


def require_valid(sentence: Sentence) -> Sentence:
    spans = [name.span for name in sentence.names] + [word.span for word in sentence.words]
    confidences = [name.confidence for name in sentence.names]
    original = sentence.original
    for frame in sentence.frames:
        if not frame.frame or not frame.target:
            raise FramekbError('a frame needs a name in "frame" and a span in "target"')
        if frame.original and not original:
            raise FramekbError(
                f'the instance of {frame.frame} has an "original" target, but its sentence has no '
                '"original"; give both or neither'
            )
        _require_fit(frame.original, original.text if original else "", "an original")
        spans += [*frame.target, *(element.span for element in frame.elements)]
        confidences += [frame.confidence, *(element.confidence for element in frame.elements)]
    _require_fit(spans, sentence.text, "a text")
    for confidence in confidences:
        if confidence is not None and not 0 <= confidence <= 1:
            raise FramekbError(f"the confidence {confidence} must lie between 0 and 1")
    if original and not original.text.strip():
        raise FramekbError('the text of "original" is empty; give it, or leave "original" out')
    for start in (sentence.start, original.start if original else 0):
        if not 0 <= start <= MAX_CHARACTERS:
            raise FramekbError(f'"start" must lie between 0 and {MAX_CHARACTERS:,}')
    for before, word in zip(sentence.words, sentence.words[1:], strict=False):
        if word.span[0] < before.span[1]:
            raise FramekbError(
                f"the word at {list(word.span)} starts before the one at {list(before.span)} "
                "ends; list words in order, with no overlap"
            )
    depths([word.head for word in sentence.words], [sentence.at(w.span) for w in sentence.words])
    return sentence


def depths(heads: Sequence[int], forms: Sequence[str]) -> list[int]:
    """How far each word lies below a root. Heads that make no tree raise `FramekbError`."""
    found = {ROOT: -1}
    for word in range(len(heads)):
        path: dict[int, None] = {}
        while word not in found:
            if word in path:
                raise FramekbError(f"the heads run in a circle through {forms[word]!r}; mend them")
            if not ROOT <= heads[word] < len(heads):
                raise FramekbError(
                    f"the head of {forms[word]!r} is none of the sentence's {len(heads)} words"
                )
            path[word] = None
            word = heads[word]
        found |= {below: depth for depth, below in enumerate(reversed(path), found[word] + 1)}
    return [found[word] for word in range(len(heads))]


def _require_fit(spans: Iterable[Span], text: str, what: str) -> None:
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise FramekbError(
                f"the span [{start}, {end}] does not fit {what} of {len(text)} characters"
            )
