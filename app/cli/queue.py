import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from framekb.cli.options import Kb, Limit, ListFormat, Offset
from framekb.cli.terminal import harmless, print_jsonl, say

if TYPE_CHECKING:
    from framekb.kb.review.records import Item, Remedy


def queue(
    kb: Kb,
    kind: Annotated[
        Literal["conflict", "merge", "harmful"] | None, Option(help="List only this kind.")
    ] = None,
    limit: Limit = 20,
    offset: Offset = 0,
    format_: ListFormat = "table",
) -> None:
    """List what an editor should look at, with the commands that would settle each.

    That is conflicts, doubtful merges, and deaths and killings with one source.

    Example: framekb queue --kb news-kb --kind merge
    """
    from framekb.api import KnowledgeBase

    found = KnowledgeBase(kb).review(kind, limit=limit, offset=offset)
    if format_ == "jsonl":
        print_jsonl(found.items)
    else:
        for item in found.items:
            print(*map(harmless, _lines(item, str(kb))), "", sep="\n")
    say("Open: " + ", ".join(f"{own} {number:,}" for own, number in found.counts.items()))


def _lines(item: "Item", kb: str) -> Iterator[str]:
    yield f"{item.kind} {item.id}: {item.message}"
    for side in item.sides:
        stated = side.fact or side.claim
        yield f"  {side.id}  " + (
            f"{side.entity.name} ({side.description})" if side.entity else side.says
        )
        for shown in (stated.evidence if stated else side.mentions)[:1]:
            yield f"    {shown.article}: {' '.join(shown.sentence.split())}"
    for remedy in item.remedies:
        yield f"  $ {_command(remedy, kb)}"


def _command(remedy: "Remedy", kb: str) -> str:
    words = ["framekb", remedy.action.replace("_", "-"), "--kb", kb]
    for value in remedy.arguments.values():
        words += [value] if isinstance(value, str) else [f"--article={own}" for own in value]
    return shlex.join(words)
