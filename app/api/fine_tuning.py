"""Fine-tuning the neural parser on annotated corpora."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from framekb.api.annotated import analysed, read_annotated, read_articles
from framekb.api.inputs import PathLike, Paths, as_paths
from framekb.api.lexicon import Lexicon
from framekb.api.models import model_folder
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.errors import FramekbError, Notice, Report, warn
from framekb.pipeline.lexicon.lemmas import names_its_unit
from framekb.pipeline.parser import Parser, folder
from framekb.pipeline.parser.intake import Intake
from framekb.pipeline.parser.text import is_readable
from framekb.pipeline.training.tuning.settings import STATE, Settings


def fine_tune(
    corpus: Paths,
    output: PathLike,
    *,
    complete: Paths = (),
    dev: Paths | None = None,
    replay: Paths = (),
    lexicon: PathLike | None = None,
    model: PathLike | None = None,
    lang: str = "",
    epochs: float | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    frozen_layers: int | None = None,
    device: str = "",
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    report: Report = warn,
) -> folder.Manifest:
    """Train the shipped model, or `model`, further, and write a model folder.

    Only the corpora named as `complete` teach where targets are not. `replay` is plain text on
    which the model must stay as it was. `lexicon` adds units to those of the corpora. After an
    interruption, the same call goes on.
    """
    parser, output = Parser(None if model is None else model_folder(model), workers), Path(output)
    settings = Settings(epochs, frozen_layers=frozen_layers, device=device, seed=seed)
    sizes = {"batch_size": batch_size, "learning_rate": learning_rate}
    settings = replace(settings, **{name: x for name, x in sizes.items() if x is not None})
    settings.check()
    require_room(output, parser.model)
    try:
        from framekb.pipeline.training.tuning.run import Material, Materials, tune
    except ModuleNotFoundError as error:
        raise FramekbError(
            f"Fine-tuning needs {error.name}. Run: pip install 'framekb[train]'"
        ) from error

    def annotated(path: Path, is_complete: bool = False) -> list[Material]:
        parts: dict[bool, list[Sentence]] = {}
        for article in annotated_articles(path, lang, report):
            parts.setdefault(is_complete and not article.exemplar, []).extend(article.sentences)
        return [Material(path.name, sentences, whole) for whole, sentences in parts.items()]

    def plain(path: Path) -> Material:
        articles = filter(None, map(Intake(report).admit, read_articles(path, "", report)))
        return Material(path.name, [sentence for a in articles for sentence in a.sentences])

    whole = {path.resolve() for path in as_paths(complete)}
    paths = {path.resolve(): path for path in (*as_paths(corpus), *as_paths(complete))}
    if not paths:
        raise FramekbError("there is nothing to train on; name a file of annotated sentences")
    corpora = [own for key, path in paths.items() for own in annotated(path, key in whole)]
    sentences = [sentence for own in corpora for sentence in own.sentences]
    checks = [own for path in as_paths(dev or ()) for own in annotated(path)]
    texts = {sentence.text for sentence in sentences}
    if seen := sum(sentence.text in texts for own in checks for sentence in own.sentences):
        report(Notice("", f"dev sentences that are in the training data too: {seen:,}"))
    units = Lexicon.load(lexicon).units if lexicon else ()
    texts_to_keep = [plain(path) for path in as_paths(replay)]
    given = Materials(corpora, checks, texts_to_keep, with_lemmas(sentences, parser), units)
    return tune(parser.model, given, output, settings, progress, report)


def require_room(output: Path, parent: Path) -> None:
    """Only an empty folder, an unfinished run or an earlier fine-tuned model is written over."""
    if output.resolve() == parent.resolve():
        raise FramekbError(f"{output} is the model to start from; name a new folder")
    if output.resolve() == folder.SHIPPED.resolve():
        raise FramekbError(f"{output} is the shipped model; name a new folder")
    if not output.exists() or any(output.glob(f"{Path(STATE).stem}.*")):
        return
    try:
        free = not any(output.iterdir()) or bool(folder.read_manifest(output).tunings)
    except (OSError, FramekbError):
        free = False
    if not free:
        raise FramekbError(f"{output} holds something other than a tuned model; name a new folder")


def annotated_articles(path: Path, lang: str, report: Report) -> list[Article]:
    articles = list(readable(read_annotated(path, lang, report), path, report))
    if not any(s.frames or s.names or s.words for a in articles for s in a.sentences):
        raise FramekbError(f"{path} marks no frames, names or trees; give annotated sentences")
    return articles


def readable(articles: Iterable[Article], path: Path, report: Report) -> Iterator[Article]:
    """The articles with a language for each sentence, less those in a script with no pieces."""
    intake, unreadable = Intake(lambda notice: None), 0
    for article in articles:
        bare = (intake.admit(article) or article).sentences
        pairs = zip(article.sentences, bare, strict=True)
        kept = tuple(replace(s, lang=own.lang) for s, own in pairs if is_readable(s.text))
        unreadable += len(bare) - len(kept)
        if kept:
            yield replace(article, sentences=kept)
    if unreadable:
        message = f"sentences in a script other than Latin or Hangul: {unreadable:,}"
        report(Notice(str(path), message, skipped=True))


def with_lemmas(sentences: list[Sentence], parser: Parser) -> list[Sentence]:
    """Parsing is costly, and only a unit that nobody named needs its target's lemma."""
    named = [s for s in sentences if all(map(names_its_unit, s.frames))]
    others = (
        Article("", "", sentences=(s,)) for s in sentences if not all(map(names_its_unit, s.frames))
    )
    return named + [own.sentences[0] for own in analysed(others, parser, lambda notice: None)]
