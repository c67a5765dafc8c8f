import csv
import io

import networkx
import pytest

from framekb.kb.export import spreadsheet
from framekb.kb.export.cells import exact_text


def table(kb, format_="csv", separator=",", **options):
    kb.export(stream := io.BytesIO(), format_, **options)
    assert stream.getvalue().startswith(b'\xef\xbb\xbf"')
    assert stream.getvalue().endswith(b'"\r\n')
    text = io.StringIO(stream.getvalue().decode("utf-8-sig"), newline="")
    return list(csv.DictReader(text, delimiter=separator))


@pytest.mark.parametrize(
    "text",
    [
        *("=Sum Ltd", " =1+1", "+44", "-1", "@home", "\tx", "＝1", "'Tis", "TRUE", "#N/A"),
        *("2021-03", "1990/1995", "007", "1E5", "1-2", "123456789012", "1.10", "1850-03-02"),
        *("March 1", "SEPT2", "1 Dec", "9 am", "12:30", "50%", "$5", "(3)", "2021-03-02T10:00"),
    ],
)
def test_text_that_a_spreadsheet_would_change_is_marked(text):
    assert exact_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "Ada", "May", "2021", "2021-03-02", "f-12e4", "Q42", "3M"])
def test_other_text_is_left_alone(text):
    assert exact_text(text) == text


def test_facts_are_the_default_table(desk, awkward):
    rows = table(desk)
    assert [row["id"] for row in rows] == [fact.id for fact in desk.facts(ended=True)]
    by_subject = {row["subject"]: row for row in rows if row["relation"] == "works_for"}
    wanted = {
        awkward[1]: {"object": awkward[0], "article": "'007", "first_reported": "2020-01-05"},
        "Ada Moreno": {"object": "'=Sum Ltd", "article": "'=1+1", "ended": "no"},
        "Oto Vale": {"start": "'2019-05", "sources": "2"},
    }
    for subject, cells in wanted.items():
        assert cells.items() <= by_subject[subject].items()


def test_tables_join_by_their_ids(desk):
    names = ("facts", "claims", "evidence", "entities", "instances")
    facts, claims, evidence, entities, instances = (
        table(desk, table=name, since="2022") for name in names
    )
    assert {row["supports"] for row in evidence} == {row["id"] for row in facts + claims}
    assert {row["supports"] for row in evidence if row["kind"] == "claim"} == {
        row["id"] for row in claims
    }
    ids = {row["name"]: row["id"] for row in entities}
    assert all(ids[row["subject"]] == row["subject_id"] for row in facts + claims)
    assert "Ada Moreno" not in ids
    assert ("negative", "Ivo Stark") in {(row["polarity"], row["subject"]) for row in claims}
    [denied] = (row for row in instances if row["words"] == "Ivo Stark")
    wanted = {"kind": "claim", "frame": "Hiring", "role": "Employee", "value": ids["Ivo Stark"]}
    assert wanted.items() <= denied.items()


def test_semicolons_come_with_decimal_commas(desk):
    for plain, other in zip(table(desk), table(desk, "csv-semicolon", ";"), strict=True):
        assert other == plain | {"confidence": plain["confidence"].replace(".", ",")}


def test_what_excel_cannot_load_is_reported(kb, hiring, notices, monkeypatch):
    kb.add([hiring("🙂" * 20_000, "Norvel Ltd", "Oto Vale")])
    monkeypatch.setattr(spreadsheet, "MOST_ROWS", 1)
    [row] = table(kb)
    assert row["article"] == "🙂" * 16_383 + "…"
    assert [notice.where for notice in notices] == ["row 2, article", "row 2"]


def test_graphml_has_entities_and_facts_but_no_claims(desk, awkward, tmp_path):
    desk.export(tmp_path / "news.graphml")
    graph = networkx.read_graphml(tmp_path / "news.graphml", force_multigraph=True)
    nodes = {data["label"]: data for _, data in graph.nodes(data=True)}
    assert set(awkward) <= nodes.keys()
    assert nodes["Mia Holt"]["date:born_on"] == "1970-03-02"
    edges = {key: (one, other, data) for one, other, key, data in graph.edges(keys=True, data=True)}
    facts = [fact for fact in desk.facts(ended=True) if fact.object.id]
    assert edges.keys() == {fact.id for fact in facts}
    for fact in facts:
        one, other, data = edges[fact.id]
        assert (one, data["relation"], other) == (fact.subject.id, fact.relation, fact.object.id)
        assert (data["confidence"], data["ended"]) == (fact.confidence, fact.ended)


def test_filtered_graphml_has_both_ends_of_each_edge(desk, tmp_path):
    desk.export(tmp_path / "news.graphml", entity="Mia Holt", relation="spouse_of")
    graph = networkx.read_graphml(tmp_path / "news.graphml")
    assert sorted(label for _, label in graph.nodes(data="label")) == ["Mia Holt", "Oto Vale"]
    assert [symmetric for *_, symmetric in graph.edges(data="symmetric")] == [True]
    assert not networkx.get_node_attributes(graph, "date:born_on")
