"""Scoring frame parsers side by side: model folders, methods trained on the spot, and files."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from framekb.api.annotated import analysed, read_annotated
from framekb.api.inputs import PathLike, Paths, as_paths
from framekb.api.models import SHIPPED_NAME, model_folder
from framekb.api.parsing import load_system
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report, warn
from framekb.pipeline.evaluation.ambiguity import Senses
from framekb.pipeline.evaluation.comparison import Evaluation, compare
from framekb.pipeline.evaluation.corpus import make_folds, read_gold, require_same_texts
from framekb.pipeline.evaluation.scorecard import Scorecard
from framekb.pipeline.formats.records import language_code
from framekb.pipeline.methods.folder import is_classical, read_card
from framekb.pipeline.methods.lessons import Lessons
from framekb.pipeline.methods.system import Classical
from framekb.pipeline.methods.table import method_named
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.folder import read_manifest
from framekb.pipeline.transfer.pairing import read_sentences


def evaluate_frames(
    gold: PathLike,
    *,
    models: Paths = (),
    methods: str | Iterable[str] = (),
    train: Paths = (),
    predicted: PathLike | None = None,
    folds: int | None = None,
    seed: int = 0,
    lang: str = "",
    workers: int | None = None,
    report: Report = warn,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Evaluation]:
    """Score each model, method and `predicted` file, or else the shipped model, under its name.

    A method is trained on `train`, and with `folds` on the other folds of `gold` as well.
    """
    folders, corpora = as_paths(models), as_paths(train)
    methods = [methods] if isinstance(methods, str) else list(methods)
    if not (folders or methods or predicted):
        folders = [Path(SHIPPED_NAME)]
    names = [*map(str, folders), *methods, *([str(predicted)] if predicted else [])]
    _check_options(names, methods, can_train=bool(corpora) or folds is not None)
    systems = {str(folder): load_system(model_folder(folder), workers) for folder in folders}

    everything = read_gold(Path(gold), report)
    marks = {Path(gold).name, digest([own.sentence for own in everything])}
    for folder in folders:
        if marks & _learned_from(model_folder(folder)):
            message = f"it learned from a file with the name or the content of {gold}"
            report(Notice(str(folder), f"{message}; if that is the same, its scores are too high"))
    # A sentence with no frames was never annotated, so it shows nothing.
    tests = [own for own in everything if own.sentence.frames]
    parts = [list(range(len(tests)))] if folds is None else make_folds(tests, folds)
    answers = []
    if predicted:
        found = [placed.sentence for placed in read_sentences(Path(predicted), report)]
        texts = [own.sentence.text for own in everything]
        require_same_texts(Path(gold), texts, Path(predicted), [s.text for s in found])
        answers = [s for s, own in zip(found, everything, strict=True) if own.sentence.frames]
    articles = read_annotated(corpora, lang, report) if corpora else ()
    lessons = [sentence for article in articles for sentence in article.sentences]

    parser = Parser(workers=workers) if systems or methods else None
    sentences = with_trees([own.sentence for own in tests], lang, parser, report)
    tests = [own._replace(sentence=s) for own, s in zip(tests, sentences, strict=True)]
    _warn_of_overlap(sentences, parts if methods else [], lessons, report)
    senses = Senses([*sentences, *lessons])
    choices = [senses.choices(sentence) for sentence in sentences]
    cards = {name: Scorecard(tests, choices) for name in names}

    done, total = 0, (len(systems) + len(methods)) * len(parts)
    progress(done, total)
    lessons = with_trees(lessons, lang, parser if methods else None, report)
    for part in parts:
        held_out = set(part)
        others = [sentence for index, sentence in enumerate(sentences) if index not in held_out]
        shared = Lessons([*lessons, *others], parser) if parser and methods else None
        trained = ((m, Classical.fit(method_named(m), shared, seed)) for m in methods if shared)
        for name, system in chain(systems.items(), trained):
            cards[name].examine(system, part)
            progress(done := done + 1, total)
    for index, answer in enumerate(answers):
        cards[str(predicted)].mark(index, answer)
    return compare(cards, parts)


def _check_options(names: Sequence[str], methods: Sequence[str], *, can_train: bool) -> None:
    [(name, uses)] = Counter(names).most_common(1)
    if uses > 1:
        raise FramekbError(f"{name!r} is named {uses} times; name each model and method once")
    for method in methods:
        method_named(method)
    if methods and not can_train:
        raise FramekbError("a method needs sentences to learn from; give --train FILE or --folds K")


def _learned_from(folder: Path) -> set[str]:
    """What a model folder records of its training files: their names, and perhaps digests."""
    if is_classical(folder):
        return set(read_card(folder).data.files)
    corpora = (corpus for tuning in read_manifest(folder).tunings for corpus in tuning.data)
    return {mark for corpus in corpora for mark in (Path(corpus.name).name, corpus.digest)}


def with_trees(
    sentences: Sequence[Sentence], lang: str, parser: Parser | None, report: Report
) -> list[Sentence]:
    """Trees that the corpus has are kept."""
    lang = language_code(lang)
    articles = (
        Article(f"sentence {number}", s.text, sentences=(replace(s, lang=s.lang or lang, start=0),))
        for number, s in enumerate(sentences, 1)
    )
    return [article.sentences[0] for article in analysed(articles, parser, report)]


def _warn_of_overlap(
    tests: Sequence[Sentence],
    folds: Sequence[Sequence[int]],
    lessons: Sequence[Sentence],
    report: Report,
) -> None:
    def warn_of(seen: Sequence[Sentence], where: str) -> None:
        if seen:
            message = f"{len(seen):,} of {len(tests):,} test sentences are also in {where}"
            report(Notice("", f"{message}, such as {seen[0].text[:40]!r}; the scores are too high"))

    def key(sentence: Sentence) -> str:
        return "".join(sentence.text.split()).casefold()

    known = {key(sentence) for sentence in lessons if sentence.frames}
    warn_of([sentence for sentence in tests if key(sentence) in known], "the training data")
    homes = Counter(text for fold in folds for text in {key(tests[index]) for index in fold})
    warn_of([sentence for sentence in tests if homes[key(sentence)] > 1], "another fold")
