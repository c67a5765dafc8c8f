"""From a model folder and corpora to a folder that differs in its lexicon, or in some names."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from framekb.ontology.annotation import Sentence
from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser import Parser, folder
from framekb.pipeline.training.amending import names, units
from framekb.pipeline.training.checkpoint import from_model
from framekb.pipeline.training.export import Parent, packed, write_model


def add_units(
    parser: Parser, data: list[folder.Corpus], sentences: Sequence[Sentence], output: Path
) -> folder.Manifest:
    labels = folder.read_compressed(parser.model / folder.LABELS, folder.Labels)
    found = units.attested_units(labels, sentences)
    if not found:
        raise FramekbError(
            f"{_listed(data)} bears out no unit that the model lacks; give more sentences, "
            "or for frames of your own leave out --only"
        )
    counts = Counter(lang for lang, _, _ in sorted({(u.lang, u.lu, u.frame) for u in found}))
    tuning = replace(_tuning(parser, data, "lexicon", list(counts)), new_units=dict(counts))
    labels = replace(labels, lexicon=[*labels.lexicon, *found])
    return _write(parser.model, {folder.LABELS: packed(labels)}, tuning, output)


def add_names(
    parser: Parser, data: list[folder.Corpus], sentences: Sequence[Sentence], output: Path
) -> folder.Manifest:
    # A sentence with no names may never have been read for them.
    named = [sentence for sentence in sentences if sentence.names]
    if not named:
        raise FramekbError(
            f"{_listed(data)} marks no names; annotate some, or carry them over from English "
            "with `framekb project --names`"
        )
    tagger = names.NameTagger(from_model(parser.model).network, parser.model)
    languages = sorted({sentence.lang for sentence in named})
    for lang in languages:
        tagger.learn(lang, [sentence for sentence in named if sentence.lang == lang], parser)
    files = {folder.LABELS: packed(tagger.labels), folder.GRAPHS["words"]: tagger.graph()}
    tuning = replace(_tuning(parser, data, "names", languages), steps=names.STEPS)
    return _write(parser.model, files, tuning, output)


def _listed(data: list[folder.Corpus]) -> str:
    return ", ".join(corpus.name for corpus in data)


def _tuning(
    parser: Parser, data: list[folder.Corpus], only: str, languages: list[str]
) -> folder.Tuning:
    return folder.Tuning(
        parent=parser.name,
        data=data,
        dev=[],
        replay=[],
        languages=languages,
        new_frames=[],
        new_elements={},
        new_units={},
        settings={"only": only},
        steps=0,
    )


def _write(
    model: Path, changed: dict[str, bytes], tuning: folder.Tuning, output: Path
) -> folder.Manifest:
    old = folder.read_manifest(model)
    files = {name: changed.get(name) or (model / name).read_bytes() for name in folder.FILES}
    return write_model(files, old.encoder, old.architecture, output, Parent(model, (), tuning))
