from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import AlignWith, Links, Method, Model, SourceLang, TargetLang, Workers
from framekb.cli.terminal import Notices, say


@reads_text
def view(
    source: Annotated[Path, Argument(metavar="SOURCE", help="As for `project`.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ],
    target: Annotated[
        Path | None,
        Argument(metavar="[TARGET]", help="Its translation, or the corpus that `translate` wrote."),
    ] = None,
    lang: TargetLang = "",
    source_lang: SourceLang = "",
    gold: Annotated[
        Path | None, Option(metavar="FILE", help="The translation's right annotation, to compare.")
    ] = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="The most pairs to show.")] = 500,
    method: Method = "combined",
    links: Links = None,
    encoder: AlignWith = None,
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Project, and write a page of the pairs with their word links, roles and losses.

    Example: framekb view english.jsonl czech.txt --lang cs --output pairs.html
    """
    from framekb.api.annotated import require_other
    from framekb.api.projection import project
    from framekb.api.view import write_view

    require_other(output, (path for path in (source, target, gold, links) if path))
    notices = Notices()
    projections = project(
        source,
        target,
        lang=lang,
        source_lang=source_lang,
        method=method,
        links=links,
        encoder=encoder,
        model=model,
        workers=workers,
        report=notices,
    )
    title = f"{' → '.join(path.name for path in (source, target) if path)} ({method})"
    write_view(projections, output, gold=gold, title=title, limit=limit, report=notices)
    say(f"Wrote {output}.")
    notices.exit()
