"""The tables that can be exported. They join by their ids, which are those of the graph."""

from collections.abc import Callable, Iterator, Sequence

from framekb.kb.export.formats import Table
from framekb.kb.export.job import Job
from framekb.kb.export.members import members_of
from framekb.kb.export.stories import Story
from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.records import Named
from framekb.kb.rdf.periods import period_label
from framekb.kb.rdf.terms import id_of
from framekb.ontology.extraction import Filling, Value

Cell = str | float | bool | None
Rows = Iterator[Sequence[Cell]]

_STANCE = "polarity modality according_to"
_MERGED = (
    "subject relation object at start end ended sources confidence first_reported last_reported"
    " sentence article id subject_id object_id at_id"
)


def _facts(job: Job) -> Rows:
    for fact in job.matches().facts():
        yield *_merged(fact), fact.approved, fact.added.by if fact.added else None


def _claims(job: Job) -> Rows:
    for claim in job.matches().claims():
        speaker = claim.speaker or Named(name="")
        yield claim.polarity, claim.modality, speaker.name, *_merged(claim), speaker.id


def _merged(found: Fact | Claim) -> Sequence[Cell]:
    at = found.at or Named(name="")
    best = max(found.evidence, key=lambda evidence: evidence.confidence, default=None)
    return (
        *(found.subject.name, found.relation, found.object.name, at.name),
        *(found.start, found.end, found.ended, found.sources, found.confidence),
        *(found.first_reported, found.last_reported),
        *((best.sentence, best.article) if best else (None, None)),
        *(found.id, found.subject.id, found.object.id, at.id),
    )


def _evidence(job: Job) -> Rows:
    """With its stance, so that a denial's row cannot be taken for a fact's."""
    for found in job.matches().assertions():
        stance = (
            ("claim", found.polarity, found.modality)
            if isinstance(found, Claim)
            else ("fact", "positive", None)
        )
        for piece in found.evidence:
            yield (
                *(*stance, piece.speaker.name if piece.speaker else None),
                *(found.subject.name, found.relation, found.object.name, piece.sentence),
                *(piece.article, piece.reported, piece.outlet, piece.source, piece.confidence),
                *("; ".join(piece.methods), piece.sentence_start),
                *(*piece.subject_span, *piece.object_span, found.id),
            )


def _entities(job: Job) -> Rows:
    with members_of(job) as members:
        for own in members.entities():
            aliases, links = "; ".join(own.aliases), "; ".join(own.links)
            yield own.name, own.type, aliases, own.wikidata, links, own.id


def _instances(job: Job) -> Rows:
    """A row for each element, and one for an instance that has none."""
    matches = job.matches()
    for story in matches.stories():
        for filling in matches.instances(story):
            instance, stance = story.instance(filling), filling.stance
            sentence = story.article.sentences[filling.sentence]
            speaker = sentence.at(stance.speaker_span) if stance.speaker_span else None
            if stance.speaker is not None:
                speaker = story.extraction.referents[stance.speaker].name
            before = (
                "claim" if stance.is_claim else "fact",
                *("negative" if stance.negated else "positive", stance.modality, speaker),
                *(instance.frame, " ".join(map(sentence.at, instance.target))),
            )
            after = (
                *(instance.confidence, instance.origin, sentence.text, story.article.id),
                *(story.article.date, _instance_id(story, filling.sentence, filling.instance)),
            )
            elements: list[Sequence[Cell]] = [
                (element.name, sentence.at(element.span), _value(story, filling, value))
                for element, value in zip(instance.elements, filling.values, strict=True)
            ]
            for cells in elements or [(None, None, None)]:
                yield *before, *cells, *after


def _value(story: Story, filling: Filling, value: Value) -> str | None:
    if value.referents:
        return "; ".join(story.entities[referent] for referent in value.referents)
    if value.period:
        return period_label(value.period)
    return _instance_id(story, filling.sentence, value.instance)


def _instance_id(story: Story, sentence: int, instance: int | None) -> str | None:
    found = None if instance is None else story.nodes(sentence).instances.get(instance)
    return id_of(found) if found else None


def _table(rows: Callable[[Job], Rows], columns: str) -> tuple[list[str], Callable[[Job], Rows]]:
    return columns.split(), rows


TABLES: dict[Table, tuple[list[str], Callable[[Job], Rows]]] = {
    "facts": _table(_facts, f"{_MERGED} approved stated_by"),
    "claims": _table(_claims, f"{_STANCE} {_MERGED} according_to_id"),
    "evidence": _table(
        _evidence,
        f"kind {_STANCE} subject relation object sentence article reported outlet source confidence"
        " methods sentence_start subject_start subject_end object_start object_end supports",
    ),
    "entities": _table(_entities, "name type aliases wikidata links id"),
    "instances": _table(
        _instances,
        f"kind {_STANCE} frame target role words value confidence origin sentence article"
        " reported id",
    ),
}
