"""Writing a review sheet so that a spreadsheet shows every cell as it was written."""

import csv
import io
from pathlib import Path

from framekb.api.outputs import replacing
from framekb.kb.export.cells import spreadsheet_text
from framekb.ontology.errors import FramekbError
from framekb.pipeline.transfer.review_marks import ERRORS
from framekb.pipeline.transfer.review_sheets import Sheet

SUFFIXES = (".xlsx", ".csv")

_MOST_ROWS = 1_048_575
_CHOICES = {"correct": ["yes", "no"], "error": list(ERRORS)}
_WIDTHS = {"count": 8, "correct": 10, "examples": 100, "sentence": 70, "source sentence": 70}
_WIDTH = 22


def write_sheet(sheet: Sheet, path: Path) -> None:
    if len(sheet.rows) > _MOST_ROWS:
        raise FramekbError(
            f"no spreadsheet holds {len(sheet.rows):,} rows; filter the corpus first"
        )
    with replacing(path) as stream:
        stream.write(_csv(sheet) if path.suffix.lower() == ".csv" else _workbook(sheet))


def _csv(sheet: Sheet) -> bytes:
    text = io.StringIO()
    rows = ([spreadsheet_text(str(cell)) for cell in row] for row in (sheet.columns, *sheet.rows))
    # Quoted, since LibreOffice splits at semicolons too. Excel needs the BOM to see UTF-8.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _workbook(sheet: Sheet) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        page = book.add_worksheet("review")
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        number = book.add_format({"valign": "top"})
        page.write_row(0, 0, sheet.columns, book.add_format({"bold": True}))
        page.freeze_panes(1, 0)
        page.autofilter(0, 0, len(sheet.rows), len(sheet.columns) - 1)
        for column, name in enumerate(sheet.columns):
            page.set_column(column, column, _WIDTHS.get(name, _WIDTH), text)
            if name in _CHOICES:
                offer = {"validate": "list", "source": _CHOICES[name], "show_error": False}
                page.data_validation(1, column, len(sheet.rows), column, offer)
        for row, cells in enumerate(sheet.rows, 1):
            for column, cell in enumerate(cells):
                if isinstance(cell, int):
                    page.write_number(row, column, cell, number)
                elif cell:
                    page.write_string(row, column, cell, text)
    return content.getvalue()
