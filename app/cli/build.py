import time
from pathlib import Path
from typing import Annotated

from typer import Option

from framekb.cli.file_options import reads_articles
from framekb.cli.options import Authority, Inputs, Kb, Lang, Workers
from framekb.cli.progress import if_stopped, progress_bar
from framekb.cli.terminal import Notices, count, say
from framekb.ontology.extraction import FrameSet


@reads_articles
def build(
    kb: Kb,
    inputs: Inputs = [],  # noqa: B006
    lang: Lang = "",
    frames: Annotated[
        FrameSet | None,
        Option(
            help="Keep all frame instances, those with a role that an entity heads, or those of "
            "the news frames. [default: as last time, or all]"
        ),
    ] = None,
    relations: Annotated[
        Path | None,
        Option(metavar="FILE.toml", help="Your own relations. [default: as last time]"),
    ] = None,
    authority: Authority = None,
    model: Annotated[
        Path | None,
        Option(metavar="DIR", help="A model folder, or `shipped`. [default: as last time]"),
    ] = None,
    reparse: Annotated[
        bool, Option("--reparse", help="Parse again the articles that another model parsed.")
    ] = False,
    workers: Workers = None,
    ray: Annotated[
        str, Option(metavar="ADDRESS", help="Parse on this Ray cluster, and not here.")
    ] = "",
) -> None:
    """Add articles or annotated corpora to a knowledge base.

    The folder is made if need be. An article with a known id replaces the old one, unless it is
    unchanged. What cannot be read is reported, the rest is built, and the exit status is 1.
    Other --frames or --relations apply to the stored articles too, parsing only what they lack;
    for that alone, or for --reparse alone, name no files.

    Example: framekb build examples/ --kb news-kb
    """
    started, notices = time.perf_counter(), Notices()
    stopped = if_stopped("stopped. What was stored is safe, and the same command finishes the job")
    with stopped, progress_bar("articles") as progress:
        from framekb.api import KnowledgeBase

        done = KnowledgeBase(kb, notices).build(
            inputs,
            lang=lang,
            frames=frames,
            relations=relations,
            authority=authority,
            model=model,
            reparse=reparse,
            workers=workers,
            ray=ray,
            progress=progress,
        )
    redone = {"parsed": done.parsed_again, "extracted": done.extracted_again}
    again = "".join(f"{number:,} {verb} again, " for verb, number in redone.items() if number)
    say(
        f"{count(done.added, 'article')} added, {done.replaced:,} replaced, {again}"
        f"{done.unchanged:,} unchanged, {done.skipped:,} skipped; "
        f"{count(done.sentences, 'sentence')} and {count(done.frame_instances, 'frame instance')} "
        f"in {time.perf_counter() - started:.1f} s{done.device and f', parsed on {done.device}'}"
    )
    notices.exit()
