"""Putting articles into the store, and getting them back."""

from msgspec import Struct

from framekb.kb.erasure.screening import screened
from framekb.kb.facts.relations import relations_of
from framekb.kb.facts.rulings import as_ruled
from framekb.kb.identity.register import former_entities, register
from framekb.kb.packing import pack, unpack
from framekb.kb.roles import parts_in, recount
from framekb.kb.store import Store
from framekb.ontology.annotation import Article, Original
from framekb.ontology.errors import NotFoundError
from framekb.ontology.extraction import Extraction


class Version(Struct, frozen=True):
    """What a stored article was made from."""

    digest: str
    model: str
    extractor: str


class Line(Struct, frozen=True, gc=False):
    text: str
    start: int = 0
    original: Original | None = None


class Outline(Struct, frozen=True):
    """An article without its annotation, which takes most of the time to decode."""

    id: str
    text: str
    title: str = ""
    date: str = ""
    source: str = ""
    sentences: tuple[Line, ...] = ()


def outline(store: Store, article_id: str) -> Outline | None:
    query = "SELECT parsed FROM articles JOIN contents ON article = key WHERE id = ?"
    row = store.db.execute(query, [article_id]).fetchone()
    return unpack(row[0], Outline) if row else None


def last_key(store: Store) -> int:
    """How many have been stored, resent ones too. Unlike a count, it takes no time."""
    return int(store.db.execute("SELECT coalesce(max(key), 0) FROM articles").fetchone()[0])


def extraction_of(store: Store, article_id: str) -> Extraction | None:
    query = "SELECT extraction FROM articles JOIN contents ON article = key WHERE id = ?"
    row = store.db.execute(query, [article_id]).fetchone()
    return unpack(row[0], Extraction) if row else None


def version_of(store: Store, article_id: str) -> Version | None:
    query = "SELECT digest, model, extractor FROM articles WHERE id = ?"
    row = store.db.execute(query, [article_id]).fetchone()
    return Version(*row) if row else None


def get(store: Store, article_id: str) -> tuple[Article, Extraction] | None:
    """An article, and what it says once editors' verdicts are applied."""
    stored = as_extracted(store, article_id)
    query = "SELECT statement, kind FROM articles JOIN rulings ON article = key WHERE id = ?"
    if stored and (rulings := store.db.execute(query, [article_id]).fetchall()):
        return stored[0], as_ruled(stored[1], rulings)
    return stored


def required(store: Store, article_id: str) -> tuple[Article, Extraction]:
    if found := get(store, article_id):
        return found
    raise NotFoundError(f"{store.folder} has no article with the id {article_id!r}")


def overrule(store: Store, article_id: str, rulings: list[tuple[int, str, str]]) -> None:
    """Record the number, the assertion and the verdict of each statement that does not stand."""
    [key] = store.db.execute("SELECT key FROM articles WHERE id = ?", [article_id]).fetchone()
    had = store.db.execute("DELETE FROM rulings WHERE article = ?", [key]).rowcount
    rows = [(key, *ruling) for ruling in rulings]
    store.db.executemany("INSERT OR REPLACE INTO rulings VALUES (?, ?, ?, ?)", rows)
    if (had or rows) and (ruled := get(store, article_id)):
        recount(store, key, parts_in(*ruled, relations_of(store)))


def as_extracted(store: Store, article_id: str) -> tuple[Article, Extraction] | None:
    query = "SELECT parsed, extraction FROM articles JOIN contents ON article = key WHERE id = ?"
    row = store.db.execute(query, [article_id]).fetchone()
    return (unpack(row[0], Article), unpack(row[1], Extraction)) if row else None


def put(store: Store, article: Article, extraction: Extraction, version: Version) -> None:
    """Store `article`, less erased people, in place of any with its id. It needs a transaction."""
    given = article.id
    article, extraction = screened(store, article, extraction)
    renaming = "UPDATE OR REPLACE articles SET id = ? WHERE id = ?"
    if given != article.id and store.db.execute(renaming, [article.id, given]).rowcount:
        store.mark("article", given)
    db, former = store.db, former_entities(store, article.id)
    db.execute("DELETE FROM articles WHERE id = ?", [article.id])
    key = db.execute(
        "INSERT INTO articles VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            *(article.id, version.digest, version.model, version.extractor, article.lang),
            *(len(article.sentences), len(extraction.fillings), article.date),
        ],
    ).lastrowid
    db.execute("INSERT INTO contents VALUES (?, ?, ?)", [key, pack(article), pack(extraction)])

    assert key
    register(store, key, article, extraction, former)
    mentions = []
    for mention in extraction.mentions:
        sentence = article.sentences[mention.sentence]
        start, end = (sentence.start + offset for offset in mention.span)
        mentions.append(
            (key, start, end, mention.referent, sentence.at(mention.span), mention.kind)
        )
    db.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?, ?, ?, ?)", mentions)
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
    # `register` has counted the roles of what was struck, too.
    is_overruled = store.row("SELECT 1 FROM rulings WHERE article = ?", key)
    if is_overruled or _identities(store, key) != before:
        store.mark("article", article_id)


def _identities(store: Store, key: int) -> list[tuple[int]]:
    query = "SELECT identity FROM referents WHERE article = ? ORDER BY number"
    return store.db.execute(query, [key]).fetchall()
