"""Entities and the facts between them as GraphML. An edge has no stance, so no claim is one."""

from collections.abc import Iterator, Mapping
from typing import IO

from lxml import etree

from framekb.kb.export.characters import writable
from framekb.kb.export.job import Job
from framekb.kb.export.members import Members, members_of
from framekb.kb.facts.relations import relations_of
from framekb.kb.rdf.terms import node

Values = Mapping[str, str | float | None]

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_NODE = ("label", "type", "wikidata", "aliases")
_EDGE = {
    **dict.fromkeys(("label", "relation", "fact", "at", "at_id", "began", "ceased"), "string"),
    **dict.fromkeys(("first_reported", "last_reported", "stated_by"), "string"),
    **dict.fromkeys(("ended", "symmetric", "approved"), "boolean"),
    "confidence": "double",
    "sources": "int",
    "weight": "double",
}


def write_graphml(job: Job, output: IO[bytes]) -> None:
    dated = [f"date:{name}" for name, r in relations_of(job.store).items() if "DATE" in r.object]
    keys = {"node": dict.fromkeys([*_NODE, *dated], "string"), "edge": _EDGE}
    with members_of(job) as members, etree.xmlfile(output, encoding="utf-8") as file:
        file.write_declaration()
        # The namespace is a plain attribute, or lxml would declare it again on every element.
        with file.element("graphml", xmlns=_NAMESPACE):
            file.write("\n")
            for kind, types in keys.items():
                for name, type_ in types.items():
                    key = {"id": f"{kind}-{name}", "for": kind, "attr.name": name}
                    file.write(etree.Element("key", key | {"attr.type": type_}), "\n")
            with file.element("graph", edgedefault="directed"):
                file.write("\n")
                for elements in (_nodes(job, members), _edges(job)):
                    for element in elements:
                        file.write(element, "\n")
    output.write(b"\n")


def _nodes(job: Job, members: Members) -> Iterator[etree._Element]:
    """A date is an attribute, since as a node it would tie together all who share a birthday."""
    query = (
        "SELECT id, relation, object FROM assertions"
        " WHERE subject = ? AND is_dated AND NOT is_claim ORDER BY object"
    )
    for entity in members.entities():
        dates: dict[str, list[str]] = {}
        for fact, relation, date in job.store.db.execute(query, [entity.id]):
            if node(fact) in members:
                dates.setdefault(f"date:{relation}", []).append(date)
        own = (entity.name, entity.type, entity.wikidata, "; ".join(entity.aliases))
        values = dict(zip(_NODE, own, strict=True)) | {k: "; ".join(v) for k, v in dates.items()}
        yield _element(job, "node", {"id": entity.id}, values)


def _edges(job: Job) -> Iterator[etree._Element]:
    symmetric = {name for name, relation in relations_of(job.store).items() if relation.symmetric}
    for fact in job.matches().facts():
        if fact.subject.id and fact.object.id:
            ends = {"id": fact.id, "source": fact.subject.id, "target": fact.object.id}
            values: Values = {
                "label": fact.relation.replace("_", " ") + (" (ended)" if fact.ended else ""),
                "relation": fact.relation,
                "fact": fact.id,
                "at": fact.at.name if fact.at else None,
                "at_id": fact.at.id if fact.at else None,
                "began": fact.start,
                "ceased": fact.end,
                "first_reported": fact.first_reported,
                "last_reported": fact.last_reported,
                "ended": fact.ended,
                "symmetric": fact.relation in symmetric,
                "approved": fact.approved,
                "stated_by": fact.added.by if fact.added else None,
                "confidence": fact.confidence,
                "sources": fact.sources,
                "weight": max(fact.sources, 1),
            }
            yield _element(job, "edge", ends, values)


def _element(job: Job, kind: str, attributes: dict[str, str], values: Values) -> etree._Element:
    element = etree.Element(kind, attributes)
    for name, value in values.items():
        if value is not None and value != "":
            text = value if isinstance(value, str) else str(value).lower()
            data = etree.SubElement(element, "data", key=f"{kind}-{name}")
            data.text = writable(text, attributes["id"], job.report)
    return element
