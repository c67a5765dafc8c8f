"""Contradictions among facts, as HermiT finds them with the ontology's axioms.

HermiT says only whether a whole ontology is consistent, and each run starts Java. So if the graph
is not, every suspect fact and pair of facts becomes a class, "a world in which these hold", and one
more run tells which of those classes are unsatisfiable.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from pathlib import Path

from msgspec import Struct
from pyoxigraph import Literal, NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.facts.relations import relations_of
from framekb.kb.rdf.terms import end_node, node
from framekb.kb.store import Store
from framekb.ontology.digest import digest
from framekb.ontology.owl.individuals import Individuals
from framekb.ontology.owl.relations import bounded, properties
from framekb.ontology.owl.terms import declarations
from framekb.ontology.owl.triples import Expression, axiom, combined, restriction, term
from framekb.ontology.relations import Relations
from framekb.ontology.vocabulary import vocabulary

_STAND_INS = [node(f"stand-in-{number}") for number in range(4)]
_THERE_IS = node("there-is")


class Contradiction(Struct, frozen=True):
    """Facts that cannot all hold. With no ids, it could not be narrowed down."""

    message: str
    entities: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()


class _Fact(Struct, frozen=True):
    id: str
    subject: str
    relation: str
    object: str
    is_dated: bool

    @property
    def entities(self) -> tuple[str, ...]:
        return (self.subject,) if self.is_dated else (self.subject, self.object)


Suspects = tuple[_Fact, ...]


def reason(store: Store, snapshot: Path) -> list[Contradiction]:
    """What contradicts the ontology among the facts that have not ended."""
    from framekb.ontology.owl.hermit import unsatisfiable

    graph, relations = Graph.read_only(str(snapshot)), relations_of(store)
    rows = store.db.execute(
        "SELECT id, subject, relation, object, is_dated FROM assertions"
        " WHERE NOT is_claim AND NOT ended ORDER BY id"
    )
    facts = [fact for row in rows if (fact := _Fact(*row)).relation in relations]
    axioms = [*declarations(), *properties(relations)]
    individuals = Individuals(relations).triples(_logical(graph, facts, relations))
    if unsatisfiable(chain(axioms, individuals)) is not None:
        return []
    worlds: dict[NamedNode, Expression] = {}
    suspected: dict[Suspects, NamedNode] = {}
    for suspects in _suspects(facts, relations):
        world = _world(graph, suspects)
        suspected[suspects] = name = node(f"world-{digest(repr(world))}")
        worlds[name] = world
    impossible = unsatisfiable(chain(axioms, _classes(worlds))) or set()
    guilty = dict.fromkeys(s for s, name in suspected.items() if name.value in impossible)
    found = [
        _explained(graph, suspects, relations)
        for suspects in guilty
        if len(suspects) == 1 or not any((fact,) in guilty for fact in suspects)
    ]
    whole = Contradiction("The graph contradicts the ontology, but no one fact or pair does.")
    return sorted(found, key=lambda each: each.message) or [whole]


def _logical(graph: Graph, facts: Sequence[_Fact], relations: Relations) -> Iterator[Quad]:
    """The facts' shortcuts, and their ends' types and bounds. The rest would only cost time."""
    for name in relations:
        yield from graph.quads_for_pattern(None, term(f"kb:{name}"), None)
    for end in sorted({end for fact in facts for end in (fact.subject, fact.object)}):
        for predicate in ("rdf:type", "kb:from", "kb:to"):
            yield from graph.quads_for_pattern(end_node(end), term(predicate), None)


def _suspects(facts: Sequence[_Fact], relations: Relations) -> Iterator[Suspects]:
    """No axiom joins more than two facts, and then only those of one relation."""
    groups: dict[tuple[str, ...], list[_Fact]] = defaultdict(list)
    for fact in facts:
        yield (fact,)
        relation = relations[fact.relation]
        if relation.single:
            for end in {fact.subject, fact.object} if relation.symmetric else {fact.subject}:
                groups[fact.relation, end].append(fact)
        if fact.relation in vocabulary().asymmetric:
            groups[fact.relation, *sorted((fact.subject, fact.object))].append(fact)
    for group in groups.values():
        yield from combinations(sorted(group, key=lambda fact: fact.object), 2)


def _world(graph: Graph, suspects: Suspects) -> Expression:
    """The facts, about stand-ins, so that all suspects of one shape are tested as one."""
    ends = dict.fromkeys(end for fact in suspects for end in (fact.subject, fact.object))
    stand_ins = dict(zip(ends, _STAND_INS, strict=False))
    parts: list[Expression] = []
    for end, stand_in in stand_ins.items():
        traits: list[Expression] = [{"rdf:type": "owl:Class", "owl:oneOf": [stand_in]}]
        traits += _values(graph, end, "rdf:type")
        bounds = _values(graph, end, "kb:from") + _values(graph, end, "kb:to")
        if bounds and len(suspects) > 1:
            traits.append(bounded(*(bound for bound in bounds if isinstance(bound, Literal))))
        traits += (
            restriction(f"kb:{fact.relation}", "owl:hasValue", stand_ins[fact.object])
            for fact in suspects
            if fact.subject == end
        )
        someone = combined("owl:intersectionOf", traits)
        parts.append(restriction(_THERE_IS, "owl:someValuesFrom", someone))
    return combined("owl:intersectionOf", parts)


def _classes(worlds: dict[NamedNode, Expression]) -> Iterator[Quad]:
    yield from axiom(_THERE_IS, "rdf:type", "owl:ObjectProperty")
    for stand_in in _STAND_INS:
        yield from axiom(stand_in, "rdf:type", "owl:NamedIndividual")
    for one, other in combinations(_STAND_INS, 2):
        yield from axiom(one, "owl:differentFrom", other)
    for name, world in worlds.items():
        yield from axiom(name, "rdf:type", "owl:Class")
        yield from axiom(name, "rdfs:subClassOf", world)


def _explained(graph: Graph, suspects: Suspects, relations: Relations) -> Contradiction:
    def named(end: str) -> str:
        return next((label.value for label in _values(graph, end, "rdfs:label")), end)

    def typed(end: str) -> str:
        types = (type_.value.rpartition("/")[2] for type_ in _values(graph, end, "rdf:type"))
        return f"{named(end)}: {', '.join(types)}"

    said = " and ".join(
        "“{}”".format(
            relations[fact.relation]
            .says.replace("{subject}", named(fact.subject))
            .replace("{object}", named(fact.object))
        )
        for fact in suspects
    )
    entities = tuple(dict.fromkeys(chain.from_iterable(fact.entities for fact in suspects)))
    if len(suspects) == 1:
        message = f"{said} cannot hold ({'; '.join(map(typed, entities))})."
    else:
        message = f"{said} cannot both hold."
    return Contradiction(message, entities, tuple(fact.id for fact in suspects))


def _values(graph: Graph, end: str, predicate: str) -> list[NamedNode | Literal]:
    quads = graph.quads_for_pattern(end_node(end), term(predicate), None)
    return [quad.object for quad in quads if isinstance(quad.object, NamedNode | Literal)]
