"""An article's mentions as anchors, and finding an anchor's place among them."""

from collections.abc import Sequence

from framekb.kb.decisions.records import Anchor
from framekb.ontology.annotation import Article, Span
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Extraction


def anchors_in(article: Article, extraction: Extraction, entities: Sequence[str]) -> list[Anchor]:
    """One for each mention, names first. `entities` says whom each referent stands for."""
    found = []
    for mention in sorted(extraction.mentions, key=lambda own: own.kind != "name"):
        sentence, entity = article.sentences[mention.sentence], entities[mention.referent]
        words = sentence.at(mention.span)
        found.append(Anchor(article.id, digest(sentence.text), mention.span, words, entity))
    return found


def locate(anchor: Anchor, now: list[Anchor]) -> str | None:
    """By its place in its sentence or, if that was rewritten, by its words alone."""
    in_place = [own for own in now if own.sentence == anchor.sentence]
    best = max(in_place, key=lambda own: _likeness(own.span, anchor.span), default=None)
    if best and _likeness(best.span, anchor.span) > 0:
        return best.entity
    bearers = {own.entity for own in now if own.words == anchor.words}
    return bearers.pop() if len(bearers) == 1 else None


def _likeness(one: Span, other: Span) -> float:
    """What two spans share, as a part of what they cover."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return shared / max(max(one[1], other[1]) - min(one[0], other[0]), 1)
