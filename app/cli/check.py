import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from framekb.cli.options import Entity, Kb, ListFormat
from framekb.cli.terminal import Notices, count, harmless, print_jsonl, say

if TYPE_CHECKING:
    from framekb.kb.checking.findings import Finding

VIOLATED = 1
SHOWN = 3


def check(
    kb: Kb,
    entity: Entity = "",
    shapes: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Further SHACL shapes, in Turtle.")
    ] = None,
    reason: Annotated[
        bool, Option("--reason", help="Also run the HermiT reasoner. It needs Java.")
    ] = False,
    export_shapes: Annotated[
        Path | None, Option(metavar="PATH", help="Write the built-in shapes, and check nothing.")
    ] = None,
    format_: ListFormat = "table",
) -> None:
    """Find facts that cannot all be true, and show the evidence for each side.

    The exit status is 1 if there is a violation. Warnings alone leave it 0.

    Example: framekb check --kb news-kb --entity Moreno
    """
    from framekb.api import KnowledgeBase
    from framekb.api.outputs import replacing

    base = KnowledgeBase(kb, Notices())
    if export_shapes == Path("-"):
        sys.stdout.write(base.shapes())
        return
    if export_shapes:
        with replacing(export_shapes, outside=kb) as stream:
            stream.write(base.shapes().encode())
        return
    findings = base.check(entity=entity, shapes=shapes or (), reason=reason)
    if format_ == "jsonl":
        print_jsonl(findings)
    else:
        for found in findings:
            print(*map(harmless, _lines(found)), "", sep="\n")
    totals = Counter(found.severity for found in findings)
    say(f"({count(totals['violation'], 'violation')}, {count(totals['warning'], 'warning')})")
    raise Exit(VIOLATED if totals["violation"] else 0)


def _lines(found: "Finding") -> Iterator[str]:
    yield f"{found.severity} {found.kind} {found.id}"
    yield found.message
    for side in found.sides:
        stated = side.fact or side.claim
        sources = f", {count(stated.sources, 'source')}" if stated else ""
        yield f"  {side.says} ({side.id}{sources})"
        if side.fact and side.fact.added:
            yield f"    {side.fact.added.note}"
        evidence = stated.evidence if stated else side.mentions
        for piece in evidence[:SHOWN]:
            yield f"    {piece.article}: {' '.join(piece.sentence.split())}"
        if len(evidence) > SHOWN:
            yield f"    and {len(evidence) - SHOWN:,} more"
