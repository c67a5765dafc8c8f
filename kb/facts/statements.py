"""An article's statements, with entities in place of its referents.

This is all that merging learns of an article, so it is where a decision on a statement applies.
"""

from collections.abc import Sequence

from framekb.kb import articles
from framekb.kb.articles import Outline
from framekb.kb.entities import entities_of
from framekb.kb.facts.overruling import Overruler, Ruling
from framekb.kb.facts.records import Assertion, Evidence, Named, Stated
from framekb.kb.facts.reprints import Marks
from framekb.kb.store import Store
from framekb.ontology.annotation import Article, Span
from framekb.ontology.extraction import Extraction, Statement
from framekb.ontology.names import tidy
from framekb.ontology.relations import Relations


def stated_in(store: Store, article_id: str, relations: Relations) -> list[Stated]:
    """Those that stand. The others are recorded as overruled."""
    extraction = articles.extraction_of(store, article_id)
    article = extraction and extraction.statements and articles.outline(store, article_id)
    if not extraction or not article:
        return []
    entities = entities_of(store, article_id)
    standing, rulings = statements_of(store, article, extraction, entities, relations)
    articles.overrule(store, article_id, rulings)
    return standing


def statements_of(
    store: Store,
    article: Article | Outline,
    extraction: Extraction,
    entities: Sequence[str],
    relations: Relations,
) -> tuple[list[Stated], list[Ruling]]:
    """Those that stand and the rulings on the others, given each referent's entity."""
    marks = Marks(article)
    standing, overruler = [], Overruler(store, article.id, extraction, entities)
    for number, statement in enumerate(extraction.statements):
        evidence = _evidence(statement, article, extraction, entities)
        as_worded = _assertion(statement, evidence.speaker, entities)
        assertion = as_worded.in_order(relations)
        if statement.relation not in relations or assertion.subject == assertion.object:
            continue
        first_end = min(statement.subject_span[0], statement.object_span[0])
        own_marks = marks.of(article.sentences[statement.sentence], first_end)
        evidence = evidence if assertion == as_worded else evidence.reversed()
        if stated := overruler.apply(number, Stated(assertion, evidence, own_marks)):
            standing.append(stated)
    return standing, overruler.rulings


def _assertion(statement: Statement, speaker: Named | None, entities: Sequence[str]) -> Assertion:
    object_, stance = statement.object, statement.stance
    claimant = speaker if speaker and stance.is_claim else Named(name="")
    return Assertion(
        subject=entities[statement.subject],
        relation=statement.relation,
        object=object_ if isinstance(object_, str) else entities[object_],
        is_dated=isinstance(object_, str),
        at="" if statement.at is None else entities[statement.at],
        negated=stance.negated,
        modality=stance.modality,
        speaker=claimant.id or "",
        speaker_words="" if claimant.id else claimant.name.lower(),
    )


def _evidence(
    statement: Statement,
    article: Article | Outline,
    extraction: Extraction,
    entities: Sequence[str],
) -> Evidence:
    sentence, stance = article.sentences[statement.sentence], statement.stance

    def in_article(span: Span) -> Span:
        return sentence.start + span[0], sentence.start + span[1]

    speaker = None
    if stance.speaker is not None:
        speaker = Named(id=entities[stance.speaker], name=extraction.referents[stance.speaker].name)
    elif stance.speaker_span:
        speaker = Named(name=tidy(sentence.text[slice(*stance.speaker_span)]))
    return Evidence(
        article=article.id,
        sentence=sentence.text,
        sentence_start=sentence.start,
        subject_span=in_article(statement.subject_span),
        object_span=in_article(statement.object_span),
        confidence=statement.confidence,
        methods=statement.methods,
        instance=statement.instance,
        speaker=speaker,
        date=statement.object if isinstance(statement.object, str) else "",
        start=statement.start,
        end=statement.end,
        ended=statement.ended,
        reported=article.date,
        outlet=article.source,
    )
