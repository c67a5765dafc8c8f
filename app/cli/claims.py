from typing import TYPE_CHECKING

from framekb.cli import assertions as shared
from framekb.cli import options
from framekb.cli.options import Kb, ListFormat
from framekb.cli.terminal import print_jsonl, print_table

if TYPE_CHECKING:
    from framekb.kb.facts.listing import Claim


def claims(
    kb: Kb,
    entity: options.Entity = "",
    relation: options.Relation = "",
    article: options.Article = "",
    min_confidence: options.MinConfidence = 0,
    min_sources: options.MinSources = 1,
    since: options.Since = "",
    until: options.Until = "",
    format_: ListFormat = "table",
) -> None:
    """List what is negated, planned, alleged or only said by another, with who said it.

    A claim never becomes a fact by being repeated.

    Example: framekb claims --kb news-kb --entity Whitcombe
    """
    from framekb.api import KnowledgeBase

    found = KnowledgeBase(kb).claims(
        entity=entity,
        relation=relation,
        article=article,
        min_confidence=min_confidence,
        min_sources=min_sources,
        since=since,
        until=until,
    )
    if format_ == "jsonl":
        print_jsonl(found)
    else:
        print_table(["stance", "according to", *shared.COLUMNS], map(_cells, found))


def _cells(claim: "Claim") -> list[str]:
    stance = filter(None, [claim.modality, "negated" if claim.polarity == "negative" else ""])
    return [", ".join(stance), claim.speaker.name if claim.speaker else "", *shared.cells(claim)]
