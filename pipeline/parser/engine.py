"""Sharing the work among threads, which in a long run hand most of it to child processes."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from framekb.ontology.annotation import Article, Sentence, Span
from framekb.pipeline.parser.annotator import Annotation, Annotator, Job, join
from framekb.pipeline.parser.capitals import as_read
from framekb.pipeline.parser.folder import VOCABULARY, Architecture, Vocabulary, read_compressed
from framekb.pipeline.parser.gpu import has_gpu
from framekb.pipeline.parser.intake import Intake
from framekb.pipeline.parser.opinion import Opinion, Scored
from framekb.pipeline.parser.passages import Passage, cut
from framekb.pipeline.parser.pieces import Floats, Segmenter
from framekb.pipeline.parser.processes import Crew
from framekb.pipeline.parser.text import split_words

SENTENCES_A_WORKER = 400
"""The size of a window, which must hold several sentences of each length to fill batches."""
PIECES_A_JOB = 1500
"""A third of a second's work, which is as long as stopping can take."""
WINDOWS_ON_THREADS = 2
"""A child process takes a second to start, so a short run has none."""

Result = TypeVar("Result")


class Engine:
    def __init__(self, folder: Path, sizes: Architecture, workers: int) -> None:
        self._folder, self._sizes, self._workers = folder, sizes, workers
        self._loading = Lock()
        self._loaded: Annotator | None = None

    def annotate(
        self, articles: Iterable[Article], intake: Intake, roles_of: Collection[str] | None = None
    ) -> Iterator[Article]:
        crew: Crew | None = None

        def annotate(job: Job) -> list[Annotation]:
            own = self._annotator()
            return crew.annotate(own, job) if crew else own.annotate(job, roles_of)

        with ExitStack() as ending, self._pool() as pool:
            started: deque[Iterator[Article]] = deque()
            for number, window in enumerate(self._windows(articles, intake)):
                if number == WINDOWS_ON_THREADS and self._workers > 1 and not has_gpu():
                    crew = Crew(self._folder, self._workers, roles_of)
                    ending.callback(crew.close)
                started.append(self._start(pool, window, annotate))
                if len(started) > 1:
                    yield from started.popleft()
            for last in started:
                yield from last

    def vectors(self, sentences: Sequence[Sequence[str]], layer: int) -> list[Floats]:
        with self._pool() as pool:
            cuts = [self._cut(["".join(split_words(w)[0]) for w in s], "") for s in sentences]
            passages = [passage for own in cuts for passage in own]
            found = self._encode(pool, passages, layer, lambda _, vectors: vectors)
            none = np.empty((0, self._sizes.width), np.float32)
            return [np.concatenate([none, *islice(found, len(own))]) for own in cuts]

    def opinions(self, sentences: Sequence[Sentence]) -> list[Opinion]:
        with self._pool() as pool:
            passages, spans, counts = self._passages(sentences)

            def read(index: int, vectors: Floats) -> tuple[Scored, Annotation]:
                scored = self._annotator().score(passages[index], vectors)
                return scored, self._annotator().decode(passages[index], scored, spans[index])

            found = self._encode(pool, passages, self._sizes.layers, read)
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
        self,
        pool: ThreadPoolExecutor,
        window: list[Article],
        annotate: Callable[[Job], list[Annotation]],
    ) -> Iterator[Article]:
        """Set the workers on a window at once. The iterator waits for them."""
        passages, spans, counts = self._passages(s for a in window for s in as_read(a))
        found = self._submit(
            pool, passages, lambda job: annotate([(passages[i], spans[i]) for i in job])
        )

        def finish(article: Article) -> Article:
            done = (join(s, list(islice(found, counts.popleft()))) for s in article.sentences)
            return replace(article, sentences=tuple(done))

        return map(finish, window)

    def _encode(
        self,
        pool: ThreadPoolExecutor,
        passages: list[Passage],
        layer: int,
        decode: Callable[[int, Floats], Result],
    ) -> Iterator[Result]:
        """Encode the passages and `decode` each one's vectors."""

        def work(job: list[int]) -> list[Result]:
            vectors = self._annotator().vectors([passages[index] for index in job], layer)
            return list(map(decode, job, list(vectors)))

        return self._submit(pool, passages, work)

    def _submit(
        self,
        pool: ThreadPoolExecutor,
        passages: list[Passage],
        work: Callable[[list[int]], list[Result]],
    ) -> Iterator[Result]:
        """Share out the passages' indices in jobs. The results come in the passages' order."""
        places: dict[int, tuple[Future[list[Result]], int]] = {}
        for job in _jobs([passage.length for passage in passages], self._workers):
            future = pool.submit(work, job)
            places |= {index: (future, place) for place, index in enumerate(job)}
        return (future.result()[place] for _, (future, place) in sorted(places.items()))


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
