"""CSV and TSV: an article a row."""

from collections.abc import Iterator

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.delimited import Table, find_table
from framekb.pipeline.formats.fields import holders, no_text
from framekb.pipeline.formats.prose import as_prose
from framekb.pipeline.formats.reading import current
from framekb.pipeline.formats.records import article_in
from framekb.pipeline.formats.source import Source, require_text

SUFFIXES = (".csv", ".tsv", ".tab")
OPENING = r'(?i)(?=.*[,;\t])([\w "]*[,;\t])*"?text"?([,;\t][\w "]*)*$'
"""A header, by which a table in a pipe is known."""

_MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"})
"""What R, pandas, spreadsheets and databases write for no value."""


def read_table(source: Source) -> Iterator[Article]:
    """A bad row is reported, and the others are read."""
    table = find_table(source.lines(), _known, lambda header: _refusal(source, header))
    _require_clear(table)
    read = {heading for own in holders(tuple(table.header)).values() for heading in own}
    where = ""
    for where, cells in table.rows:
        try:
            table.require_fit(cells)
            row = dict.fromkeys(read, "") | dict(zip(table.header, cells, strict=False))
            record = {h: _value(row[h]) for h in table.header if h in read}
            yield as_prose(article_in(record, source.scope, where, source.report))
        except FramekbError as error:
            source.report(Notice(where, str(error), skipped=True))
    if not where:
        raise FramekbError(f"{table.where}: there are no rows under the header")


def _value(cell: str) -> str:
    return "" if cell.strip() in _MISSING else require_text(cell)


def _known(cells: list[str]) -> int:
    found = holders(tuple(cells))
    return len(found) if "text" in found else 0


def _refusal(source: Source, header: list[str]) -> FramekbError:
    try:
        require_text("".join(header))
    except FramekbError as error:
        return FramekbError(f"{source.name}, in the header: {error}")
    if header:
        return FramekbError(f"{source.name}: {no_text('column', tuple(header))}")
    opening = source.opening_text()
    line = opening.count("\n", 0, len(opening) - len(opening.lstrip())) + 1
    return FramekbError(
        f"{source.name}, line {line}: expected a header with a column called text, or WebAnno "
        "TSV 3; --column text=NAME names another column, and plain text belongs in a .txt file"
    )


def _require_clear(table: Table) -> None:
    found = holders(tuple(table.header))
    for field, heading in current().columns:
        if field not in found:
            raise FramekbError(
                f"{table.where}: there is no column {heading!r}, only: {', '.join(table.header)}"
            )
    for first, *others in found.values():
        if first in others:
            raise FramekbError(f"{table.where}: two columns are called {first!r}; rename one")
