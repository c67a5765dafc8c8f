"""Train and score every classical method in three languages, as Markdown tables.

Each result is saved as it is made, and a saved one is not made again. Without --projected, the
English-Korean bitext is projected first, which takes 11 minutes of one core.

python benchmarks/methods.py DATA [--results DIR] [--projected FILE] [--only NAME...]
"""

import argparse
import lzma
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import TypeVar

import msgspec
from measuring import heading, row

from framekb.api.annotated import read_annotated
from framekb.api.frame_evaluation import with_trees
from framekb.api.models import SHIPPED_NAME
from framekb.api.projection import project
from framekb.ontology.annotation import Sentence
from framekb.ontology.errors import warn
from framekb.pipeline.evaluation.ambiguity import Senses
from framekb.pipeline.evaluation.corpus import read_gold
from framekb.pipeline.evaluation.scorecard import Scorecard
from framekb.pipeline.evaluation.scores import Scores
from framekb.pipeline.methods.lessons import Lessons
from framekb.pipeline.methods.system import Classical
from framekb.pipeline.methods.table import method_named, method_names
from framekb.pipeline.parser import Parser
from framekb.pipeline.systems import Given, NeuralSystem, System

CORPORA = {"en": "framenet/", "ko": "frames/ko.", "lv": "frames/lv."}
FRAMES, AMBIGUOUS = "gold targets: frames", "gold targets: ambiguous"
COLUMNS = {
    "en frames": FRAMES,
    "en ambiguous": AMBIGUOUS,
    "en roles": "gold frames: roles",
    "en frames from text": "end to end: frames",
    "en roles from text": "end to end: roles",
    "ko frames": FRAMES,
    "ko ambiguous one-word": f"{AMBIGUOUS} one-word",
    "ko roles": "gold frames: roles",
    "lv frames": FRAMES,
    "lv ambiguous": AMBIGUOUS,
    "lv roles by head": "gold frames: roles by head",
}
PROJECTED = "projected"
PROJECTED_METHODS = ("random", "most-frequent", "logistic")

Made = TypeVar("Made")


class Result(msgspec.Struct, frozen=True):
    scores: Scores
    seconds: float | None


def timed(make: Callable[[], Made]) -> tuple[Made, float]:
    start = time.process_time()
    return make(), time.process_time() - start


def sentences_in(corpus: Path) -> list[Sentence]:
    return [s for own in read_annotated(corpus, "", warn) for s in own.sentences if s.frames]


class Trainer:
    """Methods share what they draw from the corpus, and each is charged for all that it uses."""

    def __init__(self, sentences: Sequence[Sentence], parser: Parser) -> None:
        self._lessons, self._common = timed(lambda: Lessons(sentences, parser))
        self._phrases = cache(lambda reach: timed(lambda: self._lessons.phrases(reach))[1])
        self._vectors = cache(lambda: timed(lambda: self._lessons.vectors)[1])

    def fit(self, name: str) -> tuple[System, float]:
        method, shared = method_named(name), self._common
        shared += self._phrases(method.roles.reach) if method.roles else 0
        shared += self._vectors() if method.frames.context else 0
        system, own = timed(lambda: Classical.fit(method, self._lessons, 0))
        return system, shared + own


class Language:
    """Its two splits, which are parsed once."""

    def __init__(self, data: Path, lang: str, parser: Parser) -> None:
        self._lang, self._parser = lang, parser
        train, test = (data / f"{CORPORA[lang]}{split}.jsonl.xz" for split in ("train", "test"))
        gold = [own for own in read_gold(test, warn) if own.sentence.frames]
        tests = with_trees([own.sentence for own in gold], lang, parser, warn)
        self._gold = [own._replace(sentence=s) for own, s in zip(gold, tests, strict=True)]
        self._train = with_trees(sentences_in(train), lang, parser, warn)
        self._choices = list(map(Senses([*tests, *self._train]).choices, tests))

    @cached_property
    def _trainer(self) -> Trainer:
        return Trainer(self._train, self._parser)

    def result(self, name: str, trainer: Trainer | None = None) -> Result:
        # Only the English gold marks enough of its targets to score a system on plain text.
        settings: list[Given] = ["nothing"] if self._lang == "en" else []
        system: System
        if name == SHIPPED_NAME:
            system, seconds = NeuralSystem(self._parser), None
            settings += ["targets", "frames"]
        else:
            system, seconds = (trainer or self._trainer).fit(name)
            method = method_named(name)
            settings += [] if name.startswith("roles-") else ["targets"]
            settings += ["frames"] if method.roles or method.frames.constructions else []
        card = Scorecard(self._gold, self._choices)
        card.examine(system, range(len(self._gold)), settings)
        return Result(card.scores(), seconds)


