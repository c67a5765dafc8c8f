"""Scoring a projection against the gold annotation of both sides."""

from pathlib import Path

from msgspec.structs import replace

from framekb.api.annotated import analysed
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.errors import FramekbError, Report
from framekb.pipeline.evaluation import transfer
from framekb.pipeline.evaluation.scores import Scores
from framekb.pipeline.parser import Parser
from framekb.pipeline.transfer.aligner import Aligner
from framekb.pipeline.transfer.pairing import read_sentences
from framekb.pipeline.transfer.projector import Projector
from framekb.pipeline.transfer.records import Pair
from framekb.pipeline.transfer.sides import Side, in_step


def score_transfer(
    gold: Path,
    source: Path,
    *,
    predicted: Path | None,
    method: str,
    lang: str,
    parser: Parser,
    report: Report,
) -> Scores:
    """Score the `predicted` file, or else what `method` projects from `source` on to `gold`."""

    def side(path: Path) -> Side[Sentence]:
        sentences = [placed.sentence for placed in read_sentences(path, report)]
        if path != predicted and not any(sentence.frames for sentence in sentences):
            raise FramekbError(f"{path} has no frames; both sides need their gold annotation")
        return Side(str(path), sentences, len(sentences))

    expected = side(gold)
    sources, given = zip(*in_step(side(source), expected), strict=True)
    # As one article, so that its language is told from all the sentences.
    whole = tuple(replace(sentence, lang=lang or sentence.lang) for sentence in given)
    [(_, golds)] = analysed([Article("of gold sentences", "", sentences=whole)], parser, report)
    if predicted:
        found = []
        for number, (wanted, sentence) in enumerate(in_step(expected, side(predicted)), 1):
            if sentence.text != wanted.text:
                raise FramekbError(
                    f"{predicted}: sentence {number} is {sentence.text[:40]!r}, where {gold} has "
                    f"{wanted.text[:40]!r}; project on to the gold file's own text"
                )
            found.append(sentence)
    else:
        projector = Projector(parser, Aligner(parser), report)
        found = [p.target for p in projector.project(map(Pair, sources, golds), method)]
    return transfer.score(zip(sources, golds, found, strict=True))
