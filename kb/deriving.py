"""Bringing entities and facts up to date with the stored articles and the decisions."""

from framekb.kb.articles import last_key
from framekb.kb.decisions import anchors, log, parties, verdicts
from framekb.kb.decisions.records import Verdict
from framekb.kb.entities import resolve
from framekb.kb.facts.merging import merge
from framekb.kb.identity.postponing import hasten
from framekb.kb.store import Store

LARGE = 2_000
"""The number of articles from which a load lets the much-named wait."""


def derive(store: Store, *, in_bulk: bool = False) -> None:
    """Call it inside the transaction that changed either. After any `in_bulk`, call `catch_up`."""
    resolve(store, lazily=in_bulk and last_key(store) > LARGE)
    for decision in sorted({*anchors.moved(store), *verdicts.moved(store)}):
        if isinstance(action := log.action_of(store, decision), Verdict):
            verdicts.enforce(store, decision, action)
    merge(store)
    parties.keep(store)


def catch_up(store: Store) -> None:
    """Do what this load or a stopped one has put off, in transactions of its own."""
    while True:
        with store.transaction():
            if not hasten(store):
                return
            derive(store)
