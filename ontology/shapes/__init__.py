"""The SHACL shapes: those of constraints.ttl, and those that follow from the relations."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Literal

from framekb.ontology.relations import EndType, Relation, Relations, with_seats
from framekb.ontology.vocabulary import BASE, ENTITY_CLASSES, PREFIXES

Severity = Literal["violation", "warning", "info"]

CHECK = f"{BASE}check/"

SHAPE_PREFIXES = {"sh": "http://www.w3.org/ns/shacl#", "check": CHECK} | {
    name: PREFIXES[name] for name in ("kb", "claimed", "schema", "skos", "rdf", "rdfs", "xsd")
}

TYPE_NAMES: dict[str, str] = {
    "PER": "a person",
    "ORG": "an organisation",
    "LOC": "a place",
    "PRIZE": "a prize",
    "POST": "a post",
    "DATE": "a date",
}

_TWO_DATES = """$this kb:subject ?subject ; kb:object ?own .
            ?value kb:subject ?subject ; kb:relation kb:{name} ; kb:object ?rival .
            ?own kb:from ?from ; kb:to ?to . ?rival kb:from ?first ; kb:to ?last .
            FILTER (?to < ?first || ?last < ?from)"""
_TWO_ENTITIES = """$this {ends} ?subject ; kb:ended false .
            ?value {ends} ?subject ; kb:relation kb:{name} ; kb:ended false .
            FILTER (?value != $this)"""


def shapes_text(relations: Relations) -> str:
    """All the shapes, as Turtle that any SHACL processor can read by itself."""
    written = files(__package__).joinpath("constraints.ttl").read_text("utf-8")
    derived = (shape for name, own in relations.items() for shape in _derived(name, own))
    return "\n".join([_preamble(), written, "# These follow from the relations.\n", *derived])


def _preamble() -> str:
    declared = ",\n".join(
        f'    [ sh:prefix "{name}" ; sh:namespace "{iri}"^^xsd:anyURI ]'
        for name, iri in SHAPE_PREFIXES.items()
    )
    prefixes = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in SHAPE_PREFIXES.items())
    return f"{prefixes}\ncheck: sh:declare\n{declared} .\n"


def _derived(name: str, relation: Relation) -> Iterator[str]:
    subjects: tuple[EndType, ...] = relation.subject
    objects = relation.object
    if relation.symmetric:  # it is stored in the order of its ends' ids
        subjects = objects = tuple(dict.fromkeys(subjects + objects))
    ends = {"subject": subjects, "object": objects}
    loose = {end: with_seats(types) for end, types in ends.items()}
    # pySHACL takes long over each focus node, so the target leaves out those that must pass.
    yield f'''check:{name}-types a sh:NodeShape ;
    check:kind "wrong_type" ;
    sh:target [ a sh:SPARQLTarget ; sh:prefixes check: ; sh:select """
        SELECT ?this {{
            ?this kb:relation kb:{name} ; kb:subject/a ?one ; kb:object/a ?other .
            FILTER (?one NOT IN ({_classes(loose["subject"], ", ")})
                || ?other NOT IN ({_classes(loose["object"], ", ")}))
        }}""" ] ;
    {_typed(name, "subject", subjects)} ;
    {_typed(name, "object", objects)} .
'''
    for end in (end for end in ends if loose[end] != ends[end]):
        yield f'''check:{name}-{end}-place a sh:NodeShape ;
    check:kind "place_for_organisation" ;
    sh:target [ a sh:SPARQLTarget ; sh:prefixes check: ; sh:select """
        SELECT ?this {{ ?this kb:relation kb:{name} ; kb:{end}/a {ENTITY_CLASSES["LOC"]} }}""" ] ;
    sh:property [ sh:path (kb:{end} rdf:type) ; sh:in ({_classes(ends[end], " ")}) ;
        sh:severity sh:Warning ; sh:message "A place stands where an organisation should" ] .
'''
    if relation.single:
        path = "kb:subject|kb:object" if relation.symmetric else "kb:subject"
        pattern = _TWO_DATES if "DATE" in objects else _TWO_ENTITIES
        yield f'''check:{name}-single a sh:NodeShape ;
    check:kind "two_values" ;
    check:mutual true ;
    sh:message "Only one of these can be true" ;
    sh:target [ a sh:SPARQLTarget ; sh:prefixes check: ;
        sh:select "SELECT ?this {{ ?this kb:relation kb:{name} }}" ] ;
    sh:sparql [ sh:prefixes check: ; sh:select """
        SELECT $this ?value {{
            {pattern.format(name=name, ends=path)}
        }}""" ] .
'''


def _typed(name: str, end: str, types: tuple[EndType, ...]) -> str:
    allowed = " or ".join(TYPE_NAMES[type_] for type_ in types)
    classes = _classes(with_seats(types), " ")
    return (
        f"sh:property [ sh:path (kb:{end} rdf:type) ; sh:in ({classes}) ;\n"
        f'        sh:message "The {end} of {name} must be {allowed}" ]'
    )


def _classes(types: tuple[EndType, ...], between: str) -> str:
    return between.join(ENTITY_CLASSES.get(type_, "kb:Period") for type_ in types)
