"""Asking without SPARQL. Every answer is read from SQLite, so a running build holds none up."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from framekb.api.base.folder import Folder
from framekb.api.inputs import PathLike, Text
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError, require_choice
from framekb.ontology.extraction import EntityType

if TYPE_CHECKING:
    from framekb.kb.facts.records import Named
    from framekb.kb.search.lookup import Hit
    from framekb.queries.connections import Chain, Neighbour
    from framekb.queries.novelty import Novelty
    from framekb.queries.profiles import Profile

MOST = 100_000
"""The greatest limit or offset."""


class Asking(Folder):
    """An entity is given by its name, or by any id that it ever had."""

    def search(
        self, text: str, *, type: EntityType | None = None, limit: int = 10, offset: int = 0
    ) -> "list[Hit]":
        """The entities that `text` may mean, by how well they fit and how much is reported."""
        from framekb.kb.search.lookup import search

        if type is not None:
            require_choice("type", type, get_args(EntityType))
        with self._asking(limit=limit, offset=offset) as store:
            return search(store, text, type_=type, limit=limit, offset=offset)

    def entity(self, name: str) -> "Named":
        """The one that is meant. Otherwise the error's `candidates` are the likeliest."""
        from framekb.kb.search.lookup import find_entity

        with self._asking() as store:
            return find_entity(store, name)

    def profile(self, name: str, *, topic: str = "", limit: int = 10, offset: int = 0) -> "Profile":
        """Its facts as sentences, with its claims apart. `limit` and `offset` count in a topic."""
        from framekb.kb.search.lookup import find_entity
        from framekb.queries.profiles import profile

        with self._asking(limit=limit, offset=offset) as store:
            return profile(store, find_entity(store, name), topic, limit, offset)

    def connect(self, one: str, other: str, *, limit: int = 3, max_steps: int = 6) -> "list[Chain]":
        """The best chains of facts from one entity to another, if any are found."""
        from framekb.kb.search.lookup import find_entity
        from framekb.queries.connections import connect

        with self._asking(limit=limit, max_steps=max_steps) as store:
            start, goal = find_entity(store, one), find_entity(store, other)
            if start == goal:
                raise FramekbError(
                    f"{one!r} and {other!r} are both {start.name}; name two entities"
                )
            return connect(store, start, goal, limit, max_steps)

    def neighbours(self, name: str, *, limit: int = 25, offset: int = 0) -> "list[Neighbour]":
        """The entities that a fact ties it to, the best sourced first."""
        from framekb.kb.search.lookup import find_entity
        from framekb.queries.connections import neighbours

        with self._asking(limit=limit, offset=offset) as store:
            return neighbours(store, find_entity(store, name), limit, offset)

    def has_article(self, article_id: str) -> bool:
        from framekb.kb import articles

        with self._asking() as store:
            return articles.version_of(store, article_id) is not None

    def novel(self, article_id: str) -> "Novelty":
        """What a stored article added to the earlier ones."""
        from framekb.kb import articles
        from framekb.queries.novelty import novelty

        with self._asking() as store:
            return novelty(store, *articles.required(store, article_id), is_stored=True)

    def novel_text(self, text: Text, *, lang: str = "") -> "Novelty":
        """What a string, a dict or an article would add. It is not stored."""
        from framekb.api.previewing import one_text, preview

        article, report = one_text(text, self._report)
        [found] = preview(self.folder, [article], lang, report)
        return found

    def novel_file(self, path: PathLike, *, lang: str = "") -> "Iterator[Novelty]":
        """What each article of a file would add, by itself. None is stored."""
        from framekb.api.previewing import preview
        from framekb.pipeline.formats.files import read_file

        return preview(self.folder, read_file(Path(path), self._report), lang, self._report)

    @contextmanager
    def _asking(self, **counts: int) -> Iterator[Store]:
        for name, value in counts.items():
            least = int(name != "offset")
            if not least <= value <= MOST:
                raise FramekbError(f"{name} cannot be {value}; give {least} to {MOST:,}")
        with self._settled() as store, store.reading():
            yield store
