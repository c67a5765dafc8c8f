import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from framekb.cli.deciding import By, Why, announce
from framekb.cli.options import Kb, ListFormat
from framekb.cli.terminal import count, harmless, print_jsonl, say

if TYPE_CHECKING:
    from framekb.kb.erasure.erasing import Preview
    from framekb.kb.facts.records import Named

SHOWN = 10
NOT_CONFIRMED = 1


def erase(
    person: Annotated[str, Argument(metavar="NAME", help="A person's whole name, or their id.")],
    kb: Kb,
    yes: Annotated[bool, Option("--yes", help="Erase without asking.")] = False,
    by: By = "",
    why: Why = "",
    format_: ListFormat = "table",
) -> None:
    """Remove a person from every file of a knowledge base, and keep them out of later builds.

    It shows what would go, and changes nothing until you type the name or give --yes. It cannot be
    undone. Backups and exports are untouched. If it is stopped, run it again.

    Example: framekb erase --kb news-kb 'Ada Moreno' --why 'Request 114'
    """
    from framekb.api import KnowledgeBase

    if not yes:
        _confirm(kb, person, format_)
    done = KnowledgeBase(kb).erase(person, by=by, why=why)
    if format_ == "jsonl":
        print_jsonl([done])
        return
    if done.erased and yes:
        _show(done.erased)
    announce(done.decision)
    before = "Erased before, and nothing is left to do. For a namesake, give their id.\n"
    print(f"{'' if done.erased else before}{done.warning}")


def _confirm(folder: Path, person: str, format_: str) -> None:
    from framekb.api import KnowledgeBase
    from framekb.kb.erasure.subject import AlreadyErasedError
    from framekb.ontology.names import fold

    try:
        preview = KnowledgeBase(folder).erase_preview(person)
    except AlreadyErasedError:
        return  # it was confirmed once, and may need finishing
    if format_ == "jsonl":
        print_jsonl([preview])
    else:
        _show(preview)
        print(preview.warning)
    sys.stdout.flush()
    if sys.stdin.isatty():
        say(f"To erase, type the name ({preview.person.name}):")
        if fold(sys.stdin.readline()) == fold(preview.person.name):
            return
    say("Nothing was changed. To erase without being asked, add --yes.")
    raise typer.Exit(NOT_CONFIRMED)


def _show(preview: "Preview") -> None:
    from framekb.cli import assertions

    def stated(cells: Sequence[str]) -> str:
        return "  ".join(filter(None, cells))

    print(harmless(f"{_entity(preview.person)}\nNames: {', '.join(preview.names)}"))
    sentences = count(sum(own.sentences for own in preview.articles), "sentence")
    articles = [
        f"{own.id}  {own.title}{' (retracted)' * own.retracted}" for own in preview.articles
    ]
    _list(f"Articles that change, in {sentences}", articles)
    _list("Facts that go", [stated(assertions.cells(own)) for own in preview.facts])
    _list("Claims that go", [stated(assertions.cells(own)) for own in preview.claims])
    _list("Decisions that go", [f"{d.id}  {d.kind}: {d.summary}" for d in preview.decisions])
    _list("Other entities that go with the name", [*map(_entity, preview.along)], shown=None)
    _list("Others who bear the name, and stay", [*map(_entity, preview.others)], shown=None)


def _entity(own: "Named") -> str:
    return f"{own.name}  {own.type}  {own.id}"


def _list(heading: str, lines: list[str], shown: int | None = SHOWN) -> None:
    print(f"{heading}: {len(lines):,}")
    for line in lines[:shown]:
        print(harmless(f"  {' '.join(line.split(chr(10)))}".rstrip()))
    if shown and len(lines) > shown:
        print(f"  and {len(lines) - shown:,} more; --format jsonl lists them all")
