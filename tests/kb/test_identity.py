import json
import random

import pytest

from framekb.kb.entities import entities_of, resolve
from framekb.kb.store import open_store

from .casts import CASES, QUILLON, named, put, state


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "kb", create=True) as opened:
        yield opened


def groups(store, *casts):
    """For each article, a number for the entity of its first referent."""
    for number, cast in enumerate(casts):
        put(store, str(number), cast if isinstance(cast, list) else [cast])
        resolve(store)
    firsts = [entities_of(store, str(number))[0] for number in range(len(casts))]
    return [list(dict.fromkeys(firsts)).index(entity) for entity in firsts]


@pytest.mark.parametrize(("casts", "expected"), CASES.values(), ids=CASES)
def test_who_is_who(store, casts, expected):
    assert groups(store, *casts) == expected


@pytest.mark.parametrize("seed", range(20))
def test_any_order_and_any_resends_equal_one_build(tmp_path, seed):
    chance = random.Random(seed)
    pool = [
        member
        for casts, _ in CASES.values()
        for cast in casts
        for member in (cast if isinstance(cast, list) else [cast])
    ]
    pool = [*chance.sample(pool, 25), named("Lind"), named("Askwold"), named("T. Askwold")]
    sent = [(str(chance.randrange(15)), [*chance.sample(pool, 3), QUILLON]) for _ in range(45)]
    final, issued = dict(sent), set()
    with open_store(tmp_path / "a", create=True) as a, open_store(tmp_path / "b", create=True) as b:
        for article_id, cast in sent:
            put(a, article_id, cast)
            if chance.random() < 0.7:
                resolve(a)
                issued |= set(entities_of(a, article_id))
        resolve(a)
        for article_id in chance.sample(sorted(final), len(final)):
            put(b, article_id, final[article_id])
        resolve(b)
        assert state(a, final) == state(b, final)
        redirects = dict(a.db.execute("SELECT id, redirect FROM entities"))
        assert all(not redirects[redirects[entity] or entity] for entity in issued)


def test_a_name_that_recurs_adds_no_work(store):
    def steps(first):
        for number in range(first, first + 200):
            put(store, str(number), [named("Tilda Askwold" if number % 2 else "Askwold"), QUILLON])
        resolve(store)
        counted = []
        store.db.set_progress_handler(lambda: counted.append(1), 10)
        put(store, f"one more than {first}", [named("Tilda Askwold"), named("Askwold"), QUILLON])
        resolve(store)
        store.db.set_progress_handler(None, 0)
        return len(counted)

    assert steps(0) * 1.1 > steps(200)


def test_an_id_resolves_after_a_merge(kb, cli, rows):
    kb.add({"id": "1", "text": "The Northern Harbour Board hired Ada Moreno."})
    kb.add({"id": "2", "text": "NHB hired Leo Brandt."})
    before = {mention.entity for mention in kb.mentions(type="ORG")}
    kb.add({"id": "3", "text": "The Northern Harbour Board (NHB) met on Monday."})
    [now] = {mention.entity for mention in kb.mentions(type="ORG")}
    [old] = before - {now}
    listed = cli("mentions", "--kb", kb.folder, "--entity", old, "--format", "jsonl").stdout
    assert {json.loads(line)["article"] for line in listed.splitlines()} == {"1", "2", "3"}
    assert {fact.subject.name for fact in kb.facts(entity=old)} == {"Ada Moreno", "Leo Brandt"}
    names = f"SELECT ?n ?a {{ id:{old} kb:mergedInto [ rdfs:label ?n ; skos:altLabel ?a ] }}"
    assert rows(kb, names) == [("Northern Harbour Board", "NHB")]


def test_someone_born_after_a_namesakes_death_is_someone_else(kb):
    kb.add(["Tilda Askwold died in Hobart in 1912.", "Tilda Askwold was born in 1988."])
    assert len({mention.entity for mention in kb.mentions(type="PER")}) == 2
