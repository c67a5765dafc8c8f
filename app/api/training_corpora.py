"""Annotated corpora as the network can learn from them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from framekb.api.annotated import analysed, read_annotated
from framekb.api.inputs import Paths, as_paths
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.lexicon.lemmas import names_its_unit
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.intake import Intake
from framekb.pipeline.parser.text import is_readable


def distinct_paths(corpus: Paths) -> list[Path]:
    """Each file once, however it was named."""
    if not (paths := {path.resolve(): path for path in as_paths(corpus)}):
        raise FramekbError("there is nothing to train on; name a file of annotated sentences")
    return list(paths.values())


def annotated_articles(path: Path, lang: str, report: Report) -> list[Article]:
    articles = list(readable(read_annotated(path, lang, report), path, report))
    if not any(s.frames or s.names or s.words for a in articles for s in a.sentences):
        raise FramekbError(f"{path} marks no frames, names or trees; give annotated sentences")
    return articles


def readable(articles: Iterable[Article], path: Path, report: Report) -> Iterator[Article]:
    """The articles with a language for each sentence, less those in a script with no pieces."""
    intake, unreadable = Intake(lambda notice: None), 0
    for article in articles:
        bare = (intake.admit(article) or article).sentences
        pairs = zip(article.sentences, bare, strict=True)
        kept = tuple(replace(s, lang=own.lang) for s, own in pairs if is_readable(s.text))
        unreadable += len(bare) - len(kept)
        if kept:
            yield replace(article, sentences=kept)
    if unreadable:
        message = f"sentences in a script other than Latin or Hangul: {unreadable:,}"
        report(Notice(str(path), message, skipped=True))


def with_lemmas(sentences: list[Sentence], parser: Parser) -> list[Sentence]:
    """Parsing is costly, and only a unit that nobody named needs its target's lemma."""
    named = [s for s in sentences if all(map(names_its_unit, s.frames))]
    others = (
        Article("", "", sentences=(s,)) for s in sentences if not all(map(names_its_unit, s.frames))
    )
    return named + [own.sentences[0] for own in analysed(others, parser, lambda notice: None)]
