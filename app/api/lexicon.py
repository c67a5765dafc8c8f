"""Lexical units: inducing, extending, measuring and saving them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from framekb.api.annotated import analysed, read_annotated, read_articles
from framekb.api.inputs import PathLike, Paths
from framekb.api.outputs import replacing
from framekb.api.parsing import load_parser
from framekb.ontology.annotation import Sentence
from framekb.ontology.errors import FramekbError, Report, require_choice, warn
from framekb.ontology.inventory import framenet
from framekb.pipeline.formats.reading import reading
from framekb.pipeline.formats.records import language_code
from framekb.pipeline.formats.registry import suffix_of
from framekb.pipeline.formats.source import open_source
from framekb.pipeline.formats.tables import read_table
from framekb.pipeline.lexicon.coverage import Coverage, coverage
from framekb.pipeline.lexicon.dictionary import COLUMNS, SIMILARITY, translated
from framekb.pipeline.lexicon.induction import induce
from framekb.pipeline.lexicon.units import Unit, merged, read_units, unit_lines


class Lexicon:
    """Lexical units, commonest first. No method changes it."""

    def __init__(self, units: Iterable[Unit] = ()) -> None:
        self.units = tuple(merged(units))

    def __iter__(self) -> Iterator[Unit]:
        return iter(self.units)

    def __len__(self) -> int:
        return len(self.units)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} units>"

    @classmethod
    def induce(
        cls,
        corpus: Paths,
        *,
        relemmatise: bool = False,
        lang: str = "",
        model: PathLike | None = None,
        workers: int | None = None,
        report: Report = warn,
    ) -> Self:
        """With `relemmatise`, units are named from their words even where the corpus names them."""
        articles = analysed(
            read_annotated(corpus, lang, report), load_parser(model, workers), report
        )
        return cls(induce((s for each in articles for s in each.sentences), given=not relemmatise))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read what `save` wrote, in either form. It is UTF-8, whatever other files are."""
        with reading(), open_source(Path(path), warn, may_be_empty=True) as source:
            if lexicon_suffix(Path(path)) == ".ttl":
                from framekb.pipeline.lexicon.ontolex import read_turtle

                lexicon = cls(read_turtle(source))
            else:
                lexicon = cls(read_units(source))
        if not lexicon:
            raise FramekbError(
                f"{path}: it holds no lexical units; make them with `framekb lexicon`"
            )
        return lexicon

    def save(self, path: PathLike) -> None:
        """Write JSON Lines (.jsonl) or OntoLex-Lemon in Turtle (.ttl)."""
        is_turtle = lexicon_suffix(Path(path)) == ".ttl"
        with replacing(Path(path)) as stream:
            if is_turtle:
                from framekb.pipeline.lexicon.ontolex import to_turtle

                stream.write(to_turtle(self))
            else:
                stream.writelines(unit_lines(self))

    def extended(
        self,
        dictionary: PathLike,
        *,
        lang: str = "",
        similarity: float = SIMILARITY,
        report: Report = warn,
    ) -> Self:
        """With a unit more for each frame that a word's English translation evokes."""
        if not 0 < similarity <= 1:
            raise FramekbError(f"a similarity lies above 0 and up to 1, not at {similarity}")
        languages = {code} if (code := language_code(lang)) else {unit.lang for unit in self}
        if len(languages) != 1:
            raise FramekbError(f"cannot tell the language of {dictionary}; name it with --lang")
        rows = read_table(Path(dictionary), COLUMNS, required=2)
        return type(self)(
            [*self, *translated(rows, languages.pop(), framenet(), similarity, report)]
        )

    def coverage(
        self,
        corpus: Paths,
        *,
        lang: str = "",
        model: PathLike | None = None,
        workers: int | None = None,
        report: Report = warn,
    ) -> list[Coverage]:
        """How much of `corpus`, which may be plain text, it knows."""
        parser = load_parser(model, workers)

        def sentences() -> Iterator[Sentence]:
            articles = read_articles(corpus, lang, report)
            for is_annotated, run in groupby(articles, lambda article: bool(article.sentences)):
                if is_annotated:
                    yield from (s for each in analysed(run, parser, report) for s in each.sentences)
                else:
                    parsed = (s for each in parser.pipe(run, report) for s in each.sentences)
                    yield from (replace(sentence, frames=()) for sentence in parsed)

        return coverage(self, sentences())


def lexicon_suffix(path: Path) -> str:
    suffix = suffix_of(path)
    require_choice(f"{path}: a lexicon's suffix", suffix, (".jsonl", ".ttl"))
    return suffix
