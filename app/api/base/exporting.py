"""Writing the graph to files."""

import os
from pathlib import Path
from typing import IO

from framekb.api.base.folder import Folder
from framekb.api.inputs import PathLike
from framekb.api.outputs import replacing
from framekb.kb.rdf.export import ExportFormat, format_of, write_graph


class Exporting(Folder):
    def export(self, output: PathLike | IO[bytes], format: ExportFormat | None = None) -> None:
        """Write the graph to a binary stream, or to a path, whose suffix may give the format."""
        snapshot = self._snapshot()
        if not isinstance(output, str | os.PathLike):
            write_graph(snapshot, output, format or "turtle")
            return
        path = Path(output)
        with replacing(path, outside=self.folder) as stream:
            write_graph(snapshot, stream, format or format_of(path))
