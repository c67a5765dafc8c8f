"""JSON Lines and JSON: each record is an article, or an annotated sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

import msgspec
from msgspec.structs import asdict, replace

from framekb.ontology.annotation import Article, FrameInstance, Name, Original, Sentence, Word
from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.documents import joined, one_article
from framekb.pipeline.formats.json_document import Record, json_records
from framekb.pipeline.formats.losses import Writing
from framekb.pipeline.formats.news.ninjs import is_ninjs, ninjs_article
from framekb.pipeline.formats.prose import as_prose
from framekb.pipeline.formats.records import article_in, language_code
from framekb.pipeline.formats.source import Source
from framekb.pipeline.formats.validity import require_valid

_ONLY_IF_SET = ("original", "unann")


class _Annotation(msgspec.Struct):
    """What a sentence's line has beyond an article's."""

    frames: tuple[FrameInstance, ...] | None = None
    entities: tuple[Name, ...] = ()
    article: str | int | None = None
    doc: str | int | None = None
    start: int | None = None
    exemplar: bool = False
    words: tuple[Word, ...] = ()
    original: Original | None = None

    def sentence(self, line: Article) -> Sentence:
        marked = (self.frames or (), self.entities, self.words, self.original)
        return Sentence(line.text, line.lang, self.start or 0, *marked)


class _Line(msgspec.Struct):
    article: Article
    annotation: _Annotation | None


def read_jsonl(source: Source) -> Iterator[Article]:
    """Annotated lines are sentences; neighbours with one `article` or `doc` are joined."""
    uses: Counter[str] = Counter()
    lines = (line for line in _lines(source, annotated=True) if line)
    for document, group in groupby(lines, lambda line: _document(line, source)):
        if not document:
            for line in group:
                yield _joined(line.article.id, [line]) if line.annotation else line.article
            continue
        where = f"{source.name}, {document}"
        for run in _runs(one_article(group, lambda line: line.article.text, where)):
            # Lines that give their offsets are a whole article, and a later copy replaces it.
            # Others may be one document's sentences scattered through the file.
            if run[0].annotation and run[0].annotation.start is None:
                uses[document] += 1
            yield _joined(f"{document}#{uses[document]}" if uses[document] > 1 else document, run)


def read_jsonl_lines(source: Source) -> Iterator[Article]:
    """Each line's text, without its annotation. A broken line gives an empty text."""
    for line in _lines(source, annotated=False):
        yield line.article if line else Article(id="", text="")


def write_jsonl(articles: Iterable[Article], writing: Writing) -> Iterator[bytes]:
    return (line for article in articles for line in sentence_lines(article))


def sentence_lines(article: Article) -> Iterator[bytes]:
    """`article` as `read_jsonl` reads it back, a line a sentence."""
    about = {"article": article.id} | {
        field: value
        for field in ("title", "date", "source", "url", "exemplar")
        if (value := getattr(article, field))
    }
    for sentence in article.sentences:
        record = msgspec.to_builtins(sentence) | (about if article.id else {})
        # Defaults are left out of the stored form, but readers of this one count on every key.
        record["frames"] = [_without_unset(asdict(frame)) for frame in sentence.frames]
        yield msgspec.json.encode(_without_unset(record)) + b"\n"


def _without_unset(record: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in record.items() if value or key not in _ONLY_IF_SET}


def _lines(source: Source, *, annotated: bool) -> Iterator[_Line | None]:
    """Each record, or None in place of one that is broken."""
    in_corpus = False
    for where, record in json_records(source):
        try:
            line = None if record is None else _line(record, source, where, annotated, in_corpus)
        except (FramekbError, msgspec.ValidationError) as error:
            source.report(Notice(where, str(error), skipped=True))
            line = None
        in_corpus = line.annotation is not None if line else in_corpus
        yield line


def _line(record: Record, source: Source, where: str, annotated: bool, in_corpus: bool) -> _Line:
    if is_ninjs(record):
        return _Line(ninjs_article(record, source, where), None)
    article = article_in(record, source.scope, where, source.report)
    if not annotated:
        return _Line(article, None)
    fields = {key.strip().lower(): value for key, value in record.items()} | record
    if _is_marked(fields, in_corpus=in_corpus):
        return _Line(article, _annotation(fields, article))
    return _Line(as_prose(article), None)


def _is_marked(record: dict[str, object], *, in_corpus: bool) -> bool:
    """News feeds have `entities` of their own, so only those with spans make a line a sentence."""
    names = record.get("entities")
    if record.get("frames") is not None or (names == [] and in_corpus):
        return True
    return isinstance(names, list) and any(isinstance(n, dict) and "span" in n for n in names)


def _annotation(record: dict[str, object], article: Article) -> _Annotation:
    annotation = msgspec.convert(record, _Annotation)
    if original := annotation.original:
        annotation.original = replace(original, lang=language_code(original.lang))
    require_valid(annotation.sentence(article))
    return annotation


def _document(line: _Line, source: Source) -> str:
    if line.annotation and line.annotation.article is not None:
        return str(line.annotation.article)
    if line.annotation and line.annotation.doc is not None:
        # A corpus and its translation name their documents alike.
        return f"{source.scope}#{line.annotation.doc}"
    return ""


def _runs(lines: Iterator[_Line]) -> Iterator[list[_Line]]:
    """Split one document's lines wherever the offsets start again."""
    run: list[_Line] = []
    end = 0
    for line in lines:
        start = line.annotation.start if line.annotation else None
        if start is not None:
            if start < end:
                yield run
                run = []
            end = start + len(line.article.text)
        run.append(line)
    yield run


def _joined(article_id: str, lines: list[_Line]) -> Article:
    marked = [(line.annotation, line.article) for line in lines if line.annotation]
    exemplar = any(annotation.exemplar for annotation, _ in marked)
    names_only = all(annotation.frames is None for annotation, _ in marked)
    article = replace(lines[0].article, id=article_id, exemplar=exemplar, names_only=names_only)
    return joined(article, (annotation.sentence(line) for annotation, line in marked))
