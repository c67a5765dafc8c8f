"""A network on its way through a recipe's stages.

A stage's files are named by a hash of all that led to them. So a finished stage is found again,
and a change to a recipe redoes only the stages that it bears on.
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from msgspec.structs import asdict, replace
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

from framekb.ontology.annotation import Sentence
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.parser.folder import Labels, Manifest, Tuning, read_manifest
from framekb.pipeline.parser.passages import LONGEST_WHOLE
from framekb.pipeline.parser.pieces import GROUP, Segmenter
from framekb.pipeline.training.checkpoint import Checkpoint, from_encoder
from framekb.pipeline.training.export import export
from framekb.pipeline.training.network import PIECE_TABLE
from framekb.pipeline.training.pretrained import Pretrained
from framekb.pipeline.training.recipe.file import Model, Role, Stage, roles_of
from framekb.pipeline.training.tuning.lessons import Lesson, Lessons
from framekb.pipeline.training.tuning.run import Material, Materials, announce, describe
from framekb.pipeline.training.tuning.settings import Settings
from framekb.pipeline.training.tuning.state import save_whole
from framekb.pipeline.training.tuning.trainer import Course, Progress, Trainer
from framekb.pipeline.training.tuning.tutor import Distiller, Tutor

Sources = Sequence[tuple[Role, Material]]


class School(NamedTuple):
    """What the stages of one run share."""

    folder: Path
    inventory: Labels
    labels: Labels
    """The `inventory`, and what the corpora add to it."""
    seed: int
    device: torch.device
    progress: Progress
    report: Report


def fetch_encoder(model: Model, location: str) -> Pretrained:
    """The encoder at `location` with the sizes of `model`, once it is known to be usable."""
    encoder = Pretrained(location)
    sizes = encoder.sizes
    if (model.layers or 0) > sizes.layers:
        raise FramekbError(f"{model.encoder} has {sizes.layers} layers; keep no more than that")
    if sizes.width % GROUP or sizes.positions < LONGEST_WHOLE + 2:
        raise FramekbError(
            f"{model.encoder} has width {sizes.width} and {sizes.positions} positions; name an "
            f"encoder with a multiple of {GROUP} and at least {LONGEST_WHOLE + 2} positions"
        )
    encoder.sizes = replace(
        sizes,
        layers=model.layers or sizes.layers,
        role_width=model.role_width,
        role_layers=model.role_layers,
        role_heads=model.role_heads,
    )
    return encoder


class Pupil:
    def __init__(self, name: str, encoder: Pretrained, school: School) -> None:
        """`name` is the encoder's in the manifest."""
        self._name, self._encoder, self._school = name, encoder, school
        self.run = digest(encoder.digest(), school.labels, school.seed)
        """A hash of all that its weights depend on."""
        self._stages: tuple[Tuning, ...] = ()
        self._weights: Path | None = None
        # Weights that do not fit are better found now than after the teacher's hours.
        self._checkpoint()

    def learn(
        self, name: str, stage: Stage, sources: Sources, teacher: "Pupil | None" = None
    ) -> None:
        """Go through a stage, or through what is left of it."""
        school, earlier = self._school, self._stages or (teacher._stages if teacher else ())
        sources = [own for own in sources if own[0] in roles_of(name) and stage.mix.get(own[0], 1)]
        roles, corpora = [role for role, _ in sources], [material for _, material in sources]
        settings = Settings(stage.epochs, stage.batch_size, stage.encoder_rate, seed=school.seed)
        given = Materials(corpora, (), (), [s for own in corpora for s in own.sentences], ())
        parent = self.run if self._stages else self._name
        known = school.labels if earlier else school.inventory
        record = describe(parent, given, known, school.labels, settings)
        announce(record, school.report)
        self.run = digest(self.run, teacher and teacher.run, stage, roles, record.data)
        file = school.folder / f"{name}-{self.run}.safetensors"
        state = file.with_suffix(".unfinished.safetensors")
        if file.exists():
            school.report(Notice(name, "finished earlier"))
        else:
            self._train(name, stage, settings, sources, teacher, file, state)
        state.unlink(missing_ok=True)
        options = asdict(stage)
        options |= {f"mix.{role}": times for role, times in options.pop("mix").items()}
        options |= {"stage": name, "encoder": self._name, "seed": school.seed, "run": self.run}
        self._weights = file
        self._stages = (*earlier, replace(record, settings=options, steps=_steps(file)))

    def export(self, sample: Sequence[Sentence], output: Path) -> Manifest:
        """Write the model folder, unless it is there already."""
        try:
            if (manifest := read_manifest(output)).tunings == self._stages:
                return manifest
        except FramekbError:
            pass
        self._school.report(Notice("export", f"writing {output}"))
        return export(self._checkpoint(), sample, output, stages=self._stages)

    def _checkpoint(self) -> Checkpoint:
        """The network after its last finished stage. It always comes from disk, resumed or not."""
        torch.manual_seed(self._school.seed)
        start = from_encoder(self._encoder, self._encoder.sizes, self._school.labels)
        if self._weights:
            table = start.network.get_parameter(PIECE_TABLE)
            start.network.load_state_dict(load_file(self._weights) | {PIECE_TABLE: table})
        return start._replace(encoder=self._name)

    def _train(
        self,
        name: str,
        stage: Stage,
        settings: Settings,
        sources: Sources,
        teacher: "Pupil | None",
        file: Path,
        state: Path,
    ) -> None:
        school, device = self._school, self._school.device
        if not (lessons := self._lessons(stage, sources)):
            raise FramekbError(f"{name}.mix leaves no sentence to learn from; raise a number in it")
        plan = f"{len(lessons):,} sentences an epoch, {settings.steps(len(lessons)):,} steps"
        school.report(Notice(name, f"{plan}, on {device}"))
        halved = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        tutor = (
            Distiller(teacher._checkpoint(), device, halved) if teacher else Tutor(device, halved)
        )
        network, pace = self._checkpoint().network, stage.head_rate / stage.encoder_rate
        trainer = Trainer(network, {}, tutor, settings, pace, stage.weight_decay)
        steps = trainer.run(
            Course(lessons, (), ()), state, self.run, school.progress, school.report
        )
        weights = network.cpu().state_dict()
        del weights[PIECE_TABLE]
        save_whole(weights, file, {"steps": str(steps)})

    def _lessons(self, stage: Stage, sources: Sources) -> list[Lesson]:
        """An epoch. A fraction in the mix stands for one sample, the same in every epoch."""
        labels, random = self._school.labels, Random(self._school.seed)
        segment = Segmenter(self._encoder.vocabulary)
        teach = Lessons(labels, labels, segment, self._encoder.sizes.positions)
        lessons: list[Lesson] = []
        for role, material in sources:
            own = [
                lesson
                for sentence in material.sentences
                for lesson in teach(sentence, material.complete, named=role == "names")
            ]
            times, share = divmod(stage.mix.get(role, 1), 1)
            lessons += own * int(times) + random.sample(own, round(share * len(own)))
        return lessons


def _steps(file: Path) -> int:
    try:
        with safe_open(file, "pt") as weights:
            return int((weights.metadata() or {})["steps"])
    except (SafetensorError, KeyError, ValueError) as error:
        raise FramekbError(f"{file} is damaged ({error}); delete it to redo its stage") from error
