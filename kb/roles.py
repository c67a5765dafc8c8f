"""The roles that referents fill in the news frames. Triggers count them in the table `roles`."""

from collections import defaultdict

from msgspec import Struct, json

from framekb.kb.packing import unpack
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.extraction import Extraction
from framekb.ontology.relations import Relations, news_frames

_SOUGHT = 500
"""In how many of an entity's articles examples are looked for."""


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


def recount(store: Store, article: int, parts: dict[int, set[Part]]) -> None:
    """Give the referents of the article with this row those parts, in place of their own."""
    store.db.execute("UPDATE referents SET roles = NULL WHERE article = ?", [article])
    store.db.executemany(
        "UPDATE referents SET roles = ? WHERE article = ? AND number = ?",
        [(json.encode(sorted(own)).decode(), article, number) for number, own in parts.items()],
    )


class RoleCount(Struct, frozen=True):
    role: str
    count: int
    """Of sentences."""
    article: str | None
    sentence: str | None
    """An example, if one was found."""


class FrameRoles(Struct, frozen=True):
    frame: str
    count: int
    roles: tuple[RoleCount, ...]


def frames_of(store: Store, entity: str) -> list[FrameRoles]:
    """The news frames in which `entity` fills a role, the commonest first."""
    counts = store.db.execute(
        "SELECT frame, role, sum(r.uses) FROM identities i CROSS JOIN roles r ON r.identity = i.key"
        " WHERE i.entity = ? GROUP BY frame, role ORDER BY 3 DESC, frame, role",
        [entity],
    ).fetchall()
    examples = _examples(store, entity) if counts else {}
    grouped = defaultdict(list)
    for frame, role, count in counts:
        grouped[frame].append(RoleCount(role, count, *examples.get((frame, role), (None, None))))
    found = (
        FrameRoles(frame, sum(own.count for own in roles), tuple(roles))
        for frame, roles in grouped.items()
    )
    return sorted(found, key=lambda own: (-own.count, own.frame))


class _Text(Struct, frozen=True):
    text: str


class _Texts(Struct, frozen=True):
    id: str
    sentences: tuple[_Text, ...]


def _examples(store: Store, entity: str) -> dict[tuple[str, str], tuple[str, str]]:
    rows = store.db.execute(
        "SELECT * FROM (SELECT r.article, r.roles FROM identities i"
        " CROSS JOIN referents r ON r.identity = i.key WHERE i.entity = ? LIMIT ?)"
        " WHERE roles IS NOT NULL ORDER BY article DESC",
        [entity, _SOUGHT],
    )
    found: dict[tuple[str, str], tuple[str, str]] = {}
    for key, packed in rows:
        parts = [p for p in json.decode(packed, type=list[Part]) if (p.frame, p.role) not in found]
        if parts:
            query = "SELECT parsed FROM contents WHERE article = ?"
            article = unpack(store.db.execute(query, [key]).fetchone()[0], _Texts)
            found |= {
                (p.frame, p.role): (article.id, article.sentences[p.sentence].text) for p in parts
            }
    return found
