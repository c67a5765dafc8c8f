"""Learning constructions, and looking at them."""

from pathlib import Path
from typing import TYPE_CHECKING

from framekb.api.inputs import PathLike, Paths, as_paths
from framekb.api.outputs import replacing
from framekb.api.parsing import load_parser, parse_files
from framekb.ontology.annotation import Article
from framekb.ontology.errors import Report, require_choice, warn
from framekb.ontology.relations import built_in
from framekb.pipeline.evaluation.facts import Gold
from framekb.pipeline.evaluation.gold import read_records
from framekb.pipeline.extraction.constructions.constructicon import Construction, decode, shipped
from framekb.pipeline.formats.source import open_source

if TYPE_CHECKING:
    from framekb.pipeline.training.constructions.trainer import Validation


def constructions(relation: str = "", *, source: PathLike | None = None) -> list[Construction]:
    """The shipped constructions, or those of the file `source`, by relation and best first."""
    if relation:
        require_choice("relation", relation, built_in())
    if source is None:
        learned = shipped()
    else:
        with open_source(Path(source), warn) as file:
            learned = decode(file.content(), source)
    chosen = (each for each in learned.constructions if relation in ("", each.relation))
    return sorted(chosen, key=lambda each: (each.relation, -each.laplace))


def learn_constructions(
    gold: Paths,
    output: PathLike,
    *,
    news: Paths = (),
    workers: int | None = None,
    report: Report = warn,
) -> "Validation":
    """Learn from `gold` facts and unlabelled `news`, write the result, and say how it validates."""
    # scikit-learn takes a second to import, which listing should not pay.
    from framekb.pipeline.training.constructions.trainer import Trainer

    labels = [each for path in as_paths(gold) for each in read_records(path, Gold)]
    texts = (Article(str(number), each.text, each.lang or "") for number, each in enumerate(labels))
    with replacing(Path(output)) as stream:
        parsed = load_parser(None, workers).pipe(texts, report)
        labelled = [(article, labels[int(article.id)]) for article in parsed]
        unlabelled = parse_files(news, workers=workers, report=report)
        learned, validation = Trainer(labelled, unlabelled, built_in()).train()
        stream.write(learned.encode())
    return validation