def projected_korean(data: Path) -> list[Sentence]:
    with lzma.open(data / "bitext" / "en-ko.tsv.xz", "rt", encoding="utf-8") as lines:
        english, korean = zip(*(line.rstrip("\n").split("\t") for line in lines), strict=True)
    return [own.target for own in project(english, korean, lang="ko", source_lang="en")]


def measure(data: Path, folder: Path, names: Sequence[str], projected: Path | None) -> None:
    parser = Parser(workers=1)

    @cache
    def language(lang: str) -> Language:
        return Language(data, lang, parser)

    @cache
    def on_projected() -> Trainer:
        return Trainer(sentences_in(projected) if projected else projected_korean(data), parser)

    runs = [(corpus, name) for corpus in CORPORA for name in names]
    for corpus, name in runs + [(PROJECTED, name) for name in PROJECTED_METHODS if name in names]:
        if not (file := folder / f"{corpus}.{name}.json").exists():
            lang, trainer = ("ko", on_projected()) if corpus == PROJECTED else (corpus, None)
            file.write_bytes(msgspec.json.encode(language(lang).result(name, trainer)))
            print(f"saved {file}", file=sys.stderr)


def saved(folder: Path, corpus: str, name: str) -> Result:
    file = folder / f"{corpus}.{name}.json"
    return (
        msgspec.json.decode(file.read_bytes(), type=Result) if file.exists() else Result({}, None)
    )


def f1(result: Result, measure: str) -> str:
    score = result.scores.get(measure)
    return f"{score.f1:.1f}" if score and score.predicted else ""


def method_row(folder: Path, name: str) -> list[str]:
    results = {lang: saved(folder, lang, name) for lang in CORPORA}
    cells = (f1(results[column.split()[0]], measure) for column, measure in COLUMNS.items())
    seconds = ("-" if own.seconds is None else f"{own.seconds:.0f}" for own in results.values())
    return [f"`{name}`", *cells, " / ".join(seconds)]


def projection_row(folder: Path, corpus: str, name: str) -> list[str]:
    result, answered = saved(folder, corpus, name), "gold targets: answered"
    scores = result.scores
    coverage = f"{100 * scores[answered].gold / scores[FRAMES].gold:.1f}" if scores else ""
    cells = (f1(result, m) for m in (FRAMES, answered, AMBIGUOUS, f"{AMBIGUOUS}, answered"))
    return ["Projected" if corpus == PROJECTED else "Gold", f"`{name}`", coverage, *cells]


def main() -> None:
    names = [*method_names(), SHIPPED_NAME]
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path, help="the folder of framenet/, frames/ and bitext/")
    options.add_argument("--results", type=Path, default=Path("build/methods"))
    options.add_argument("--projected", type=Path, help="Korean, from `framekb project`")
    options.add_argument("--only", nargs="*", choices=names, default=names, metavar="NAME")
    given = options.parse_args()
    folder = given.results
    folder.mkdir(parents=True, exist_ok=True)
    measure(given.data, folder, given.only, given.projected)
    heading("Method", *COLUMNS, f"Training, s: {' / '.join(CORPORA)}")
    for name in names:
        row(method_row(folder, name))
    heading("Trained on", "Method", "Coverage", "Frames", "If covered", "Ambiguous", "If covered")
    for corpus, name in product((PROJECTED, "ko"), PROJECTED_METHODS):
        row(projection_row(folder, corpus, name))


if __name__ == "__main__":
    main()
