"""`framekb train`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Lang, Workers
from framekb.cli.progress import progress_bar
from framekb.cli.terminal import Notices, harmless, say
from framekb.ontology.errors import FramekbError


@reads_text
def train(
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The model folder to write.")
    ],
    corpus: Annotated[
        list[Path] | None,
        Argument(metavar="[CORPUS]...", help="Annotated sentences, in any corpus format."),
    ] = None,
    recipe: Annotated[
        Path | None,
        Option(metavar="FILE", help="Train from bare encoders as this TOML file says, no CORPUS."),
    ] = None,
    method: Annotated[
        str,
        Option(metavar="NAME", help="neural, classical, or one of the papers' (docs/methods.md)."),
    ] = "neural",
    only: Annotated[
        str,
        Option(metavar="PART", help="Neural: lexicon or names. All else stays as it is."),
    ] = "",
    dev: Annotated[
        Path | None, Option(metavar="FILE", help="Neural: held-out sentences, to stop on.")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="For chance.")] = 0,
    complete: Annotated[
        list[Path],
        Option(metavar="FILE", help="Neural: a corpus that marks every target of its sentences."),
    ] = [],  # noqa: B006
    replay: Annotated[
        list[Path], Option(metavar="FILE", help="Neural: plain text to go on parsing as before.")
    ] = [],  # noqa: B006
    lexicon: Annotated[
        Path | None, Option(metavar="FILE", help="Neural: more units, as `lexicon` writes them.")
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="Neural: start from this, not the shipped model.")
    ] = None,
    epochs: Annotated[
        float | None, Option(metavar="N", help="Neural. [default: 3, or more of a small corpus]")
    ] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Neural. [default: 16]")] = None,
    learning_rate: Annotated[
        float | None, Option(metavar="RATE", help="Neural. [default: 0.0002]")
    ] = None,
    frozen_layers: Annotated[
        int | None, Option(metavar="N", help="Neural. [default: 8 on a CPU, 0 on a GPU]")
    ] = None,
    device: Annotated[
        str, Option(metavar="NAME", help="Neural: cpu or cuda. [default: cuda if there is one]")
    ] = "",
    show: Annotated[
        bool, Option("--print", help="Classical: print the trees, rules or weights learned.")
    ] = False,
    lang: Lang = "",
    workers: Workers = None,
) -> None:
    """Train a model that `parse`, `build` and `evaluate` take as --model.

    Example: framekb train corpus.jsonl --method classical --output my-model
    """
    from framekb.api import training

    notices = Notices()
    numbers = (epochs, batch_size, learning_rate, frozen_layers)
    if recipe:
        others = (corpus, only, dev, seed, complete, replay, lexicon, model, show, lang)
        if method != training.NEURAL or any(others) or any(x is not None for x in numbers):
            raise FramekbError(
                f"--recipe goes with --output, --device and --workers; put the rest in {recipe}"
            )
        from framekb.api.recipe import train_recipe

        with progress_bar("of this stage") as progress:
            train_recipe(
                recipe, output, device=device, workers=workers, progress=progress, report=notices
            )
    elif not corpus:
        raise FramekbError("there is nothing to train on; name a CORPUS, or a --recipe")
    elif only:
        unused = (dev, seed, complete, replay, lexicon, device, show)
        if method != training.NEURAL or any(unused) or any(x is not None for x in numbers):
            raise FramekbError("--only goes with --output, --model, --lang and --workers alone")
        from framekb.api.amending import amend

        amend(corpus, output, only=only, model=model, lang=lang, workers=workers, report=notices)
    elif method == training.NEURAL:
        if show:
            raise FramekbError("a network cannot be printed; leave out --print, or name a --method")
        from framekb.api.fine_tuning import fine_tune

        with progress_bar("steps") as progress:
            fine_tune(
                corpus,
                output,
                complete=complete,
                dev=dev,
                replay=replay,
                lexicon=lexicon,
                model=model,
                lang=lang,
                epochs=epochs,
                batch_size=batch_size,
                learning_rate=learning_rate,
                frozen_layers=frozen_layers,
                device=device,
                seed=seed,
                workers=workers,
                progress=progress,
                report=notices,
            )
    else:
        if complete or replay or lexicon or model or device or any(x is not None for x in numbers):
            raise FramekbError(f"{method} takes none of the options that --help marks as Neural")
        if dev:
            raise FramekbError(
                f"only the neural method stops on --dev; score {method} afterwards with "
                f"`framekb evaluate frames {dev} --model {output}`"
            )
        system = training.train_classical(
            corpus, output, method, lang=lang, seed=seed, workers=workers, report=notices
        )
        for line in system.lines() if show else ():
            print(harmless(line))
    say(f"Wrote {output}. Use it with --model {output}.")
    notices.exit()
