"""The review queue."""

from collections.abc import Iterator

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from framekb.kb.review.records import Item, ItemKind, Remedy
from framekb.web.desk import AtDesk
from framekb.web.rendering import render

router = APIRouter()

ITEMS = 20
KINDS = {"conflict": "Conflicts", "merge": "Doubtful merges", "harmful": "Harmful facts"}
_KEYS = {
    "approve": "a",
    "reject": "r",
    "merge": "m",
    "keep_apart": "d",
    "split": "x",
    "dismiss": "f",
}


class Choice(Struct, frozen=True):
    remedy: Remedy
    key: str
    side: int | None = None
    """The side that it rejects, counted from 1, where there are several to reject."""


@router.get("/review")
def review(
    request: Request, desk: AtDesk, kind: ItemKind | None = None, offset: int = 0
) -> Response:
    queue = desk.kb.review(kind, limit=ITEMS, offset=offset)
    return render(
        request,
        "review.html",
        items=[(item, list(_choices(item))) for item in queue.items],
        counts=queue.counts,
        total=queue.counts[kind] if kind else sum(queue.counts.values()),
        kinds=KINDS,
        kind=kind,
        offset=offset,
        limit=ITEMS,
    )


def _choices(item: Item) -> Iterator[Choice]:
    sides = {side.id: number for number, side in enumerate(item.sides, 1)}
    several = sum(remedy.action == "reject" for remedy in item.remedies) > 1
    for remedy in item.remedies:
        if several and remedy.action == "reject":
            number = sides[str(remedy.arguments["fact"])]
            yield Choice(remedy, str(number) if number < 10 else "", number)
        else:
            yield Choice(remedy, _KEYS[remedy.action])
