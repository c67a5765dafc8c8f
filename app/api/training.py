"""Training a model on annotated corpora, by any method."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from framekb.api.annotated import read_annotated
from framekb.api.inputs import PathLike, Paths, as_paths
from framekb.api.outputs import replacing
from framekb.api.training_setup import require_room
from framekb.ontology.annotation import Sentence
from framekb.ontology.errors import Report, warn
from framekb.pipeline.methods.table import method_named, method_names
from framekb.pipeline.model_writing import writing
from framekb.pipeline.parser import Parser

if TYPE_CHECKING:
    from framekb.pipeline.methods.system import Classical

NEURAL = "neural"
METHODS = tuple(method_names())
"""The classical methods. A frame method and a role method may also be joined by `+`."""


def fit(
    method: str, sentences: Iterable[Sentence], seed: int = 0, *, workers: int | None = None
) -> "Classical":
    """Train a classical method in memory. Sentences with no trees get the shipped parser's."""
    chosen = method_named(method)
    from framekb.pipeline.methods.lessons import Lessons
    from framekb.pipeline.methods.system import Classical

    return Classical.fit(chosen, Lessons(sentences, Parser(None, workers)), seed)


def train_classical(
    corpus: Paths,
    output: PathLike,
    method: str = "classical",
    *,
    lang: str = "",
    seed: int = 0,
    workers: int | None = None,
    report: Report = warn,
) -> "Classical":
    """Train a classical method on annotated files, and write a model folder."""
    from framekb.pipeline.methods import folder

    method_named(method)
    output = Path(output)
    require_room(output, "a classical model", folder.may_replace)
    sentences = [s for article in read_annotated(corpus, lang, report) for s in article.sentences]
    system = fit(method, sentences, seed, workers=workers)
    files = folder.contents(system.model, [path.name for path in as_paths(corpus)], sentences, seed)
    with writing(output):
        for name, content in files.items():
            with replacing(output / name) as stream:
                stream.write(content)
    return system
