"""Fixing frames and roles: what follows from a fix, and what it outlasts."""

import json
import shutil
from unicodedata import normalize

import pytest
from msgspec.structs import replace

import framekb
from framekb import FramekbError, KnowledgeBase
from framekb.api import building
from framekb.pipeline.parser import Parser

BORN, HIRED = "Ada Moreno was born in Leeds.", "Acme Ltd hired Leo Brandt in 2021."
KILLED, MARRIED = "Nora Lind killed Tom Berg.", "Ada Moreno, who met Eva Holm, married Jan Dahl."
STORY = {"id": "a", "lang": "en", "text": f"😀 News.\n{BORN} {HIRED} {KILLED} {MARRIED}"}
OTHER = {"id": "b", "lang": "en", "text": normalize("NFD", "Zoë Kühn took the café over at 9.")}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    built = KnowledgeBase(tmp_path_factory.mktemp("fixes") / "kb")
    built.add([STORY, OTHER])
    return built


@pytest.fixture
def kb(original, tmp_path):
    return KnowledgeBase(shutil.copytree(original.folder, tmp_path / "kb"), lambda notice: None)


def frames(kb, article="a"):
    return {
        own.words: (own.frame, {role.name: role.words for role in own.roles})
        for own in kb.annotated(article).frames
    }


def facts(kb, relation):
    return [{fact.subject.name: fact.object.name} for fact in kb.facts(relation=relation)]


def states(kb):
    return [own.state for own in kb.decisions() if own.kind.startswith("fix")]


def reparse(kb, monkeypatch, change):
    """With a model of another name, which has `change(frames)` for each sentence's frames."""
    pipe = Parser.pipe

    def changed(self, *arguments, **options):
        for article in pipe(self, *arguments, **options):
            sentences = (replace(own, frames=change(own.frames)) for own in article.sentences)
            yield replace(article, sentences=tuple(sentences))

    monkeypatch.setattr(Parser, "name", "newer")
    monkeypatch.setattr(Parser, "pipe", changed)
    assert kb.build([], reparse=True).parsed_again == 2


def test_a_removed_frame_takes_its_fact_with_it_until_undone(kb, original):
    fixed = kb.fix_frame("a", "born", None, by="night desk", why="A figure of speech")
    assert (fixed.kind, fixed.by, fixed.state) == ("fix_frame", "night desk", "in force")
    assert ([said.text for said in fixed.gone], fixed.added, fixed.standing) == ([BORN], (), ())
    assert "born" not in frames(kb)
    assert not kb.query("ASK { { ?i a frame:Being_born } UNION { ?a kb:born_in ?b } }")

    kb.undo(fixed.id)
    assert kb.article("a") == original.article("a")
    assert facts(kb, "born_in") == [{"Ada Moreno": "Leeds"}]


def test_a_changed_frame_keeps_the_roles_that_fit_and_not_the_fact(kb):
    fixed = kb.fix_frame("a", "hired", "firing")
    assert frames(kb)["hired"] == (
        "Firing",
        {"Employer": "Acme Ltd", "Employee": "Leo Brandt", "Time": "in 2021"},
    )
    assert fixed.gone
    assert facts(kb, "works_for") == []
    assert kb.query("ASK { ?i a frame:Firing ; kb:origin kb:Annotated ; kb:word 'hire' }")


def test_roles_beat_the_tree(kb):
    kb.fix_role("a", "killed", "Victim", "Nora Lind")
    assert facts(kb, "killed") == []
    kb.fix_role("a", "killed", "Killer", "Tom Berg")
    assert facts(kb, "killed") == [{"Tom Berg": "Nora Lind"}]
    kb.fix_role("a", "married", "Partner 1", "Eva Holm")
    assert [said.text for said in kb.annotated("a").said if said.relation == "spouse_of"] == [
        "Eva Holm is married to Jan Dahl."
    ]


def test_an_emptied_role_gives_no_other_fact_in_its_place(kb):
    fixed = kb.fix_role("a", "born", "Place", None)
    assert ([said.text for said in fixed.gone], fixed.added) == ([BORN], ())


