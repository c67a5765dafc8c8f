"""Turning weights that were trained elsewhere into a model folder."""

from pathlib import Path

from framekb.api.annotated import read_articles
from framekb.api.inputs import PathLike, Paths
from framekb.api.training_setup import needing_extra, require_room
from framekb.ontology.errors import Notice, Report, warn
from framekb.pipeline.parser.folder import Manifest, read_manifest
from framekb.pipeline.training import ENCODER, SAMPLE


def export_model(
    run: PathLike,
    text: Paths,
    output: PathLike,
    *,
    encoder: str = ENCODER,
    sample: int = SAMPLE,
    report: Report = warn,
) -> Manifest:
    """Round the weights in `run` to integers, calibrating on `sample` sentences a language."""
    require_room(Path(output), "a model", read_manifest)
    with needing_extra():
        from framekb.pipeline.training.calibration import draw
        from framekb.pipeline.training.checkpoint import from_training
        from framekb.pipeline.training.export import export

    checkpoint = from_training(Path(run), encoder)
    sentences = draw(read_articles(text, "", report), sample, report)
    report(Notice("", f"calibrating on {len(sentences):,} sentences"))
    return export(checkpoint, sentences, Path(output))
