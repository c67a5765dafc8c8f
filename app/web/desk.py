"""What every handler is given."""

from typing import Annotated

from fastapi import Depends, Request
from msgspec import Struct

from framekb.api.knowledge_base import KnowledgeBase


class Desk(Struct, frozen=True):
    kb: KnowledgeBase
    editor: str
    """The login's name. It is empty if there is no login."""
    read_only: bool


def desk_of(request: Request) -> Desk:
    state = request.app.state
    return Desk(state.kb, request.scope.get("user", ""), state.read_only)


async def _desk(request: Request) -> Desk:
    # FastAPI would give a plain function a thread of its own.
    return desk_of(request)


AtDesk = Annotated[Desk, Depends(_desk)]
