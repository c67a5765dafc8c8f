"""Teaching a model only a lexicon, or only names, in the languages of some corpora."""

from pathlib import Path

from framekb.api.fine_tuning import annotated_articles, require_room, with_lemmas
from framekb.api.inputs import PathLike, Paths, as_paths
from framekb.api.models import model_folder
from framekb.ontology.errors import FramekbError, Report, require_choice, warn
from framekb.pipeline.parser import Parser, folder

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
    parser, output = Parser(None if model is None else model_folder(model), workers), Path(output)
    require_room(output, parser.model)
    try:
        from framekb.pipeline.training.amending.run import add_names, add_units
        from framekb.pipeline.training.tuning.run import Material
    except ModuleNotFoundError as error:
        raise FramekbError(
            f"Training needs {error.name}. Run: pip install 'framekb[train]'"
        ) from error
    corpora = [
        Material(
            path.name, [s for a in annotated_articles(path, lang, report) for s in a.sentences]
        )
        for path in {path.resolve(): path for path in as_paths(corpus)}.values()
    ]
    if not corpora:
        raise FramekbError("there is nothing to train on; name a file of annotated sentences")
    data = [own.record() for own in corpora]
    sentences = [sentence for own in corpora for sentence in own.sentences]
    if only == "names":
        return add_names(parser, data, sentences, output)
    return add_units(parser, data, with_lemmas(sentences, parser), output)
