"""Time framekb, beside its peers in the same run, and print Markdown tables.

Example: python benchmarks/speed.py features wikinews.jsonl.xz --only 'export|check'
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import builds
import desk
import typer
from catalogue import catalogue
from comparison import compare
from typer import Option
from workloads import prepare

from framekb.ontology.extraction import FrameSet

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)


@app.command()
def headline(
    articles: Path,
    peer: Annotated[
        Path | None, Option(help="A script that prints its sentences a second.")
    ] = None,
) -> None:
    """`parse`, `build` and `build --frames news` of ARTICLES, as whole processes."""
    with _scratch() as scratch:
        builds.headline(articles, peer, scratch)


@app.command()
def archive(
    inputs: list[Path],
    frames: FrameSet = "all",
    encoding: str = "",
    lang: str = "",
    keep: Annotated[Path | None, Option(help="A new folder to leave the result in.")] = None,
) -> None:
    """One long build: its peak memory, and the rate of each tenth."""
    with _scratch() as scratch:
        builds.archive(inputs, keep or scratch / "kb", frames, lang, encoding)


@app.command()
def features(
    articles: Path,
    size: Annotated[
        list[int], Option(help="Articles. The first size is parsed, and the others replay it.")
    ] = [66, 6590],  # noqa: B006
    only: Annotated[str, Option(help="A pattern that a feature's name must hold.")] = "",
    full: Annotated[
        bool, Option(help="Run the long features and the peers at every size.")
    ] = False,
    cap: Annotated[float, Option(help="The seconds after which a peer is stopped.")] = 10,
    bitext: Annotated[
        Path | None, Option(help="English TAB Czech, to align and to project.")
    ] = None,
    read: Annotated[list[Path], Option(help="Further files or folders to read.")] = [],  # noqa: B006
    publish: Annotated[
        list[str], Option(help="A scratch database or SPARQL server. Its copy is replaced.")
    ] = [],  # noqa: B006
    keep: Annotated[
        Path | None, Option(help="A folder that keeps the knowledge bases for the next run.")
    ] = None,
) -> None:
    """Each feature through the command line, Python and HTTP, at each size."""
    with _scratch() as scratch:
        loads = prepare(articles, size, bitext, keep or scratch, scratch)
        catalogues = {load: list(catalogue(load, read, publish)) for load in loads}
        raise typer.Exit(compare(catalogues, only, cap, full=full))


@app.command("desk")
def desk_under_load(
    kb: Path,
    articles: Path,
    clients: int = 20,
    seconds: Annotated[float, Option(help="When to stop the build.")] = 120,
    pages: Annotated[bool, Option(help="Open profiles as pages, not as JSON.")] = False,
) -> None:
    """Clients search, open profiles and decide in a copy of KB, while ARTICLES are added."""
    with _scratch() as scratch:
        desk.measure(kb, articles, scratch, clients=clients, seconds=seconds, pages=pages)


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


if __name__ == "__main__":
    app()
