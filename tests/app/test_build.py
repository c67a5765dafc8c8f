import json
import lzma

import pytest
from rdflib import RDFS, Graph, Literal

import framekb
from framekb.pipeline.parser import Parser

EMPLOYEES = "SELECT ?n { [ a frame:Hiring ] role:Employee [ a schema:Person ; rdfs:label ?n ] }"
PEOPLE = "SELECT ?n { [ a schema:Person ; rdfs:label ?n ] }"


@pytest.fixture
def forbid_parsing(monkeypatch):
    return lambda: monkeypatch.setattr(Parser, "_engine", property(lambda _: pytest.fail("parsed")))


@pytest.mark.parametrize(
    ("text", "employees"),
    [
        ("Acme hired Ada Moreno and Leo Brandt.", ["Ada Moreno", "Leo Brandt"]),
        ("Acme hired the brother of Ada Moreno.", []),
        ("Acme hired Ada Moreno's lawyer.", []),
        ("Acme hired its former lawyer, Ada Moreno.", ["Ada Moreno"]),
        ("Ada Moreno lives in Leeds. Acme hired Dr Moreno in May.", ["Ada Moreno"]),
        ("Společnost Acme najala inženýrku Evu Novákovou.", ["Eva Nováková"]),
    ],
)
def test_a_role_points_at_the_entities_that_head_it(kb, rows, text, employees):
    kb.add(text)
    assert rows(kb, EMPLOYEES) == [(name,) for name in employees]


def test_building_again_changes_nothing_and_parses_nothing(kb, forbid_parsing):
    resent = [{"id": "1", "text": f"Acme hired {name}."} for name in ("Ada Moreno", "Leo Brandt")]
    assert kb.add(resent).added == 1
    before = set(kb.graph())
    forbid_parsing()
    summary = kb.add(resent)
    assert (summary.added, summary.replaced, summary.unchanged) == (0, 0, 1)
    assert set(kb.graph()) == before


def test_a_changed_article_replaces_the_old_one_whole(kb, rows):
    kb.add([{"id": 7, "text": "Acme hired Ada Moreno."}, {"id": 8, "text": "Acme grew."}])
    assert kb.add({"id": "7", "text": "Acme hired Leo Brandt."}).replaced == 1
    assert rows(kb, EMPLOYEES) == rows(kb, PEOPLE) == [("Leo Brandt",)]
    assert not [triple for triple in kb.graph() if "Moreno" in triple[2]]
    assert kb.status().articles == 2


def test_another_frame_set_needs_no_new_parse(kb, forbid_parsing):
    text = "Acme hired Ada Moreno. The old bridge collapsed."
    kept = kb.add(text, frames="entities").frame_instances
    assert kb.query("ASK { ?i a frame:Hiring }")
    forbid_parsing()
    assert kb.add(text, frames="all").frame_instances > kept


def test_a_corpus_keeps_its_frames_and_origin_and_gains_entities(kb, rows, tmp_path):
    frame = {"frame": "My frame", "target": [[11, 14]], "origin": "projected"}
    frame["elements"] = [{"name": "Who?", "span": [0, 10]}]
    (tmp_path / "c.jsonl").write_text(json.dumps({"text": "Ada Moreno ran.", "frames": [frame]}))
    kb.build(tmp_path / "c.jsonl")
    found = (
        "SELECT ?f ?o ?n { ?i a ?f ; kb:origin ?o ; role:Who%3F [a schema:Person; rdfs:label ?n]}"
    )
    [(frame, origin, name)] = rows(kb, found)
    assert (frame[-10:], origin[-9:], name) == ("My%20frame", "Projected", "Ada Moreno")
    assert kb.status().frame_instances == 1


def test_a_file_cut_in_half_adds_nothing_and_the_others_are_built(kb, notices, tmp_path):
    lines = (json.dumps({"text": f"Oto ran {n * 7919} miles."}) + "\n" for n in range(20_000))
    packed = lzma.compress("".join(lines).encode(), preset=0)
    (tmp_path / "a.jsonl.xz").write_bytes(packed[: len(packed) // 2])
    (tmp_path / "b.txt").write_text("Oto won.")
    summary = kb.build(tmp_path)
    assert (summary.added, summary.skipped) == (1, 1)
    assert "a.jsonl.xz: the archive is cut short" in str(notices[0])


def test_an_empty_text_is_reported_and_replaces_nothing(kb, notices):
    kb.add({"id": "7", "text": "Oto ran."})
    assert kb.add(["", {"id": "7", "text": " "}]).skipped == 2
    assert str(notices[1]) == "item 2: the text is empty"
    assert kb.article("7").text == "Oto ran."


def test_bad_options_write_nothing(kb, tmp_path):
    typo = tmp_path / "typo"
    for options in ({"model": typo}, {"authority": typo}, {"frames": "some"}, {"lang": "Klingon"}):
        with pytest.raises(framekb.FramekbError, match=r"typo|some|Klingon"):
            kb.add("Oto ran.", **options)
    assert not kb.folder.exists()


def test_the_examples_give_frames_with_entities_in_five_languages(examples_kb, rows):
    languages = """SELECT DISTINCT ?lang { ?i kb:element/kb:value [ a schema:Person ] ;
        kb:sentence/prov:wasQuotedFrom/schema:inLanguage ?lang }"""
    assert rows(examples_kb, languages) == [("cs",), ("en",), ("it",), ("ko",), ("lv",)]


def test_every_role_has_a_labelled_value(examples_kb):
    roles = "?i kb:element/kb:role ?role ; ?role ?value"
    assert examples_kb.query(f"ASK {{ {roles} }}")
    assert not examples_kb.query(f"ASK {{ {roles} FILTER NOT EXISTS {{ ?value rdfs:label ?l }} }}")


@pytest.mark.parametrize("suffix", ["ttl", "nt"])
def test_an_export_reads_back_to_the_same_graph(kb, tmp_path, suffix):
    names = ["Delta (ferry line)", 'Anna "Ace" Bērziņa', "=Sum Ltd", "<b>Bold</b> plc", "a\\b\n>"]
    kb.add({"id": name, "title": name, "text": f"{name} hired Ada Moreno."} for name in names)
    kb.export(tmp_path / f"graph.{suffix}")
    read_back = Graph().parse(tmp_path / f"graph.{suffix}")
    assert set(read_back) == set(kb.graph())
    assert all((None, RDFS.label, Literal(name)) in kb.graph() for name in names)


def test_an_export_cannot_overwrite_the_knowledge_base(examples_kb):
    with pytest.raises(framekb.FramekbError, match="inside the knowledge base"):
        examples_kb.export(examples_kb.folder / "framekb.sqlite", "turtle")
