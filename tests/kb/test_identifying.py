"""Decisions on who is who, on made-up casts, so that no rule of extraction is in the way."""

import random

import pytest

from framekb import FramekbError
from framekb.kb import articles
from framekb.kb.deriving import derive
from framekb.kb.store import open_store

from .casts import CASES, QUILLON, TESSERA, Desk, named, org, state


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "kb")


def lind(born="", employer=None):
    return [named("Oto Lind", born=born, employer=employer and 1), employer or QUILLON]


def test_a_merge_beats_conflicting_dates_and_takes_later_articles(desk):
    before = desk.add(lind("1941"), lind("1999"))
    merge = desk.kb.merge(*before)
    desk.add(lind(), lind("1999-03-02"))
    assert desk.groups() == [0, 0, 0, 0]
    desk.add(lind("1970"))
    assert desk.groups() == [0, 0, 1, 0, 2]
    assert {desk.kb.entity(own).id for own in before} == {desk.ids()[0]}
    desk.kb.undo(merge.id)
    assert desk.ids()[:2] == before


def test_merges_undone_out_of_order_give_each_id_back_to_its_person(desk):
    ids = desk.add(*(named(f"{own} Lind") for own in ("Ada", "Bo", "Carla", "Dan", "Eva")))
    pairs = (0, 3), (2, 1), (4, 2), (4, 3)
    first, *later = (desk.kb.merge(ids[one], ids[other]) for one, other in pairs)
    for merge in (*later, first):
        desk.kb.undo(merge.id)
    assert desk.ids() == ids


def test_a_name_that_fitted_both_joins_their_merge_and_comes_back(desk):
    before = desk.add(*(named(f"Ivo {middle}Brandl") for middle in ("P. ", "K. ", "")))
    merge = desk.kb.merge(*before[:2])
    assert desk.groups() == [0, 0, 0]
    desk.kb.undo(merge.id)
    assert desk.ids() == before


def test_a_merge_with_a_vague_name_takes_no_namesake_along(desk):
    ids = desk.add(*(named(f"Ivo {middle}Brandl") for middle in ("P. ", "", "K. ")))
    desk.kb.merge(*ids[:2])
    assert desk.groups() == [0, 0, 1]


def test_a_bare_name_is_merged_for_its_article_alone(desk):
    before = desk.add(named("Askwold"), named("Askwold"), named("Tilda Askwold"))
    merges = [desk.kb.merge(own, before[2]) for own in before[:2]]
    desk.add(named("Askwold"))
    assert desk.groups() == [0, 0, 0, 1]
    assert desk.kb.entity(before[0]).name == "Tilda Askwold"
    for merge in merges:
        desk.kb.undo(merge.id)
    assert desk.ids()[:3] == before


def test_undoing_an_earlier_merge_leaves_later_decisions_with_the_main_part(desk):
    a, _, b, c = desk.add(org("Arden"), org("Arden"), org("Birch"), org("Cedar"))
    first = desk.kb.merge(a, b)
    desk.kb.merge(a, c)
    desk.kb.rename(a, "Arden Cedar")
    desk.kb.undo(first.id)
    assert desk.ids() == [a, a, b, a]
    assert [desk.kb.entity(own).name for own in (a, b)] == ["Arden Cedar", "Birch"]


def test_an_id_that_the_model_merged_away_follows_an_undoing(desk):
    short, _ = desk.add(org("NHB"), org("Northern Harbour Board"))
    desk.add(*[org("Northern Harbour Board", "NHB")] * 2, *[org("Port Trust")] * 9)
    board, trust = desk.ids()[1], desk.ids()[-1]
    merge = desk.kb.merge(board, trust)
    assert desk.kb.entity(short).id == trust
    desk.kb.undo(merge.id)
    assert desk.kb.entity(short).id == board


def test_articles_that_share_an_identity_are_split_and_the_rest_keep_the_id(desk):
    before = desk.add(*[org("Norvel Ltd")] * 3)
    split = desk.kb.split(before[0], ["0", "1"])
    ids = desk.add(org("Norvel Ltd"))
    assert ids[0] == ids[1] != ids[2] == ids[3] == before[0]
    desk.kb.undo(split.id)
    assert desk.ids() == [before[0]] * 4
    assert desk.kb.entity(ids[0]).id == before[0]


def test_a_spelling_is_split_off_with_later_articles_that_use_it(desk):
    [firm, _] = desk.add(org("Norvel Ltd"), org("Norvel Limited"))
    desk.kb.split(firm, name="Norvel Limited")
    desk.add(org("Norvel Limited"), org("Norvel Ltd"))
    assert desk.groups() == [0, 1, 1, 0]
    assert [own.id for own in desk.kb.articles_of(desk.ids()[1])] == ["2", "1"]


