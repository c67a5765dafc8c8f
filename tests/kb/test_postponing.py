"""A large load lets the much-named wait, and ends as if none had."""

import io
import random

import pytest

from framekb import KnowledgeBase
from framekb.kb import articles, deriving
from framekb.kb.deriving import catch_up, derive
from framekb.kb.entities import entities_of
from framekb.kb.rdf.projector import project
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
def test_a_load_in_bulk_equals_a_plain_load_and_one_build(tmp_path, seed):
    chance, final, waited = random.Random(seed), {}, 0
    with (
        open_store(tmp_path / "lazy", create=True) as lazy,
        open_store(tmp_path / "eager", create=True) as eager,
        open_store(tmp_path / "whole", create=True) as whole,
    ):
        for _ in range(25):
            sent = {str(number): cast(chance) for number in chance.sample(range(200), 4)}
            final |= sent
            final.pop(gone := chance.choice(sorted(final)) if chance.random() < 0.3 else "", None)
            for store in (lazy, eager):
                with store.transaction():
                    for id_, own in sent.items():
                        put(store, id_, own)
                    if gone:
                        articles.remove(store, gone)
                    derive(store, in_bulk=store is lazy)
            waited += count(lazy, "crowded WHERE due")
            assert all(all(entities_of(lazy, id_)) for id_ in final)
        catch_up(lazy)
        with whole.transaction():
            for id_, own in final.items():
                put(whole, id_, own)
            derive(whole)
        assert waited
        assert state(lazy, final) == state(eager, final) == state(whole, final)
        for rows in ("assertions", "company", "names", "crowded WHERE due"):
            assert count(lazy, rows) == count(eager, rows) == count(whole, rows)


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


def oto(born="", firm=None, gender=""):
    person = named("Oto Lind", born=born, gender=gender, employer=firm and 1)
    return [person, firm] if firm else [person]


NORVEL = org("Norvel Mills")
NAMESAKES = {
    "two births that the crowd lacks": [[oto("1941")], [oto("1999")]],
    "the employer of the other": [
        [oto("1941", QUILLON), oto("1999", TESSERA, "masculine"), oto("", QUILLON, "masculine")],
        [oto("", TESSERA, "masculine")],
    ],
    "an employer of neither": [
        [oto("1941", QUILLON), oto("1999", TESSERA), oto("", QUILLON, "masculine")],
        [oto("", NORVEL, "masculine")],
    ],
}


@pytest.mark.parametrize("case", NAMESAKES)
def test_namesakes_are_not_merged_in_the_meantime(tmp_path, case):
    def states(in_bulk):
        with open_store(tmp_path / str(in_bulk), create=True) as store:
            ids = []
            for batch in [[oto()] * 40, *NAMESAKES[case]]:
                for own in batch:
                    ids.append(str(len(ids)))
                    put(store, ids[-1], own)
                derive(store, in_bulk=in_bulk)
            return state(store, ids)

    assert states(True) == states(False)


def test_one_misread_gender_does_not_keep_a_person_from_waiting(tmp_path):
    crowd = [*[oto("", QUILLON, "masculine")] * 20, oto("", QUILLON), oto(gender="feminine")]
    with open_store(tmp_path, create=True) as store:
        for number, own in enumerate(crowd):
            put(store, str(number), own)
        derive(store)
        put(store, "new", oto("", NORVEL))
        derive(store, in_bulk=True)
        assert store.row(
            "SELECT 1 FROM crowded c JOIN identities ON key = c.identity WHERE due"
            " AND name = 'Oto Lind'"
        )
        assert entities_of(store, "new")[0] == entities_of(store, "0")[0]


def stopped(folder):
    """A build that ended before it saw that "T. R. Lind" could be either of two."""
    with open_store(folder, create=True) as store:
        for number in range(40):
            put(store, str(number), [named("Tilda Rose Lind")])
        put(store, "short", [named("T. R. Lind", born="1941")])
        derive(store, in_bulk=True)
        put(store, "rival", [named("Tom Ralf Lind")])
        derive(store, in_bulk=True)
        project(store)
        assert entities_of(store, "short") == entities_of(store, "0")
    return folder


READERS = {
    "export": lambda kb: kb.export(io.BytesIO(), "csv"),
    "publish": lambda kb: kb.publish(f"sqlite:///{kb.folder}.db"),
    "check": lambda kb: kb.check(),
    "facts": lambda kb: list(kb.facts()),
    "search": lambda kb: kb.search("Lind"),
    "graph": lambda kb: kb.graph(),
}


@pytest.mark.parametrize("read", READERS)
def test_a_reader_finishes_what_a_stopped_build_put_off(tmp_path, read):
    READERS[read](KnowledgeBase(stopped(tmp_path / "kb")))
    with open_store(tmp_path / "kb") as store:
        assert entities_of(store, "short") != entities_of(store, "0")


def test_a_reader_is_told_while_the_build_still_runs(tmp_path):
    notices = []
    with open_store(stopped(tmp_path)) as store, store.writing():
        assert list(KnowledgeBase(tmp_path, notices.append).facts())
    assert ["may be regrouped" in notice.message for notice in notices] == [True]
