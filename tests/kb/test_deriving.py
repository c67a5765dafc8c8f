"""Whatever came and was decided, and in whatever order, the result is that of a fresh start.

FRAMEKB_SEEDS=50 tries more mixes than CI does.
"""

import os
import random
from contextlib import suppress

import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.kb.decisions import log, verdicts
from framekb.kb.decisions.records import Verdict
from framekb.kb.deriving import derive
from framekb.kb.facts import listing
from framekb.kb.store import open_store

from .graphs import exported, without_history

SEEDS = range(int(os.environ.get("FRAMEKB_SEEDS", "3")))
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
    "Norvel Ltd hired Ada Moreno in 2019.",
    "Brandt, who works for Norvel Limited, lives in Leeds.",
    "Leo Brandt resigned as the chairman of Norvel last year.",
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


def story(draw, id_):
    text, date = " ".join(draw.sample(SENTENCES, 3)), draw.choice(["2020-01-05", "2023-06-01", ""])
    return {"id": id_, "text": text, "lang": "en", "date": date, "source": draw.choice("AB")}


def fix(kb, draw, id_):
    marked = kb.annotated(id_)
    if marked.frames:
        own, mention = draw.choice(marked.frames), draw.choice(marked.mentions)
        if own.roles and draw.random() < 0.5:
            kb.fix_role(id_, own.target, own.roles[0].name, draw.choice([None, mention.span]))
        else:
            kb.fix_frame(id_, own.target, draw.choice([None, "Hiring", "Death"]))


def act(kb, draw, sent):
    """`sent` has the last version of each story."""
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

    def send(*ids):
        sent.update({own: story(draw, own) for own in ids})
        kb.add(sent.values())

    steps = [
        lambda: send(id_),
        lambda: send(*draw.sample("01234", 2)),
        *[lambda: fix(kb, draw, id_)] * 2,
        lambda: kb.keep_apart(person, draw.choice(PEOPLE)),
        lambda: kb.rename(person, draw.choice(PEOPLE)),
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


def state(store):
    queries = [f"SELECT * FROM {table}" for table in ("rulings", "verdicts", "roles")]
    queries.append("SELECT entity, name FROM names")
    tables = [sorted(store.db.execute(query), key=str) for query in queries]
    said = [*listing.facts(store, {}, ended=True), *listing.claims(store, {})]
    return {own.id: own for own in said}, tables, list(log.listed(store))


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
@pytest.mark.parametrize("seed", SEEDS)
def test_any_mix_of_stories_and_decisions_equals_a_rebuild(kb, tmp_path, seed):
    draw = random.Random(seed)
    sent, frames = {id_: story(draw, id_) for id_ in "012"}, ("news", "all", "entities")[seed % 3]
    kb.add(sent.values(), frames=frames, workers=1)
    for _ in range(30):
        act(kb, draw, sent)
        with open_store(kb.folder) as store:
            assert state(store) == from_scratch(store)
    kb.backup(tmp_path / "copy")  # which has no RDF view
    assert exported(kb) == exported(KnowledgeBase(tmp_path / "copy"))

    for decision in list(kb.decisions()):
        if decision.state != "undone" and decision.kind != "undo":
            kb.undo(decision.id)
    fresh = KnowledgeBase(tmp_path / "fresh")
    fresh.add(draw.sample(list(sent.values()), len(sent)), frames=frames)
    assert without_history(kb) == without_history(fresh)


def test_retractions_undone_in_the_order_made_leave_the_last_version(kb):
    made = []
    for text in SENTENCES[:2]:
        kb.add({"id": "1", "text": text, "lang": "en"})
        made.append(kb.retract("1").decision.id)
    kb.undo(made[0])
    assert kb.status().articles == 0
    kb.undo(made[1])
    assert kb.article("1").text == SENTENCES[1]