def test_confirming_changes_no_fact_and_a_fixed_role_gives_all_that_lies_in_it(kb):
    kb.add({"id": "c", "lang": "en", "text": "Ida Voss died at her home in York, England."})
    confirmed = kb.fix_frame("c", "died", "Death", with_roles=True)
    assert (len(confirmed.standing), confirmed.gone, confirmed.added) == (2, (), ())
    fixed = kb.fix_role("c", "died", "Place", "at her home in York")
    assert [said.text for said in fixed.standing] == ["Ida Voss died in York."]


def test_the_editor_is_told_what_still_stands(kb):
    assert [own.text for own in kb.fix_frame("a", "born", "Being_born").standing] == [BORN]
    kb.add({"id": "c", "text": f"The painter {BORN}"})
    fixed = kb.fix_frame("a", "born", None)
    assert ([said.text for said in fixed.elsewhere], fixed.gone) == ([BORN], ())


def test_words_may_have_a_gap_or_other_accents_and_offsets_widen_to_words(kb):
    start = OTHER["text"].index("caf")
    kb.fix_frame("b", "took … over", "Getting")
    kb.fix_role("b", "over", "Recipient", "Zoë  Kühn")
    kb.fix_role("b", "took", "Theme", (start - 1, start + 2))
    roles = {"Recipient": normalize("NFD", "Zoë Kühn"), "Theme": normalize("NFD", "café")}
    assert frames(kb, "b")["took … over"] == ("Getting", roles)


def test_a_role_waits_for_the_frame_that_an_editor_gave(kb):
    changed = kb.fix_frame("a", "born", "Death")
    kb.fix_role("a", "born", "Protagonist", "Ada Moreno")
    kb.undo(changed.id)
    assert (frames(kb)["born"][0], states(kb)) == ("Being_born", ["unmatched", "undone"])


def test_a_fix_follows_its_sentence_and_waits_while_that_is_gone(kb):
    kb.fix_frame("a", "born", None)
    for text, state in [(f"{HIRED} {BORN}", "in force"), (HIRED, "unmatched"), (BORN, "in force")]:
        kb.add(STORY | {"text": text})
        assert (states(kb), facts(kb, "born_in")) == ([state], [])
    kb.add([], frames="news")
    assert facts(kb, "born_in") == []
    kb.undo(1)
    assert facts(kb, "born_in") == [{"Ada Moreno": "Leeds"}]


def test_a_fix_can_be_undone_while_its_article_is_retracted(kb, original):
    fixed = kb.fix_frame("a", "born", None)
    retraction = kb.retract("a").decision
    assert states(kb) == ["unmatched"]
    kb.undo(fixed.id)
    kb.undo(retraction.id)
    assert kb.article("a") == original.article("a")


def test_fixes_beat_a_new_model_whose_own_output_comes_back_on_undoing(kb, monkeypatch):
    removal, role = kb.fix_frame("a", "born", None), kb.fix_role("a", "hired", "Time", "2021")
    reparse(kb, monkeypatch, lambda found: tuple(replace(own, frame="Text") for own in found))
    assert "born" not in frames(kb)
    assert frames(kb)["hired"][0] == "Hiring"
    assert frames(kb)["hired"][1]["Time"] == "2021"
    assert facts(kb, "born_in") == []
    kb.undo(removal.id)
    kb.undo(role.id)
    assert {frame for frame, _ in frames(kb).values()} == {"Text"}


@pytest.mark.slow
def test_a_removal_holds_where_a_new_model_finds_the_fact_by_its_words_alone(kb, monkeypatch):
    kb.fix_frame("a", "born", None)
    reparse(kb, monkeypatch, lambda found: ())
    assert (facts(kb, "born_in"), len(facts(kb, "works_for"))) == ([], 1)


