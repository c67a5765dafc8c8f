"""The review queue, on made-up casts."""

import random
import shlex

import pytest

from framekb.kb.review import agenda
from framekb.kb.store import open_store

from .casts import QUILLON, TESSERA, Desk, named, org


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "kb")


def settle(kb, item, action):
    remedy = next(own for own in item.remedies if own.action == action)
    return getattr(kb, action)(**remedy.arguments)


def pairs(kb):
    return {frozenset(side.entity.name for side in own.sides) for own in kb.review("merge").items}


def test_which_pairs_are_doubted(desk):
    alike = [("Tilda Askwold", "Tilda Askvold"), ("Mitch Rook", "Mitchell Rook")]
    unlike = [("Jan Dorn", "Ian Dorn"), ("Karin Voll", "Marin Voll"), ("Ada Lind", "Ada Lund")]
    desk.add(*([named(name), QUILLON] for pair in alike + unlike for name in pair))
    desk.add([named("Leo Brandt"), QUILLON], [named("Leo Brandl"), TESSERA])
    desk.add([org("NHB"), org("Northern Harbour Board")], org("New Homes Bank"))
    assert pairs(desk.kb) == {*map(frozenset, [*alike, ("NHB", "Northern Harbour Board")])}
    for name in ("Leo Brandt", "Jan Dorn"):
        desk.kb.set_link(name, "Q5")
    assert {"Leo Brandt", "Jan Dorn"} in pairs(desk.kb)


@pytest.mark.parametrize("action", ["merge", "keep_apart"])
@pytest.mark.parametrize("kind", ["merge", "conflict"])
def test_a_pair_leaves_when_settled_and_returns_when_that_is_undone(desk, kind, action):
    if kind == "merge":
        desk.add([named("Tilda Askwold"), QUILLON], [named("Tilda Askvold"), QUILLON])
    else:
        desk.add(named("Oto Lind", born="1941"), named("Oto Lind", born="1999"))
    [item] = desk.kb.review(kind).items
    decision = settle(desk.kb, item, action)
    assert item.id not in [own.id for own in desk.kb.review().items]
    desk.kb.undo(decision.id)
    assert desk.kb.review().items == [item]


def test_a_conflict_can_be_called_fine(desk):
    desk.kb.merge(*desk.add(named("Oto Lind", born="1941"), named("Oto Lind", born="1999")))
    [item] = desk.kb.review().items
    assert item.topic == "two_values"
    decision = settle(desk.kb, item, "dismiss")
    desk.add(named("Oto Lind", born="1941"))
    assert desk.kb.review().counts == {"conflict": 0, "merge": 0, "harmful": 0}
    desk.kb.undo(decision.id)
    assert [own.id for own in desk.kb.review().items] == [item.id]


def test_a_person_in_two_walks_of_life_may_be_two(desk):
    for post in ("senator", "senator", "general", "goalkeeper"):
        desk.add([named("Oto Lind", employer=1), named(post, "POST")])
    [item] = desk.kb.review("merge").items
    assert [(side.description, side.mentions[0].article) for side in item.sides] == [
        ("person in politics: senator", "0"),
        ("person in sport: goalkeeper", "3"),
    ]
    settle(desk.kb, item, "split")
    assert (desk.groups(), desk.kb.review("merge").items) == ([0, 0, 0, 1], [])


@pytest.mark.slow
def test_looking_again_at_what_changed_equals_looking_at_everything(desk):
    chance = random.Random(0)
    pool = [named("Oto Lind", born=born) for born in ("", "1941", "1999")]
    pool += [*map(named, ("Oto Linde", "Otto Linde", "Santa Clara")), named("Santa Clara", "LOC")]
    for _ in range(10):
        desk.send(chance.randrange(5), [chance.choice(pool), chance.choice([QUILLON, TESSERA])])
        remedies = [own for item in desk.kb.review().items for own in item.remedies]
        if remedies and chance.random() < 0.4:
            remedy = chance.choice(remedies)
            getattr(desk.kb, remedy.action)(**remedy.arguments)
        with open_store(desk.kb.folder) as store:
            kept = agenda.look(store).leads
            assert kept == {lead.id: lead for lead in agenda.leads(store, None)}


def test_the_queue_is_read_while_a_build_holds_the_store(desk):
    desk.add([named("Tilda Askwold"), QUILLON], [named("Tilda Askvold"), QUILLON])
    with open_store(desk.kb.folder) as store, store.transaction():
        assert desk.kb.review().counts["merge"] == 1


@pytest.mark.slow
def test_deaths_and_killings_wait_for_a_second_source_or_approval(kb, cli):
    kb.add(
        ["Leo Brandt killed Ivo Rook.", "Ada Moreno died in 1990.", "Oto Lind was born in 1941."]
    )
    killing, death = kb.review("harmful").items
    assert (killing.topic, death.topic) == ("killed", "died_on")
    assert kb.review("harmful", limit=1, offset=1).items == [death]
    listed = cli("queue", "--kb", kb.folder).stdout.splitlines()
    cli(*shlex.split(next(line for line in listed if "$ framekb approve" in line))[2:])
    kb.add("The poet Ada Moreno, who wrote about the sea for many years, died in 1990.")
    assert kb.review().items == []
