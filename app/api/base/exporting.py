"""Writing the graph to files."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Unpack

from framekb.api.base.folder import Folder
from framekb.api.inputs import PathLike
from framekb.api.outputs import replacing
from framekb.kb.export.formats import FORMATS, format_of
from framekb.kb.facts.listing import Filters
from framekb.kb.store import open_store
from framekb.ontology.errors import require_choice


class Exporting(Folder):
    def export(
        self,
        output: PathLike | IO[bytes],
        format: str | None = None,
        *,
        base: str = "",
        frames: str | Iterable[str] = (),
        **filters: Unpack[Filters],
    ) -> None:
        """Write the graph to a binary stream, or to a path, whose suffix may give the format."""
        from framekb.kb.export.base import checked_base
        from framekb.kb.export.job import Job
        from framekb.kb.export.selection import Selection

        if isinstance(output, str | os.PathLike):
            format = format or format_of(Path(output))
            target = replacing(Path(output), outside=self.folder)
        else:
            format, target = format or "turtle", nullcontext(output)
        require_choice("format", format, FORMATS)
        named = (frames,) if isinstance(frames, str) else tuple(frames)
        selection, base = Selection(frames=named, **filters), checked_base(base)
        snapshot = self._snapshot()
        with open_store(self.folder) as store, store.reading(), target as stream:
            FORMATS[format].write(Job(store, snapshot, selection, base, self._report), stream)
