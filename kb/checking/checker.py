"""From the shapes' results to findings, for a whole knowledge base or for some entities."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import get_args

import rdflib

from framekb.kb.checking.findings import Finding, finding
from framekb.kb.checking.pieces import Cutter
from framekb.kb.checking.validation import Result, Validator
from framekb.kb.facts.relations import relations_of
from framekb.kb.store import Store
from framekb.ontology.shapes import Severity


def check(
    store: Store,
    entities: Collection[str] | None = None,
    own: rdflib.Graph | None = None,
    snapshot: Path | None = None,
) -> list[Finding]:
    """What the built-in shapes and a user's `own` find, and HermiT if given a `snapshot`.

    Call it inside `store.reading()`.
    """
    cutter = Cutter(store, wide=own is not None)
    owners = cutter.everyone() if entities is None else cutter.around(entities)
    findings = _from_shapes(store, cutter, owners, own)
    return _open([*findings, *(_reasoned(store, snapshot) if snapshot else ())], entities)


def recheck(store: Store, altered: Collection[str], touched: Collection[str]) -> list[Finding]:
    """The findings that take in an `altered` entity, and those in the own facts of the `touched`.

    Altered are those whose name, type, links or dates have changed, which bear on all their
    neighbours. A country that gains a citizen is only touched, and its other citizens are not read.
    """
    cutter = Cutter(store, wide=False)
    return _open(_from_shapes(store, cutter, cutter.around(altered).union(touched), None), None)


def _from_shapes(
    store: Store, cutter: Cutter, owners: Iterable[str], own: rdflib.Graph | None
) -> list[Finding]:
    validator, pending = Validator(relations_of(store), own), set(owners)
    done: set[str] = set()
    results: set[Result] = set()
    while pending:
        for piece in cutter.pieces(pending):
            results.update(validator.results(piece))
        done |= pending
        # The far side of a cycle is in others' pieces.
        pending = cutter.subjects(r.value for r in results if r.mutual) - done
    return [_finding(store, group) for group in _groups(results)]


def _reasoned(store: Store, snapshot: Path) -> Iterator[Finding]:
    from framekb.kb.reasoning import reason

    for found in reason(store, snapshot):
        rule = "HermiT finds that the ontology rules this out" if found.facts else found.message
        yield finding(store, "contradiction", "violation", rule, found.facts + found.entities)


def _open(findings: Iterable[Finding], entities: Collection[str] | None) -> list[Finding]:
    """The open findings that concern `entities`, each once, the gravest first."""
    kept = {
        found.id: found
        for found in sorted(findings, key=lambda found: found.message)
        if not _is_settled(found) and (entities is None or _concerns(found, entities))
    }
    return sorted(kept.values(), key=lambda f: (_rank(f.severity), f.kind, f.message, f.id))


def _concerns(found: Finding, entities: Collection[str]) -> bool:
    """One with no sides could be about anyone."""
    return not found.sides or any(side.parties.intersection(entities) for side in found.sides)


def _is_settled(found: Finding) -> bool:
    """What is only unlikely is so, once an editor has approved each of its facts."""
    facts = found.facts
    return found.severity != "violation" and bool(facts) and all(f.approved for f in facts)


def _rank(severity: Severity) -> int:
    return get_args(Severity).index(severity)


def _groups(results: Iterable[Result]) -> Iterator[list[Result]]:
    """Results of one kind with one focus node, or if they are mutual with any node in common."""
    sharing: defaultdict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        for key in _keys(result):
            sharing[key].append(result)
    while sharing:
        group = sharing.popitem()[1]
        for result in group:
            for key in _keys(result):
                group.extend(sharing.pop(key, ()))
        yield group


def _keys(result: Result) -> list[tuple[str, str]]:
    nodes = [result.focus, result.value] if result.mutual and result.value else [result.focus]
    return [(result.kind, own) for own in nodes]


def _finding(store: Store, group: list[Result]) -> Finding:
    values = {own for result in group for own in (result.value, *_on_path(store, result))}
    rule = ". ".join(sorted({result.message.removesuffix(".") for result in group}))
    severity = min((result.severity for result in group), key=_rank)
    ids = [*sorted({result.focus for result in group}), *sorted(values)]
    return finding(store, group[0].kind, severity, rule, ids)


def _on_path(store: Store, result: Result) -> list[str]:
    """The facts behind the shortcuts that a shape on an entity has followed."""
    rows = store.db.execute(
        "SELECT id FROM assertions WHERE +relation = :relation AND NOT is_claim AND NOT ended"
        " AND (subject = :focus OR object = :focus)"
        " AND (:value = '' OR :value IN (subject, object, 't-' || object))",
        {"relation": result.relation, "focus": result.focus, "value": result.value},
    )
    return [own for (own,) in rows]
