"""The relational schema of a SQL copy. rows.py gives values in the order of these columns.

Claims have tables of their own, so that a query for facts or frames need not think of them.
"""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
)

FORMAT = 1
"""Raised whenever a table or a view changes."""


def stamp(table: str) -> str:
    """The name of a table's primary key, which shows that framekb made the table."""
    return f"{table}_framekb_key"


class Tables:
    """The tables of one copy, by their names without the prefix.

    A table's `info["unit"]` is its column for the article, entity, fact or claim that a row comes
    and goes with.
    """

    def __init__(self, prefix: str) -> None:
        self.prefix, self.metadata = prefix, MetaData()
        self.contents: dict[str, Table] = {}
        self.publication = Table(
            f"{prefix}publication",
            self.metadata,
            _text("knowledge_base"),
            _text("bookmark"),
            _integer("format"),
            PrimaryKeyConstraint("knowledge_base", name=stamp(f"{prefix}publication")),
        )
        self._add(
            "relations",
            *(_text("id"), _text("says"), _optional("said")),
            *(_flag("is_symmetric"), _flag("covers_past"), _flag("harmful")),
        )
        self._entities()
        self._assertions()
        self._texts()
        self._frames("frame_instances", "")
        self._frames("claimed_instances", "claimed_", *self._stance())
        self._evidence("evidence", self._to("facts", "fact_id"))
        self._evidence("claim_evidence", self._to("claims", "claim_id"))

    def __getitem__(self, name: str) -> Table:
        return self.contents[name]

    def _entities(self) -> None:
        self._add("entities", _text("id"), _text("name"), _text("type"), _optional("wikidata"))
        self._index("entities", "wikidata")
        for table, column in (("names", "name"), ("links", "link")):
            self._add(
                table,
                *(self._to("entities", "entity_id"), _integer("number"), _text(column)),
                unit="entity_id",
                key=("entity_id", "number"),
            )
            self._index(table, column, unbounded=True)
        self._index("entities", "name", unbounded=True)
        self._add("merged_entities", _text("id"), _text("merged_into"))

    def _assertions(self) -> None:
        vouching = [_flag("approved"), _optional("stated_by")]
        for table, own in (("facts", vouching), ("claims", self._stance())):
            self._add(
                table,
                *(_text("id"), self._to("entities", "subject_id"), _text("relation")),
                *(self._to("entities", "object_id", optional=True), _optional("object_date")),
                self._to("entities", "at_id", optional=True),
                *(_optional("start_date"), _optional("end_date"), _flag("ended")),
                *(_integer("sources"), _confidence()),
                *(_optional("first_reported"), _optional("last_reported")),
                *own,
            )
            self._index(table, "relation")
            self._index(table, "first_reported")

    def _texts(self) -> None:
        self._add(
            "articles",
            *(_text("id"), _text("identifier")),
            *map(_optional, ("title", "published", "lang", "source", "url")),
            _flag("exemplar"),
        )
        self._index("articles", "identifier", unbounded=True)
        self._index("articles", "published")
        self._of_article(
            "sentences",
            *(_text("id"), _integer("start_offset"), _text("text")),
            *(_optional("original_text"), _optional("original_lang")),
        )
        self._of_article(
            "mentions",
            *(self._to("sentences", "sentence_id"), *_span(), self._to("entities", "entity_id")),
            *(_text("text"), _text("kind")),
            key=("sentence_id", "start_offset", "end_offset", "entity_id"),
        )

    def _frames(self, instances: str, voice: str, *stance: Column[Any]) -> None:
        self._of_article(
            instances,
            *(_text("id"), self._to("sentences", "sentence_id"), _text("frame")),
            *(_optional("word"), _text("target"), _integer("start_offset"), _text("origin")),
            _confidence(),
            *(stance or self._speaker()),
        )
        self._index(instances, "frame")
        self._of_article(
            f"{voice}elements",
            *(_text("id"), self._to(instances, "instance_id"), _text("role"), _text("text")),
            *(*_span(), _confidence(), _optional("start_date"), _optional("end_date")),
            *self._instance("nested_"),
        )
        self._of_article(
            f"{voice}element_entities",
            *(self._to(f"{voice}elements", "element_id"), self._to("entities", "entity_id")),
            key=("element_id", "entity_id"),
        )

    def _evidence(self, table: str, supports: Column[Any]) -> None:
        self._of_article(
            table,
            *(_text("id"), supports, self._to("sentences", "sentence_id"), *self._instance()),
            *(*_span("subject_"), *_span("object_"), _confidence(), _text("methods")),
            *(_optional("object_date"), _optional("start_date"), _optional("end_date")),
            *(_flag("ended"), *self._speaker()),
        )

    def _instance(self, head: str = "") -> list[Column[Any]]:
        return [
            self._to("frame_instances", f"{head}instance_id", optional=True),
            self._to("claimed_instances", f"{head}claimed_instance_id", optional=True),
        ]

    def _speaker(self) -> list[Column[Any]]:
        return [self._to("entities", "speaker_id", optional=True), _optional("speaker_words")]

    def _stance(self) -> list[Column[Any]]:
        return [_flag("negated"), _optional("modality"), *self._speaker()]

    def _to(self, table: str, name: str, *, optional: bool = False) -> Column[Any]:
        key = ForeignKey(f"{self.prefix}{table}.id", deferrable=True, initially="DEFERRED")
        return Column(name, Text, key, nullable=optional)

    def _of_article(self, name: str, *columns: Column[Any], key: tuple[str, ...] = ("id",)) -> None:
        self._add(name, *columns, self._to("articles", "article_id"), unit="article_id", key=key)

    def _add(
        self, name: str, *columns: Column[Any], unit: str = "id", key: tuple[str, ...] = ("id",)
    ) -> None:
        primary = PrimaryKeyConstraint(*key, name=stamp(self.prefix + name))
        self.contents[name] = Table(
            self.prefix + name, self.metadata, *columns, primary, info={"unit": unit}
        )
        # Without these, each removal of a row would scan the tables that can refer to it.
        for column in columns:
            if column.foreign_keys and column.name != key[0]:
                self._index(name, column.name)

    def _index(self, table: str, name: str, *, unbounded: bool = False) -> None:
        column = self[table].c[name]
        given = column.is_not(None) if column.nullable else None
        Index(
            f"{self.prefix}{table}_by_{name.removesuffix('_id')}",
            column,
            # PostgreSQL's B-trees refuse a value of more than 2,704 bytes.
            postgresql_using="hash" if unbounded else "btree",
            postgresql_where=given,
            sqlite_where=given,
        )


def _text(name: str) -> Column[Any]:
    return Column(name, Text, nullable=False)


def _optional(name: str) -> Column[Any]:
    return Column(name, Text)


def _integer(name: str) -> Column[Any]:
    return Column(name, Integer, nullable=False)


def _flag(name: str) -> Column[Any]:
    return Column(name, Boolean, nullable=False)


def _confidence() -> Column[Any]:
    return Column("confidence", Double)


def _span(head: str = "") -> list[Column[Any]]:
    return [_integer(f"{head}start_offset"), _integer(f"{head}end_offset")]
