import json
import re
from itertools import product

import pyoxigraph as ox
import pyshacl
import pytest
import rdflib

from framekb import FramekbError, KnowledgeBase
from framekb.kb.checking import pieces
from framekb.kb.checking.places import are_apart
from framekb.kb.store import open_store

OWN_RELATIONS = """
[coached_by]
subject = ["ORG"]
object = ["PER"]
says = "{subject} is coached by {object}"
said = "{subject} was coached by {object}"
single = true
"""

# Articles between bars, and the kind and number of sides of the one finding that they give.
CASES = {
    "Ada born_on 1970-03-02; Ada born_on 1971; Ada born_on 1972": ("two_values", 3),
    "Ada born_on 1970-03; Ada born_on 1970-05; Ada born_on 1970": ("two_values", 2),
    "Ada born_on 1970-03-02 | Ada born_on 1970": None,
    "Ada born_on 1970; Ada born_on 1971 modality=alleged": None,
    "Ada born_on 1970 | Ada born_on 1971 | Ada born_on 1972": ("namesakes", 3),
    "Ada born_on 1970 | Ada died_on 1950": ("namesakes", 2),
    "Ada born_on 1970-05; Ada died_on 1970-04-30": ("death_before_birth", 2),
    "Ada born_on 1970-05; Ada died_on 1970": None,
    "Ada born_on 1850; Ada died_on 1990": ("impossible_life", 2),
    "Ada born_on 1875; Ada died_on 1997": None,
    "Ada born_on 1970; Ada works_for @Acme end=1960 ended": ("before_birth", 2),
    "Ada died_on 1990; Leo spouse_of Ada start=1991": ("after_death", 2),
    "Ada died_on 1990-02; Ada works_for @Acme start=1990; Ada won !Cup start=1995": None,
    "@Acme founded_on 1990; Ada holds_post *chair at=@Acme start=1980": ("before_founding", 2),
    "@Acme founded_on 1950; @Acme founded_by Ada; Ada born_on 1970": ("founder_unborn", 3),
    "@Acme founded_on 1950; @Acme founded_by Ada; Ada died_on 1949": None,
    "Ada child_of Leo; Ada born_on 1950; Leo born_on 1970": ("parent_too_young", 3),
    "Ada child_of Leo; Ada born_on 1950; Leo died_on 1940": ("parent_long_dead", 3),
    "Ada child_of Leo; Ada born_on 1950; Leo born_on 1920; Leo died_on 1949": None,
    "Ada child_of Leo | Leo child_of Mia | Mia child_of Ada; Mia child_of Tom": ("parent_cycle", 3),
    "Ada child_of Leo; Ada child_of Mia; Leo spouse_of Mia; Leo child_of Tom": None,
    "Ada child_of Leo; Ada child_of Mia; Ada child_of Tom": ("three_parents", 3),
    "Ada child_of Leo; Leo spouse_of Ada": ("married_to_parent", 2),
    "Ada spouse_of Leo | Ada spouse_of Tom": ("two_spouses", 2),
    "Ada spouse_of Leo ended; Ada spouse_of Tom; Ada spouse_of Max; Max died_on 1999": None,
    "@Acme owns @Bolt | @Bolt owns @Acme": ("owner_cycle", 2),
    "@Acme owns @Bolt ended | @Bolt owns @Acme": None,
    "Ada born_in #Leeds | Ada born_in #Bristol; Ada born_in #England": ("two_places", 2),
    "Ada born_in #Brooklyn; Ada born_in #New_York; Ada died_in #Chicago": None,
    "Ada works_for #Tarnwick": ("place_for_organisation", 1),
    "Ada coached_by Leo": ("wrong_type", 1),
    "@Acme coached_by Ada | @Acme coached_by Leo": ("two_values", 2),
    "@Acme coached_by Ada ended | @Acme coached_by Leo": None,
    "Ada works_for @Acme | Ada works_for @Acme negated": ("denied", 2),
    "Ada born_on 1970-03 | Ada born_on 1970 modality=denied": ("denied", 2),
    "Ada born_on 1970 | Ada born_on 1970-03 negated": None,
    "Ada works_for @Acme | Ada works_for @Acme negated modality=planned": None,
    "Ada works_for @Acme | Ada works_for @Acme ended modality=denied": None,
    "Ada works_for @Acme ended | Ada works_for @Acme negated": None,
    "Ada holds_post *chair at=@Acme | Ada holds_post *chair at=@Bolt negated": None,
}
SURNAMES = dict(zip(CASES, map("".join, product("BDFGKLMN", "aeiou", ["rvik"])), strict=False))

PREFIXES = """@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix kb: <https://framekb.example/kb/> .
@prefix check: <https://framekb.example/check/> . @prefix : <urn:desk:> .
"""


