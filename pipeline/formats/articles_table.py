"""CSV and TSV: an article a row."""

from collections.abc import Iterator

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.delimited import Table, find_table, splittings
from framekb.pipeline.formats.fields import holders, no_text
from framekb.pipeline.formats.prose import as_prose
from framekb.pipeline.formats.reading import current
from framekb.pipeline.formats.records import article_in
from framekb.pipeline.formats.source import Source, require_text

SUFFIXES = (".csv", ".tsv", ".tab")
OPENING = r'(?i)(?=.*[,;\t])([\w "]*[,;\t])*"?text"?([,;\t][\w "]*)*$'
"""A header that tells a table in a pipe, even if it names no field but the text."""

_MISSING = frozenset(
    {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "None", "\\N", "-"}
)
"""What R, pandas, spreadsheets, databases and people write for no value."""
_TITLE_ROWS = 5


def has_header(opening: str) -> bool:
    """Whether a text's first line, or an early one with tabs, names the text and another field."""
    first, *others = opening.split("\n", _TITLE_ROWS + 1)[: _TITLE_ROWS + 1]
    rows = splittings([first, *(line for line in others if "\t" in line)])
    return any(len(cells) > 1 and _known(cells) > 1 for _, _, cells in rows)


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
