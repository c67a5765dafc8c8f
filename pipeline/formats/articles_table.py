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
            record = {h: require_text(row[h]) for h in table.header if h in read}
            yield as_prose(article_in(record, source.scope, where, source.report))
        except FramekbError as error:
            source.report(Notice(where, str(error), skipped=True))
    if not where:
        raise FramekbError(f"{table.where}: there are no rows under the header")


def _known(cells: list[str]) -> int:
    found = holders(tuple(cells))
    return len(found) if "text" in found else 0


def _refusal(source: Source, header: list[str]) -> FramekbError:
    try:
        require_text("".join(header))
    except FramekbError as error:
        return FramekbError(f"{source.name}, in the header: {error}")
    first = source.opening_text().strip().partition("\n")[0]
    return FramekbError(f"{source.name}: {no_text('column', tuple(header or [first]))}")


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
