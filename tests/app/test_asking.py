"""`search`, `profile`, `connect` and `novel`, on one small knowledge base."""

import json
import shutil

import msgspec
import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.kb.search.index import Naming, index_names, purge
from framekb.kb.search.lookup import find_entity, search
from framekb.kb.store import DATABASE, open_store
from framekb.queries.connections import connect, neighbours
from framekb.queries.profiles import profile

FIRST = (
    "Ada Moreno was born in 1970. Ada Moreno works for Brindle Energy Ltd. "
    "Ada Moreno lives in France."
)
STORIES = {
    "first": ("2021-01-05", FIRST),
    "reprint": ("2021-01-06", FIRST),
    "finer": (
        "2021-02-01",
        "Ada Moreno was born on 2 March 1970. Ada Moreno is married to Ben Oduya.",
    ),
    "firm": (
        "2021-03-01",
        "Tessoria Marine Ltd was founded by Ben Oduya.\n\nCarla Winsett is the chief executive of "
        "Tessoria Marine Ltd.\n\nCarla Winsett lives in France.",
    ),
    "rumour": ("2021-04-01", "Dora Quennell may join Brindle Energy Ltd."),
    "elder": ("2021-05-01", "John Halloran was born in 1941. John Halloran lives in Leeds."),
    "younger": ("2021-05-02", "John Halloran was born in 1988."),
    "body": ("2021-06-01", "The Northern Ferry Workers Union met in Hull."),
    "cs": ("2021-06-02", "Ředitel Jiří Dvořák se narodil v Praze."),
    "lv": ("2021-06-03", "Jānis Bērziņš dzīvo Rīgā."),
    "ko": ("2021-06-04", "김민수 씨는 서울에서 태어났다."),
}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    built = KnowledgeBase(tmp_path_factory.mktemp("asking") / "kb")
    built.add(
        {"id": id_, "date": day, "text": text, "lang": id_ if len(id_) == 2 else "en"}
        for id_, (day, text) in STORIES.items()
    )
    return built


@pytest.fixture
def copy(desk, tmp_path):
    return KnowledgeBase(shutil.copytree(desk.folder, tmp_path / "copy"))


def found(novelty):
    return {(finding.kind, finding.said.text) for finding in novelty.findings}


@pytest.mark.parametrize(
    ("typed", "name", "how"),
    [
        ("jiri dvorak", "Jiří Dvořák", "exact"),
        ("MORENO, Ada", "Ada Moreno", "exact"),
        ("tessoria marine", "Tessoria Marine Ltd", "exact"),
        ("Jiřího Dvořáka", "Jiří Dvořák", "inflected"),
        ("praze", "Praha", "inflected"),
        ("Jānim Bērziņam", "Jānis Bērziņš", "inflected"),
        ("김민수에게", "김민수", "inflected"),
        ("김미", "김민수", "prefix"),
        ("NFWU", "Northern Ferry Workers Union", "acronym"),
        ("carla w", "Carla Winsett", "prefix"),
        ("Karla Wisnett", "Carla Winsett", "typo"),
        ("Mrs Winsett", "Carla Winsett", "partial"),
    ],
)
def test_search_forgives(desk, typed, name, how):
    best = desk.search(typed)[0]
    assert (best.name.rstrip("."), best.how) == (name, how)


@pytest.mark.parametrize("typed", ['"', "*", "", "words:xyzzy", "NEAR(zz qq)", "\x00", "\ud800"])
def test_query_syntax_is_only_text(desk, typed):
    assert desk.search(typed) == []


def test_search_ranks_filters_and_pages(desk):
    everyone = desk.search("j")
    assert desk.search("j", limit=2, offset=1) == everyone[1:3]
    assert [hit.name for hit in desk.search("mor")] == ["Ada Moreno"]
    assert [hit.articles for hit in desk.search("f")] == [3, 1]
    assert {hit.type for hit in desk.search("b", type="PER")} == {"PER"}
    with pytest.raises(FramekbError, match="limit cannot be 0"):
        desk.search("j", limit=0)


def test_namesakes_are_told_apart_and_never_guessed(desk):
    with pytest.raises(FramekbError, match="could mean several") as error:
        desk.profile("John Halloran")
    described = {hit.description: hit.id for hit in error.value.candidates}
    assert described.keys() == {"person, born 1941, of Leeds", "person, born 1988"}
    assert all(id_ in str(error.value) and desk.entity(id_).id == id_ for id_ in described.values())


