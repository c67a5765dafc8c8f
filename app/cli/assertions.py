"""What `facts` and `claims` share: the columns of their tables."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from framekb.kb.facts.listing import Claim, Fact

COLUMNS = ("subject", "relation", "object", "when", "sources", "confidence", "last reported", "id")


def cells(found: "Fact | Claim") -> list[str]:
    end = f"until {found.end}" if found.end else "ended" if found.ended else ""
    return [
        found.subject.name,
        found.relation,
        f"{found.object.name} ({found.at.name})" if found.at else found.object.name,
        ", ".join(filter(None, [found.start and f"from {found.start}", end])),
        f"{found.sources:,}" if found.sources else "editor",
        f"{found.confidence:.3f}",
        found.last_reported or "",
        found.id,
    ]
