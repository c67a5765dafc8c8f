"""Putting articles into the store, and getting them back."""

from msgspec import Struct
from msgspec.structs import replace

from framekb.kb.identity.register import former_entities, register
from framekb.kb.packing import pack, unpack
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.extraction import Extraction


class Version(Struct, frozen=True):
    """What a stored article was made from."""

    digest: str
    model: str
    extractor: str


def version_of(store: Store, article_id: str) -> Version | None:
    query = "SELECT digest, model, extractor FROM articles WHERE id = ?"
    row = store.db.execute(query, [article_id]).fetchone()
    return Version(*row) if row else None


def get(store: Store, article_id: str) -> tuple[Article, Extraction] | None:
    """An article, and what it says once editors' verdicts are applied."""
    stored = as_extracted(store, article_id)
    query = "SELECT statement FROM articles JOIN rulings ON article = key WHERE id = ?"
    if stored and (rejected := {own for (own,) in store.db.execute(query, [article_id])}):
        return stored[0], _without(stored[1], rejected)
    return stored


def _without(extraction: Extraction, rejected: set[int]) -> Extraction:
    """A frame instance goes with its statement, or a query for frames would still find that."""
    statements = dict(enumerate(extraction.statements))
    misread = {(own.sentence, own.instance) for own in map(statements.pop, rejected)}
    fillings = (own for own in extraction.fillings if (own.sentence, own.instance) not in misread)
    return replace(extraction, fillings=tuple(fillings), statements=tuple(statements.values()))


def overrule(store: Store, article_id: str, rulings: list[tuple[int, str, str]]) -> None:
    """Record the number, the assertion and the verdict of each statement that does not stand."""
    [key] = store.db.execute("SELECT key FROM articles WHERE id = ?", [article_id]).fetchone()
    store.db.execute("DELETE FROM rulings WHERE article = ?", [key])
    store.db.executemany("INSERT INTO rulings VALUES (?, ?, ?, ?)", [(key, *r) for r in rulings])


def as_extracted(store: Store, article_id: str) -> tuple[Article, Extraction] | None:
    query = "SELECT parsed, extraction FROM articles JOIN contents ON article = key WHERE id = ?"
    row = store.db.execute(query, [article_id]).fetchone()
    return (unpack(row[0], Article), unpack(row[1], Extraction)) if row else None


def put(store: Store, article: Article, extraction: Extraction, version: Version) -> None:
    """Store `article` in place of any with its id. Call it inside a transaction."""
    db, former = store.db, former_entities(store, article.id)
    db.execute("DELETE FROM articles WHERE id = ?", [article.id])
    key = db.execute(
        "INSERT INTO articles VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        [
            *(article.id, version.digest, version.model, version.extractor, article.lang),
            *(len(article.sentences), len(extraction.fillings)),
        ],
    ).lastrowid
    db.execute("INSERT INTO contents VALUES (?, ?, ?)", [key, pack(article), pack(extraction)])

    assert key
    register(store, key, article, extraction, former)
    for mention in extraction.mentions:
        sentence = article.sentences[mention.sentence]
        start, end = (sentence.start + offset for offset in mention.span)
        db.execute(
            "INSERT OR IGNORE INTO mentions VALUES (?, ?, ?, ?, ?, ?)",
            [key, start, end, mention.referent, sentence.at(mention.span), mention.kind],
        )
    store.mark("article", article.id)


def remove(store: Store, article_id: str) -> None:
    store.db.execute("DELETE FROM articles WHERE id = ?", [article_id])
    store.mark("article", article_id)


def relink(store: Store, article_id: str) -> None:
    """Link a stored article's referents again. Call it inside a transaction."""
    [key] = store.db.execute("SELECT key FROM articles WHERE id = ?", [article_id]).fetchone()
    stored = as_extracted(store, article_id)
    assert stored
    before = _identities(store, key)
    register(store, key, *stored, former_entities(store, article_id))
    if _identities(store, key) != before:
        store.mark("article", article_id)


def _identities(store: Store, key: int) -> list[tuple[int]]:
    query = "SELECT identity FROM referents WHERE article = ? ORDER BY number"
    return store.db.execute(query, [key]).fetchall()
