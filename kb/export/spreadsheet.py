"""A table as CSV that Excel opens correctly."""

import codecs
import csv
from typing import IO

from framekb.kb.export.cells import exact_text
from framekb.kb.export.characters import writable
from framekb.kb.export.job import Job
from framekb.kb.export.tables import TABLES, Cell
from framekb.ontology.errors import Notice

MOST_ROWS, LONGEST_CELL = 1_048_576, 32_767
"""Excel's limits. It counts a cell's length in UTF-16."""


def write_csv(job: Job, output: IO[bytes], separator: str = ",", point: str = ".") -> None:
    def text(cell: Cell, number: int, column: str) -> str:
        if isinstance(cell, str):
            return _fitted(job, cell, f"row {number:,}, {column}")
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        return "" if cell is None else str(round(cell, 3)).replace(".", point)

    columns, rows = TABLES[job.table]
    # Excel needs the BOM to see UTF-8. All is quoted, since LibreOffice splits at either separator.
    stream = codecs.getwriter("utf-8-sig")(output)
    writer = csv.writer(stream, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerow(columns)
    for number, row in enumerate(rows(job), 2):
        writer.writerow(text(cell, number, name) for name, cell in zip(columns, row, strict=True))
        if number == MOST_ROWS + 1:
            problem = "this row and those after it are written, but Excel will not load them"
            job.report(Notice(f"row {number:,}", f"{problem}; use a filter"))


def write_semicolons(job: Job, output: IO[bytes]) -> None:
    """For an Excel whose locale has decimal commas, as Czech, Italian and Latvian do."""
    write_csv(job, output, ";", ",")


def _fitted(job: Job, cell: str, where: str) -> str:
    cell = exact_text(writable(cell, where, job.report))
    if len(units := cell.encode("utf-16-le")) <= 2 * LONGEST_CELL:
        return cell
    job.report(Notice(where, f"cut to the {LONGEST_CELL:,} characters that a cell can hold"))
    return units[: 2 * (LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"
