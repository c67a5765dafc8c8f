"""The index of names: the table `names`, and the FTS5 table `name_index` that follows it.

A row's key begins with how little its entity is reported. FTS5 gives matches in the order of keys,
so the first hundred Smiths are the best known, however many there are.

To erase a name without trace, delete its rows from `names` and then call `purge`.
"""

import unicodedata
from collections.abc import Iterable, Mapping

from msgspec import Struct, json

from framekb.kb.store import Store
from framekb.ontology.extraction import EntityType
from framekb.ontology.name_keys import name_key
from framekb.ontology.names import fold

_GREATEST_FAME = 63
_SERIAL_BITS = 40
_PAGES_AT_ONCE = 2_000


class Row(Struct, frozen=True, gc=False):
    """A name or alias, with its entity."""

    entity: str
    name: str
    is_alias: bool
    words: str
    wholes: str
    fame: int
    """One more for each doubling of the articles that name the entity."""
    type: EntityType
    bare: bool


def words_of(text: str) -> list[str]:
    """Korean syllables are taken apart, so that half of one is a prefix and a slip is one edit."""
    return unicodedata.normalize("NFD", fold(text)).replace("_", " ").split()


def wholes_of(name: str, type_: EntityType) -> list[str]:
    """All of a name as one word, with and without its determiner and legal form."""
    forms = ("".join(words_of(form)) for form in (name, name_key(name, type_, "en")))
    return list(dict.fromkeys(filter(None, forms)))


class Naming(Struct, frozen=True, gc=False):
    type: EntityType
    names: list[str]
    """The entity's own, and then its aliases."""
    uses: int


def index_names(store: Store, namings: Mapping[str, Naming]) -> None:
    """Bring these entities' rows up to date.

    FTS5 writes a segment for each statement, and for each key out of order. Hence only two.
    """
    db, stale, rows = store.db, [], []
    last: dict[int, int] = {}
    for entity, own in namings.items():
        first = (_GREATEST_FAME - own.uses.bit_length()) << _SERIAL_BITS
        keys = first, first + (1 << _SERIAL_BITS) - 1
        query = (
            "SELECT type, name FROM names WHERE entity = ? AND +key BETWEEN ? AND ? ORDER BY key"
        )
        if db.execute(query, [entity, *keys]).fetchall() == [(own.type, n) for n in own.names]:
            continue
        stale.append(entity)
        if first not in last:
            query = "SELECT max(key) FROM names WHERE key BETWEEN ? AND ?"
            last[first] = db.execute(query, keys).fetchone()[0] or first
        for number, name in enumerate(own.names):
            last[first] += 1
            terms = map(" ".join, (words_of(name), wholes_of(name, own.type), initials_of(name)))
            rows.append((last[first], entity, own.type, name, number > 0, *terms))
    db.execute(
        "DELETE FROM names WHERE key IN"
        " (SELECT n.key FROM json_each(?) CROSS JOIN names n ON n.entity = value)",
        [json.encode(stale).decode()],
    )
    columns = ", ".join(f"json_extract(value, '$[{number}]')" for number in range(8))
    query = f"INSERT INTO names SELECT {columns} FROM json_each(?)"
    db.execute(query, [json.encode(sorted(rows)).decode()])


def compact(store: Store) -> None:
    """Merge FTS5's segments into one, since each slip is looked up in every one.

    It rewrites the whole index, in transactions that are short enough for an editor to wait for.
    """
    pages = -_PAGES_AT_ONCE  # Below zero, it begins a merge of all, which the others continue.
    while True:
        before = store.db.total_changes
        with store.transaction():
            query = "INSERT INTO name_index (name_index, rank) VALUES ('merge', ?)"
            store.db.execute(query, [pages])
        if store.db.total_changes - before < 2:  # how FTS5 says that it found no work
            return
        pages = _PAGES_AT_ONCE


def purge(store: Store) -> None:
    """Drop the words of deleted names, which FTS5 keeps until it merges its segments."""
    store.db.execute("INSERT INTO name_index (name_index) VALUES ('optimize')")


class Names(Struct, frozen=True):
    """The index, as far as one search reads it."""

    store: Store
    depth: int
    type: EntityType | None = None

    def matching(self, expression: str) -> list[Row]:
        """The `depth` best known names that an FTS5 expression matches."""
        of_type = f" AND type:{any_of(words_of(self.type))}" if self.type else ""
        rows = self.store.db.execute(
            "SELECT n.entity, n.name, n.is_alias, n.words, n.wholes,"
            f" {_GREATEST_FAME} - (n.key >> {_SERIAL_BITS}), e.type, e.bare"
            " FROM (SELECT rowid FROM name_index(?) ORDER BY rowid LIMIT ?) found"
            " CROSS JOIN names n ON n.key = found.rowid CROSS JOIN entities e ON e.id = n.entity",
            [expression + of_type, self.depth],
        )
        return [Row(*row) for row in rows]


def wanted(store: Store, text: str) -> set[str]:
    """The ids that a filter means: by any id ever issued, words of the name, or a whole alias."""
    words = words_of(text)
    rows = store.db.execute(
        "SELECT coalesce(redirect, id) FROM entities WHERE id = :id UNION"
        " SELECT n.entity FROM name_index(:terms) found CROSS JOIN names n ON n.key = found.rowid"
        " WHERE iif(n.is_alias, n.words = :words, instr(' ' || n.words || ' ', :padded))",
        {
            "id": text if text.isascii() else "",
            "terms": f"words:({' AND '.join(any_of([word]) for word in words) or any_of([])})",
            "words": " ".join(words),
            "padded": f" {' '.join(words)} ",
        },
    )
    return {entity for (entity,) in rows}


def fame(store: Store, entity: str) -> int:
    row = store.row("SELECT key FROM names WHERE entity = ?", entity)
    return _GREATEST_FAME - int(row[0] >> _SERIAL_BITS) if row else 0


def any_of(terms: Iterable[str], prefixes: Iterable[str] = ()) -> str:
    """An FTS5 expression. Terms come from `words_of`, so they hold no quotation marks."""
    quoted = [*(f'"{term}"' for term in terms), *(f'"{prefix}"*' for prefix in prefixes)]
    return "(" + (" OR ".join(quoted) or '""') + ")"


def initials_of(name: str) -> list[str]:
    """Of all the words, and of the capitalised ones: DoJ and FBI."""
    words = name.replace("-", " ").split()
    runs = (words, [word for word in words if word[0].isupper()])
    found = ("".join(fold(word)[:1] for word in run) for run in runs)
    return list(dict.fromkeys(f for f in found if len(f) > 1 and f.isascii() and f.isalnum()))
