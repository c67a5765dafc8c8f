"""Facts as the binary properties of the DBpedia ontology, less those that conflict.

A fact is what is left of a frame once its roles are entities. What a binary property cannot carry,
such as a job's place, title and dates, goes into a career station.
"""

from collections import Counter
from collections.abc import Iterator
from typing import IO

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from framekb.kb.checking.checker import check
from framekb.kb.checking.findings import Finding
from framekb.kb.export.base import prefixes, rebased
from framekb.kb.export.job import Job
from framekb.kb.facts.listing import Fact
from framekb.kb.facts.records import Named
from framekb.kb.facts.relations import relations_of
from framekb.kb.publishing.withheld import Withheld
from framekb.kb.rdf import entities
from framekb.kb.rdf.terms import Object, about, node, term
from framekb.kb.saying.sentences import statement
from framekb.ontology.errors import Notice
from framekb.ontology.relations import Relation

_CLASSES = {
    "PER": ("Person", "Agent"),
    "ORG": ("Organisation", "Agent"),
    "LOC": ("Place",),
    "PRIZE": ("Award",),
    "POST": ("PersonFunction",),
}
# These take only a whole day, and have a sister for the year.
_YEARS = {
    "birthDate": "birthYear",
    "deathDate": "deathYear",
    "foundingDate": "foundingYear",
    "start": "startYear",
    "end": "endYear",
}
_TAKES_TEXT = ("killedBy",)
_BROADER = {"member_of": "affiliation"}
"""For relations that have no counterpart, a property that they imply."""
_CAREER = ("works_for", "leads", "holds_post")
_STATION = {"ORG": "dbo:organisation", "LOC": "dbo:place", "POST": "dbo:occupation"}
_ENDS_AT_DEATH = (*_CAREER, "owns")
_SAME = (term("wd:").value, term("geonames:").value)


def write_dbpedia(job: Job, output: IO[bytes]) -> None:
    used = ("id", "dbo", "wd", "owl", "rdfs", "xsd")
    declared = {name: iri for name, iri in prefixes(job.base).items() if name in used}
    serialize(
        rebased(_Converter(job).quads(), job.base), output, RdfFormat.TURTLE, prefixes=declared
    )


class _Converter:
    def __init__(self, job: Job) -> None:
        self._store, self._report = job.store, job.report
        self._matches, self._relations = job.matches(), relations_of(job.store)
        findings = check(job.store, self._matches.entities if job.selection.entity else None)
        self._held = dict.fromkeys(
            Withheld(job.store).facts, "It could do harm, has one source and is not approved."
        )
        for found in reversed(findings):  # so that the gravest reason stands
            self._held |= dict.fromkeys(_in_doubt(found), found.message)
        self._mislinked = {
            fact.subject.id for f in findings if f.kind == "one_link_two_dates" for fact in f.facts
        }

    def quads(self) -> Iterator[Quad]:
        described: set[str | None] = set()
        left_out: Counter[str] = Counter()
        for fact in self._matches.facts():
            relation = self._relations[fact.relation]
            name = relation.dbpedia or _BROADER.get(fact.relation)
            is_over = self._is_over(fact, relation)
            if not name:
                left_out[f"of {fact.relation}, for which no `dbpedia` property is given"] += 1
            elif is_over and fact.relation not in _CAREER:
                left_out["that have ended, which DBpedia would show as current"] += 1
            elif reason := self._held.get(fact.id):
                said = statement(fact, self._relations).removesuffix(".")
                self._report(Notice(fact.id, f"held back: {said}. {reason}"))
            else:
                for party in (fact.subject, fact.object, fact.at):
                    if party and party.id and party.id not in described:
                        described.add(party.id)
                        yield from self._entity(party)
                if not is_over:
                    yield from _binary(fact, name, relation.symmetric)
                if fact.relation in _CAREER:
                    yield from _station(fact, statement(fact, self._relations, past=is_over))
        for why, number in sorted(left_out.items()):
            self._report(Notice("", f"facts left out {why}: {number:,}"))

    def _is_over(self, fact: Fact, relation: Relation) -> bool:
        if fact.ended:
            # To have studied somewhere stays true.
            return bool(relation.said) or not relation.covers_past
        death = (
            "SELECT 1 FROM assertions WHERE NOT is_claim AND ((object = ?1 AND relation = 'killed')"
            " OR (subject = ?1 AND relation IN ('died_on', 'died_in')))"
        )
        return fact.relation in _ENDS_AT_DEATH and bool(self._store.row(death, fact.subject.id))

    def _entity(self, entity: Named) -> Iterator[Quad]:
        assert entity.id and entity.type
        links = (
            quad.object
            for quad in entities.triples(self._store, entity.id)
            if isinstance(quad.object, NamedNode) and quad.object.value.startswith(_SAME)
        )
        return about(
            node(entity.id),
            *(("rdf:type", term(f"dbo:{name}")) for name in _CLASSES[entity.type]),
            ("rdfs:label", entity.name),
            *(("owl:sameAs", link) for link in links if entity.id not in self._mislinked),
        )


def _in_doubt(found: Finding) -> list[str]:
    """An approved fact wins against others, but not against a shape or another approved one."""
    return [fact.id for fact in [f for f in found.facts if not f.approved] or found.facts]


def _binary(fact: Fact, name: str, symmetric: bool) -> Iterator[Quad]:
    is_inverse, name = name.startswith("^"), name.removeprefix("^")
    if not fact.object.id:
        yield from about(_node(fact.subject), *_dated(name, fact.object.name))
        return
    ends = (fact.object, fact.subject) if is_inverse else (fact.subject, fact.object)
    for subject, object_ in (ends, ends[::-1]) if symmetric else (ends,):
        value = object_.name if name in _TAKES_TEXT else _node(object_)
        yield from about(_node(subject), (f"dbo:{name}", value))


def _station(fact: Fact, label: str) -> Iterator[Quad]:
    station = node(f"{fact.id}-station")
    yield from about(_node(fact.subject), ("dbo:careerStation", station))
    yield from about(
        station,
        ("rdf:type", term("dbo:CareerStation")),
        ("rdfs:label", label),
        ("dbo:role", "leader" if fact.relation == "leads" else None),
        *((_STATION[p.type], _node(p)) for p in (fact.object, fact.at) if p and p.type in _STATION),
        *_dated("start", fact.start),
        *_dated("end", fact.end),
    )


def _dated(name: str, date: str | None) -> Iterator[tuple[str, Object]]:
    if not date:
        return
    datatype = ("gYear", "gYearMonth", "date")[date.count("-")]
    if datatype == "date" or name not in _YEARS:
        yield f"dbo:{name}", Literal(date, datatype=term(f"xsd:{datatype}"))
    if name in _YEARS:
        yield f"dbo:{_YEARS[name]}", Literal(date.partition("-")[0], datatype=term("xsd:gYear"))


def _node(entity: Named) -> NamedNode:
    assert entity.id
    return node(entity.id)
