import pytest

from framekb import FramekbError
from framekb.kb.reasoning import reason
from framekb.kb.store import open_store

ADVISES = """
[advises]
subject = ["PER"]
object = ["ORG"]
says = "{subject} advises {object}"
single = true
ways = [{ words = { en = ["advise"] }, subject = ["subject"], object = ["object"] }]
"""
HARMLESS = [
    "Leo Brandt was born in 1970.",
    "Leo Brandt was born on 2 March 1970.",
    "Leo Brandt was not born in 1980.",
    "Leo Brandt works for the White House.",
]


def contradictions(kb):
    with open_store(kb.folder) as store:
        return reason(store, kb._snapshot())


@pytest.mark.java
def test_a_year_and_its_day_a_denial_and_a_seat_of_power_contradict_nothing(kb):
    kb.add(" ".join(HARMLESS), lang="en")
    assert {fact.relation for fact in kb.facts()} == {"born_on", "works_for"}
    assert contradictions(kb) == []


@pytest.mark.java
def test_each_contradiction_is_narrowed_to_its_facts(kb, tmp_path):
    (tmp_path / "own.toml").write_text(ADVISES)
    planted = [
        "Ada Moreno is the daughter of Ivo Hansen.",
        "Ivo Hansen is the son of Ada Moreno.",
        "Ada Moreno advises Norvel Ltd.",
        "Ada Moreno advises Halvard Marine Ltd.",
        "Mia Lund founded Bolt Freight Ltd.",
    ]
    # In two articles, those born on different days would be taken for namesakes.
    kb.add(
        [" ".join([*HARMLESS, "Leo Brandt was born on 3 March 1970."]), *planted],
        lang="en",
        relations=tmp_path / "own.toml",
    )
    with open_store(kb.folder) as store, store.transaction():
        retyped = "UPDATE entities SET type = 'PRIZE' WHERE name = 'Mia Lund' RETURNING id"
        [(mia,)] = store.db.execute(retyped).fetchall()
        store.mark("entity", mia)
    facts = {fact.id: fact for fact in kb.facts()}
    assert "1970" in {fact.object.name for fact in facts.values()}

    listed = contradictions(kb)
    found = {facts[each.facts[0]].relation: each for each in listed}
    assert len(found) == len(listed)
    assert {name: len(each.facts) for name, each in found.items()} == {
        "born_on": 2,
        "child_of": 2,
        "advises": 2,
        "founded_by": 1,
    }
    assert found["born_on"].message == (
        "“Leo Brandt was born on 1970-03-02” and “Leo Brandt was born on 1970-03-03”"
        " cannot both hold."
    )
    assert mia in found["founded_by"].entities
    assert "Mia Lund: Prize" in found["founded_by"].message


def test_without_java_the_remedy_is_named(examples_kb, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FramekbError, match="install a Java runtime"):
        contradictions(examples_kb)
