"""Fine-tuning the neural parser on annotated corpora."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from framekb.api.annotated import read_articles
from framekb.api.inputs import PathLike, Paths, as_paths
from framekb.api.lexicon import Lexicon
from framekb.api.training_corpora import annotated_articles, distinct_paths, with_lemmas
from framekb.api.training_setup import needing_extra, starting_parser
from framekb.ontology.annotation import Sentence
from framekb.ontology.errors import Notice, Report, warn
from framekb.pipeline.parser import folder
from framekb.pipeline.parser.intake import Intake
from framekb.pipeline.training.tuning.settings import Settings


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
    output = Path(output)
    parser = starting_parser(model, output, workers)
    settings = Settings(epochs, frozen_layers=frozen_layers, device=device, seed=seed)
    sizes = {"batch_size": batch_size, "learning_rate": learning_rate}
    settings = replace(settings, **{name: x for name, x in sizes.items() if x is not None})
    settings.check()
    with needing_extra():
        from framekb.pipeline.training.tuning.run import Material, Materials, tune

    def annotated(path: Path, is_complete: bool = False) -> list[Material]:
        parts: dict[bool, list[Sentence]] = {}
        for article in annotated_articles(path, lang, report):
            parts.setdefault(is_complete and not article.exemplar, []).extend(article.sentences)
        return [Material(path.name, sentences, whole) for whole, sentences in parts.items()]

    def plain(path: Path) -> Material:
        articles = filter(None, map(Intake(report).admit, read_articles(path, "", report)))
        return Material(path.name, [sentence for a in articles for sentence in a.sentences])

    whole = {path.resolve() for path in as_paths(complete)}
    paths = distinct_paths([*as_paths(corpus), *as_paths(complete)])
    corpora = [own for path in paths for own in annotated(path, path.resolve() in whole)]
    sentences = [sentence for own in corpora for sentence in own.sentences]
    checks = [own for path in as_paths(dev or ()) for own in annotated(path)]
    texts = {sentence.text for sentence in sentences}
    if seen := sum(sentence.text in texts for own in checks for sentence in own.sentences):
        report(Notice("", f"dev sentences that are in the training data too: {seen:,}"))
    units = Lexicon.load(lexicon).units if lexicon else ()
    texts_to_keep = [plain(path) for path in as_paths(replay)]
    given = Materials(corpora, checks, texts_to_keep, with_lemmas(sentences, parser), units)
    return tune(parser.model, given, output, settings, progress, report)