@pytest.fixture(scope="module")
def planted(tmp_path_factory, tell):
    kb = KnowledgeBase(tmp_path_factory.mktemp("planted") / "kb")
    for case, surname in SURNAMES.items():
        tell(kb, *case.split(" | "), surname=surname, relations=OWN_RELATIONS)
    return kb


@pytest.fixture(scope="module")
def findings(planted):
    return planted.check()


def shapes_file(folder, text):
    path = folder / "own.ttl"
    path.write_text(PREFIXES + text)
    return path


@pytest.mark.parametrize("case", CASES)
def test_a_conflict_is_found_once_and_a_near_miss_is_not(case, findings):
    found = [(f.kind, len(f.sides)) for f in findings if SURNAMES[case] in f.message]
    assert found == ([CASES[case]] if CASES[case] else [])


@pytest.mark.slow
def test_the_size_of_the_pieces_changes_nothing(planted, findings, monkeypatch):
    monkeypatch.setattr(pieces, "SIZE", 9)
    assert planted.check() == findings


def test_a_shapes_query_left_free_finds_what_pyshacl_finds_node_by_node(
    planted, findings, tmp_path
):
    # With a user's shapes, nothing is screened.
    assert planted.check(shapes=shapes_file(tmp_path, ":idle sh:deactivated true .")) == findings


def test_the_queue_follows_conflicts_as_their_facts_come_one_by_one_and_go(kb, tell):
    def queued():
        return {item.id for item in kb.review("conflict", limit=99).items}

    stories = {name: re.split(" [|] |; ", case) for case, name in SURNAMES.items() if CASES[case]}
    for turn in range(max(map(len, stories.values()))):
        for surname, clauses in stories.items():
            tell(kb, *clauses[turn : turn + 1], surname=surname, relations=OWN_RELATIONS)
        assert queued() == {found.id for found in kb.check()}
    before = kb.check()
    for found in before[::2]:
        kb.reject(found.facts[-1].id)
    assert len(before) > 15
    assert queued() == {found.id for found in kb.check()}


@pytest.mark.parametrize("kind", ["parent_cycle", "namesakes", "two_spouses", "founder_unborn"])
def test_any_partys_check_gives_the_whole_finding(kind, planted, findings):
    found = next(f for f in findings if f.kind == kind)
    for party in set().union(*(side.parties for side in found.sides)):
        assert planted.check(entity=party) == [found]


@pytest.mark.slow
def test_the_exported_shapes_find_the_same_in_the_exported_graph(planted, findings, tmp_path):
    planted.export(tmp_path / "graph.nt")
    graph = ox.Store()
    graph.load(path=tmp_path / "graph.nt")
    shapes = rdflib.Graph().parse(data=planted.shapes(), format="turtle")
    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes, advanced=True)
    flagged = {
        str(node).rpartition("/")[2]
        for predicate in (rdflib.SH.focusNode, rdflib.SH.value)
        for node in report.objects(None, predicate)
    }
    expected = {fact.id for f in findings if f.kind != "two_places" for fact in f.facts}
    assert {own for own in flagged if own.startswith("f-")} == expected


@pytest.mark.parametrize(
    ("one", "other", "apart"),
    [
        ("Prague", "Brno", True),
        ("Texas", "Ohio", True),
        ("Chicago", "Texas", True),
        ("Houston", "Texas", False),
        ("Westminster", "London", False),
        ("Buffalo", "New York", False),
        ("Seattle", "Washington", False),
        ("Lviv", "Poland", False),
        ("Riga", "Soviet Union", False),
        ("Prague", "Tarnwick", False),
    ],
)
def test_places_are_apart_only_if_every_reading_is(one, other, apart):
    assert are_apart(one, other) == are_apart(other, one) == apart


def test_one_name_as_a_person_and_a_city_shows_both_sources(kb, tell):
    tell(kb, "Sydney works_for @Acme", "Leo_Brandt lives_in #Sydney", surname="")
    [found] = kb.check()
    person, city = found.sides
    assert (found.kind, found.severity) == ("person_or_place", "warning")
    assert person.fact.evidence[0].sentence == "Sydney works_for @Acme"
    assert [m.sentence for m in city.mentions] == ["Leo_Brandt lives_in #Sydney"]
    assert kb.check(entity=city.id) == [found]


def test_namesakes_of_one_word_are_no_conflict_unless_they_share_a_link(kb, tell):
    tell(kb, "Ada born_on 1970", "Ada born_on 1971", surname="")
    assert kb.check() == []
    with open_store(kb.folder) as store:
        store.db.execute("""UPDATE entities SET links = '["wd:Q1"]'""")
    assert [(f.kind, f.severity) for f in kb.check()] == [("one_link_two_dates", "violation")]


