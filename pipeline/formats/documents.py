"""Gathering a file's sentences into articles, and carrying an article's fields on a sentence."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from framekb.ontology.annotation import Article, Original, Sentence
from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.limits import MAX_CHARACTERS, MAX_LINES
from framekb.pipeline.formats.records import article_from, language_code
from framekb.pipeline.formats.source import Source

Part = TypeVar("Part")


class Context(Struct, frozen=True, omit_defaults=True):
    """Where a sentence belongs. Formats with room for a note carry it as JSON."""

    article: str = ""
    title: str = ""
    date: str = ""
    source: str = ""
    url: str = ""
    exemplar: bool = False
    lang: str = ""
    start: int = 0
    original: Original | None = None

    def apply(self, sentence: Sentence) -> Sentence:
        lang = language_code(self.lang) or sentence.lang
        return replace(sentence, lang=lang, start=self.start, original=self.original)


def context_note(article: Article, sentence: Sentence) -> str:
    about = (article.id, article.title, article.date, article.source, article.url, article.exemplar)
    context = Context(*about, sentence.lang, sentence.start, sentence.original)
    return msgspec.json.encode(context).decode()


def read_context(note: str) -> Context:
    try:
        return msgspec.json.decode(note, type=Context)
    except msgspec.DecodeError as error:
        raise FramekbError(f"framekb's note is damaged ({error}); restore or delete it") from error


def in_document(source: Source, name: str) -> Context:
    """For a name that counts only in its file: a corpus and its translation name theirs alike."""
    return Context(article=f"{source.scope}#{name}")


def gather(source: Source, sentences: Iterable[tuple[Context, Sentence]]) -> Iterator[Article]:
    """Neighbours of one article are joined. A sentence of none is an article by itself.

    Unrelated sentences must stay apart, or a pronoun in one would be taken for a name in another.
    """
    uses: Counter[str] = Counter()
    for name, group in groupby(sentences, lambda pair: pair[0].article):
        whole = one_article(group, lambda pair: pair[1].text, f"{source.name}, {name}")
        for run in [list(whole)] if name else ([pair] for pair in group):
            context, first = run[0]
            fields = asdict(context) | {"id": name, "text": first.text, "lang": first.lang}
            article = article_from(fields, source.scope, source.name, source.report)
            if name:
                uses[name] += 1
                article = replace(article, id=f"{name}#{uses[name]}" if uses[name] > 1 else name)
            yield joined(replace(article, exemplar=context.exemplar), (s for _, s in run))


def one_article(parts: Iterable[Part], text: Callable[[Part], str], where: str) -> Iterator[Part]:
    """The sentences of one article, for as long as they keep within its limits."""
    length = 0
    for number, part in enumerate(parts):
        if (length := length + len(text(part))) > MAX_CHARACTERS or number == MAX_LINES:
            raise FramekbError(
                f"{where}: the article has over {MAX_CHARACTERS:,} characters or {MAX_LINES:,} "
                "sentences; split it"
            )
        yield part


def joined(article: Article, sentences: Iterable[Sentence]) -> Article:
    """`article` made of `sentences`: each at its `start` if that is free, or else on a new line."""
    parts: list[str] = []
    placed: list[Sentence] = []
    end = 0
    for sentence in sentences:
        start = sentence.start if sentence.start >= end else end + 1
        parts += ["\n" * (start - end), sentence.text]
        placed.append(replace(sentence, start=start))
        end = start + len(sentence.text)
    return replace(article, text="".join(parts), sentences=tuple(placed))