@pytest.mark.slow
@pytest.mark.parametrize("resent", [[], [STORY | {"title": "Resent"}]])
def test_a_running_build_keeps_a_fix_of_an_article_that_it_has_read(kb, monkeypatch, resent):
    analysed = building.Builder._analysed

    def meanwhile(*arguments):
        for own in analysed(*arguments):
            if own.article.id == "a":
                kb.fix_frame("a", "born", None)
            yield own

    monkeypatch.setattr(building.Builder, "_analysed", meanwhile)
    kb.add(resent, frames="news")
    assert (states(kb), facts(kb, "born_in")) == (["in force"], [])


@pytest.mark.slow
def test_erasing_a_person_takes_the_fixes_of_their_sentences_and_no_others(kb):
    kb.fix_role("a", "killed", "Victim", "Nora Lind")
    kb.fix_frame("a", "born", None)
    kb.erase("Nora Lind")
    kb.add(STORY | {"title": "Resent"})
    assert [own.text for article in kb.corrections() for own in article.sentences] == [BORN]
    assert (states(kb), facts(kb, "born_in")) == (["in force"], [])
    assert not any(b"Nora" in own.read_bytes() for own in kb.folder.rglob("*") if own.is_file())


def test_training_data_has_only_what_editors_vouch_for(kb, tmp_path):
    kb.fix_role("a", "hired", "Time", "2021")
    kb.fix_frame("a", "born", "Being_born", with_roles=True)
    kb.undo(kb.fix_frame("a", "killed", "Death").id)
    framekb.write_corpus(kb.corrections(), tmp_path / "fixed.jsonl")

    [article] = framekb.read_corpus(tmp_path / "fixed.jsonl")
    assert [
        (own.text, instance.frame, [role.name for role in instance.elements], instance.unann)
        for own in article.sentences
        for instance in own.frames
    ] == [(BORN, "Being_born", ["Child", "Place"], False), (HIRED, "Hiring", ["Time"], True)]
    assert not any(own.names or own.words for own in article.sentences)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("z", "born", None), "no article with the id 'z'"),
        (("a", "hired", "Hirring"), "Did you mean Hiring"),
        (("a", "hired", ""), "There is no frame ''"),
        (("a", "sacked", "Firing"), "does not have the words 'sacked'"),
        (("a", " ", "Firing"), "does not have the words"),
        (("a", "Ada", "People"), r"2 times; give the offsets of one:\n  8:11  \[Ada\] Moreno"),
        (("a", "Leeds", None), "evokes no frame.*'born'"),
        (("a", (5, 9999), None), "does not fit article a"),
        (("a", (20, 50), None), "runs over several sentences"),
        (("a", (11, 12), None), "covers no word"),
        (("a", [], None), "is no span"),
        (("a", "hired", "Emploee", "Leo"), "Did you mean Employee.*Its roles: Compensation"),
        (("a", "hired", "Employee", (8, 11)), "not in the target's sentence"),
    ],
)
def test_a_bad_fix_is_explained_and_not_recorded(kb, arguments, message):
    with pytest.raises(FramekbError, match=message):
        (kb.fix_frame if len(arguments) == 3 else kb.fix_role)(*arguments)
    assert states(kb) == []


@pytest.mark.slow
def test_from_the_command_line_to_a_trained_model(kb, cli, tmp_path):
    at, corpus = ("--kb", kb.folder), tmp_path / "fixed.jsonl"
    assert "no sentence" in cli("corrections", *at, status=2).stderr
    assert "--remove" in cli("fix-frame", *at, "a", "born", status=2).stderr
    assert BORN in cli("fix-role", *at, "a", "23:27", "Place", "--remove").stdout
    assert "evokes Getting" in cli("fix-frame", *at, "b", "took ... over", "Getting").stdout
    cli("corrections", *at, "--output", corpus)
    lines = list(map(json.loads, corpus.read_text().splitlines()))
    assert [own["frames"][0]["frame"] for own in lines] == ["Being_born", "Getting"]
    cli("train", corpus, "--method", "classical", "--output", tmp_path / "model")
    assert any((tmp_path / "model").iterdir())