def test_a_finding_keeps_its_id_until_an_editor_settles_it(kb, tell):
    tell(kb, "Ada born_on 1970; Ada died_on 1950; Ada won !Cup; Ada won !Cup negated")
    violation, warning = kb.check()
    tell(kb, "Ada won !Cup")
    assert [f.id for f in kb.check(entity="ada")] == [violation.id, warning.id]
    for fact in violation.facts + warning.facts:
        kb.approve(fact.id)
    assert [f.id for f in kb.check()] == [violation.id]
    kb.reject(violation.facts[1].id)
    assert kb.check() == []


def test_a_users_shapes_add_to_switch_off_and_replace_the_built_in_ones(kb, tell, tmp_path):
    tell(kb, "Ada leads @Acme; Leo leads @Acme; Ada born_on 1800; Ada died_on 1990")
    own = """:one_leader a sh:NodeShape ; sh:targetClass <https://schema.org/Organization> ;
        sh:property [ sh:path [ sh:inversePath kb:leads ] ; sh:maxCount 1 ; sh:message "Two" ] .
        check:impossible_life sh:deactivated true ."""
    [found] = kb.check(shapes=shapes_file(tmp_path, own))
    assert found.kind == "one_leader"
    assert sorted(side.says for side in found.sides) == [
        "Ada Quill led Acme Quill",
        "Leo Quill leads Acme Quill",
    ]
    edited = kb.shapes().replace("> 123", "> 200")
    assert kb.check(shapes=shapes_file(tmp_path, edited)) == []


def test_a_place_may_stand_for_an_organisation(findings):
    assert {f.severity for f in findings if f.kind == "place_for_organisation"} == {"warning"}


def test_the_manuals_shapes_run(root, kb, tell, tmp_path):
    tell(kb, "Ada leads @Acme; Leo leads @Acme; Ada spouse_of Tom; Ada spouse_of Max")
    shown = (root / "docs/check.md").read_text("utf-8").split("```turtle")[1].split("```")[0]
    found = kb.check(shapes=shapes_file(tmp_path, shown))
    assert [(f.kind, f.severity) for f in found] == [("two_leaders", "warning")]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (":a :b", "not SHACL in Turtle.*line 4"),
        (":a :b :c .", "has no shapes"),
        (':a sh:targetClass kb:Fact ; sh:sparql [ sh:select "SELECT {" ] .', "cannot be run"),
        (':a sh:targetClass kb:Fact ; sh:property [ sh:minCount "x" ] .', "cannot be run"),
        (':a sh:targetClass kb:Fact ; sh:pattern "(" .', "cannot be run"),
        (":a sh:target [ a sh:SPARQLTarget ] ; sh:class kb:Fact .", "cannot be run"),
        (':a sh:target [ sh:select "SELECT ?x { ?x ?y ?z }" ] ; sh:class :b .', "cannot be run"),
        (':a sh:target [ sh:select "SELECT * { SERVICE <urn:x> {} }" ] .', "SERVICE is refused"),
    ],
)
def test_a_bad_shapes_file_is_named(text, complaint, kb, tell, tmp_path):
    tell(kb, "Ada leads @Acme")
    with pytest.raises(FramekbError, match=f"own.ttl.*{complaint}"):
        kb.check(shapes=shapes_file(tmp_path, text))


def test_an_unknown_entity_is_an_error_and_not_a_clean_bill(planted):
    with pytest.raises(FramekbError, match="no entity is named 'Zed'"):
        planted.check(entity="Zed")


@pytest.mark.slow
def test_the_command_shows_each_sides_sentence_and_fails_on_a_violation(cli, kb):
    born, died = "Ada Moreno was born in 1970.", "Ada Moreno died in 1950."
    kb.add([{"id": "obit", "text": f"{born} {died}"}], lang="en")
    shown = cli("check", "--kb", kb.folder, status=1)
    assert "Death comes before birth: Ada Moreno was born in 1970; Ada Moreno died" in shown.stdout
    assert f"    obit: {born}\n" in shown.stdout
    assert f"    obit: {died}\n" in shown.stdout


@pytest.mark.slow
def test_the_command_passes_warnings_and_reads_back_its_own_shapes(cli, kb, tell, tmp_path):
    tell(kb, "Ada works_for @Acme", "Ada works_for @Acme negated")
    cli("check", "--kb", kb.folder, "--export-shapes", tmp_path / "shapes.ttl")
    done = cli("check", "--kb", kb.folder, "--shapes", tmp_path / "shapes.ttl", "--format", "jsonl")
    fact, claim = json.loads(done.stdout)["sides"]
    assert fact["fact"]["evidence"][0]["sentence"] == "Ada works_for @Acme Quill"
    assert claim["claim"]["polarity"] == "negative"


@pytest.mark.java
def test_hermit_finds_a_planted_contradiction(kb, tell):
    tell(kb, "Ada born_on 1970; Ada born_on 1971; Leo born_on 1950")
    reasoned, shaped = kb.check(reason=True)
    assert (reasoned.kind, shaped.kind) == ("contradiction", "two_values")
    assert {f.id for f in reasoned.facts} == {f.id for f in shaped.facts}
