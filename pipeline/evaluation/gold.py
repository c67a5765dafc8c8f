"""Gold articles, and the files that hold them or predictions about them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from framekb.ontology.annotation import Span
from framekb.ontology.errors import FramekbError, warn
from framekb.pipeline.formats.json_values import decode_json
from framekb.pipeline.formats.source import open_source, require_text

Record = TypeVar("Record")


class GoldArticle(Struct, frozen=True, kw_only=True):
    """An article. Each kind adds its annotation, and checks its spans with `require_spans`."""

    id: str | int
    text: str
    lang: str | None = None
    title: str | None = None
    date: str | int | None = None
    source: str | None = None

    @property
    def key(self) -> str:
        """The id as a knowledge base has it."""
        return str(self.id).strip()

    def require_spans(self, spans: Iterable[Span]) -> None:
        for start, end in spans:
            if not 0 <= start <= end <= len(self.text):
                raise FramekbError(
                    f"the span [{start}, {end}] does not fit the {len(self.text)} characters "
                    f"of article {self.id!r}; offsets count code points"
                )

    def trimmed(self, span: Span) -> Span:
        self.require_spans([span])
        return trimmed(self.text, span)


def trimmed(text: str, span: Span) -> Span:
    """`span` without the white space at its edges."""
    words = text[span[0] : span[1]]
    start = span[1] - len(words.lstrip())
    return start, start + len(words.strip())


def read_records(path: Path, shape: type[Record]) -> Iterator[Record]:
    """The lines of a JSON Lines file. A bad one stops the reading: a partial score misleads."""
    with open_source(path, warn, may_be_empty=True) as source:
        for where, line in source.lines():
            try:
                if line.strip():
                    yield decode_json(require_text(line), shape)
            except FramekbError as error:
                raise FramekbError(f"{where}: {error}; docs/evaluate.md has the format") from error


def by_article(
    gold: Iterable[GoldArticle], found: Iterable[tuple[str | int, Record]]
) -> dict[str, list[Record]]:
    """Predictions by their article's key. Those about other articles are passed over."""
    keys, stranger = {article.key for article in gold}, None
    groups: dict[str, list[Record]] = defaultdict(list)
    for article, record in found:
        if str(article) in keys:
            groups[str(article)].append(record)
        else:
            stranger = article
    if stranger is not None and not groups:
        raise FramekbError(
            f"nothing predicted is about a gold article ({stranger!r} is none); use the same ids"
        )
    return groups
