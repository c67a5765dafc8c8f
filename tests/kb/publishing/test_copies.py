"""What a SQL copy holds, and how it follows its knowledge base."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest

from framekb import KnowledgeBase
from framekb.kb.publishing import rows as row_makers
from framekb.kb.publishing.layout import tables_with

SQLITE = pytest.mark.parametrize("new_copy", ["sqlite"], indirect=True)
KILLERS = "SELECT entity FROM framekb_frame_roles WHERE role = 'Killer' AND entity IS NOT NULL"
KILLINGS = "SELECT subject, object FROM framekb_fact_sentences WHERE relation = 'killed'"
SECOND_REPORT = {
    "id": "second",
    "text": "The harbour was closed all week. Last spring Viktor Hale murdered Oskar Lindqvist.",
}


def add(kb, *stories):
    kb.add(stories, lang="en", workers=1)


def test_the_copy_has_the_facts_and_keeps_claims_apart(desk, copy):
    done = desk.publish(copy.url)

    assert (done.full, done.articles) == (True, 5)
    named = "SELECT subject, relation, object FROM framekb_current_facts"
    assert ("Ada Moreno", "works_for", "Norvel Ltd") in copy.sql(named)
    assert ("Ada Moreno", "born_on", "1970-03-02") in copy.sql(named)
    assert copy.sql(f"{named} WHERE object = 'Bolt Ltd'") == []
    assert copy.sql(
        "SELECT claimed_subject, claimed_object FROM framekb_named_claims WHERE negated"
    ) == [("Leo Brandt", "Bolt Ltd")]
    employers = "SELECT entity FROM framekb_frame_roles WHERE role = 'Employer'"
    assert copy.column(employers) == ["Norvel Ltd"]
    assert copy.column("SELECT text FROM framekb_claimed_elements WHERE role = 'Employer'") == [
        "Bolt Ltd"
    ]


@pytest.mark.slow
@SQLITE
def test_ids_and_values_are_the_graphs(examples_kb, copy, rows, tmp_path):
    kb = KnowledgeBase(shutil.copytree(examples_kb.folder, tmp_path / "examples"))
    for fact in kb.publish(copy.url).held_back:
        kb.approve(fact)
    kb.publish(copy.url)
    same = {
        "id, identifier FROM framekb_articles": "?a schema:identifier ?b",
        "id, text FROM framekb_sentences": "?a kb:text ?b",
        "id, subject_id FROM framekb_facts": "?a kb:subject ?b",
        "id, subject_id FROM framekb_claims": "?a claimed:subject ?b",
        "fact_id, id FROM framekb_evidence": "?a a kb:Fact ; kb:evidence ?b",
        "id, target FROM framekb_claimed_instances": "?a a kb:Claim ; kb:target ?b",
        "instance_id, id FROM framekb_elements": "?a kb:element ?b",
        "id, end_offset FROM framekb_elements": "?a kb:role [] ; nif:endIndex ?b",
        "DISTINCT sentence_id, entity_id FROM framekb_mentions": "?a kb:mentions ?b",
    }
    for query, pattern in same.items():
        in_graph = {
            tuple(re.sub("^https://framekb.example/id/", "", cell) for cell in row)
            for row in rows(kb, f"SELECT ?a ?b {{ {pattern} }}")
        }
        assert in_graph
        assert {tuple(map(str, row)) for row in copy.sql(f"SELECT {query}")} == in_graph, query


def test_after_changes_and_retractions_the_copy_equals_a_fresh_one(desk, new_copy):
    copy, fresh = new_copy(), new_copy()
    [killing] = desk.publish(copy.url).held_back
    idle = desk.publish(copy.url)
    assert (idle.full, idle.articles, idle.entities, idle.assertions) == (False, 0, 0, 0)

    add(desk, {"id": "hired", "text": "Tessel Inc hired Ada Moreno in 2021."})
    desk.retract("denied")
    desk.approve(killing)
    done = desk.publish(copy.url)
    desk.publish(fresh.url)

    assert (done.full, done.articles, done.held_back) == (False, 3, ())
    assert copy.contents() == fresh.contents()
    assert "Tessel" in str(copy.contents())
    assert not re.search("Norvel|Brandt", str(copy.contents()))


def test_a_killing_waits_for_approval_and_goes_again_when_that_is_undone(desk, copy):
    done = desk.publish(copy.url)
    [killing], held = done.held_back, copy.contents()
    assert killing not in str(held)
    assert (copy.sql(KILLERS), done.held_instances) == ([], 2)
    assert copy.column("SELECT text FROM framekb_frame_roles WHERE role = 'Victim'") == [
        "three people"
    ]

    approval = desk.approve(killing)
    desk.publish(copy.url)
    assert copy.sql(KILLINGS) == [("Viktor Hale", "Oskar Lindqvist")]
    assert copy.column(KILLERS) == ["Viktor Hale"]

    desk.undo(approval.id)
    desk.publish(copy.url)
    assert copy.contents() == held


@pytest.mark.slow
@SQLITE
def test_a_second_source_releases_a_killing_and_a_reprint_does_not(desk, copy):
    add(desk, {"id": "reprint", "text": desk.article("killing").text})
    assert desk.publish(copy.url).held_back

    add(desk, SECOND_REPORT)
    assert not desk.publish(copy.url).held_back
    assert copy.column(KILLERS) == ["Viktor Hale"] * 3

    desk.retract("second")
    assert desk.publish(copy.url).held_back
    assert copy.sql(KILLERS) == copy.sql(KILLINGS) == []


@SQLITE
def test_a_rejected_killing_takes_its_frame_instances_with_it(desk, copy):
    add(desk, SECOND_REPORT)
    desk.publish(copy.url)
    assert copy.sql(KILLERS)

    desk.reject(next(desk.facts(relation="killed")).id)
    desk.publish(copy.url)
    assert copy.sql(KILLERS) == copy.sql(KILLINGS) == []


def test_awkward_text_stays_text(desk, copy):
    names = ["Delta (ferry line)", 'Anna "Ace" Bērziņa', "=Sum Ltd", "<b>Bold</b> plc"]
    names += ["O'Hara'); DROP TABLE x; --", "\\N\t\\.", "%s :name ? 🙂", "Nul\0Ltd"]
    names += [random.Random(0).randbytes(3000).hex()]  # too long for a B-tree
    corpus = desk.folder.with_name("names.jsonl")
    lines = [
        {"id": name, "text": name, "lang": "en", "frames": []}
        | {"entities": [{"span": [0, len(name)], "type": "ORG"}]}
        for name in names[:4]
    ]
    corpus.write_text("".join(json.dumps(line) + "\n" for line in lines))
    desk.publish(copy.url)
    desk.build(corpus, workers=1)
    add(desk, *({"id": name, "title": name, "text": f"Hm {name[:30]}."} for name in names[4:]))
    desk.publish(copy.url)

    assert set(names[:4]) <= set(copy.column("SELECT text FROM framekb_mentions"))
    identifiers = copy.column("SELECT identifier FROM framekb_articles")
    assert {name.replace("\0", "\ufffd") for name in names[4:]} <= set(identifiers)


@SQLITE
@pytest.mark.parametrize("mode", ["delete", pytest.param("wal", marks=pytest.mark.slow)])
def test_a_retracted_story_leaves_no_trace_in_the_file(desk, copy, mode):
    path = Path(copy.engine.url.database)

    def on_disk():
        return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))

    with copy.engine.connect() as reader:  # which keeps a write-ahead log in being
        reader.exec_driver_sql(f"PRAGMA journal_mode = {mode}").all()
        desk.publish(copy.url)
        reader.exec_driver_sql("SELECT * FROM framekb_facts").all()
        assert b"Quillfeather" in on_disk()
        desk.retract("denied")
        desk.publish(copy.url)
        assert b"Quillfeather" not in on_disk()


@pytest.mark.slow
@SQLITE
def test_a_file_is_vacuumed_only_if_all_its_tables_are_ours(desk, copy):
    desk.publish(copy.url)
    copy.sql("CREATE TABLE notes AS SELECT zeroblob(9000) AS note FROM framekb_articles")
    copy.sql("DELETE FROM notes WHERE rowid < 5")
    desk.retract("denied")
    desk.publish(copy.url)
    assert copy.column("SELECT rowid FROM notes") == [5]

    copy.sql("DROP TABLE notes")
    desk.retract("hired")
    desk.publish(copy.url)
    assert copy.column("PRAGMA freelist_count") == [0]


@pytest.mark.slow
@SQLITE
def test_a_build_meanwhile_is_left_for_next_time(desk, new_copy, monkeypatch):
    before, copy, after = new_copy(), new_copy(), new_copy()
    desk.publish(before.url)
    of_article = row_makers.of_article

    def overtaken(*arguments):
        monkeypatch.undo()
        add(desk, {"id": "hired", "text": "Tessel Inc hired Mira Okafor."})
        return of_article(*arguments)

    monkeypatch.setattr(row_makers, "of_article", overtaken)
    desk.publish(copy.url)
    assert copy.contents() == before.contents()

    desk.publish(copy.url)
    desk.publish(after.url)
    assert copy.contents() == after.contents() != before.contents()


def test_the_manual_names_every_table_and_column(root):
    page = (root / "docs" / "publish.md").read_text("utf-8")
    tables = tables_with("").metadata.tables.values()
    names = {name for table in tables for name in (table.name, *table.c.keys())}
    assert {name for name in names if f"`{name}`" not in page} == set()
