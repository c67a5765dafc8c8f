"""Finding the roles that an earlier parse skipped, once something needs them."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from framekb.api.models import remembered_parser
from framekb.kb.store import Store
from framekb.ontology.annotation import Article, FrameInstance, Sentence
from framekb.pipeline.parser import Parser

Wanted = Collection[str] | None
"""The frames that must have their roles. None is all of them."""


def is_complete(article: Article) -> bool:
    return not any(_lacks(sentence, None) for sentence in article.sentences)


def whole(store: Store, article: Article) -> Article:
    """A stored article with all its roles. The model is loaded only if some are missing."""
    if is_complete(article):
        return article
    return completed(remembered_parser(store, None), [article], None)[0]


def completed(parser: Parser, articles: Sequence[Article], wanted: Wanted) -> list[Article]:
    """The articles with the roles that are wanted. Only sentences that lack some are parsed."""
    lacking = (
        replace(article, sentences=sentences)
        for article in articles
        if (sentences := tuple(own for own in article.sentences if _lacks(own, wanted)))
    )
    # Whatever there is to say of their script or language was said when they came.
    parsed = parser.pipe(lacking, lambda _: None, roles_of=wanted)
    found = iter([sentence for article in parsed for sentence in article.sentences])

    def complete(own: Sentence) -> Sentence:
        if not _lacks(own, wanted):
            return own
        return replace(own, frames=finished(own, next(found), wanted))

    return [replace(own, sentences=tuple(map(complete, own.sentences))) for own in articles]


def finished(own: Sentence, found: Sentence, wanted: Wanted) -> tuple[FrameInstance, ...]:
    """`own`'s frames, with each wanted sketch replaced by what was `found` at its word.

    Another model than the sketch's may find another frame there, or none.
    """
    at = {instance.target[0][0]: instance for instance in found.frames}
    frames = (at.get(f.target[0][0]) if _is_due(f, wanted) else f for f in own.frames)
    return tuple(filter(None, frames))


def _lacks(sentence: Sentence, wanted: Wanted) -> bool:
    return any(_is_due(instance, wanted) for instance in sentence.frames)


def _is_due(instance: FrameInstance, wanted: Wanted) -> bool:
    return instance.is_sketch and (wanted is None or instance.frame in wanted)
