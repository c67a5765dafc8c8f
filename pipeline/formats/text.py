"""Plain text: a file is one article."""

from collections.abc import Iterator

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.limits import MAX_CHARACTERS
from framekb.pipeline.formats.prose import as_prose
from framekb.pipeline.formats.records import article_from
from framekb.pipeline.formats.source import Source


def read_text(source: Source) -> Iterator[Article]:
    lines, length = [], 0
    for _, line in source.text_lines():
        lines.append(line)
        length += len(line)
        if length > MAX_CHARACTERS:
            raise FramekbError(f"{source.name}: over {MAX_CHARACTERS:,} characters long; split it")
    try:
        article = as_prose(article_from({"text": "".join(lines)}, "", source.name, source.report))
    except FramekbError as error:
        raise FramekbError(f"{source.name}: {error}") from error
    yield replace(article, id=source.scope) if source.scope else article


def read_text_lines(source: Source) -> Iterator[Article]:
    """An article for each line, empty ones included."""
    for _, line in source.text_lines():
        yield Article(id="", text=line.removesuffix("\n"))
