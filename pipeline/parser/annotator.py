"""Annotating passages: the network's passes, and the decoding between them."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from framekb.ontology.annotation import ROOT, FrameInstance, Name, Sentence, Span, Word
from framekb.pipeline.parser.conventions import conventions
from framekb.pipeline.parser.folder import LABELS, NAMES, Labels, read_compressed
from framekb.pipeline.parser.frames import find_frames, with_closing_marks
from framekb.pipeline.parser.lemmas import Lemmatiser
from framekb.pipeline.parser.lexicon import Lexicon
from framekb.pipeline.parser.name_phrases import tagging, whole_phrases
from framekb.pipeline.parser.names import find_names
from framekb.pipeline.parser.opinion import Opinion, Scored
from framekb.pipeline.parser.passages import Passage
from framekb.pipeline.parser.pieces import Floats
from framekb.pipeline.parser.runtime import Runtime, WordScores
from framekb.pipeline.parser.text import is_foreign
from framekb.pipeline.parser.trees import best_tree

PIECES_A_BATCH = 256
"""Enough to pay for fetching the weights, and few enough to stay in the processor's cache."""

Job = list[tuple[Passage, list[Span]]]
"""Passages, each with the spans of its words."""


class Annotation(NamedTuple):
    """What a passage holds. Spans and heads are those of its sentence."""

    words: list[Word]
    frames: list[FrameInstance]
    names: list[Name]


class Annotator:
    """A loaded model. Any number of threads may call it at once."""

    def __init__(self, folder: Path) -> None:
        self._runtime = Runtime(folder)
        self._labels = labels = read_compressed(folder / LABELS, Labels)
        self._lexicon = Lexicon(labels)
        self._lemma = Lemmatiser(self._lexicon)
        ends = accumulate(map(len, labels.tags.values()))
        self._columns = {
            name: slice(end - len(values), end)
            for (name, values), end in zip(labels.tags.items(), ends, strict=True)
        }
        self._feature_names = sorted(set(labels.word_tags()) - {"upos"})
        self._features = lru_cache(maxsize=10_000)(self._spell_features)
        self._root = labels.relations.index("root")

    def vectors(self, passages: Sequence[Passage], layer: int) -> Iterator[Floats]:
        """Each passage's word vectors. It is quickest if passages of one length are together."""
        for length, group in groupby(passages, key=lambda passage: passage.length):
            alike = list(group)
            batches = min(len(alike), max(1, round(len(alike) * length / PIECES_A_BATCH)))
            size = -(-len(alike) // batches)
            for first in range(0, len(alike), size):
                yield from self._runtime.encode(alike[first : first + size], layer)

    def annotate(self, job: Job, roles_of: Collection[str] | None) -> list[Annotation]:
        # The encoder's weights leave the cache once for the job, and not once for each batch.
        vectors = list(self.vectors([passage for passage, _ in job], self._runtime.layers))
        return [
            self.decode(passage, self.score(passage, own), spans, roles_of)
            for (passage, spans), own in zip(job, vectors, strict=True)
        ]

    def score(self, passage: Passage, vectors: Floats) -> Scored:
        matches = self._lexicon.match(passage.words, passage.lang)
        return Scored(passage.first, self._runtime.words(vectors, matches.best), matches)

    def opinion(self, sentence: Sentence, passages: Sequence[Scored]) -> Opinion:
        return Opinion(sentence, passages, self._runtime, self._labels, self._lexicon)

    def decode(
        self,
        passage: Passage,
        scored: Scored,
        spans: Sequence[Span],
        roles_of: Collection[str] | None = None,
    ) -> Annotation:
        (_, scores, matches), lang = scored, passage.lang
        words = self._words(passage, spans, scores)
        # The network labels what it cannot read, too, and those labels are guesses.
        readable = [not is_foreign(word) for word in passage.words]
        frames = find_frames(
            self._runtime, self._labels, scores, matches, words, readable, lang, roles_of
        )
        if conventions(lang).spaced_words:
            frames = (with_closing_marks(instance, passage.words, spans) for instance in frames)
        tag_set = self._labels.name_tags(lang)
        logits, tags = scores.tags[:, self._columns[tag_set]], self._labels.tags[tag_set]
        # Tags of the language's own have learned what its names are, and are not second-guessed.
        unsure = tag_set == NAMES and tagging(lang).unsure
        names = list(find_names(logits, tags, passage, spans, jointly=unsure or tag_set != NAMES))
        if unsure:
            names = whole_phrases(names, passage, words)
        return Annotation(words, list(frames), names)

    def _words(self, passage: Passage, spans: Sequence[Span], scores: WordScores) -> list[Word]:
        def best(tag_set: str) -> list[int]:
            tags: list[int] = scores.tags[:, self._columns[tag_set]].argmax(1).tolist()
            return tags

        heads = best_tree(scores.arcs)
        logits = self._runtime.relations(scores, heads)
        logits[:, self._root] = -np.inf
        relations, tags = logits.argmax(1).tolist(), best("upos")
        values = zip(*map(best, self._feature_names), strict=True)
        words = []
        for index, (form, features) in enumerate(
            zip(passage.words, map(self._features, values), strict=True)
        ):
            upos, is_root = self._labels.tags["upos"][tags[index]], heads[index] == index
            words.append(
                Word(
                    span=spans[index],
                    lemma=self._lemma(form, upos, features, passage.lang),
                    upos=upos,
                    head=ROOT if is_root else passage.first + heads[index],
                    relation="root" if is_root else self._labels.relations[relations[index]],
                    features=features,
                )
            )
        return words

    def _spell_features(self, values: tuple[int, ...]) -> str:
        pairs = zip(self._feature_names, values, strict=True)
        return "|".join(
            f"{name}={self._labels.tags[name][value]}" for name, value in pairs if value
        )


def join(sentence: Sentence, parts: Sequence[Annotation]) -> Sentence:
    """`sentence` with its passages' annotation. Later passages' trees hang on the first's root."""
    words = [word for part in parts for word in part.words]
    roots = [index for index, word in enumerate(words) if word.head == ROOT]
    for index in roots[1:]:
        words[index] = replace(words[index], head=roots[0], relation="parataxis")
    return replace(
        sentence,
        words=tuple(words),
        frames=tuple(frame for part in parts for frame in part.frames),
        names=tuple(name for part in parts for name in part.names),
    )
