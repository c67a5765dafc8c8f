"""Sharing the work among threads. ONNX Runtime releases the interpreter's lock as it computes."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from framekb.ontology.annotation import Article, Sentence, Span
from framekb.pipeline.parser.annotator import Annotation, Annotator, join
from framekb.pipeline.parser.folder import VOCABULARY, Architecture, Vocabulary, read_compressed
from framekb.pipeline.parser.intake import Intake
from framekb.pipeline.parser.opinion import Opinion, Scored
from framekb.pipeline.parser.passages import Passage, cut
from framekb.pipeline.parser.pieces import Floats, Segmenter
from framekb.pipeline.parser.text import split_words

SENTENCES_A_WORKER = 400
"""The size of a window, which must hold several sentences of each length to fill batches."""
PIECES_A_JOB = 1500
"""A third of a second's work, which is as long as stopping can take."""

Result = TypeVar("Result")


class Engine:
    def __init__(self, folder: Path, sizes: Architecture, workers: int) -> None:
        self._folder, self._sizes, self._workers = folder, sizes, workers
        self._loading = Lock()
        self._loaded: Annotator | None = None

    def annotate(
        self, articles: Iterable[Article], intake: Intake, roles_of: Container[str] | None = None
    ) -> Iterator[Article]:
        with self._pool() as pool:
            started: deque[Iterator[Article]] = deque()
            for window in self._windows(articles, intake):
                started.append(self._start(pool, window, roles_of))
                if len(started) > 1:
                    yield from started.popleft()
            for last in started:
                yield from last

    def vectors(self, sentences: Sequence[Sequence[str]], layer: int) -> list[Floats]:
        with self._pool() as pool:
            cuts = [self._cut(["".join(split_words(w)[0]) for w in s], "") for s in sentences]
            passages = [passage for own in cuts for passage in own]
            found = self._submit(pool, passages, layer, lambda _, vectors: vectors)
            none = np.empty((0, self._sizes.width), np.float32)
            return [np.concatenate([none, *islice(found, len(own))]) for own in cuts]

    def opinions(self, sentences: Sequence[Sentence]) -> list[Opinion]:
        with self._pool() as pool:
            passages, spans, counts = self._passages(sentences)

            def read(index: int, vectors: Floats) -> tuple[Scored, Annotation]:
                scored = self._annotator().score(passages[index], vectors)
                return scored, self._annotator().decode(passages[index], scored, spans[index])

            found = self._submit(pool, passages, self._sizes.layers, read)
            opinions = []
            for sentence, count in zip(sentences, counts, strict=True):
                own = list(islice(found, count))
                parsed = join(sentence, [annotation for _, annotation in own])
                opinions.append(self._annotator().opinion(parsed, [scored for scored, _ in own]))
            return opinions

    @contextmanager
    def _pool(self) -> Iterator[ThreadPoolExecutor]:
        pool = ThreadPoolExecutor(self._workers, thread_name_prefix="framekb-parser")
        try:
            # The model loads while the caller's thread reads and splits the first window.
            pool.submit(self._annotator)
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)

    def _annotator(self) -> Annotator:
        with self._loading:
            if self._loaded is None:
                self._loaded = Annotator(self._folder)
            return self._loaded

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(read_compressed(self._folder / VOCABULARY, Vocabulary))

    def _cut(self, words: list[str], lang: str) -> list[Passage]:
        return list(cut(words, lang, self._segmenter, self._sizes.positions))

    def _windows(self, articles: Iterable[Article], intake: Intake) -> Iterator[list[Article]]:
        window, size = [], 0
        for article in filter(None, map(intake.admit, articles)):
            window.append(article)
            size += len(article.sentences) or 1
            if size >= SENTENCES_A_WORKER * self._workers:
                yield window
                window, size = [], 0
        yield window

    def _passages(
        self, sentences: Iterable[Sentence]
    ) -> tuple[list[Passage], list[list[Span]], deque[int]]:
        """The sentences' passages, the spans of their words, and how many each sentence has."""
        passages: list[Passage] = []
        spans: list[list[Span]] = []
        counts: deque[int] = deque()
        for sentence in sentences:
            words, places = split_words(sentence.text)
            own = self._cut(words, sentence.lang)
            passages += own
            spans += [places[part.first : part.first + len(part.words)] for part in own]
            counts.append(len(own))
        return passages, spans, counts

    def _start(
        self, pool: ThreadPoolExecutor, window: list[Article], roles_of: Container[str] | None
    ) -> Iterator[Article]:
        """Set the workers on a window at once. The iterator waits for them."""
        passages, spans, counts = self._passages(s for a in window for s in a.sentences)

        def annotate(index: int, vectors: Floats) -> Annotation:
            return self._annotator().annotate(passages[index], vectors, spans[index], roles_of)

        found = self._submit(pool, passages, self._sizes.layers, annotate)

        def finish(article: Article) -> Article:
            done = (join(s, list(islice(found, counts.popleft()))) for s in article.sentences)
            return replace(article, sentences=tuple(done))

        return map(finish, window)

    def _submit(
        self,
        pool: ThreadPoolExecutor,
        passages: list[Passage],
        layer: int,
        decode: Callable[[int, Floats], Result],
    ) -> Iterator[Result]:
        """Encode the passages and `decode` each one's vectors. The results come in order."""

        def work(job: list[int]) -> dict[int, Result]:
            # The encoder's weights leave the cache once for the job, and not once for each batch.
            vectors = list(self._annotator().vectors([passages[index] for index in job], layer))
            return {index: decode(index, own) for index, own in zip(job, vectors, strict=True)}

        futures: dict[int, Future[dict[int, Result]]] = {}
        for job in _jobs([passage.length for passage in passages], self._workers):
            futures |= dict.fromkeys(job, pool.submit(work, job))
        return (futures[index].result()[index] for index in range(len(passages)))


def _jobs(lengths: list[int], workers: int) -> Iterator[list[int]]:
    """The indices of `lengths`, longest first, in runs that keep every worker busy."""
    budget = min(PIECES_A_JOB, sum(lengths) / workers)
    job, size = [], 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        job.append(index)
        size += lengths[index]
        if size >= budget:
            yield job
            job, size = [], 0
    if job:
        yield job
