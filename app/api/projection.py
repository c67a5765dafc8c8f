"""Carrying frames from sentences to their translations."""

import os
from collections.abc import Iterable, Iterator, Sized
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from framekb.api.inputs import PathLike
from framekb.api.parsing import load_parser
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.errors import FramekbError, Report, require_choice, warn
from framekb.pipeline.formats.records import language_code
from framekb.pipeline.transfer.aligner import Aligner
from framekb.pipeline.transfer.pairing import (
    Placed,
    is_treex,
    read_bundles,
    read_sentences,
    read_translations,
    rereadable,
    sentences_of,
    with_links,
)
from framekb.pipeline.transfer.projector import METHODS, Projector
from framekb.pipeline.transfer.records import Pair, Projection
from framekb.pipeline.transfer.sides import Again, Side, joined, mapped, measured

Sources = PathLike | Iterable[str | Sentence | Article]
Targets = PathLike | Iterable[str | Sentence]


def project(
    source: Sources,
    target: Targets | None = None,
    *,
    lang: str = "",
    source_lang: str = "",
    method: str = "combined",
    names: bool = False,
    links: PathLike | None = None,
    encoder: str | None = None,
    model: PathLike | None = None,
    workers: int | None = None,
    report: Report = warn,
) -> Iterator[Projection]:
    """One `Projection` for each sentence of `source` and its translation in `target`, in order.

    Each is a file or an iterable; with no `target`, `source` is a Treex file of pairs. Strings,
    articles without sentences, and files without frames are parsed first. Files and lists that
    differ in length are refused at once, and other iterables when the shorter ends. With
    `names`, a translation has its source's names in place of the parser's, or none if in doubt.
    """
    require_choice("the method", method, METHODS)
    lang, source_lang = language_code(lang), language_code(source_lang)
    parser = load_parser(model, workers)
    projector = Projector(parser, Aligner(parser, encoder), report)
    if target is not None:
        sides = _sources(source, source_lang, report), _targets(target, lang, report)
        pairs = mapped(joined(*sides, "the text"), lambda both: replace(both[0], target=both[1]))
    elif isinstance(source, str | os.PathLike) and is_treex(Path(source)):
        pairs = read_bundles(Path(source), source_lang, lang, report)
    else:
        raise FramekbError("name the translation too; only a Treex file holds both sides")
    if links:
        pairs = with_links(pairs, Path(links), report)
    return projector.project(_in_languages(pairs.items, source_lang, lang), method, names=names)


def _in_languages(pairs: Iterable[Pair], source_lang: str, lang: str) -> Iterator[Pair]:
    latest = ""
    for pair in pairs:
        # A missing translation names no language, and must stay in its neighbours' article.
        if not (latest := lang or pair.target.lang or latest) and pair.target.text.strip():
            raise FramekbError("the translation's language is not known; give it, as in --lang cs")
        yield replace(
            pair,
            source=replace(pair.source, lang=pair.source.lang or source_lang),
            target=replace(pair.target, lang=latest),
        )


def _waiting(placed: Placed, *, raw: bool) -> Pair:
    bare = placed.article is not None and not placed.article.sentences
    return Pair(placed.sentence, Sentence(""), article=placed.article, raw=raw or bare)


def _sources(source: Sources, lang: str, report: Report) -> Side[Pair]:
    """Pairs that lack their translation as yet."""
    if isinstance(source, str | os.PathLike):
        found = rereadable(Path(source), partial(read_sentences, lang=lang), report)
        side = measured(os.fspath(source), found, lambda placed: _is_blank(placed.sentence))
        raw = not any(placed.sentence.frames for placed in found)
        return mapped(side, partial(_waiting, raw=raw))

    def pairs() -> Iterator[Pair]:
        for item in source:
            if isinstance(item, Article):
                yield from (_waiting(p, raw=False) for p in sentences_of(item, by_line=False))
            else:
                yield _waiting(Placed(_sentence(item), None), raw=isinstance(item, str))

    length = sum(1 for _ in pairs()) if isinstance(source, Sized) else None
    return Side("the source", Again(pairs), length)


def _targets(target: Targets, lang: str, report: Report) -> Side[Sentence]:
    if isinstance(target, str | os.PathLike):
        found = rereadable(Path(target), partial(read_translations, lang=lang), report)
        return measured(os.fspath(target), found, _is_blank)
    length = len(target) if isinstance(target, Sized) else None
    return mapped(Side("the translation", target, length), _sentence)


def _is_blank(sentence: Sentence) -> bool:
    return not sentence.text.strip()


def _sentence(item: object) -> Sentence:
    if not isinstance(item, str | Sentence):
        raise FramekbError(f"expected a string or a Sentence, not {type(item).__name__}")
    return Sentence(item) if isinstance(item, str) else item