def test_later_mentions_follow_the_part_whose_ties_they_share(desk):
    ids = desk.add(lind(employer=QUILLON), lind(employer=TESSERA))
    desk.kb.split(ids[0], "1")
    desk.add(lind("1999", TESSERA), lind("1999", QUILLON), lind())
    assert desk.groups() == [0, 1, 1, 0, 0]


def test_a_split_leaves_bare_names_with_the_rest(desk):
    ids = desk.add(*([named(n), QUILLON] for n in ("Tilda Askwold", "Tilda Askwold", "Askwold")))
    desk.kb.split(ids[0], "1")
    assert desk.groups() == [0, 1, 0]


def test_the_later_of_two_contrary_decisions_holds(desk):
    before = desk.add(org("NHB"), org("Northern Harbour Board"))
    desk.kb.keep_apart(*before)
    desk.add(org("Northern Harbour Board", "NHB"), org("NHB"))
    assert desk.ids() == [*before, *reversed(before)]
    desk.kb.merge(*before)
    assert desk.groups() == [0, 0, 0, 0]
    desk.kb.split(before[0], name="NHB")
    assert desk.groups() == [0, 1, 1, 0]


def test_one_whose_anchors_are_gone_is_unmatched_until_they_are_back(desk):
    merge = desk.kb.merge(*desk.add(org("Arden"), org("Birch")))
    desk.send(1, org("Cedar Mills"))
    desk.send(1, [TESSERA, QUILLON])
    assert [own.id for own in desk.kb.decisions("unmatched")] == [merge.id]
    desk.send(1, [org("Birch"), QUILLON])
    retraction = desk.kb.retract("0").decision
    assert [own.id for own in desk.kb.decisions("unmatched")] == [merge.id]
    desk.kb.undo(retraction.id)
    assert (desk.groups(), list(desk.kb.decisions("unmatched"))) == ([0, 0], [])


def test_an_entity_that_only_an_editor_named_is_decided_on_like_any(desk):
    [ada] = desk.add([named("Ada Moreno"), QUILLON])
    added = desk.kb.add_fact("new:Ada Ruiz", "works_for", "Quillon Foods")
    ruiz = desk.kb.entity("Ada Ruiz").id
    desk.kb.set_link(ruiz, "Q42")
    merge = desk.kb.merge(ada, ruiz)
    [fact] = desk.kb.facts()
    assert (fact.subject.id, fact.subject.wikidata) == (ada, "Q42")
    desk.kb.undo(merge.id)
    assert [own.subject.id for own in desk.kb.facts()] == [ruiz]
    desk.kb.undo(added.id)
    assert [own.kind for own in desk.kb.decisions("unmatched")] == ["set_link"]


def test_links_are_set_and_cleared_over_the_gazetteers(desk):
    [prague, leeds] = desk.add(named("Prague", "LOC"), named("Leeds", "LOC"))

    def links():
        return {mention.links for mention in desk.kb.mentions(entity=prague)}

    [own] = links()
    desk.kb.set_link(prague, "https://www.wikidata.org/wiki/Q7")
    desk.add(named("Praha", "LOC"))
    assert links() == {tuple(sorted({*(k for k in own if k[:3] != "wd:"), "wd:Q7"}))}
    cleared = desk.kb.set_link(prague, None)
    desk.kb.link()
    assert links() == {()}
    desk.kb.undo(cleared.id)
    desk.kb.merge(prague, leeds)
    [merged] = links()
    assert "wd:Q7" in merged
    assert len({link.partition(":")[0] for link in merged}) == len(merged)


@pytest.fixture(scope="module")
def unchanged(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("refusals"))
    desk.add([named("Ada Moreno"), named("Leeds", "LOC")])
    return desk.kb


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("merge", ["Ada Moreno", "Leeds"], "type person and Leeds is of the type place"),
        ("merge", ["Ada Moreno", "Ada Moreno"], "are the same entity"),
        ("keep_apart", ["Leeds", "Leeds"], "split it"),
        ("split", ["Ada Moreno"], "give the articles"),
        ("split", ["Ada Moreno", "0"], "all the mentions"),
        ("split", ["Ada Moreno", "9"], "'9' does not mention"),
        ("rename", ["Leeds", " - "], "cannot be a name"),
        ("rename", ["Leeds", "a\x1b[2J"], "cannot be a name"),
        ("set_link", ["Leeds", "Q0"], "such as Q42"),
        ("set_link", ["Leeds", "wd:Q1> <x"], "cannot be a link"),
        ("set_link", ["Leeds", ""], "cannot be a link"),
        ("dismiss", ["k-1"], "no item 'k-1'"),
    ],
)
def test_refusals(unchanged, method, arguments, message):
    with pytest.raises(FramekbError, match=message):
        getattr(unchanged, method)(*arguments)
    assert not list(unchanged.decisions())


