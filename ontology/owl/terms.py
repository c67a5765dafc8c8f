"""The declarations and axioms of the graph's own vocabulary."""

from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace
from pyoxigraph import NamedNode, Quad

from framekb.ontology.owl.triples import about, individual, term
from framekb.ontology.vocabulary import BASE, Property, vocabulary

ONTOLOGY = f"{BASE}ontology"

_ASSERTED = ("kb:Fact", "kb:FrameInstance")
_CREDIT = (
    "Frames, elements, lexical units and their relations are from FrameNet 1.7, by the"
    " International Computer Science Institute, Berkeley, under CC BY 3.0."
)


def declarations() -> Iterator[Quad]:
    words = vocabulary()
    yield from about(
        NamedNode(ONTOLOGY),
        ("rdf:type", term("owl:Ontology")),
        ("rdfs:label", "framekb"),
        ("rdfs:comment", _CREDIT),
    )
    kinds = {"Annotation": words.annotations, "Object": words.objects, "Datatype": words.data}
    for kind, properties in kinds.items():
        for name, property_ in properties.items():
            yield from declared(name, property_, kind)
    for link in words.frame_relations.values():
        if link.frames != "rdfs:subClassOf":
            yield from declared(link.frames, Property(f"A frame that it {link.up}."), "Annotation")
        comment = f"Its counterpart in a frame that its own {link.up}."
        yield from declared(link.elements, Property(comment))
    for name, class_ in words.classes.items():
        yield from about(
            term(name),
            ("rdf:type", term("owl:Class")),
            ("rdfs:label", name.partition(":")[2]),
            ("rdfs:comment", class_.comment),
            ("rdfs:subClassOf", _optional(class_.parent)),
        )
    for group in words.disjoint:
        for one, other in combinations(group, 2):
            yield Quad(term(one), term("owl:disjointWith"), term(other))
    for kind, names in words.individuals.items():
        for name in names:
            yield from individual(term(name), kind, ("rdfs:label", name.partition(":")[2]))


def declared(name: str, property_: Property, kind: str = "Object") -> Iterator[Quad]:
    """A property, after its twin for claims if it has one.

    owlready2 knows a property by its local name. So a twin is given another, and comes first,
    since renaming it frees the name whoever holds it.
    """
    prefix, _, local = name.partition(":")
    if property_.claimed:
        domain = "kb:Claim" if property_.domain in _ASSERTED else property_.domain
        twin = replace(property_, domain=domain, claimed=False)
        yield from declared(f"claimed:{local}", twin, kind)
    yield from about(
        term(name),
        ("rdf:type", term(f"owl:{kind}Property")),
        ("rdf:type", term("owl:FunctionalProperty") if property_.single else None),
        ("rdfs:label", f"claimed {local}" if prefix == "claimed" else local),
        ("rdfs:comment", property_.comment),
        ("rdfs:domain", _optional(property_.domain)),
        ("rdfs:range", _optional(property_.range)),
        ("owlready:python_name", f"claimed_{local}" if prefix == "claimed" else None),
    )


def declared_role(name: str) -> Iterator[Quad]:
    # Frames share a role by its name, so no range or super-property is true of all its uses.
    return declared(f"role:{name}", Property("", domain="kb:FrameInstance", claimed=True))


def _optional(name: str) -> NamedNode | None:
    return term(name) if name else None
