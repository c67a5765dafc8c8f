from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Inputs
from framekb.cli.terminal import Notices, say
from framekb.ontology.errors import FramekbError

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@reads_text
def export_model(
    run: Annotated[
        Path, Argument(metavar="RUN", help="A folder with weights.safetensors and labels.json.xz.")
    ],
    inputs: Inputs,
    output: Annotated[Path, Option(metavar="DIR", help="The model folder to write.")],
    encoder: Annotated[
        str, Option(metavar="NAME_OR_DIR", help="The model whose word pieces the weights use.")
    ] = ENCODER,
    sample: Annotated[
        int, Option(min=1, metavar="N", help="Sentences of each language to calibrate on.")
    ] = 160,
) -> None:
    """Turn trained weights into a model folder for --model.

    The weights are rounded to integers so as to serve text like the files given, so give some in
    every language that the model will read. It needs the `train` extra.

    Example: framekb export-model run/ news/*.jsonl --output my-model
    """
    try:
        from framekb.pipeline.training.calibration import draw
        from framekb.pipeline.training.checkpoint import from_training
        from framekb.pipeline.training.export import export
    except ModuleNotFoundError as error:
        raise FramekbError(
            f"Exporting a model needs {error.name}. Run: pip install 'framekb[train]'"
        ) from error
    from framekb.pipeline.formats.files import find_files, read_file

    notices = Notices()
    checkpoint = from_training(run, encoder)
    articles = (a for file in find_files(inputs, notices) for a in read_file(file, notices))
    sentences = draw(articles, sample, notices)
    say(f"Calibrating on {len(sentences):,} sentences.")
    manifest = export(checkpoint, sentences, output)
    say(f"Wrote model {manifest.name} to {output}: {sum(manifest.sizes.values()):,} bytes.")
    notices.exit()