POOL = [
    member
    for casts, _ in CASES.values()
    for cast in casts
    for member in (cast if isinstance(cast, list) else [cast])
]


def _step(desk, chance, pool):
    kb, mentions = desk.kb, list(desk.kb.mentions())
    one = chance.choice(mentions)
    other = chance.choice([own for own in mentions if own.type == one.type])
    standing = [own.id for own in kb.decisions() if own.state != "undone" and own.kind != "undo"]
    decide = chance.choice(
        [
            *[lambda: desk.send(chance.randrange(10), [*chance.sample(pool, 3), QUILLON])] * 4,
            *[lambda: kb.merge(one.entity, other.entity)] * 3,
            *[lambda: kb.undo(chance.choice(standing or [0]))] * 2,
            lambda: kb.retract(one.article) if one.article != "keep" else None,
            lambda: kb.split(one.entity, one.article),
            lambda: kb.split(one.entity, name=one.name),
            lambda: kb.keep_apart(one.entity, other.entity),
            lambda: kb.rename(one.entity, "Renamed"),
            lambda: kb.set_link(one.entity, chance.choice(["Q1", None])),
        ]
    )
    try:
        made = decide()
    except FramekbError:
        return
    if hasattr(made, "kind") and made.kind != "undo" and chance.random() < 0.25:
        meanwhile = {own.entity for own in kb.mentions()}
        kb.undo(made.id)
        assert list(kb.mentions()) == mentions
        assert {kb.entity(own).id for own in meanwhile} <= {own.entity for own in mentions}


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
def test_any_mix_of_changes_and_decisions_equals_one_build(desk, tmp_path, seed):
    chance, issued = random.Random(seed), set()
    pool = [*chance.sample(POOL, 14), *map(named, ("Lind", "Askwold", "Tilda Askwold"))]
    desk.add(*([*chance.sample(pool, 3), QUILLON] for _ in range(8)))
    desk.send("keep", [TESSERA, QUILLON])
    for _ in range(40):
        _step(desk, chance, pool)
        issued |= {own.entity for own in desk.kb.mentions()}
    with open_store(desk.kb.folder) as a, open_store(tmp_path / "b", create=True) as b:
        ids = [own for (own,) in a.db.execute("SELECT id FROM articles")]
        b.db.execute("ATTACH ? AS a", [str(a.folder / "framekb.sqlite")])
        for table in ("decisions", "pins"):
            b.db.execute(f"INSERT INTO {table} SELECT * FROM a.{table}")
        for own in chance.sample(ids, len(ids)):
            articles.put(b, *articles.as_extracted(a, own), articles.Version("", "", ""))
        derive(b)
        assert state(a, ids) == state(b, ids)
        redirects = dict(a.db.execute("SELECT id, redirect FROM entities"))
        assert all(not redirects[redirects[entity] or entity] for entity in issued)


def test_facts_verdicts_search_and_the_graph_follow_and_outlast_a_resend(kb, rows):
    stories = [
        {"id": "1", "text": "Ada Moreno works for Norvel Ltd."},
        {"id": "2", "text": "Norvel Limited hired Leo Brandt. Ada Ruiz was born in Leeds."},
    ]
    kb.add(stories)
    [birth], ruiz = kb.facts(relation="born_in"), kb.entity("Ada Ruiz").id
    kb.approve(birth.id)
    kb.merge("Ada Moreno", ruiz)
    kb.rename(ruiz, "Ada Moreno Ruiz")
    kb.set_link(ruiz, "Q42")
    kb.split("Norvel", name="Norvel Limited")
    kb.add([{**story, "text": f"It rained. {story['text']}"} for story in stories])
    assert {(f.subject.name, f.object.name, f.approved) for f in kb.facts()} == {
        ("Ada Moreno Ruiz", "Norvel Ltd", False),
        ("Ada Moreno Ruiz", "Leeds", True),
        ("Leo Brandt", "Norvel Limited", False),
    }
    assert [hit.name for hit in kb.search("Ada")] == ["Ada Moreno Ruiz"]
    query = f"SELECT ?n {{ id:{ruiz} kb:mergedInto [ rdfs:label ?n ; skos:closeMatch wd:Q42 ] }}"
    assert rows(kb, query) == [("Ada Moreno Ruiz",)]
    assert not kb.novel_text("Ada Ruiz works for Norvel Ltd.").new_entities
