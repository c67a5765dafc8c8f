"""`framekb learn-constructions`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Workers
from framekb.cli.terminal import Notices, print_table, say


@reads_text
def learn_constructions(
    gold: Annotated[
        list[Path], Argument(metavar="GOLD...", help="JSON Lines: articles with their facts.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The JSON file to write.")],
    news: Annotated[
        list[Path] | None,
        Option(metavar="FILE_OR_DIR", help="Unlabelled news, to learn what states nothing."),
    ] = None,
    workers: Workers = None,
) -> None:
    """Learn constructions, and the weights of the confidence, from gold facts.

    It prints how often held-out statements of each confidence were right.

    Example: framekb learn-constructions gold.jsonl --news articles.jsonl -o constructicon.json
    """
    from framekb.api import constructions

    notices = Notices()
    held_out = constructions.learn_constructions(
        gold, output, news=news or (), workers=workers, report=notices
    )
    print_table(
        ("confidence", "right", "statements"),
        ((f"{b.confidence:.2f}", f"{b.right:.2f}", f"{b.count:,}") for b in held_out.bands),
    )
    say(
        f"Wrote {output}. Cross-validated: precision {held_out.precision:.1%}, "
        f"recall {held_out.recall:.1%}, F1 {held_out.f1:.1%}."
    )
    notices.exit()
