import json
import shutil

import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.kb.store import open_store

BIRTH = "Ada Moreno was born in Leeds."
ARTICLES = [
    {"id": "1", "text": f"{BIRTH} Leo Brandt murdered Omar Quayle.", "lang": "en"},
    {"id": "2", "text": "Ada Moreno, a native of Leeds, married Ivo Marsh.", "lang": "en"},
    {"id": "3", "text": "Ivo Marsh was born in 1970. He did not found Norvel Ltd.", "lang": "en"},
    {"id": "4", "text": "The painter Ivo Marsh was born on 2 March 1970.", "lang": "en"},
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    kb = KnowledgeBase(tmp_path_factory.mktemp("decisions") / "kb")
    kb.add(ARTICLES)
    return kb


@pytest.fixture
def kb(built, tmp_path, notices):
    return KnowledgeBase(shutil.copytree(built.folder, tmp_path / "kb"), notices.append)


def the(kb, relation):
    [fact] = kb.facts(relation=relation)
    return fact


def relations(kb):
    return sorted(fact.relation for fact in kb.facts())


def triples(kb):
    return set(kb.graph())


def test_a_rejected_fact_goes_with_its_frame_and_comes_back_on_undo(kb, rows):
    before = triples(kb)
    decision = kb.reject(the(kb, "killed").id, by="Night desk", why="Acquitted")
    assert (decision.by, decision.why, decision.state) == ("Night desk", "Acquitted", "in force")
    assert "killed" not in relations(kb)
    assert not rows(kb, "SELECT * { { ?a kb:killed ?b } UNION { ?a role:Killer ?b } }")
    kb.undo(decision.id)
    assert triples(kb) == before
    assert [(d.kind, d.state) for d in kb.decisions()] == [
        ("undo", "in force"),
        ("reject", "undone"),
    ]


def test_a_rejection_holds_for_resent_and_new_stories(kb):
    kb.reject(the(kb, "born_in").id)
    kb.add([{"id": "1", "text": f"It rained. {BIRTH}"}, {"id": "5", "text": f"{BIRTH} She sings."}])
    assert "born_in" not in relations(kb)


def test_a_rejection_follows_its_words_to_another_entity(kb):
    kb.reject(the(kb, "killed").id)
    former = {mention.entity for mention in kb.mentions(entity="Leo Brandt")}
    kb.add([{"id": "1", "text": "Leo Anton Brandt sighed. Leo Brandt murdered Omar Quayle."}])
    assert {mention.entity for mention in kb.mentions(entity="Brandt")} != former
    assert "killed" not in relations(kb)


def test_rejecting_a_date_takes_the_coarser_ones_that_were_merged_into_it(kb):
    assert len(the(kb, "born_on").evidence) == 2
    kb.reject(the(kb, "born_on").id)
    assert "born_on" not in relations(kb)


def test_a_symmetric_fact_and_a_claim_can_be_rejected(kb):
    [claim] = kb.claims()
    kb.reject(claim.id)
    kb.reject(the(kb, "spouse_of").id)
    assert not list(kb.claims()) and "spouse_of" not in relations(kb)


def test_approval_outlasts_its_text_as_unmatched(kb, rows):
    decision = kb.approve(the(kb, "killed").id)
    assert rows(kb, "SELECT ?r { [] kb:approved true ; kb:relation/rdfs:label ?r }") == [
        ("killed",)
    ]
    kb.add([{"id": "1", "text": BIRTH}])
    assert [d.id for d in kb.decisions("unmatched")] == [decision.id]
    kb.add(ARTICLES)
    assert the(kb, "killed").approved and not list(kb.decisions("unmatched"))
    kb.undo(decision.id)
    assert not the(kb, "killed").approved and not rows(kb, "SELECT * { ?f kb:approved ?a }")


def test_retracting_lists_the_change_and_keeps_the_same_text_out(kb, notices):
    before = triples(kb)
    done = kb.retract("1", why="Killed")
    assert [f.relation for f in done.gone] == ["killed"]
    assert [(f.relation, f.sources) for f in done.weakened] == [("born_in", 1)]
    assert not [triple for triple in triples(kb) if "Quayle" in triple[2]]
    assert kb.add(ARTICLES).added == 0 and "framekb undo 1" in str(notices[-1])
    kb.undo(done.decision.id)
    assert triples(kb) == before


def test_a_corrected_story_comes_in_after_a_retraction_and_stays_on_undo(kb):
    done = kb.retract(["1"])
    assert kb.add([{"id": "1", "text": BIRTH}]).added == 1
    kb.undo(done.decision.id)
    assert kb.article("1").text == BIRTH


def test_a_decision_does_not_wait_for_a_build(kb):
    with open_store(kb.folder) as store, store.writing():
        kb.reject(the(kb, "killed").id)
    assert not kb.query("ASK { ?a kb:killed ?b }").askAnswer


def test_a_mistake_is_named_and_changes_nothing(kb):
    [claim] = kb.claims()
    for message, mistake in {
        "no fact or claim": lambda: kb.reject("f-0"),
        "is a claim": lambda: kb.approve(claim.id),
        "no article with the id '9'": lambda: kb.retract(["1", "9"]),
        "no decision": lambda: kb.undo(10**30),
    }.items():
        with pytest.raises(FramekbError, match=message):
            mistake()
    assert not list(kb.decisions()) and kb.status().articles == len(ARTICLES)


def test_the_command_line_decides(kb, cli):
    assert "gone" in cli("retract", "--kb", kb.folder, "1", "--by", "Night desk").stdout
    cli("undo", "--kb", kb.folder, "1")
    assert "undone already" in cli("undo", "--kb", kb.folder, "1", status=2).stderr
    listed = cli("decisions", "--kb", kb.folder, "--state", "undone", "--format", "jsonl")
    assert json.loads(listed.stdout)["by"] == "Night desk"
