from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Authority, Lang, Workers
from framekb.cli.progress import progress_bar
from framekb.cli.score_tables import print_evaluations, print_scores
from framekb.cli.terminal import Notices, print_jsonl
from framekb.ontology.errors import FramekbError


@reads_text
def evaluate(
    kind: Annotated[
        str,
        Argument(
            metavar="KIND", help="frames, names, facts, links, clusters, alignment or transfer."
        ),
    ],
    gold: Annotated[
        Path, Argument(metavar="GOLD", help="Annotated sentences or articles, or linked pairs.")
    ],
    kb: Annotated[
        Path | None, Option("--kb", metavar="DIR", help="Score this knowledge base as it is.")
    ] = None,
    predicted: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Score this output of `parse`, `facts`, `mentions`, `align` or `project`.",
        ),
    ] = None,
    model: Annotated[
        list[Path],
        Option(
            metavar="DIR", help="A model folder, or `shipped`. For frames, as many as you like."
        ),
    ] = [],  # noqa: B006
    method: Annotated[
        list[str],
        Option(
            metavar="NAME",
            help="For frames: classical methods, to train and compare. For transfer: one of "
            "`project`.",
        ),
    ] = [],  # noqa: B006
    train: Annotated[
        list[Path], Option(metavar="FILE", help="For frames: the training corpora.")
    ] = [],  # noqa: B006
    folds: Annotated[
        int | None, Option(metavar="K", help="For frames: cross-validate, by document.")
    ] = None,
    seed: Annotated[
        int, Option(min=0, max=2**32 - 1, metavar="N", help="For frames: the methods' seed.")
    ] = 0,
    by_frame: Annotated[
        bool, Option("--by-frame", help="For frames: add each frame's scores.")
    ] = False,
    source: Annotated[
        Path | None, Option(metavar="FILE", help="For transfer: the corpus that GOLD translates.")
    ] = None,
    relations: Annotated[
        Path | None, Option(metavar="FILE.toml", help="Your own relations.")
    ] = None,
    authority: Authority = None,
    lang: Lang = "",
    workers: Workers = None,
    format_: Annotated[Literal["table", "json"], Option("--format")] = "table",
) -> None:
    """Measure precision, recall and F1 against a gold file.

    Without --kb or --predicted, framekb is run on the gold file's text.

    Example: framekb evaluate frames test.jsonl --model shipped --model my-model
    """
    from framekb.api.evaluation import KINDS
    from framekb.api.evaluation import evaluate as measure
    from framekb.api.frame_evaluation import evaluate_frames

    notices = Notices()
    if kind == "frames":
        _refuse(
            kind,
            {"--kb": kb, "--source": source, "--relations": relations, "--authority": authority},
        )
        with progress_bar("runs") as progress:
            systems = evaluate_frames(
                gold,
                models=model,
                methods=method,
                train=train,
                predicted=predicted,
                folds=folds,
                seed=seed,
                lang=lang,
                workers=workers,
                report=notices,
                progress=progress,
            )
        if format_ == "json":
            print_jsonl(
                {"system": name, "scores": own.scores}
                | ({"by_frame": own.by_frame} if by_frame else {})
                for name, own in systems.items()
            )
        else:
            print_evaluations(systems, by_frame=by_frame)
        notices.exit()

    if kind in KINDS:
        _refuse(kind, {"--train": train, "--folds": folds, "--by-frame": by_frame})
        _refuse(kind, {"a second --model": model[1:], "a second --method": method[1:]})
        _refuse(kind, {"--method": method and kind != "transfer"})
    with progress_bar("articles") as progress:
        scores = measure(
            kind,
            gold,
            predicted=predicted,
            kb=kb,
            source=source,
            method=method[0] if method else "combined",
            report=notices,
            relations=relations,
            authority=authority,
            lang=lang,
            model=model[0] if model else None,
            workers=workers,
            progress=progress,
        )
    if format_ == "json":
        print_jsonl([scores])
    else:
        print_scores(scores)
    notices.exit()


def _refuse(kind: str, options: dict[str, object]) -> None:
    for option, value in options.items():
        if value:
            raise FramekbError(f"{option} does not apply to {kind}; leave it out")
