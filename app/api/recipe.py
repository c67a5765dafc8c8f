"""Training a model from bare encoders, as a recipe file says."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from framekb.api.inputs import PathLike
from framekb.api.training_setup import needing_extra, require_room
from framekb.ontology.annotation import Article
from framekb.ontology.errors import Report, warn
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.folder import LABELS, NAMES, SHIPPED, Labels, Manifest, read_compressed
from framekb.pipeline.training import SAMPLE
from framekb.pipeline.training.recipe.file import read_recipe
from framekb.pipeline.training.tuning.labels import with_frames
from framekb.pipeline.transfer.aligner import Aligner
from framekb.pipeline.transfer.projector import Projector

STAGES = "recipe-stages"
"""The folder, inside the output, that keeps each stage's result."""


def train_recipe(
    recipe: PathLike,
    output: PathLike,
    *,
    device: str = "",
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    report: Report = warn,
) -> Manifest:
    """Train a teacher, project parallel text with it, distil it, and write a model folder.

    `progress` counts the steps, or pairs, of one stage after another. After an interruption the
    same call goes on, and after a change to the recipe it redoes only what the change bears on.
    """
    plan, home, output = read_recipe(Path(recipe)), Path(recipe).parent, Path(output)
    require_room(output, "a recipe's run", lambda folder: (folder / STAGES).is_dir())
    with needing_extra():
        from framekb.api.recipe_corpora import projected, read_corpora
        from framekb.pipeline.training.calibration import draw
        from framekb.pipeline.training.recipe.pupil import Pupil, School, fetch_encoder
        from framekb.pipeline.training.tuning.run import explained
        from framekb.pipeline.training.tuning.tutor import choose_device

    def located(encoder: str) -> str:
        return str(home / encoder) if (home / encoder).is_dir() else encoder

    place, models = choose_device(device), (plan.teacher, plan.student)
    encoders = [fetch_encoder(model, located(model.encoder)) for model in models]
    links = plan.projection.aligner if plan.projection else None
    aligner = Aligner(Parser(workers=workers), links and located(links))
    sources, parallel = read_corpora(plan, home, report)
    inventory = _inventory()
    labels = with_frames(
        inventory, (instance for _, own in sources for s in own.sentences for instance in s.frames)
    )
    school = School(output / STAGES, inventory, labels, plan.seed, place, progress, report)
    teacher, student = (Pupil(m.encoder, e, school) for m, e in zip(models, encoders, strict=True))
    # Exemplars would swamp the sample, and the model will read running text.
    running = [s for role, own in sources if role != "partial" for s in own.sentences]
    running += (pair.target for _, pairs in parallel for pair in pairs)
    articles = (
        Article("", "", lang, sentences=tuple(s for s in running if s.lang == lang))
        for lang in {sentence.lang for sentence in running}
    )
    sample = draw(articles, SAMPLE, lambda notice: None)

    def projector() -> Projector:
        teacher.export(sample, model := school.folder / f"teacher-{teacher.run}")
        # Thousands of pairs are no translations. Their number is reported, and not each one.
        return Projector(Parser(model, workers), aligner, lambda notice: None)

    with explained(school.folder, place):
        teacher.learn("teaching", plan.teaching, sources)
        if plan.projection:
            sources += projected(parallel, plan.projection, teacher.run, projector, school)
            teacher.learn("projection", plan.projection, sources)
        student.learn("distilling", plan.distilling, sources, teacher)
        if plan.finishing:
            student.learn("finishing", plan.finishing, sources, teacher)
        return student.export(sample, output)


def _inventory() -> Labels:
    """FrameNet's frames, roles and units and the tag sets, which the shipped model lists."""
    labels = read_compressed(SHIPPED / LABELS, Labels)
    tags = {name: labels.tags[name] for name in (NAMES, *labels.word_tags())}
    return replace(labels, tags=tags, lexicon=[unit for unit in labels.lexicon if not unit.induced])
