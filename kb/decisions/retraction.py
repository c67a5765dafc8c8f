"""Taking articles out. Each is kept aside, so that the decision can be undone."""

from msgspec.structs import astuple

from framekb.kb import articles
from framekb.kb.decisions.records import Retract
from framekb.kb.packing import unpack
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.errors import NotFoundError
from framekb.ontology.extraction import Extraction


def take_out(store: Store, decision: int, action: Retract) -> None:
    for article_id in action.articles:
        if not (version := articles.version_of(store, article_id)):
            raise NotFoundError(f"{store.folder} has no article with the id {article_id!r}")
        store.db.execute(
            "INSERT INTO retracted SELECT id, ?, ?, ?, ?, parsed, extraction"
            " FROM articles JOIN contents ON article = key WHERE id = ?",
            [*astuple(version), decision, article_id],
        )
        articles.remove(store, article_id)


def put_back(store: Store, decision: int) -> None:
    """A story that has been resent since stays as it was resent, or out if that was retracted."""
    rows = store.db.execute(
        "DELETE FROM retracted WHERE decision = ?"
        " RETURNING id, parsed, extraction, digest, model, extractor",
        [decision],
    )
    for article_id, parsed, extraction, *made_from in rows.fetchall():
        version = articles.Version(*made_from)
        query = "SELECT 1 FROM retracted WHERE id = ? AND decision > ?"
        if not (articles.version_of(store, article_id) or store.row(query, article_id, decision)):
            articles.put(store, unpack(parsed, Article), unpack(extraction, Extraction), version)
            if version.extractor != store.setting("extractor"):
                store.set("extractor", "")  # so that the next build looks for it


def retracted_by(store: Store, article_id: str, content: str) -> int | None:
    """The decision that keeps out the article with this id and this digest."""
    query = "SELECT decision FROM retracted WHERE id = ? AND digest = ?"
    return int(row[0]) if (row := store.row(query, article_id, content)) else None
