"""A large load lets the much-named wait, and ends as if none had."""

import random

import pytest

from framekb.kb import articles, deriving
from framekb.kb.deriving import catch_up, derive
from framekb.kb.entities import entities_of
from framekb.kb.store import open_store

from .casts import CASES, QUILLON, TESSERA, named, org, put, state


@pytest.fixture(autouse=True)
def large_from_the_start(monkeypatch):
    monkeypatch.setattr(deriving, "LARGE", 0)


def count(store, rows):
    return store.db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def cast(chance):
    given, surname = chance.choice(["Tilda", "Tilda Rose", "T. R.", "Tom", ""]), "Askwold"
    person = named(
        f"{given} {surname}".strip(),
        gender=chance.choice(["", "", "feminine", "feminine", "masculine"]),
        born=chance.choice(["", "", "", "", "1941", "1999"]),
        employer=chance.choice([None, 1]),
    )
    firm = chance.choice([QUILLON, TESSERA, org(f"Norvel {chance.choice('ABCDEFGH')}x Mills")])
    others = [own for casts, _ in CASES.values() for own in casts if not isinstance(own, list)]
    return [person, firm, *chance.sample(others, 2)]


@pytest.mark.parametrize("seed", range(4))
def test_a_load_in_bulk_equals_one_build(tmp_path, seed):
    chance, final, waited = random.Random(seed), {}, 0
    with open_store(tmp_path / "a", create=True) as a, open_store(tmp_path / "b", create=True) as b:
        for _ in range(25):
            with a.transaction():
                for id_ in map(str, chance.sample(range(200), 4)):
                    final[id_] = cast(chance)
                    put(a, id_, final[id_])
                if chance.random() < 0.3:
                    articles.remove(a, gone := chance.choice(sorted(final)))
                    del final[gone]
                derive(a, in_bulk=True)
            waited += count(a, "crowded WHERE due")
            assert all(all(entities_of(a, id_)) for id_ in final)
        catch_up(a)
        with b.transaction():
            for id_, own in final.items():
                put(b, id_, own)
            derive(b)
        assert waited
        assert state(a, final) == state(b, final)
        for rows in ("assertions", "company", "names", "crowded WHERE due"):
            assert count(a, rows) == count(b, rows)


def test_one_more_form_of_a_much_named_person_costs_the_same_in_a_larger_store(tmp_path):
    def send(numbers):
        with store.transaction():
            for number in numbers:
                firm = org(f"Firm{number} Ltd")
                put(store, str(number), [named("Tilda Askwold", employer=1), firm, QUILLON])
            derive(store, in_bulk=True)

    def steps(first, last):
        send(range(first, last))
        catch_up(store)
        counted = []
        store.db.set_progress_handler(lambda: counted.append(1), 10)
        send([last])
        store.db.set_progress_handler(None, 0)
        assert entities_of(store, str(last))[0] == entities_of(store, "0")[0]
        return len(counted)

    with open_store(tmp_path, create=True) as store:
        assert steps(0, 40) * 1.3 > steps(41, 300)


def test_a_new_namesake_in_the_same_country_settles_no_bare_name_again(tmp_path):
    france = named("France", "LOC")
    with open_store(tmp_path, create=True) as store:
        for number in range(5):
            put(store, str(number), [named("Askwold"), france])
        derive(store)
        statements = []
        store.db.set_trace_callback(statements.append)

        def settled(id_, *people):
            statements.clear()
            put(store, id_, people)
            derive(store)
            return sum("b.traits, w.other" in own for own in statements)

        assert settled("full", named("Tilda Askwold"), france) == 0
        assert settled("bare", named("Askwold"), france) == 1
