"""The review queue, the log, the frame browser, the parse box and the SPARQL editor."""

import csv
import json
import re
from html import unescape
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pyoxigraph as ox
import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.web.pages import query, review

STORIES = {
    "hire": "🎉🎉 Good news. 🚢 Quillon Foods hired Tilda Askwold <b>today</b>.",
    "lead": "Tilda Askvold leads Quillon Foods.",
    "denial": "Halvard Marine did not hire Ben Ferrand.",
    "ada": "Ada Moreno was born in Leeds.",
    "oto": "Oto Lind died in Oslo.",
    "carla": "Carla Winsett died in Riga.",
}


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    built = KnowledgeBase(tmp_path_factory.mktemp("stories") / "kb")
    built.add({"id": own, "text": text, "lang": "en"} for own, text in STORIES.items())
    assert built.review().counts == {"conflict": 0, "merge": 1, "harmful": 2}
    return built


def fetch(desk, path, status=200, body=None, **given):
    data = body and json.dumps(body).encode()
    address = f"{desk.url}{path}?{urlencode(given)}"
    try:
        response = urlopen(Request(address, data, {"Content-Type": "application/json"}))
    except HTTPError as error:
        response = error
    with response:
        assert response.status == status
        return response.read().decode()


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def in_force(kb):
    return [own.kind for own in kb.decisions("in force") if own.kind != "undo"]


def test_frames_are_found_by_name_role_or_word(stories):
    for text in ("hiring", "hire", "고용하다", "zaměstnávat"):
        assert stories.frames(text).frames[0].name == "Hiring"
    assert "Hiring" in [own.name for own in stories.frames("contract basis").frames]
    assert stories.frames().total > 1200 > 10 > stories.frames(used=True).total
    with pytest.raises(FramekbError, match="Did you mean Hiring"):
        stories.frame("Hirring")


def test_a_frame_keeps_its_claims_apart(stories):
    frame = stories.frame("Hiring")
    assert (frame.instances, frame.claims) == (1, 1)
    assert frame.lineages[0] == ["Event", "Intentionally_act", "Intentionally_affect"]
    assert {own.name: own.filled for own in frame.roles}["Employer"] == 1
    [use], [claim] = (stories.frame_instances("Hiring", claims=own) for own in (False, True))
    assert use.sentence[slice(*use.target)] == "hired"
    assert all(use.sentence[slice(*role.span)] == role.words for role in use.roles)
    assert (claim.article, claim.stance) == ("denial", ("negated",))
    assert stories.frame_instances("Hiring", word='sign" }') == []


def test_the_frame_pages(room):
    assert 'href="/frames/Hiring"' in fetch(room, "/frames", text="assumere")
    page = fetch(room, "/frames/Hiring")
    assert '<mark class="target">hired</mark>' in page
    assert "<b>today" not in page and "Ben Ferrand" not in page
    assert '<a href="/frames/Employing"><text' in page
    assert "Claim: negated" in fetch(room, "/frames/Hiring", claims="true")
    assert "No word evokes it" in fetch(room, "/frames/Employment_start")
    assert "Did you mean Hiring" in fetch(room, "/frames/Hirring", 404)
    assert json.loads(fetch(room, "/api/frame", name="Hiring"))["claims"] == 1


def test_a_read_only_queue_shows_its_evidence_and_no_controls(room):
    page = fetch(room, "/review")
    assert "Tilda Askvold leads Quillon Foods." in words(page)
    assert "data-action" not in page
    assert "Oslo" not in fetch(room, "/review", kind="merge")


def test_the_log_lists_what_no_longer_matches(desk):
    for article in ("ada", "oto"):
        desk.kb.reject(next(desk.kb.facts(article=article)).id, by="Ilze", why="<i>Wrong</i>")
    desk.kb.add({"id": "ada", "text": "The harbour was calm.", "lang": "en"})
    page = fetch(desk, "/decisions")
    assert page.count('data-decide="undo"') == 2 and "<i>" not in page
    for shown in (
        fetch(desk, "/decisions", state="unmatched"),
        fetch(desk, "/decisions", text="ada"),
    ):
        assert "Leeds" in shown and "Oslo" not in shown


@pytest.mark.parametrize(("text", "says"), [(" ", "is empty"), ("a" * 20_001, "20,001 characters")])
def test_a_text_that_cannot_be_parsed(room, text, says):
    assert says in fetch(room, "/parse", 400, {"text": text})


def test_a_named_query_links_its_answer(room):
    assert "<table" not in fetch(room, "/query", name="career")
    page = fetch(room, "/query", name="career", **{"$person": "Tilda Askvold"})
    assert f'href="/entity/{room.kb.entity("Quillon Foods").id}"' in page
    assert 'href="/article?id=lead"' in page
    assert "give a value for person" in fetch(room, "/query", 400, name="career", run=1)


