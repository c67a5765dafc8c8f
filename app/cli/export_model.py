from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Inputs
from framekb.cli.terminal import Notices, say
from framekb.pipeline.training import ENCODER, SAMPLE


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
    ] = SAMPLE,
) -> None:
    """Turn trained weights into a model folder for --model.

    The weights are rounded to integers so as to serve text like the files given, so give some in
    every language that the model will read. It needs the `train` extra.

    Example: framekb export-model run/ news/*.jsonl --output my-model
    """
    from framekb.api import model_export

    notices = Notices()
    manifest = model_export.export_model(
        run, inputs, output, encoder=encoder, sample=sample, report=notices
    )
    say(f"Wrote model {manifest.name} to {output}: {sum(manifest.sizes.values()):,} bytes.")
    notices.exit()
