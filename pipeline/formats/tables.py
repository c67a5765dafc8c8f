"""Tables as people save them: a workbook, or text with commas, semicolons or tabs."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from msgspec import Struct

from framekb.ontology.errors import FramekbError, warn
from framekb.ontology.names import tidy
from framekb.pipeline.formats.delimited import Placed, Table, find_table, table_in
from framekb.pipeline.formats.limits import MAX_DOCUMENT
from framekb.pipeline.formats.source import Source, open_source, require_text

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls


class Row(Struct, frozen=True):
    where: str
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def read_table(path: Path, columns: Sequence[str], required: int) -> list[Row]:
    """The rows under a header that names the first `required` of `columns`, on whatever sheet."""
    refusal = FramekbError(
        f"{path}: found no header with the columns {' and '.join(columns[:required])}; "
        f"the first row should be: {', '.join(columns)}"
    )

    def is_header(cells: list[str]) -> bool:
        return set(columns[:required]) <= set(_names(cells))

    with open_source(path, warn) as source:
        if source.opening.startswith(_WORKBOOKS):
            tables = [table for grid in _sheets(source) if (table := table_in(grid, is_header))]
        else:
            tables = [find_table(source.lines(), is_header, lambda _: refusal)]
        if not tables:
            raise refusal
        return [row for table in tables for row in _rows(table, columns)]


def _names(header: list[str]) -> list[str]:
    return [re.sub(r"[\W_]+", " ", cell).strip().lower() for cell in header]


def _rows(table: Table, columns: Sequence[str]) -> Iterator[Row]:
    names = _names(table.header)
    if twice := [name for name in columns if names.count(name) > 1]:
        raise FramekbError(f"{table.where}: two columns are called {twice[0]!r}; rename one")
    for where, cells in table.rows:
        pairs = zip(names, cells, strict=False)
        try:
            known = {name: tidy(require_text(cell)) for name, cell in pairs if name in columns}
        except FramekbError as error:
            raise FramekbError(f"{where}: {error}") from error
        if any(known.values()):
            yield Row(where, known)


def _sheets(source: Source) -> list[list[Placed]]:
    from python_calamine import CalamineError, CalamineWorkbook

    content, path = io.BytesIO(source.content()), source.name
    try:
        _require_small(content, path)
        book = CalamineWorkbook.from_filelike(content)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
        }
    except (CalamineError, BadZipFile) as error:
        raise FramekbError(
            f"{path}: cannot be opened ({error}); save it again as .xlsx, with no password"
        ) from error
    return [
        [
            (
                f"{path}, {f'sheet {name}, ' if len(sheets) > 1 else ''}row {number}",
                [f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in cells],
            )
            for number, cells in enumerate(rows, 1)
        ]
        for name, rows in sheets.items()
    ]


def _require_small(content: io.BytesIO, path: str) -> None:
    if is_zipfile(content) and sum(f.file_size for f in ZipFile(content).infolist()) > MAX_DOCUMENT:
        raise FramekbError(f"{path}: it unpacks to over {MAX_DOCUMENT:,} bytes; save it as CSV")
    content.seek(0)
