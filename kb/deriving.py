"""Bringing entities and facts up to date with the stored articles and the decisions."""

from framekb.kb.decisions import anchors, log, parties, verdicts
from framekb.kb.decisions.records import Verdict
from framekb.kb.entities import resolve
from framekb.kb.facts.merging import merge
from framekb.kb.store import Store


def derive(store: Store) -> None:
    """Call it inside the transaction that changed either."""
    resolve(store)
    for decision in sorted({*anchors.moved(store), *verdicts.moved(store)}):
        if isinstance(action := log.action_of(store, decision), Verdict):
            verdicts.enforce(store, decision, action)
    merge(store)
    parties.keep(store)
