"""Frames as classes, and their elements, units and semantic types as individuals."""

from collections.abc import Collection, Iterable, Iterator

from pyoxigraph import NamedNode, Quad

from framekb.ontology.inventory import INHERITANCE, Frame, Inventory
from framekb.ontology.owl.terms import declared_role
from framekb.ontology.owl.triples import Object, about, individual, term
from framekb.ontology.vocabulary import vocabulary


def classes(inventory: Inventory, names: Collection[str]) -> Iterator[Quad]:
    """What the graph too says of these frames."""
    parents: dict[str, list[str]] = {name: [] for name in names}
    for link in inventory.relations:
        if link.kind == INHERITANCE and link.child in parents:
            parents[link.child].append(link.parent)
    for name in names:
        yield from about(
            term(f"frame:{name}"),
            ("rdf:type", term("owl:Class")),
            ("rdfs:label", name),
            ("skos:closeMatch", _premon(name) if name in inventory.frames else None),
            *(("rdfs:subClassOf", term(f"frame:{parent}")) for parent in parents[name]),
        )


def framenet_terms(
    inventory: Inventory, frames: Collection[str], declared_roles: Collection[str] = ()
) -> Iterator[Quad]:
    """The frames, with all that they inherit from, and their roles but for those declared.

    A frame that the inventory lacks, such as a user's own, is a class and no more.
    """
    known = inventory.frames.keys() & frames
    known = known.union(*map(inventory.ancestors, known))
    names = sorted(known.union(frames))
    roles = {role for name in known for role in inventory.frames[name].elements}
    for role in sorted(roles.difference(declared_roles)):
        yield from declared_role(role)
    yield from classes(inventory, names)
    heirs = {link.child for link in inventory.relations if link.kind == INHERITANCE}
    for name in names:
        if name not in heirs:
            yield Quad(term(f"frame:{name}"), term("rdfs:subClassOf"), term("kb:FrameInstance"))
        if name in known:
            yield from _frame(inventory.frames[name])
    yield from _links(inventory, known)
    for type_ in inventory.semantic_types.values():
        yield from individual(
            term(f"semtype:{type_.name}"),
            "fn:SemanticType",
            ("rdfs:label", type_.name),
            ("skos:definition", type_.definition),
            *(("fn:subtypeOf", term(f"semtype:{parent}")) for parent in type_.parents),
        )


def _frame(frame: Frame) -> Iterator[Quad]:
    own = term(f"frame:{frame.name}")

    def elements(predicate: str, names: Iterable[str]) -> list[tuple[str, Object]]:
        # A few of FrameNet's units incorporate an element that their frame lacks.
        return [(predicate, _element(frame.name, n)) for n in names if n in frame.elements]

    yield from about(own, *_notes(frame.definition, frame.semantic_types))
    for name, element in frame.elements.items():
        yield from individual(
            _element(frame.name, name),
            "fn:FrameElement",
            ("rdfs:label", f"{frame.name}.{name}"),
            ("fn:elementOf", own),
            ("fn:asRole", term(f"role:{name}")),
            ("fn:coreType", term(f"fn:{element.core_type}")),
            ("skos:closeMatch", NamedNode(f"{_premon(frame.name).value}@{name.lower()}")),
            *elements("fn:requiresElement", element.requires),
            *elements("fn:excludesElement", element.excludes),
            *_notes(element.definition, element.semantic_types),
        )
    for number, members in enumerate(frame.core_sets, 1):
        yield from individual(
            _element(frame.name, f"core-set-{number}"),
            "fn:CoreSet",
            ("rdfs:label", f"{frame.name}: {', '.join(members)}"),
            ("fn:coreSetOf", own),
            *elements("fn:hasMember", members),
        )
    for name, unit in frame.units.items():
        yield from individual(
            term(f"unit:{frame.name}.{name}"),
            "fn:LexicalUnit",
            ("rdfs:label", name),
            ("fn:evokesFrame", own),
            ("fn:lemma", unit.lemma),
            ("fn:partOfSpeech", unit.pos),
            *elements("fn:incorporatesElement", [unit.incorporates]),
            *_notes(unit.definition, unit.semantic_types),
        )


def _links(inventory: Inventory, frames: Collection[str]) -> Iterator[Quad]:
    for link in inventory.relations:
        if link.parent not in frames or link.child not in frames:
            continue
        written = vocabulary().frame_relations[link.kind]
        if link.kind != INHERITANCE:
            child, parent = term(f"frame:{link.child}"), term(f"frame:{link.parent}")
            yield Quad(child, term(written.frames), parent)
        for above, below in link.elements:
            child, parent = _element(link.child, below), _element(link.parent, above)
            yield Quad(child, term(written.elements), parent)


def _notes(definition: str, types: Iterable[str]) -> list[tuple[str, Object]]:
    typed = (("fn:semanticType", term(f"semtype:{name}")) for name in types)
    return [("skos:definition", definition), *typed]


def _element(frame: str, name: str) -> NamedNode:
    return term(f"element:{frame}.{name}")


def _premon(frame: str) -> NamedNode:
    return term(f"premon:fn17-{frame.lower()}")