def test_a_name_that_is_only_near_is_offered_but_not_taken(desk):
    assert desk.entity("Jiřího Dvořáka").name == "Jiří Dvořák"
    for near in ("Ada Morena", "Bena Oduya"):
        with pytest.raises(FramekbError, match="if you mean one of these"):
            desk.entity(near)


def test_an_old_id_leads_to_the_entity_that_took_it_in(copy):
    short = copy.entity("Dora Quennell").id
    copy.add(
        [{"id": str(n), "text": "Dora May Quennell lives in York." + " Yes." * n} for n in (1, 2)]
    )
    assert copy.entity(short) == copy.entity("Dora May Quennell")
    assert [hit.name for hit in copy.search("quennell")] == ["Dora May Quennell"]


def test_the_index_follows_the_articles_and_can_be_purged(copy):
    copy.add({"id": "rumour", "text": "Nothing happened."})
    assert copy.search("Quennell") == []
    with open_store(copy.folder) as store:
        store.db.execute("INSERT INTO name_index (name_index, rank) VALUES ('integrity-check', 1)")
        purge(store)
        blocks = b"".join(b for (b,) in store.db.execute("SELECT block FROM name_index_data"))
    assert b"insett" in blocks
    assert b"ennell" not in blocks


def test_a_profile_says_facts_by_topic_from_either_end(desk):
    ada = desk.profile("Moreno")
    assert {topic.title: [said.text for said in topic.said] for topic in ada.topics} == {
        "Life": ["Ada Moreno was born on 2 March 1970.", "Ada Moreno lives in France."],
        "Family": ["Ada Moreno is married to Ben Oduya."],
        "Career": ["Ada Moreno works for Brindle Energy Ltd."],
    }
    assert [(moment.date, moment.event) for moment in ada.timeline] == [("1970-03-02", "happened")]
    [birth] = next(own.roles for own in ada.frames if own.frame == "Being_born")
    assert (birth.role, birth.count) == ("Child", 3)
    assert desk.profile("Ben Oduya").topics[0].said[0].text == "Ben Oduya is married to Ada Moreno."
    [staff] = desk.profile("Tessoria Marine", topic="leaders and staff").topics
    assert [said.text for said in staff.said] == [
        "Carla Winsett is chief executive of Tessoria Marine Ltd."
    ]


def test_a_profile_keeps_claims_apart_and_pages(desk):
    dora = desk.profile("Dora Quennell")
    assert dora.topics == dora.frames == ()
    assert dora.claims[0].said[0].text.startswith("It was only thought possible that Dora")
    pages = [desk.profile("France", limit=1, offset=offset).topics[0] for offset in (0, 1)]
    assert [page.more for page in pages] == [True, False]
    assert pages[0].said != pages[1].said


def test_a_profile_follows_later_articles(copy):
    copy.add(
        [{"id": "reprint", "text": "No news."}, {"id": "end", "text": "Ben Oduya died in 2021."}]
    )
    ada = copy.profile("Ada Moreno")
    assert next(own.count for own in ada.frames if own.frame == "Being_born") == 2
    assert ada.topics[1].said[0].text == "Ada Moreno was married to Ben Oduya."


def test_a_chain_avoids_a_country_unless_it_must(desk):
    def through(**options):
        chain = desk.connect("Ada Moreno", "Carla Winsett", **options)[0]
        return [step.entity.name.split()[0] for step in chain.steps]

    assert through() == ["Ben", "Tessoria", "Carla"]
    assert through(max_steps=2) == ["France", "Carla"]
    assert desk.connect("Ada Moreno", "Carla Winsett", max_steps=1) == []


def test_claims_and_dates_tie_nobody(desk):
    assert desk.connect("Dora Quennell", "Ada Moreno") == []
    assert {own.entity.type for own in desk.neighbours("Ada Moreno")} == {"PER", "ORG", "LOC"}
    assert desk.neighbours("Ada Moreno", limit=1, offset=2) == desk.neighbours("Ada Moreno")[2:]


def test_a_stored_article_is_compared_with_the_earlier_ones(desk):
    first, reprint, finer = map(desk.novel, ["first", "reprint", "finer"])
    assert ("new_fact", "Ada Moreno was born in 1970.") in found(first)
    assert "Ada Moreno" in [new.entity.name for new in first.new_entities]
    assert {kind for kind, _ in found(reprint)} == {"repetition"}
    assert found(finer) == {
        ("finer_date", "Ada Moreno was born on 2 March 1970."),
        ("new_fact", "Ada Moreno is married to Ben Oduya."),
    }
    assert finer.findings[-1].known[0].text == "Ada Moreno was born in 1970."
    assert [new.entity.name for new in finer.new_entities] == ["Ben Oduya"]


