"""What the names given as a query's values stand for, in a knowledge base or on a server."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from framekb.kb.facts.relations import relations_of
from framekb.kb.listings import best_facts, latest_articles
from framekb.kb.rdf import snapshots
from framekb.kb.rdf.terms import article_node, node
from framekb.kb.store import open_store
from framekb.ontology.errors import FramekbError, Notice, Report, require_choice, warn
from framekb.ontology.iris import iri_part, local_name
from framekb.ontology.vocabulary import BASE, ENTITY_CLASSES
from framekb.queries.answers import plain_rows
from framekb.queries.parameters import Shortlist, string
from framekb.queries.runner import Answer

Run = Callable[[str], AbstractContextManager[Answer]]

_CANDIDATES = 8
_ENTITY = f"""?entity a ?class ; rdfs:label ?label .
    FILTER (?class IN ({", ".join(ENTITY_CLASSES.values())}))"""

_SHORTLISTS: dict[Shortlist, tuple[str, str]] = {
    "articles": (
        "latest",
        """SELECT ?a { { SELECT DISTINCT ?a { ?s kb:mentions $entity ; prov:wasQuotedFrom ?a } }
            ?a schema:identifier ?id OPTIONAL { ?a schema:datePublished ?day } }
        ORDER BY DESC(COALESCE(STR(?day), "")) ?id""",
    ),
    "facts": (
        "best",
        """SELECT ?fact { { SELECT DISTINCT ?fact { ?fact kb:subject|kb:object|kb:at $entity } }
            ?fact kb:sources ?sources } ORDER BY DESC(?sources) ?fact""",
    ),
}
"""What the shipped queries call the parameter, and the query that ranks them."""


class GraphNames:
    """Names that are looked up by SPARQL alone: an entity's must be its whole label or alias."""

    def __init__(self, run: Run, report: Report = warn) -> None:
        self._run, self._report = run, report

    def entity(self, name_or_id: str) -> str:
        own, name = f"<{self._iri('id', self._bare(name_or_id))}>", string(name_or_id)
        patterns = (
            f"{{ VALUES ?entity {{ {own} }} }} UNION {{ {own} kb:mergedInto ?entity }}"
            f" UNION {{ ?entity rdfs:label {name} }} UNION {{ ?entity skos:altLabel {name} }}",
            # This reads every entity's names, so it is left till last.
            f"VALUES ?class {{ {' '.join(ENTITY_CLASSES.values())} }} ?entity a ?class ;"
            f" rdfs:label|skos:altLabel ?name . FILTER (LCASE(?name) = LCASE({name}))",
        )
        for pattern in patterns:
            found = self._rows(
                f"SELECT DISTINCT ?entity ?label ?class {{ {pattern} {_ENTITY} }}"
                f" ORDER BY ?label ?entity LIMIT {_CANDIDATES}"
            )
            if len(found) == 1:
                return found[0][0]
            if found:
                lines = (f"\n  {local_name(e)}  {label} ({local_name(c)})" for e, label, c in found)
                raise FramekbError(
                    f"{name_or_id!r} could mean several entities; give one's id:{''.join(lines)}"
                )
        raise FramekbError(
            f"no entity there has the name or id {name_or_id!r}; give its whole name, with its "
            "accents, and check --graph and --base"
        )

    def frame(self, name: str) -> str:
        """One of FrameNet's, or one that a user's own model has put in the graph."""
        from framekb.ontology.inventory import framenet

        iri = self._iri("frame", name)
        if name in framenet().frames or self._rows(f"SELECT ?i {{ ?i ?p <{iri}> }} LIMIT 1"):
            return iri
        return self._iri("frame", framenet().frame(name).name)

    def relation(self, name: str) -> str:
        require_choice("the relation", name, self._relations())
        return self._iri("kb", name)

    def shortlist(self, kind: Shortlist, entity: str, count: int) -> list[str]:
        found = self._first(kind, entity, count + 1)
        if len(found) > count:
            first = _SHORTLISTS[kind][0]
            message = f"only its {first} {count:,} {kind} are read; {first}={count * 10} reads more"
            self._report(Notice(local_name(entity), message))
        return found[:count]

    def _first(self, kind: Shortlist, entity: str, count: int) -> list[str]:
        sparql = _SHORTLISTS[kind][1].replace("$entity", f"<{entity}>")
        return [iri for [iri] in self._rows(f"{sparql} LIMIT {count}")]

    @cached_property
    def _base(self) -> str:
        [[namespace]] = self._rows("SELECT (STR(id:) AS ?namespace) {}")
        return namespace.removesuffix("id/")

    def _relations(self) -> list[str]:
        return sorted(local_name(iri) for [iri] in self._rows("SELECT ?r { ?r a kb:Relation }"))

    def _iri(self, prefix: str, name: str) -> str:
        return f"{self._base}{prefix}/{iri_part(name)}"

    def _bare(self, name_or_id: str) -> str:
        """An id as answers show it, prefixed or whole, is as good as the id itself."""
        return re.sub(f"^(id:|{re.escape(self._base)}id/)", "", name_or_id)

    def _rows(self, sparql: str) -> list[list[str]]:
        with self._run(sparql) as answer:
            return plain_rows(answer)


class StoreNames(GraphNames):
    """A knowledge base's own, where an entity's name is as free as in `search`."""

    _base = BASE

    def __init__(self, run: Run, folder: Path, report: Report = warn) -> None:
        super().__init__(run, report)
        self._folder = folder

    def entity(self, name_or_id: str) -> str:
        from framekb.kb.search.lookup import find_entity

        with open_store(self._folder) as store:
            return self._iri("id", find_entity(store, self._bare(name_or_id)).id or "")

    def _first(self, kind: Shortlist, entity: str, count: int) -> list[str]:
        with open_store(self._folder) as store, store.reading():
            if snapshots.is_behind(store):  # and so may lack all of the store's first
                return super()._first(kind, entity, count)
            if kind == "facts":
                return [node(own).value for own in best_facts(store, local_name(entity), count)]
            latest = latest_articles(store, local_name(entity), count)
            return [article_node(own).value for own in latest]

    def _relations(self) -> list[str]:
        with open_store(self._folder) as store:
            return list(relations_of(store))
