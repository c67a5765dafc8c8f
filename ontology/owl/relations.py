"""The relations as properties: what the graph says of them, and the axioms that OWL adds."""

from collections.abc import Collection, Iterator

from pyoxigraph import Literal, NamedNode, Quad

from framekb.ontology.owl.terms import declared
from framekb.ontology.owl.triples import Expression, about, axiom, combined, restriction, term
from framekb.ontology.relations import EndType, Relation, Relations, with_seats
from framekb.ontology.vocabulary import END_CLASSES, Property, vocabulary


def description(name: str, relation: Relation) -> Iterator[Quad]:
    counterparts = {"schema": relation.schema, "dbo": relation.dbpedia, "wdt": relation.wikidata}
    return about(
        term(f"kb:{name}"),
        ("rdf:type", term("owl:ObjectProperty")),
        ("rdf:type", term("kb:Relation")),
        ("rdf:type", term("owl:SymmetricProperty") if relation.symmetric else None),
        ("rdfs:label", name.replace("_", " ")),
        ("kb:says", relation.says),
        ("kb:said", relation.said),
        *(("schema:domainIncludes", term(END_CLASSES[type_])) for type_ in relation.subject),
        *(("schema:rangeIncludes", term(END_CLASSES[type_])) for type_ in relation.object),
        *(("kb:shortcut", shortcut) for shortcut, _ in shortcut_properties(name, relation)),
        *(
            ("kb:inverseMatch" if is_inverse else "skos:closeMatch", counterpart)
            for prefix, local in counterparts.items()
            for counterpart, is_inverse in _counterpart(prefix, local)
        ),
    )


def shortcut_properties(name: str, relation: Relation) -> list[tuple[NamedNode, bool]]:
    """Each property of a current fact, and whether it runs from the object to the subject."""
    return [(term(f"kb:{name}"), False), *_counterpart("schema", relation.schema)]


def properties(relations: Relations) -> Iterator[Quad]:
    # These come first for the reason that `declared` gives.
    for local in sorted({r.schema.removeprefix("^") for r in relations.values() if r.schema}):
        yield from about(
            term(f"schema:{local}"),
            ("rdf:type", term("owl:ObjectProperty")),
            ("rdfs:label", local),
            ("owlready:python_name", f"schema_{local}"),
        )
    for name, relation in relations.items():
        # OWL 2 lets a property be an individual too, but owlready2 does not.
        yield from (q for q in description(name, relation) if q.object != term("kb:Relation"))
        yield from _axioms(name, relation)


def is_functional(relation: Relation) -> bool:
    return relation.single and "DATE" not in relation.object


def bounded(first: Literal, last: Literal) -> Expression:
    """The class of a period: all its moments lie between these two times."""
    times: Expression = {
        "rdf:type": "rdfs:Datatype",
        "owl:onDatatype": "xsd:dateTime",
        "owl:withRestrictions": [{"xsd:minInclusive": first}, {"xsd:maxInclusive": last}],
    }
    timed = restriction("kb:momentTime", "owl:someValuesFrom", times)
    return restriction("kb:hasMoment", "owl:allValuesFrom", timed)


def _axioms(name: str, relation: Relation) -> Iterator[Quad]:
    own = term(f"kb:{name}")
    subjects, objects = relation.subject, relation.object
    both = (*subjects, *objects)
    yield from axiom(own, "rdfs:domain", _any_of(both if relation.symmetric else subjects))
    yield from axiom(own, "rdfs:range", _any_of(both if relation.symmetric else objects))
    for wider, is_inverse in _counterpart("schema", relation.schema):
        yield from axiom(own, "rdfs:subPropertyOf", _inverse(wider) if is_inverse else wider)
    if name in vocabulary().asymmetric:
        yield from axiom(own, "rdf:type", "owl:AsymmetricProperty")
    if is_functional(relation):
        yield from axiom(own, "rdf:type", "owl:FunctionalProperty")
    elif relation.single:
        yield from _one_moment(name)


def _one_moment(name: str) -> Iterator[Quad]:
    """One has a single moment of birth, and it lies in every period that one is born on.

    A functional `born_on` would set 1970 against 1970-03-02. This way, only periods that do not
    overlap contradict each other.
    """
    own, moment = term(f"kb:{name}"), f"moment:{name}_moment"
    yield from declared(moment, Property(f"The one moment that {name} dates.", single=True))
    yield from axiom(own, "rdfs:domain", restriction(moment, "owl:someValuesFrom", "owl:Thing"))
    yield from axiom(term("kb:hasMoment"), "owl:propertyChainAxiom", [_inverse(own), moment])


def _inverse(property_: NamedNode) -> Expression:
    return {"owl:inverseOf": property_}


def _any_of(types: Collection[EndType]) -> Expression:
    allowed = dict.fromkeys(with_seats(types))
    return combined("owl:unionOf", [END_CLASSES[type_] for type_ in allowed])


def _counterpart(prefix: str, local: str) -> list[tuple[NamedNode, bool]]:
    return [(term(f"{prefix}:{local.removeprefix('^')}"), local.startswith("^"))] if local else []
