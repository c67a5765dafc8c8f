import csv
import shutil
import sqlite3

import pytest

from framekb import FramekbError, KnowledgeBase

BIRTH = "Ada Moreno was born in Leeds."
KILLING = "Police allege that Leo Brandt murdered Omar Quayle."
ARTICLES = [
    {"id": "1", "text": f"{BIRTH} Ada Moreno joined Norvel Ltd in 2019.", "date": "2020-01-05"},
    {"id": "2", "text": f"{KILLING} Ivo Marsh did not found Norvel Ltd.", "date": "2020-02-01"},
    {"id": "3", "text": "Ivo Marsh was born in 1970. Ivo Marsh is the son of Tom Askwold."},
    {"id": "4", "text": "The painter Ivo Marsh was born on 2 March 1970."},
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    kb = KnowledgeBase(tmp_path_factory.mktemp("editing") / "kb")
    kb.add(ARTICLES, lang="en")
    return kb


@pytest.fixture
def kb(built, tmp_path, notices):
    return KnowledgeBase(shutil.copytree(built.folder, tmp_path / "kb"), notices.append)


def the(kb, relation):
    [fact] = kb.facts(relation=relation, ended=True)
    return fact


def send(kb, id_, text, **details):
    kb.add([{"id": id_, "text": text, "lang": "en", **details}])


def test_an_added_fact_is_approved_has_no_source_and_merges_with_the_news(kb):
    decision = kb.add_fact("Ada Moreno", "lives_in", "new:York", by="Night desk", why="Her letter")
    assert decision.summary == "Ada Moreno lives in York."
    [fact] = kb.facts(relation="lives_in", min_sources=1)
    assert (fact.id, fact.approved, fact.sources, fact.evidence) == (decision.fact, True, 0, ())
    assert (fact.added.note, fact.added.why) == ("Added by Night desk", "Her letter")
    assert [(hit.name, hit.articles) for hit in kb.search("York")] == [("York", 0)]
    send(kb, "5", "Ada Moreno lives in York.")
    assert (the(kb, "lives_in").sources, the(kb, "lives_in").id) == (1, fact.id)
    kb.undo(decision.id)
    assert not the(kb, "lives_in").approved and not the(kb, "lives_in").added


def test_its_entities_last_as_long_as_it_does(kb):
    decision = kb.add_fact("Ada Moreno", "spouse_of", "new:Zed Orlov")
    kb.retract("1")
    assert [hit.name for hit in kb.search("Moreno") + kb.search("Orlov")] == [
        "Ada Moreno",
        "Zed Orlov",
    ]
    assert not list(kb.decisions("unmatched"))
    rejection = kb.reject(decision.fact)
    assert not kb.search("Moreno") + kb.search("Orlov")
    kb.undo(rejection.id)
    second = kb.add_fact("Zed Orlov", "born_on", "1961")
    kb.undo(decision.id)
    assert not kb.search("Moreno") and kb.fact(second.fact).subject.name == "Zed Orlov"


def test_an_added_fact_follows_a_merge_and_its_undoing(kb):
    added = kb.add_fact("Leo Brandt", "born_in", "Leeds")
    merge = kb.merge("Tom Askwold", "Leo Brandt")
    [hit] = kb.search("Askwold")
    assert hit.id in {fact.subject.id for fact in kb.facts(relation="born_in")}
    kb.undo(merge.id)
    assert kb.fact(added.fact).subject.name == "Leo Brandt"


def test_an_edit_keeps_a_misread_sentence_and_keeps_the_wrong_fact_out(kb):
    wrong = the(kb, "child_of")
    decision = kb.edit_fact(wrong.id, subject=wrong.object.id, object=wrong.subject.id)
    fact = the(kb, "child_of")
    [piece] = fact.evidence
    assert (fact.subject.name, fact.approved, fact.sources) == ("Tom Askwold", True, 1)
    assert kb.article("3").text[slice(*piece.subject_span)] == "Tom Askwold"
    send(kb, "5", "Critics recall it well. Ivo Marsh, the son of Tom Askwold, paints.")
    assert the(kb, "child_of") == fact
    kb.undo(decision.id)
    assert (the(kb, "child_of").id, the(kb, "child_of").sources) == (wrong.id, 2)


def test_an_edit_follows_its_sentence_through_a_split(kb):
    for number in "56":
        send(kb, number, f"Ada Moreno scored {number} goals on Sunday.")
    kb.edit_fact(the(kb, "born_in").id, object="new:York")
    kb.edit_fact(the(kb, "works_for").id, start="2018")
    kb.split("Ada Moreno", articles=["1"])
    [named] = {own.entity for own in kb.mentions(article="1", type="PER")}
    assert the(kb, "born_in").subject.id == the(kb, "works_for").subject.id == named
    assert the(kb, "works_for").start == "2018"


def test_a_struck_frame_leaves_the_profile(kb):
    before = kb.profile("Ada Moreno").frames
    decision = kb.reject(the(kb, "born_in").id)
    kb.rename("Ada Moreno", "Ada Moreno Gil")
    after = kb.profile("Ada Moreno Gil").frames
    assert {own.frame for own in before} - {own.frame for own in after} == {"Being_born"}
    kb.undo(decision.id)
    assert kb.profile("Ada Moreno Gil").frames == before


def test_an_edit_quotes_no_sentence_that_says_otherwise_and_goes_with_its_text(kb):
    decision = kb.edit_fact(the(kb, "born_in").id, object="new:York")
    assert decision.summary == "Ada Moreno was born in Leeds. → Ada Moreno was born in York."
    assert (the(kb, "born_in").evidence, the(kb, "born_in").sources) == ((), 0)
    send(kb, "1", "Ada Moreno sings in Leeds.")
    assert not list(kb.facts(relation="born_in")) and not kb.search("York")
    assert [own.id for own in kb.decisions("unmatched")] == [decision.id]
    send(kb, "1", "Ada Moreno, a native of Leeds, sings.")
    assert the(kb, "born_in").object.name == "York" and not list(kb.decisions("unmatched"))


def test_a_corrected_day_keeps_the_sentence_that_gives_its_year(kb):
    kb.edit_fact(the(kb, "born_on").id, object="1970-03-03")
    fact = the(kb, "born_on")
    assert (fact.object.name, [piece.date for piece in fact.evidence]) == ("1970-03-03", ["1970"])


def test_an_editors_dates_beat_any_evidence(kb):
    job = the(kb, "works_for")
    kb.edit_fact(job.id, start="2019-06")
    ending = kb.edit_fact(job.id, end="2021")
    send(kb, "5", "Ada Moreno works for Norvel Ltd. She joined Norvel Ltd in 2017.", date="2023")
    fact = kb.fact(job.id)
    assert (fact.start, fact.end, fact.ended) == ("2019-06", "2021", True)
    kb.undo(ending.id)
    assert (kb.fact(job.id).start, kb.fact(job.id).ended) == ("2019-06", False)


def test_promotion_asserts_the_frame_and_leaves_later_allegations_claims(kb, rows):
    [claim] = kb.claims(relation="killed")
    decision = kb.promote(claim.id)
    fact = the(kb, "killed")
    assert fact.approved and fact.evidence[0].speaker == claim.evidence[0].speaker
    assert rows(kb, "SELECT ?n { [] a frame:Killing ; role:Killer/rdfs:label ?n }") == [
        ("Leo Brandt",)
    ]
    send(kb, "5", "The town mourns. Police allege that Leo Brandt killed Omar Quayle in a bar.")
    assert the(kb, "killed") == fact and kb.fact(claim.id).evidence[0].article == "5"
    kb.retract("2")
    assert [own.id for own in kb.decisions("unmatched")] == [decision.id]


def test_a_mistake_is_named_and_changes_nothing(kb):
    [denial], birth, job = (
        kb.claims(relation="founded_by"),
        the(kb, "born_in"),
        the(kb, "works_for"),
    )
    for message, mistake in {
        "add_fact": lambda: kb.promote(denial.id),
        "a fact already": lambda: kb.promote(birth.id),
        "is a claim": lambda: kb.edit_fact(denial.id, start="2020"),
        "changes nothing": lambda: kb.edit_fact(birth.id, object="Leeds"),
        "no fact or claim": lambda: kb.fact("\udc80"),
        "choose one of born_on": lambda: kb.add_fact("Ada Moreno", "likes", "Leeds"),
        "write 'new:Ada Morena'": lambda: kb.add_fact("Ada Morena", "born_in", "Leeds"),
        "is not new": lambda: kb.add_fact("new:Ada Moreno", "born_in", "Leeds"),
        "needs a type": lambda: kb.add_fact("new:Orlov", "owns", "Norvel Ltd"),
        "must be a place": lambda: kb.add_fact("Ada Moreno", "born_in", "Ivo Marsh"),
        "same entity": lambda: kb.add_fact("Ada Moreno", "child_of", "Moreno"),
        "write 2021": lambda: kb.add_fact("Ada Moreno", "born_on", "1970-02-30"),
        "in the future": lambda: kb.add_fact("Ada Moreno", "died_on", "2999"),
        "before the start": lambda: kb.edit_fact(job.id, end="2001"),
        "cannot end": lambda: kb.edit_fact(birth.id, ended=True),
        "has no post": lambda: kb.edit_fact(job.id, at="Leeds"),
    }.items():
        with pytest.raises(FramekbError, match=message):
            mistake()
    assert not list(kb.decisions())


@pytest.mark.slow
def test_every_reader_shows_an_editors_fact(kb, tmp_path):
    kb.add_fact("new:Zed Orlov", "holds_post", "new:curator", at="Norvel Ltd", by="Night desk")
    kb.add_fact("new:PER:Una Pike", "killed", "Zed Orlov", by="Night desk")
    kb.add_fact("Zed Orlov", "born_on", "1961", by="Night desk")
    kb.add_fact("Zed Orlov", "born_on", "1962", by="Night desk")
    kb.promote(next(kb.claims(relation="killed")).id)
    assert "Zed Orlov" in str(kb.profile("Una Pike")) and kb.connect("Una Pike", "Ada Moreno")
    assert [found.kind for found in kb.check()] == ["two_values"]
    kb.export(tmp_path / "facts.csv")
    with (tmp_path / "facts.csv").open(encoding="utf-8-sig") as file:
        assert [row["stated_by"] for row in csv.DictReader(file)].count("Night desk") == 4
    kb.export(tmp_path / "all.graphml")
    kb.export(tmp_path / "slice.ttl", entity="Una Pike")
    assert all("Night desk" in (tmp_path / n).read_text() for n in ("all.graphml", "slice.ttl"))
    kb.publish(f"sqlite:///{tmp_path}/copy.db")
    copy = sqlite3.connect(tmp_path / "copy.db")
    killers = copy.execute(
        "SELECT subject, stated_by FROM framekb_named_facts WHERE relation = 'killed'"
    )
    assert sorted(killers) == [("Leo Brandt", None), ("Una Pike", "Night desk")]
    assert not copy.execute("PRAGMA foreign_key_check").fetchall()
    for decision in list(kb.decisions()):
        kb.undo(decision.id)
    kb.publish(f"sqlite:///{tmp_path}/copy.db")
    assert not copy.execute("SELECT 1 FROM framekb_entities WHERE name = 'Zed Orlov'").fetchall()
    assert not copy.execute("SELECT 1 FROM framekb_facts WHERE relation = 'killed'").fetchall()
    copy.close()


def test_decisions_come_in_pages(kb):
    for year in ("1961", "1962", "1963"):
        kb.add_fact("Ada Moreno", "born_on", year)
    assert [own.id for own in kb.decisions(limit=1, offset=1)] == [2]


@pytest.mark.slow
def test_the_command_line_adds_and_shows_a_fact(kb, cli):
    said = cli("add-fact", "--kb", kb.folder, "Moreno", "lives_in", "Leeds", "--by", "Night desk")
    id_ = said.stdout.split()[-1]
    assert "Added by Night desk" in cli("fact", "--kb", kb.folder, id_).stdout
    named = cli("query", "--kb", kb.folder, "relation", "lives_in", "--format", "csv")
    assert "Stated by the editor Night desk" in named.stdout