def test_a_cut_answer_says_so_and_downloads_whole(room, monkeypatch):
    monkeypatch.setattr(query, "ROWS", 2)
    sparql = "SELECT ?text { ?s kb:text ?text }"
    assert "The first 2 rows" in (page := fetch(room, "/query", sparql=sparql))
    assert "This answer was cut" in page
    [_, *rows] = csv.reader(fetch(room, "/query/answer.csv", sparql=sparql).splitlines())
    assert len(rows) == room.kb.status().sentences
    answer = json.loads(fetch(room, "/query/answer.json", sparql=sparql))
    assert len(answer["results"]["bindings"]) == len(rows)
    turtle = fetch(room, "/query/answer.ttl", sparql="CONSTRUCT WHERE { ?s kb:text ?text }")
    assert len(list(ox.parse(turtle, ox.RdfFormat.TURTLE))) == len(rows)
    assert "use CONSTRUCT" in fetch(room, "/query/answer.ttl", 400, sparql=sparql)


def test_the_editor_takes_no_text_for_a_files_name(room, tmp_path):
    (tmp_path / "own.rq").write_text("ASK {}")
    assert "expected SELECT" in fetch(room, "/query", 400, sparql=tmp_path / "own.rq")
    fetch(room, "/query", 404, name=tmp_path / "own.rq")


@pytest.mark.server
def test_the_queue_from_the_keyboard(desk, page, monkeypatch):
    from playwright.sync_api import expect

    def press(key, place):
        page.keyboard.press(key)
        expect(page.locator("#queue:not([aria-busy]) .item:visible > .eyebrow")).to_contain_text(
            place
        )

    monkeypatch.setattr(review, "ITEMS", 2)
    page.goto(f"{desk.url}/review")
    page.evaluate("window.unmoved = true")
    for key, place in [("j", "2 of 3"), ("j", "3 of 3"), ("k", "2 of 3"), ("k", "1 of 3")]:
        press(key, place)
    page.locator("#search").press_sequentially("mjs")
    page.locator("#search").blur()
    press("?", "1 of 3")
    press("m", "1 of 3")
    press("Escape", "1 of 3")
    assert in_force(desk.kb) == []

    page.keyboard.press("m")
    page.get_by_label("Your name").press_sequentially("Marja")
    press("Enter", "1 of 2")
    press("s", "2 of 2")
    press("r", "1 of 1")
    assert in_force(desk.kb) == ["reject", "merge"]
    press("u", "2 of 2")
    press("u", "1 of 3")
    assert in_force(desk.kb) == []

    page.keyboard.press("Shift+D")
    page.get_by_label("Reason").fill("Sisters")
    press("Enter", "2 of 2")  # past the one that was skipped
    assert page.evaluate("window.unmoved")
    page.goto(f"{desk.url}/decisions")
    expect(page.locator(".log li").first).to_contain_text(re.compile("Marja.*Sisters", re.DOTALL))
    page.locator(".log button").click()
    page.locator("#decision [type=submit]").click()
    expect(page.locator(".log li").first).to_contain_text("Takes back")
    assert in_force(desk.kb) == []


@pytest.mark.server
def test_the_editor(room, page, console_errors):
    from playwright.sync_api import expect

    page.goto(f"{room.url}/query")
    box = page.get_by_label("SPARQL")
    box.fill('SELECT ?who {\n  ?who rdfs:label "🎉" ] }')
    box.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("line 2")
    expect(page.locator(".code mark")).to_have_text("2")
    assert box.evaluate("box => box.value.slice(box.selectionStart)") == "] }"

    box.fill("# @param place entity\nSELECT ?who { ?who kb:born_in $place }")
    box.press("Control+Enter")
    page.get_by_label("Place").fill("lee")
    page.get_by_role("option", name="Leeds").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".answer a")).to_have_text("Ada Moreno")
    page.goto(room.url + page.locator("#share").get_attribute("href"))
    with page.expect_download() as started:
        page.get_by_label("Download CSV").click()
    assert room.kb.entity("Ada Moreno").id in started.value.path().read_text()
    console_errors[:] = [own for own in console_errors if "400" not in own]


@pytest.mark.server
def test_the_parse_box(room, page):
    from playwright.sync_api import expect

    before = room.kb.status()
    page.goto(f"{room.url}/parse")
    page.get_by_label("Text").fill(
        "Joy 🎉. Ada Moreno was born in Leeds. Norvel Ltd did not hire Leo Brandt. <img src=x>"
    )
    page.keyboard.press("Control+Enter")
    facts, claims = page.locator(".findings").nth(0), page.locator(".findings").nth(1)
    expect(facts).to_contain_text(re.compile("born in Leeds.*Known: Ada", re.DOTALL))
    expect(claims).to_contain_text("Leo Brandt")
    expect(facts).not_to_contain_text("Leo Brandt")
    page.get_by_role("button", name="born").click()
    expect(page.locator(".frame-card:visible")).to_contain_text("Being born")
    expect(page.locator("#result img")).to_have_count(0)
    assert room.kb.status() == before
