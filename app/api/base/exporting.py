"""Writing the graph to files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Unpack, get_args

from framekb.api.base.folder import Folder
from framekb.api.inputs import PathLike
from framekb.api.outputs import replacing
from framekb.kb.export.formats import FORMATS, Table, format_of
from framekb.kb.facts.listing import Filters
from framekb.ontology.errors import FramekbError, Notice, require_choice


class Exporting(Folder):
    def export(
        self,
        output: PathLike | IO[bytes],
        format: str | None = None,
        *,
        table: Table | None = None,
        base: str = "",
        frames: str | Iterable[str] = (),
        **filters: Unpack[Filters],
    ) -> None:
        """Write to a binary stream, or to a path, whose suffix may give the format.

        `frames` and the filters of `facts` choose a slice, which has all that it refers to. `table`
        is for CSV. Whatever a format cannot hold goes to `report`.
        """
        from framekb.kb.export.base import checked_base
        from framekb.kb.export.job import Job
        from framekb.kb.export.selection import Selection

        if isinstance(output, str | os.PathLike):
            format = format or format_of(Path(output))
            target = replacing(Path(output), outside=self.folder)
        else:
            format, target = format or ("csv" if table else "turtle"), _flushing(output)
        require_choice("format", format, FORMATS)
        require_choice("table", table or "facts", get_args(Table))
        if table and not FORMATS[format].has_tables:
            raise FramekbError(f"{format} has no tables to choose from; export CSV, or name none")
        named = (frames,) if isinstance(frames, str) else tuple(frames)
        selection, base = Selection(frames=named, **filters), checked_base(base)
        snapshot = None if selection.is_everything else self._snapshot()
        if snapshot:
            selection.require_frames(snapshot)
        with self._settled() as store, store.reading():
            if not selection.is_everything and selection.matches(store).is_empty():
                self._report(Notice("", "nothing matches the filters"))
            job = Job(store, snapshot, selection, base, self._report, table or "facts")
            with target as stream:
                FORMATS[format].write(job, stream)


@contextmanager
def _flushing(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    try:
        yield stream
        stream.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FramekbError(f"cannot write the export: {error.strerror or error}") from error
