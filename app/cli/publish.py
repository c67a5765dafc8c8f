from typing import Annotated, Literal

from typer import Argument, Option

from framekb.cli.options import Kb
from framekb.cli.terminal import Notices, count, harmless, print_jsonl

SHOWN = 20


def publish(
    kb: Kb,
    url: Annotated[
        str,
        Argument(
            metavar="URL",
            help="postgresql://USER@HOST/DATABASE, sqlite:///FILE, or a SPARQL server's address.",
        ),
    ],
    prefix: Annotated[
        str | None, Option(metavar="TEXT", help="What a SQL copy's table names begin with.")
    ] = None,
    graph: Annotated[
        str | None, Option(metavar="IRI", help="The named graph to write on a SPARQL server.")
    ] = None,
    base: Annotated[
        str | None, Option(metavar="IRI", help="What the IRIs in that graph begin with.")
    ] = None,
    update_url: Annotated[
        str | None, Option(metavar="URL", help="Where that server takes updates, if elsewhere.")
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="How long it has for a request; else 300.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Make the copy anew, even if it is another base's.")
    ] = False,
    format_: Annotated[Literal["text", "json"], Option("--format")] = "text",
) -> None:
    """Keep a copy in a SQL database or on a SPARQL server.

    After the first time, only what changed is sent. Credentials come from the environment.

    Example: framekb publish --kb news-kb postgresql://desk@localhost/news
    """
    from framekb.api import KnowledgeBase

    done = KnowledgeBase(kb, Notices()).publish(
        url,
        prefix=prefix,
        graph=graph,
        base=base,
        update_url=update_url,
        timeout=timeout,
        replace=replace,
    )
    if format_ == "json":
        print_jsonl([done])
        return
    print(
        f"{'Published' if done.full else 'Updated'} {count(done.articles, 'article')},"
        f" {count(done.entities, 'entity', 'entities')} and"
        f" {count(done.assertions, 'fact or claim', 'facts and claims')} in {harmless(done.target)}"
    )
    held = (
        done.held_back and f"{count(len(done.held_back), 'fact')} with one source",
        done.held_instances and count(done.held_instances, "frame instance"),
    )
    if any(held):
        print(f"Held back {' and '.join(part for part in held if part)}")
    for fact in done.held_back[:SHOWN]:
        print(f"  {fact}")
    if done.held_back:
        print("Read them with `framekb facts`, and release each with `framekb approve`.")
