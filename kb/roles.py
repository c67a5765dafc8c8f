"""The roles that referents fill in the news frames. Triggers count them in the table `roles`."""

from collections import defaultdict

from msgspec import Struct

from framekb.ontology.annotation import Article
from framekb.ontology.extraction import Extraction
from framekb.ontology.relations import Relations, news_frames


class Part(Struct, frozen=True, array_like=True, order=True, gc=False):
    frame: str
    role: str
    sentence: int


def parts_in(
    article: Article, extraction: Extraction, relations: Relations
) -> dict[int, set[Part]]:
    """By referent, in what the text asserts. A parse is too little to count anyone a Killer."""
    found = defaultdict(set)
    frames = news_frames(relations)
    harmful = {
        (frame, role)
        for relation in relations.values()
        if relation.harmful
        for way in relation.ways
        for frame in way.frames
        for role in way.subject
    }
    for filling in extraction.fillings:
        instance = article.sentences[filling.sentence].frames[filling.instance]
        if instance.frame in frames and not filling.stance.is_claim:
            for element, value in zip(instance.elements, filling.values, strict=True):
                if (instance.frame, element.name) not in harmful:
                    for referent in value.referents:
                        found[referent].add(Part(instance.frame, element.name, filling.sentence))
    return found
