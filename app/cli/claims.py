from typing import TYPE_CHECKING, Unpack

from framekb.cli import assertions
from framekb.cli.options import Kb, ListFormat
from framekb.cli.slicing import takes_filters
from framekb.cli.terminal import print_jsonl, print_table

if TYPE_CHECKING:
    from framekb.kb.facts.listing import Claim, Filters


@takes_filters
def claims(
    kb: Kb,
    format_: ListFormat = "table",
    **filters: "Unpack[Filters]",
) -> None:
    """List what is negated, planned, alleged or only said by another, with who said it.

    A claim never becomes a fact by being repeated.

    Example: framekb claims --kb news-kb --entity Whitcombe
    """
    from framekb.api import KnowledgeBase

    found = KnowledgeBase(kb).claims(**filters)
    if format_ == "jsonl":
        print_jsonl(found)
    else:
        print_table(["stance", "according to", *assertions.COLUMNS], map(_cells, found))


def _cells(claim: "Claim") -> list[str]:
    stance = filter(None, [claim.modality, "negated" if claim.polarity == "negative" else ""])
    return [
        ", ".join(stance),
        claim.speaker.name if claim.speaker else "",
        *assertions.cells(claim),
    ]
