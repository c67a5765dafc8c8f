"""A whole fine-tuning: from a model folder and corpora to another model folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from msgspec.structs import asdict, replace

from framekb.ontology.annotation import Sentence
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.lexicon.units import Unit
from framekb.pipeline.model_writing import writing
from framekb.pipeline.parser.folder import Corpus, Labels, Manifest, Tuning, read_manifest
from framekb.pipeline.parser.pieces import Segmenter
from framekb.pipeline.training.checkpoint import from_model
from framekb.pipeline.training.export import Parent, export
from framekb.pipeline.training.tuning.growth import grow
from framekb.pipeline.training.tuning.labels import with_frames, with_listed, with_units
from framekb.pipeline.training.tuning.lessons import Lessons
from framekb.pipeline.training.tuning.replay import replay_text
from framekb.pipeline.training.tuning.settings import STATE, TUNED_LAYERS_ON_CPU, Settings
from framekb.pipeline.training.tuning.teacher import Teacher
from framekb.pipeline.training.tuning.trainer import Course, Progress, Trainer, frozen_names
from framekb.pipeline.training.tuning.tutor import choose_device

_MADE_UP_SENTENCES = 8000
"""Until there are so many, each step gets fresh replay text."""
_CALIBRATION_SENTENCES = 80
"""From the corpus, and as many from the replay text."""
_DEV_SENTENCES = 500
_LABELS_SHOWN = 10


class Material(NamedTuple):
    """The sentences of one file. Each has its language."""

    name: str
    sentences: Sequence[Sentence]
    complete: bool = False

    def record(self) -> Corpus:
        return Corpus(self.name, len(self.sentences), digest(self.sentences), self.complete)


class Materials(NamedTuple):
    corpora: Sequence[Material]
    dev: Sequence[Material]
    replay: Sequence[Material]
    parsed: Sequence[Sentence]
    """The corpora's sentences, with the parser's words where a unit's name must be found."""
    units: Sequence[Unit]


def tune(
    model: Path,
    given: Materials,
    output: Path,
    settings: Settings,
    progress: Progress,
    report: Report,
) -> Manifest:
    parent = read_manifest(model)
    device, frozen = _placement(settings, parent.architecture.layers)
    settings = replace(settings, device=device.type, frozen_layers=frozen)
    start = from_model(model)
    old, random = start.network.labels, Random(settings.seed)
    labels = with_frames(old, (instance for s in given.parsed for instance in s.frames))
    labels, once = with_units(labels, given.parsed)
    labels = with_listed(labels, given.units)
    if untaught := sorted({unit.frame for unit in given.units} - set(labels.frames)):
        message = f"frames of the lexicon that no sentence shows: {_some(untaught)}"
        report(Notice("", f"{message}; annotate examples of them", skipped=True))
    teach = Lessons(old, labels, Segmenter(start.vocabulary), parent.architecture.positions)
    lessons = [x for c in given.corpora for s in c.sentences for x in teach(s, c.complete, once)]
    if not lessons:
        raise FramekbError(f"found no words in {given.corpora[0].name}; give annotated sentences")

    wanted = settings.steps(len(lessons)) * settings.batch_size // 2
    replay = [sentence for material in given.replay for sentence in material.sentences]
    replay = random.sample(replay, min(len(replay), wanted))
    # The user's text may be in one language, so it is never more than half.
    made_up = len(replay) or min(wanted, _MADE_UP_SENTENCES)
    replay += islice(replay_text(old, settings.seed), max(made_up, _CALIBRATION_SENTENCES))
    dev = [sentence for material in given.dev for sentence in material.sentences]
    dev = random.sample(dev, min(len(dev), _DEV_SENTENCES))
    course = Course(lessons, *([x for s in own for x in teach(s)] for own in (replay, dev)))

    tuning = describe(parent.name, given, old, labels, settings)
    announce(tuning, report)
    network, new_rows = grow(start.network, labels)
    trainer = Trainer(network, new_rows, Teacher(start.network, model, frozen, device), settings)
    with explained(output, device):
        steps = trainer.run(course, output / STATE, digest(tuning, labels), progress, report)
        sample = [
            sentence
            for own in (given.parsed, replay)
            for sentence in random.sample(own, min(len(own), _CALIBRATION_SENTENCES))
        ]
        origin = Parent(model, frozen_names(frozen), replace(tuning, steps=steps))
        manifest = export(start._replace(network=network.cpu()), sample, output, origin)
    (output / STATE).unlink(missing_ok=True)
    return manifest


@contextmanager
def explained(output: Path, device: torch.device) -> Iterator[None]:
    """Makes `output`, and gives a remedy for what may run out during training."""
    try:
        with writing(output):
            yield
    except torch.OutOfMemoryError as error:
        raise FramekbError(f"{device} is out of memory; give a smaller batch size") from error


def _placement(settings: Settings, layers: int) -> tuple[torch.device, int]:
    """The device, and the number of frozen layers."""
    device = choose_device(settings.device)
    frozen = settings.frozen_layers
    if frozen is None:
        frozen = max(layers - TUNED_LAYERS_ON_CPU, 0) if device.type == "cpu" else 0
    if not 0 <= frozen <= layers:
        raise FramekbError(f"cannot freeze {frozen} layers; give a number from 0 to {layers}")
    return device, frozen


def describe(parent: str, given: Materials, old: Labels, new: Labels, settings: Settings) -> Tuning:
    had = dict(zip(old.frames, map(len, old.roles), strict=True))
    roles = zip(new.frames, new.roles, strict=True)
    units = {(unit.lang, unit.lu, unit.frame) for unit in new.lexicon[len(old.lexicon) :]}
    return Tuning(
        parent=parent,
        data=[material.record() for material in given.corpora],
        dev=[material.record() for material in given.dev],
        replay=[material.record() for material in given.replay],
        languages=sorted({sentence.lang for sentence in given.parsed}),
        new_frames=new.frames[len(old.frames) :],
        new_elements={frame: added for frame, own in roles if (added := own[had.get(frame, 0) :])},
        new_units=dict(Counter(lang for lang, _, _ in sorted(units))),
        settings=asdict(settings),
        steps=0,
    )


def announce(tuning: Tuning, report: Report) -> None:
    """A misspelt label would become a new one, so the user sees them before the long wait."""
    elements = [f"{frame}.{name}" for frame, own in tuning.new_elements.items() for name in own]
    for kind, names in (("frames", tuning.new_frames), ("elements", elements)):
        if names:
            report(Notice("", f"new {kind}: {_some(names)}"))


def _some(names: list[str]) -> str:
    more = len(names) - _LABELS_SHOWN
    return ", ".join(names[:_LABELS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
