"""Teaching a model only a lexicon, or only names, in the languages of some corpora."""

from pathlib import Path

from framekb.api.inputs import PathLike, Paths
from framekb.api.training_corpora import annotated_articles, distinct_paths, with_lemmas
from framekb.api.training_setup import needing_extra, starting_parser
from framekb.ontology.errors import Report, require_choice, warn
from framekb.pipeline.parser import folder

PARTS = ("lexicon", "names")


def amend(
    corpus: Paths,
    output: PathLike,
    *,
    only: str,
    model: PathLike | None = None,
    lang: str = "",
    workers: int | None = None,
    report: Report = warn,
) -> folder.Manifest:
    """Write a copy of the shipped model, or of `model`, that has learned `only` one part.

    That is `lexicon` or `names`. Trees, and all in other languages, stay the same to the bit.
    """
    require_choice("the part to train", only, PARTS)
    output = Path(output)
    parser = starting_parser(model, output, workers)
    with needing_extra():
        from framekb.pipeline.training.amending.run import add_names, add_units
        from framekb.pipeline.training.tuning.run import Material

    corpora = [
        Material(
            path.name, [s for a in annotated_articles(path, lang, report) for s in a.sentences]
        )
        for path in distinct_paths(corpus)
    ]
    data = [own.record() for own in corpora]
    sentences = [sentence for own in corpora for sentence in own.sentences]
    if only == "names":
        return add_names(parser, data, sentences, output)
    return add_units(parser, data, with_lemmas(sentences, parser), output)
