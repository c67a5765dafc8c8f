"""Whatever was decided, and in whatever order, the derived tables are those of a fresh start."""

import random
from contextlib import suppress

import pytest
from pyoxigraph import Store as Graph

from framekb import FramekbError
from framekb.kb.decisions import log, verdicts
from framekb.kb.decisions.records import Verdict
from framekb.kb.deriving import derive
from framekb.kb.rdf import snapshots
from framekb.kb.rdf.units import UNITS
from framekb.kb.rdf.view import current_snapshot
from framekb.kb.store import open_store

PEOPLE = ["Ada Moreno", "Ivo Marsh", "Leo Brandt", "new:PER:Zed Orlov", "Zed Orlov"]
SENTENCES = [
    "Ada Moreno was born in 1970.",
    "Ada Moreno was born on 2 March 1970.",
    "Ada Moreno was born in 1931.",
    "Ada Moreno married Ivo Marsh.",
    "Ada Rose Moreno is the daughter of Leo Brandt.",
    "Ivo Marsh divorced Ada Moreno in 2011.",
    "Zed Orlov married Ada Moreno.",
    "Police allege that Leo Brandt murdered Ivo Marsh.",
    "Leo Brandt murdered Ivo Marsh.",
    "Leo Brandt may have been born in 1970.",
]
DERIVED = [
    "sources",
    "marks",
    "dates",
    "evidence",
    "assertions",
    "rulings",
    "verdicts",
    "anchors",
    "additions",
]


def act(kb, draw):
    facts, claims = list(kb.facts(ended=True)), list(kb.claims())
    person, day = draw.choice(PEOPLE), draw.choice(["1970", "1970-03", "1970-03-02", "1971"])
    id_, fact = str(draw.randrange(5)), draw.choice(facts).id if facts else ""
    change = draw.choice(
        [
            {"subject": person},
            {"object": day},
            {"object": person},
            {"end": "2015"},
            {"relation": "child_of"},
            {"relation": "died_on"},
            {"ended": False},
        ]
    )
    story = {"id": id_, "text": " ".join(draw.sample(SENTENCES, 3)), "lang": "en"}
    steps = [
        *[lambda: kb.add([story])] * 2,
        lambda: kb.retract(id_),
        lambda: kb.approve(fact),
        lambda: kb.reject(draw.choice(facts + claims).id if facts else ""),
        *[lambda: kb.edit_fact(fact, **change)] * 4,
        lambda: kb.add_fact(person, "born_on", day),
        lambda: kb.add_fact(person, "spouse_of", draw.choice(PEOPLE)),
        lambda: kb.merge(person, draw.choice(PEOPLE)),
        lambda: kb.split(person, articles=[id_]),
        lambda: kb.promote(draw.choice(claims).id if claims else ""),
        *[lambda: kb.undo(draw.randrange(1, 2 + len(list(kb.decisions()))))] * 2,
    ]
    with suppress(FramekbError):
        draw.choice(steps)()


def triples(store):
    return {q for unit in UNITS for own in unit.all_ids(store) for q in unit.triples(store, own)}


def state(store):
    queries = [f"SELECT * FROM {table}" for table in ("rulings", "verdicts", "roles")]
    queries.append("SELECT entity, name FROM names")
    tables = [sorted(store.db.execute(query), key=str) for query in queries]
    return triples(store), tables, list(log.listed(store))


def from_scratch(store):
    """Entities keep their ids, which depend on history by design."""
    store.db.execute("BEGIN")
    for table in (*DERIVED, "unsummed"):
        store.db.execute(f"DELETE FROM {table}")
    for (article,) in store.db.execute("SELECT id FROM articles").fetchall():
        store.mark("article", article)
    for decision in log.listed(store):
        action = log.action_of(store, decision.id)
        if decision.state != "undone" and isinstance(action, Verdict):
            verdicts.enforce(store, decision.id, action)
    derive(store)
    found = state(store)
    store.db.execute("ROLLBACK")
    return found


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_stories_and_decisions_equals_a_rebuild(kb, seed):
    draw = random.Random(seed)
    kb.add([{"id": str(n), "text": " ".join(SENTENCES[n::3]), "lang": "en"} for n in range(3)])
    for _ in range(30):
        act(kb, draw)
        with open_store(kb.folder) as store:
            assert state(store) == from_scratch(store)
    with open_store(kb.folder) as store:
        followed = set(Graph.read_only(str(current_snapshot(store, print))))
        store.set("snapshot", "")
        assert snapshots.published(store) is None
        assert followed == set(Graph.read_only(str(current_snapshot(store, print))))
