"""The parser: a stream of articles in, and the same stream out with its annotation."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.errors import FramekbError, Report, warn
from framekb.pipeline.parser.folder import SHIPPED, Architecture, read_manifest

if TYPE_CHECKING:
    from framekb.pipeline.parser.engine import Engine
    from framekb.pipeline.parser.opinion import Opinion
    from framekb.pipeline.parser.pieces import Floats


class Parser:
    """Finds sentences, frames, names and dependency trees.

    >>> [article] = Parser().pipe([Article("1", "Acme hired Ada Moreno.")])
    >>> [instance.frame for instance in article.sentences[0].frames]
    ['Hiring']

    Making one is cheap: the model's folder is checked at once, and loaded on first use.
    """

    def __init__(self, model: Path | None = None, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise FramekbError(f"Cannot parse with {workers} workers. Ask for 1 or more.")
        self.model = SHIPPED if model is None else Path(model)
        self.folder = self.model
        """What was named. A classical method's folder is not that of its network, `model`."""
        self.workers = workers or _usable_cores()
        self._manifest = read_manifest(self.model)

    @property
    def name(self) -> str:
        """A short id of the model, which changes whenever its files do."""
        return self._manifest.name

    @property
    def layers(self) -> int:
        """How many layers the encoder has."""
        return self._manifest.architecture.layers

    @property
    def device(self) -> str:
        """What it parses on, in words. That is the same for every model."""
        from framekb.pipeline.parser.gpu import has_gpu

        cores = f"{self.workers} CPU core{'s' * (self.workers > 1)}"
        return f"a GPU (CUDA) and {cores}" if has_gpu() else cores

    def pipe(
        self,
        articles: Iterable[Article],
        report: Report = warn,
        *,
        roles_of: Collection[str] | None = None,
    ) -> Iterator[Article]:
        """Yield each article, in order, with its `lang` and its annotated `sentences`.

        An article that has sentences already is not split: each of them is annotated afresh. Any
        other is skipped if the model cannot read its script.

        Finding roles is a fifth of the work, so `roles_of` can name the only frames that need
        them. Their instances are just as they would be otherwise, and the rest are `is_sketch`.

        It reads a few hundred sentences a worker ahead, and parses them while the caller is busy
        with earlier ones. Only the caller's thread touches `articles` and `report`.
        """
        articles = iter(articles)
        if (first := next(articles, None)) is not None:
            from framekb.pipeline.parser.intake import Intake

            tuned_on = (lang for tuning in self._manifest.tunings for lang in tuning.languages)
            intake = Intake(report, tuned_on)
            yield from self._engine.annotate(chain([first], articles), intake, roles_of)

    def vectors(self, sentences: Sequence[Sequence[str]], layer: int = -1) -> list["Floats"]:
        """For each list of words, however it was tokenised, an array with a row for each word.

        A row is the mean of the word's pieces after `layer` layers of the encoder: 0 is before
        the first, and -1 after the last.
        """
        layers = self.layers
        if not -layers - 1 <= layer <= layers:
            raise FramekbError(f"The model has no layer {layer}. Name one from 0 to {layers}.")
        return self._engine.vectors(sentences, layer % (layers + 1))

    def opinions(self, sentences: Sequence[Sentence]) -> list["Opinion"]:
        """Parse sentences whose `lang` is known, keeping the means to score any target or frame.

        An opinion takes some 10 KB a word, so ask for a batch at a time.
        """
        return self._engine.opinions(sentences)

    @cached_property
    def _engine(self) -> "Engine":
        return _shared_engine(
            self.model.resolve(), self.name, self._manifest.architecture, self.workers
        )


@lru_cache(maxsize=2)
def _shared_engine(folder: Path, name: str, sizes: Architecture, workers: int) -> "Engine":
    """Parsers of one model share it, so that a program that adds article by article loads it once.

    `name` changes with the files, so a folder that is written again is loaded again.
    """
    # Importing ONNX Runtime and NumPy takes longer than a build that has nothing to parse.
    from framekb.pipeline.parser.engine import Engine

    return Engine(folder, sizes, workers)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
