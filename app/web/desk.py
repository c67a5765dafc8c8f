"""What every handler is given."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from msgspec import Struct
from msgspec.structs import replace

from framekb.api.knowledge_base import KnowledgeBase
from framekb.ontology.errors import Notice
from framekb.queries.parameters import Names
from framekb.queries.runner import Answer, Dataset, Limits, run_query

# The second of two queries waits for the first to bring the view up to date.
_PROJECTING = threading.Lock()


class ServedBase(KnowledgeBase):
    """The knowledge base as one request has it: within the desk's limits, with its own notices."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.limits, self.notices = limits, list[Notice]()
        self.was_cut = False
        super().__init__(folder, self.notices.append)

    @contextmanager
    def answer(
        self, sparql: str, *, rows: int | None = None, dataset: Dataset | None = None
    ) -> Iterator[Answer]:
        """With `rows`, no more than so many, and `was_cut` says if there were more."""
        limits = replace(self.limits, rows=min(rows or self.limits.rows, self.limits.rows))

        def note_cut() -> None:
            self.was_cut = True
            self._report(Notice("", f"the answer was cut at {limits.rows:,} rows"))

        snapshot = self._snapshot()
        with run_query(snapshot, sparql, limits, dataset, note_cut if rows else None) as answer:
            yield answer

    def names(self) -> Names:
        return self._names(self.answer)

    def _run(self, sparql: str, timeout: float) -> AbstractContextManager[Answer]:
        return self.answer(sparql)

    def _snapshot(self) -> Path:
        with _PROJECTING:
            return super()._snapshot()


class Desk(Struct, frozen=True):
    kb: ServedBase
    editor: str
    """The login's name. It is empty if there is no login."""
    read_only: bool


def desk_of(request: Request) -> Desk:
    """The same one all through a request."""
    if "desk" not in request.scope:
        state = request.app.state
        kb = ServedBase(state.folder, state.limits)
        request.scope["desk"] = Desk(kb, request.scope.get("user", ""), state.read_only)
    desk: Desk = request.scope["desk"]
    return desk


async def _desk(request: Request) -> Desk:
    # FastAPI would give a plain function a thread of its own.
    return desk_of(request)


AtDesk = Annotated[Desk, Depends(_desk)]
