"""What erasing a person would change. Nothing is written."""

from collections.abc import Iterator

from msgspec import Struct, json

from framekb.kb import articles
from framekb.kb.decisions.parties import is_reported
from framekb.kb.entities import entities_of
from framekb.kb.erasure import marks, spelling
from framekb.kb.erasure.marks import Bearer, IsCommon
from framekb.kb.erasure.redaction import Redacted, redact
from framekb.kb.erasure.screening import concerned
from framekb.kb.erasure.tombstones import Mark, Tombstone, tombstone_of, unsaved
from framekb.kb.facts.records import Named
from framekb.kb.packing import unpack
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Extraction


class Touched(Struct, frozen=True):
    """An article that changes."""

    id: str
    title: str
    sentences: int
    """How many of them change."""
    retracted: bool


class Plan:
    def __init__(self, store: Store, person: Named, is_common: IsCommon) -> None:
        assert person.id
        gathered = marks.gather(store, person.id, salted := unsaved(store), is_common)
        self.person, self.names = person, gathered.names
        self.marks: set[Mark] = set(gathered.marks)
        self.stone: Tombstone = tombstone_of(self.marks, salted)
        self.articles: list[Touched] = []
        self.entities = {person.id}
        """Those that lose a referent."""
        self.ids: dict[str, str] = {}
        self.sentences: dict[str, str] = {}
        """By its digest, and by its text, the same of each changed sentence as it will be."""
        self._store = store
        self._lost: set[tuple[str, int]] = set()
        for (article_id,) in store.db.execute("SELECT id FROM articles").fetchall():
            self.look_at(article_id)
        for _, article, extraction in retracted(store):
            self._note(article, extraction, is_retracted=True)
        self.vanishing = {own for own in self.entities if self._vanishes(own)} | {person.id}
        self.vanishing |= {own.entity for own in gathered.others if self._is_named_after(own)}
        self.others = (self.entities | {own.entity for own in gathered.others}) - self.vanishing
        self._spared = {
            bearer.identity.name
            for bearer in gathered.others
            if bearer.entity in self.others and not bearer.identity.bare_in
            if " " in bearer.identity.name or spelling.spells(self.stone, bearer.identity.name, "")
        }
        self._langs = [lang for (lang,) in store.db.execute("SELECT DISTINCT lang FROM articles")]

    def look_at(self, article_id: str) -> None:
        stored = articles.as_extracted(self._store, article_id)
        if stored and (redacted := self._note(*stored, is_retracted=False)):
            entities = entities_of(self._store, article_id)
            self.entities |= {entities[number] for number in redacted.gone}
            self._lost |= {(article_id, number) for number in redacted.gone}

    def _note(
        self, article: Article, extraction: Extraction, is_retracted: bool
    ) -> Redacted | None:
        if not concerned(self.stone.among, article):
            return None
        redacted = redact(self.stone, article, extraction)
        if redacted.article == article:
            return None
        pairs = zip(article.sentences, redacted.article.sentences, strict=True)
        changed = [(old.text, new.text) for old, new in pairs if old.text != new.text]
        for old, new in changed:
            self.sentences |= {old: new, digest(old): digest(new)}
        if redacted.article.id != article.id:
            self.ids[article.id] = redacted.article.id
        self.articles.append(Touched(article.id, article.title, len(changed), is_retracted))
        return redacted

    def _vanishes(self, entity: str) -> bool:
        rows = self._store.db.execute(
            "SELECT a.id, r.number FROM identities i CROSS JOIN referents r ON r.identity = i.key"
            " CROSS JOIN articles a ON a.key = r.article WHERE i.entity = ?",
            [entity],
        )
        return self._lost.issuperset(rows)

    def _is_named_after(self, bearer: Bearer) -> bool:
        """For what only editors have named, which no article's redaction reaches.

        A surname that others share counts only if all its facts are the person's.
        """
        if bearer.identity.type == "PER" or is_reported(self._store, bearer.entity):
            return False
        hits = spelling.hits(self.stone, bearer.identity.name, bearer.lang)
        query = "SELECT subject, object, at FROM assertions WHERE ? IN (subject, object, at)"
        facts = self._store.db.execute(query, [bearer.entity]).fetchall()
        is_theirs = bool(facts) and all(self.person.id in ends for ends in facts)
        return is_theirs or any(hit.is_full or hit.is_sole for hit in hits)

    def all_ids(self) -> set[str]:
        """Every id ever issued to those that vanish."""
        query = "SELECT id FROM entities WHERE redirect IN (SELECT value FROM json_each(?))"
        rows = self._store.db.execute(query, [json.encode(self.vanishing).decode()])
        return self.vanishing | {own for (own,) in rows}

    def scrubbed(self, text: str, *, surname: bool = False) -> str:
        """An editor's words without the name, and with `surname`, without that by itself."""
        found = [
            hit
            for lang in self._langs or ["en"]
            for hit in spelling.hits(self.stone, text, lang)
            if hit.is_full
            or hit.is_sole
            or (surname and hit.is_family and not text[hit.span[0]].islower())
        ]
        theirs = [
            (at, at + len(name))
            for name in (self._spared if found else ())
            for at in range(len(text))
            if text.startswith(name, at)
        ]
        spans = (
            h.span for h in found if not any(a <= h.span[0] < h.span[1] <= b for a, b in theirs)
        )
        return spelling.masked(text, spans)

    def has_word(self, text: str) -> bool:
        """Whether it has the surname in any form, whoever is meant."""
        readable = spelling.readable(text)
        return bool(spelling.named_in(self.stone.among, ((readable, own) for own in self._langs)))


def retracted(store: Store) -> Iterator[tuple[int, Article, Extraction]]:
    for (row,) in store.db.execute("SELECT rowid FROM retracted").fetchall():
        query = "SELECT parsed, extraction FROM retracted WHERE rowid = ?"
        parsed, extraction = store.db.execute(query, [row]).fetchone()
        yield row, unpack(parsed, Article), unpack(extraction, Extraction)