def test_a_draft_is_compared_while_a_build_runs_and_leaves_no_trace(copy):
    draft = (
        "Ada Moreno resigned from Brindle Energy Ltd in May 2022. Ben Oduya is not married to Ada "
        "Moreno. The boss of Tessoria Marine Ltd, Carla Winsett, still lives in France. "
        "Brindle Energy Ltd may hire Eva Lindqvist."
    )
    before = (copy.folder / DATABASE).read_bytes()
    with open_store(copy.folder) as store, store.writing(), store.transaction():
        novelty = copy.novel_text({"text": draft, "date": "2022-06-01"})
    assert (copy.folder / DATABASE).read_bytes() == before
    assert found(novelty) >= {
        ("ending", "Ada Moreno worked for Brindle Energy Ltd until May 2022."),
        ("confirmation", "Carla Winsett lives in France."),
    }
    assert {"contradiction", "new_claim"} <= {finding.kind for finding in novelty.findings}
    assert [new.entity.name for new in novelty.new_entities] == ["Eva Lindqvist"]


def test_another_birth_date_is_a_contradiction_or_a_namesake(desk):
    [finding] = desk.novel_text("Ada Moreno was born in 1955.").findings
    assert finding.kind == "contradiction"
    assert finding.known[0].text == "Ada Moreno was born on 2 March 1970."
    with pytest.raises(FramekbError, match="is empty"):
        desk.novel_text(" ")


def test_answers_cost_no_more_in_a_larger_store(copy):
    def steps(store, first, last):
        france = find_entity(store, "France")
        with store.transaction():
            for number in range(first, last):
                id_, name = f"e-{number}", f"Jean Dupont{number}"
                store.db.execute(
                    "INSERT INTO entities VALUES (?, ?, 'PER', 1, NULL, '[]', '[]', '[]', 0, NULL)",
                    [id_, name],
                )
                index_names(store, {id_: Naming("PER", [name], 1)})
                store.db.execute(
                    "INSERT INTO assertions (id, is_claim, subject, relation, object, is_dated, at,"
                    " negated, speaker, speaker_words, sources)"
                    " VALUES (?1, 0, ?1, 'lives_in', ?2, 0, '', 0, '', '', 1)",
                    [id_, france.id],
                )
        ticks = []
        store.db.set_progress_handler(lambda: ticks.append(1), 100)
        assert search(store, "jean")
        assert profile(store, france, "", 10, 0).topics[0].more
        assert len(neighbours(store, france, 10, 0)) == 10
        assert connect(store, find_entity(store, "e-7"), find_entity(store, "Moreno"), 1, 6)
        store.db.set_progress_handler(None, 0)
        return len(ticks)

    with open_store(copy.folder) as store:
        assert steps(store, 0, 250) * 1.2 > steps(store, 250, 2000)


@pytest.mark.slow
def test_the_commands(desk, cli, tmp_path):
    def run(*arguments, **options):
        return cli(*arguments, "--kb", desk.folder, **options)

    (tmp_path / "draft.txt").write_text("Eva Lindqvist works for Brindle Energy Ltd.")
    assert "born 1941" in run("search", "john", "haloran").stdout
    assert "born on 2 March 1970. [2 sources, confidence" in run("profile", "Moreno").stdout
    as_json = json.loads(run("profile", "Moreno", "--format", "jsonl").stdout)
    assert as_json == json.loads(msgspec.json.encode(desk.profile("Moreno")))
    assert "Ada Moreno → Ben Oduya\n" in run("connect", "Moreno", "Oduya").stdout
    assert "Finer dates\n  Ada Moreno was born on" in run("novel", "finer").stdout
    assert "New facts\n  Eva Lindqvist works for" in run("novel", tmp_path / "draft.txt").stdout
    assert "neither a file nor the id" in run("novel", "nothing", status=2).stderr
    assert "could mean several" in run("profile", "Halloran", status=2).stderr


def test_a_story_s_dead_are_spoken_of_in_the_past(desk):
    story = "Oskar Lindqvist died on 8 January 2021. Oskar Lindqvist worked for Quillon Foods."
    assert ("new_fact", "Oskar Lindqvist worked for Quillon Foods.") in found(
        desk.novel_text(story)
    )


def test_a_description_dates_an_office_that_is_long_unreported(copy):
    office = "person, chief executive of Tessoria Marine Ltd"
    assert copy.search("Winsett")[0].description.startswith(f"{office},")
    copy.add([{"id": "late", "date": "2024-01-01", "text": "Leo Brandt was born in Leeds."}])
    assert copy.search("Winsett")[0].description.startswith(f"{office} (last reported 2021),")
