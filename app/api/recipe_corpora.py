"""A recipe's corpora: each is read for what its role teaches, and parallel text is projected."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from framekb.api.annotated import read_annotated, read_articles
from framekb.api.outputs import replacing
from framekb.api.training_corpora import readable
from framekb.ontology.annotation import Name, Sentence
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.evaluation.gold import read_records
from framekb.pipeline.formats.jsonl import sentence_lines
from framekb.pipeline.formats.pharaoh import read_pairs
from framekb.pipeline.formats.source import open_source
from framekb.pipeline.formats.validity import require_valid
from framekb.pipeline.parser.intake import Intake
from framekb.pipeline.parser.lexicon import LEXICON_LANGUAGE
from framekb.pipeline.training.recipe.file import Projecting, Recipe, Role
from framekb.pipeline.training.recipe.pupil import School
from framekb.pipeline.training.recipe.respelling import respelled
from framekb.pipeline.training.tuning.run import Material
from framekb.pipeline.transfer.projector import Projector
from framekb.pipeline.transfer.records import Pair

PAIRS_A_FILE = 1000
"""As much projection as an interruption can lose."""

_WANTED: dict[Role, str] = {
    "complete": "sentence with frames",
    "partial": "sentence with frames",
    "trees": "sentence with a tree",
    "names": "sentence with `entities`",
    "parallel": "line of English, a tab and its translation",
    "text": "sentence",
}


class _Named(Struct):
    text: str
    entities: tuple[Name, ...]

    def __post_init__(self) -> None:
        require_valid(Sentence(self.text, names=self.entities))


class Corpora(NamedTuple):
    sources: list[tuple[Role, Material]]
    parallel: list[tuple[str, list[Pair]]]
    """Each file's name and pairs. Its English side is among the `sources`, as text."""


def read_corpora(recipe: Recipe, home: Path, report: Report) -> Corpora:
    held_out = {
        _letters(text)
        for path in recipe.held_out
        for article in read_articles(home / path, "", report)
        for text in [s.text for s in article.sentences] or article.text.splitlines()
    }

    def allowed(*sides: Sentence) -> bool:
        return all((key := _letters(side.text)) and key not in held_out for side in sides)

    corpora = Corpora([], [])
    for role, lang, given in recipe.files():
        path = home / given
        found = list(
            _pairs(path, lang, report) if role == "parallel" else _read(role, path, lang, report)
        )
        kept = [sides for sides in found if allowed(*sides)]
        if not kept:
            why = " that is not held out" if found else ""
            raise FramekbError(f"{path} has no {_WANTED[role]}{why}; take it out of corpora.{role}")
        left = f", less {len(found) - len(kept):,} held out or with no words" * (kept != found)
        report(Notice(given, f"sentences: {len(found):,}{left}"))
        sentences = [sides[0] for sides in kept]
        if role == "parallel":
            corpora.parallel.append((path.name, [Pair(a, b, raw=True) for a, b in kept]))
            role = "text"
        corpora.sources.append((role, Material(path.name, sentences, role == "complete")))
        spellings = recipe.respell.get(lang, {})
        if typed := [own for s in sentences if s.frames and (own := respelled(s, spellings))]:
            name = f"{path.name}, respelled"
            corpora.sources.append((role, Material(name, typed, role == "complete")))
    return corpora


def _letters(text: str) -> str:
    """What a sentence has in common with itself, however it was tokenised."""
    return "".join(filter(str.isalnum, text.casefold()))


def _pairs(path: Path, lang: str, report: Report) -> Iterator[tuple[Sentence, ...]]:
    with open_source(path, report) as source:
        for english, other in read_pairs(source):
            if english:
                yield Sentence(" ".join(english), LEXICON_LANGUAGE), Sentence(" ".join(other), lang)


def _read(role: Role, path: Path, lang: str, report: Report) -> Iterator[tuple[Sentence, ...]]:
    """A file's sentences with the annotation of their role, and no other."""
    if role == "names":
        for line in read_records(path, _Named):
            # The recipe vouches for them, even where a model found them.
            names = tuple(Name(name.span, name.type) for name in line.entities)
            yield (Sentence(line.text, lang, names=names),)
    elif role == "text":
        for article in map(Intake(report, [lang]).admit, read_articles(path, lang, report)):
            yield from ((Sentence(s.text, s.lang),) for s in (article.sentences if article else ()))
    else:
        for article in readable(read_annotated(path, lang, report), path, report):
            if role == "complete" and article.exemplar:
                raise FramekbError(f"{path} has exemplars, which belong in corpora.partial")
            for s in article.sentences:
                if role == "trees" and s.words:
                    yield (Sentence(s.text, s.lang, words=s.words),)
                elif role != "trees" and s.frames:
                    yield (Sentence(s.text, s.lang, frames=s.frames),)


def projected(
    parallel: Sequence[tuple[str, Sequence[Pair]]],
    stage: Projecting,
    teacher: str,
    load: Callable[[], Projector],
    school: School,
) -> Iterator[tuple[Role, Material]]:
    """The translations that got frames. The `teacher` of that hash is loaded if work is left."""
    projector, done, total = cache(load), 0, sum(len(pairs) for _, pairs in parallel)
    for name, pairs in parallel:
        sentences: list[Sentence] = []
        for first in range(0, len(pairs), PAIRS_A_FILE):
            part = pairs[first : first + PAIRS_A_FILE]
            key = digest(teacher, stage.method, stage.aligner, part)
            file, done = school.folder / f"projected-{key}.jsonl", done + len(part)
            if not file.exists():
                found = list(projector().project(part, stage.method))
                with replacing(file) as stream:
                    stream.writelines(line for own in found for line in sentence_lines(own.article))
                school.progress(done, total)
            sentences += (
                Sentence(s.text, s.lang, frames=s.frames)
                for article in read_articles(file, "", school.report)
                for s in article.sentences
                if s.frames
            )
        if not sentences:
            raise FramekbError(
                f"no frame was projected from {name}; see that its first column is English and "
                "its second the translation, or give the teacher more epochs"
            )
        school.report(Notice(name, f"frames reached {len(sentences):,} of {len(pairs):,} pairs"))
        yield "parallel", Material(f"{name}, projected", sentences)
