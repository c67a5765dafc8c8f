"""What a check finds, with the evidence for each side."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from framekb.kb import articles
from framekb.kb.facts.listing import Claim, Fact, by_id
from framekb.kb.facts.records import Named
from framekb.kb.facts.relations import relations_of
from framekb.kb.saying.sentences import statement
from framekb.kb.saying.tense import is_of_the_dead
from framekb.kb.store import Store
from framekb.ontology.annotation import Span
from framekb.ontology.digest import digest
from framekb.ontology.shapes import TYPE_NAMES, Severity

SHOWN_MENTIONS = 3


class Mentioned(Struct, frozen=True):
    """A sentence that names an entity. Offsets count in the article's text."""

    article: str
    sentence: str
    sentence_start: int
    span: Span


class Side(Struct, frozen=True, kw_only=True):
    """A fact, a claim, or an entity with some of its mentions."""

    id: str
    says: str
    fact: Fact | None = None
    claim: Claim | None = None
    entity: Named | None = None
    mentions: tuple[Mentioned, ...] = ()

    @property
    def parties(self) -> set[str]:
        found = self.fact or self.claim
        named = (found.subject, found.object, found.at) if found else (self.entity,)
        return {party.id for party in named if party and party.id}


class Finding(Struct, frozen=True, kw_only=True):
    id: str
    """The same for as long as the kind and the sides are, whatever evidence they gain."""
    kind: str
    severity: Severity
    message: str
    sides: tuple[Side, ...]

    @property
    def facts(self) -> list[Fact]:
        return [side.fact for side in self.sides if side.fact]


def finding(store: Store, kind: str, severity: Severity, rule: str, ids: Iterable[str]) -> Finding:
    """`ids` are of facts, claims and entities, in the order to show them. Others are ignored."""
    sides = [side for own in dict.fromkeys(ids) if (side := side_of(store, own))]
    named = {party for side in sides if not side.entity for party in side.parties}
    sides = [side for side in sides if side.id not in named]
    told = "; ".join(side.says for side in sides)
    return Finding(
        id=f"k-{digest(kind, sorted(side.id for side in sides) or rule)}",
        kind=kind,
        severity=severity,
        message=f"{rule.removesuffix('.')}: {told}".rstrip(":. ") + ".",
        sides=tuple(sides),
    )


def side_of(store: Store, id_: str) -> Side | None:
    if found := by_id(store, id_):
        says = statement(found, relations_of(store), past=is_of_the_dead(store, found))
        if isinstance(found, Fact):
            return Side(id=id_, says=says, fact=found)
        return Side(id=id_, says=says, claim=found)
    if row := store.row("SELECT id, name, type, wikidata FROM entities WHERE id = ?", id_):
        says = f"{row['name']} is {TYPE_NAMES[row['type']]}"
        return Side(id=id_, says=says, entity=Named(**row), mentions=tuple(_mentions(store, id_)))
    return None


def _mentions(store: Store, entity: str) -> Iterator[Mentioned]:
    rows = store.db.execute(
        "SELECT DISTINCT a.id FROM identities i CROSS JOIN referents r ON r.identity = i.key"
        " CROSS JOIN articles a ON a.key = r.article WHERE i.entity = ? LIMIT ?",
        [entity, SHOWN_MENTIONS],
    )
    for (article_id,) in rows.fetchall():
        yield from mentioned_in(store, entity, article_id)


def mentioned_in(
    store: Store, entity: str, article_id: str, stored: articles.Outline | None = None
) -> Iterator[Mentioned]:
    """The first sentence of an article that names it, if there is one."""
    rows = store.db.execute(
        "SELECT m.start, m.end FROM articles a CROSS JOIN mentions m ON m.article = a.key"
        " CROSS JOIN referents r ON r.article = a.key AND r.number = m.referent"
        " CROSS JOIN identities i ON i.key = r.identity WHERE a.id = ? AND i.entity = ?"
        " ORDER BY m.kind != 'name', m.start LIMIT 1",
        [article_id, entity],
    )
    for start, end in rows.fetchall():
        stored = stored or articles.outline(store, article_id)
        for sentence in stored.sentences if stored else ():
            if sentence.start <= start < sentence.start + len(sentence.text):
                yield Mentioned(article_id, sentence.text, sentence.start, (start, end))
