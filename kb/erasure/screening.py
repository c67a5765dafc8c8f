"""Keeping erased people out of whatever is about to be stored."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from framekb.kb.erasure import spelling
from framekb.kb.erasure.recognition import is_variant
from framekb.kb.erasure.redaction import redact
from framekb.kb.erasure.tombstones import Tombstone, Tombstones, tombstones
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.authority import Record
from framekb.ontology.extraction import Extraction, Referent
from framekb.ontology.name_keys import name_key

_NOBODY = -1


def concerned(stones: Tombstones, article: Article) -> set[int]:
    """The erasures that may touch an article. For most articles there are none."""
    beside = (article.title, article.source, *map(spelling.readable, (article.id, article.url)))
    texts = [(text, article.lang) for text in (article.text, *beside)]
    for original in (own.original for own in article.sentences if own.original):
        texts += [(t, original.lang) for t in (original.text, spelling.readable(original.article))]
    return spelling.named_in(stones, texts) | stones.having("article", stones.pseudonym(article.id))


def screened(store: Store, article: Article, extraction: Extraction) -> tuple[Article, Extraction]:
    """The article as it may be stored. If its id spells a name, it gets another."""
    if stones := tombstones(store):
        # One that has gaps already may have been parsed again, and the gaps taken for names.
        gaps = [_NOBODY] if spelling.MASK in article.text else []
        for erasure in sorted(concerned(stones, article)) or gaps:
            redacted = redact(Tombstone(stones, erasure), article, extraction)
            article, extraction = redacted.article, redacted.extraction
    return article, extraction


def stored_id(store: Store, article_id: str) -> str:
    """The id under which an earlier copy of an article lies, if one does."""
    if stones := tombstones(store):
        query = "SELECT id FROM articles WHERE id = ?1 UNION SELECT id FROM retracted WHERE id = ?1"
        if row := store.row(query, stones.pseudonym(article_id)):
            return str(row[0])
    return article_id


def screened_records(stones: Tombstones | None, records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if kept := screened_record(stones, record) if stones else record:
            yield kept


def screened_record(stones: Tombstones, record: Record) -> Record | None:
    """An authority's record without erased names, or None if it is an erased person's own."""
    if stones.having("link", record.link):
        return None
    texts = (record.name, *record.aliases, record.description, spelling.readable(record.id))
    for erasure in spelling.named_in(stones, ((text, "en") for text in texts)):
        stone = Tombstone(stones, erasure)
        if spelling.spells(stone, f"{record.name} // {spelling.readable(record.id)}", "en"):
            if _is_namesake(stone, record):
                continue
            return None
        record = replace(
            record,
            aliases=tuple(own for own in record.aliases if not spelling.spells(stone, own, "en")),
            description="" if _names(stone, record.description) else record.description,
        )
    return record


def _names(stone: Tombstone, text: str) -> bool:
    return any(hit.is_full or hit.is_sole for hit in spelling.hits(stone, text, "en"))


def _is_namesake(stone: Tombstone, record: Record) -> bool:
    if stone.has("other link", record.link):
        return True
    if record.born and stone.has("dated", "born_on"):
        return not stone.has("year", "born_on", record.born)
    key = name_key(record.name, "PER", "en")
    is_same = stone.has("key", key) or is_variant(stone, Referent(record.name, "PER", key), "en")
    return record.type == "PER" and not is_same and spelling.spells(stone, record.name, "en")
