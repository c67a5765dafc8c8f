"""Writing triples with prefixed names."""

from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from framekb.ontology.digest import digest
from framekb.ontology.iris import iri_part
from framekb.ontology.vocabulary import ONTOLOGY_PREFIXES

Object = NamedNode | Literal | str | int | None
Expression = str | NamedNode | Literal | list["Expression"] | dict[str, "Expression"]
"""A prefixed name or a term; an RDF list; or a blank node's properties, as Turtle nests them."""


@cache
def term(name: str) -> NamedNode:
    """The IRI of a prefixed name such as `role:Employer`, whatever characters follow the colon."""
    prefix, _, local = name.partition(":")
    return NamedNode(ONTOLOGY_PREFIXES[prefix] + iri_part(local))


def local_name(value: object, prefix: str) -> str:
    """What follows the colon, if `value` is an IRI with this prefix."""
    namespace = ONTOLOGY_PREFIXES[prefix]
    if isinstance(value, NamedNode) and value.value.startswith(namespace):
        return unquote(value.value[len(namespace) :])
    return ""


def about(subject: NamedNode, *properties: tuple[str, Object]) -> Iterator[Quad]:
    """A triple for each prefixed predicate and its object, unless that is None or empty."""
    for predicate, value in properties:
        if isinstance(value, NamedNode | Literal):
            yield Quad(subject, term(predicate), value)
        elif value is not None and value != "":
            yield Quad(subject, term(predicate), Literal(value))


def individual(subject: NamedNode, class_: str, *properties: tuple[str, Object]) -> Iterator[Quad]:
    types = (("rdf:type", term(name)) for name in ("owl:NamedIndividual", class_))
    return about(subject, *types, *properties)


def axiom(subject: NamedNode | BlankNode, predicate: str, value: Expression) -> Iterator[Quad]:
    """A triple and those of its expression. Blank nodes are named so that output repeats."""
    if isinstance(value, list):
        value = {"rdf:first": value[0], "rdf:rest": value[1:]} if value else "rdf:nil"
    if not isinstance(value, dict):
        yield Quad(subject, term(predicate), term(value) if isinstance(value, str) else value)
        return
    blank = BlankNode(f"b{digest(subject.value, predicate, repr(value))}")
    yield Quad(subject, term(predicate), blank)
    for inner, part in value.items():
        yield from axiom(blank, inner, part)


def restriction(on: Expression, quantifier: str, value: Expression) -> Expression:
    return {"rdf:type": "owl:Restriction", "owl:onProperty": on, quantifier: value}


def combined(connective: str, classes: list[Expression]) -> Expression:
    """The `owl:unionOf` or `owl:intersectionOf` classes, which OWL allows only for several."""
    return classes[0] if len(classes) == 1 else {"rdf:type": "owl:Class", connective: classes}
