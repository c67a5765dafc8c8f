"""Search, profiles and facts: as a browser shows them, and as plain links give them."""

import re
from html import unescape
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from framekb import KnowledgeBase
from framekb.web.pages.filters import stretches, web_address

STORIES = [
    {
        "id": "port/1 ?#",
        "title": "A new <i>chief</i>",
        "source": "Port Herald",
        "date": "2024-03-02",
        "url": "https://herald.example/1",
        "text": "The harbour rejoiced 🎉🎉. 🚢 Ada Moreno was born in Leeds. "
        "Ada Moreno works for Halvard Marine.",
    },
    {
        "id": "2",
        "source": "Evening Tide",
        "date": "2024-04-05",
        "url": "javascript:void(0)",
        "text": "Adelaide Oduya was born in 1970. Adelaide Oduya married Ben Ferrand. "
        "Ben Ferrand denied that he owns Halvard Marine.",
    },
    {"id": "3", "lang": "ko", "text": "🎉 오늘은 맑다. 김민수는 부산에서 태어났다."},
    {"id": "4", "date": "2023-01-10", "text": "Carla Winsett was born in 1951."},
    {"id": "5", "date": "2023-06-11", "text": "Carla Winsett was born in 1988."},
    {"id": "6", "date": "2024-05-01", "text": "Ada Moreno lives in Oslo."},
]
BOLD = "<b>Bold</b> plc"


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    built = KnowledgeBase(tmp_path_factory.mktemp("stories") / "kb")
    built.add([{"lang": "en"} | story for story in STORIES])
    return built


def read(desk, path):
    with urlopen(desk.url + path) as response:
        return response.read().decode()


def profile_of(desk, name):
    return f"/entity/{desk.kb.entity(name).id}"


def said(kb, name):
    return [own.text for topic in kb.profile(name).topics for own in topic.said]


def choose(page, label, typed, option):
    page.get_by_role("dialog").get_by_label(label, exact=True).fill(typed)
    page.get_by_role("option", name=option).first.click()


def confirm(page, button):
    """Submit the dialog, and wait for the page that follows."""
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Your name").fill("Night desk")
    with page.expect_navigation():
        dialog.get_by_role("button", name=button).click()


def press(page, button, beside=""):
    """One of the page's buttons, or of the menu `beside` a sentence."""
    if beside:
        page.locator(".said", has_text=beside).get_by_label("Decide").click()
    page.get_by_role("button", name=button, exact=True).click()


@pytest.mark.server
def test_an_editors_day_outlasts_a_rebuild(desk, page):
    page.goto(desk.url)
    page.get_by_role("link", name="Doubtful merges").wait_for()
    page.get_by_role("combobox").fill("ada mor")
    page.get_by_role("option", name="Ada Moreno").wait_for()
    with page.expect_navigation():
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
    assert page.locator("h1").inner_text() == "Ada Moreno"
    profile = page.url

    page.locator(".said", has_text="born in Leeds").get_by_role("link", name="1 source").click()
    page.wait_for_url("**/fact/*")
    assert page.locator("blockquote mark").all_inner_texts() == ["Ada Moreno", "Leeds"]
    assert re.match(r"Port Herald\s+2 March 2024", page.locator("figcaption").inner_text())
    page.get_by_role("link", name="A new <i>chief</i>").click()
    page.wait_for_url("**/article?*")
    assert "born in Leeds" in page.locator(":target").inner_text()

    page.goto(profile)
    press(page, "Reject", beside="born in Leeds")
    page.get_by_label("Reason").fill("She was born in York")
    confirm(page, "Reject")
    assert page.locator(".said", has_text="born in Leeds").count() == 0

    other = profile_of(desk, "Adelaide Oduya")
    press(page, "Merge")
    choose(page, "Is the same as", "adelaide", "Adelaide Oduya")
    confirm(page, "Merge")
    page.goto(desk.url + other)
    assert page.url == profile

    press(page, "Reject", beside="lives in Oslo")
    assert page.get_by_label("Your name").input_value() == "Night desk"
    confirm(page, "Reject")
    with page.expect_navigation():
        press(page, "Undo")
    before = page.locator(".said > p").all_inner_texts()
    assert {"Ada Moreno lives in Oslo.", "Ada Moreno is married to Ben Ferrand."} <= set(before)

    resent = [{"lang": "en"} | own | {"text": f"Updated. {own['text']}"} for own in STORIES[:2]]
    assert desk.kb.add(resent).replaced == 2
    page.reload()
    assert sorted(page.locator(".said > p").all_inner_texts()) == sorted(before)
    assert [(own.kind, own.state, own.by, own.why) for own in desk.kb.decisions()][1:] == [
        ("reject", "undone", "Night desk", ""),
        ("merge", "in force", "Night desk", ""),
        ("reject", "in force", "Night desk", "She was born in York"),
    ]


@pytest.mark.server
def test_facts_are_added_and_edited_and_entities_linked_and_split(desk, page, console_errors):
    page.goto(desk.url + profile_of(desk, "Ada Moreno"))
    press(page, "Add a fact")
    page.get_by_label("Relation").select_option("educated_at")
    choose(page, "Object", "Norvik College", "A new organisation")
    confirm(page, "Add")
    press(page, "Edit", beside="works for")
    page.get_by_label("From").fill("2019")
    confirm(page, "Save")
    assert page.locator(".timeline time").all_inner_texts() == ["2019"]
    assert "Ada Moreno studied at Norvik College." in said(desk.kb, "Ada Moreno")

    press(page, "Link")
    page.get_by_role("textbox", name="Link").fill("nonsense")
    page.keyboard.press("Enter")
    page.get_by_role("alert").filter(has_text="'nonsense' cannot be a link").wait_for()
    assert "400" in console_errors.pop()
    page.get_by_role("textbox", name="Link").fill("Q4115189")
    confirm(page, "Save")
    assert page.get_by_role("link", name="wd:Q4115189").get_attribute("href").endswith("/Q4115189")

    page.get_by_role("link", name="Split").click()
    page.get_by_role("checkbox", name="6", exact=True).check()
    press(page, "Split off")
    confirm(page, "Split")
    assert [hit.articles for hit in desk.kb.search("Ada Moreno") if hit.how == "exact"] == [1, 1]


@pytest.mark.server
def test_markup_stays_text_and_korean_is_highlighted(desk, page):
    page.goto(desk.url + profile_of(desk, "Halvard Marine"))
    press(page, "Rename")
    page.get_by_label("New name").fill(BOLD)
    confirm(page, "Rename")
    page.keyboard.press("/")
    page.keyboard.type("bold")
    for place in ("h1", ".toast", "[role=option]", ".said > p", ".graph.wide"):
        assert BOLD in page.locator(place).first.text_content()
    assert page.get_by_text("Bold", exact=True).count() == 0

    page.emulate_media(media="print")
    assert page.get_by_role("button").count() == 0
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    [fact] = desk.kb.facts(article="3")
    page.goto(f"{desk.url}/fact/{fact.id}")
    assert page.locator("blockquote[lang=ko] mark").all_inner_texts() == ["김민수", "부산"]


@pytest.mark.server
def test_a_slow_answer_does_not_overtake_a_later_one(page, room):
    held = []
    page.route("**/api/search?text=ada&*", lambda route: held.append(route))
    page.goto(room.url)
    with page.expect_request("**/api/search?text=ada&*"):
        page.get_by_role("combobox").fill("ada")
    with page.expect_event("requestfailed"):
        page.get_by_role("combobox").fill("winsett")
    page.get_by_role("option").first.wait_for()
    held[0].continue_()
    assert sorted(page.locator("[role=option] small:last-child").all_inner_texts()) == [
        "person, born 1951",
        "person, born 1988",
    ]


def test_every_link_leads_to_a_page_that_has_no_controls_when_read_only(room):
    waiting, seen = ["/", "/?q=ada"], set()
    while waiting:
        seen.add(path := waiting.pop())
        html = read(room, path)
        assert "Read-only" in html
        assert set(re.findall(r'data-(?:decide|form)="(\w+)', html)) <= {"print"}
        assert "javascript:" not in html and "<i>" not in html
        links = map(unescape, re.findall(r'href="(/(?:entity/|fact/|\?)[^"#]*)', html))
        waiting += set(links) - seen - set(waiting)
    assert {f"/fact/{own.id}" for own in [*room.kb.facts(), *room.kb.claims()]} < seen


def test_a_topic_has_pages_and_a_name_leads_to_the_profile(room):
    first, second = (read(room, f"/entity/Moreno?topic=Life&offset={n}") for n in (0, 1))
    assert (first.count('class="said"'), second.count('class="said"')) == (2, 1)
    assert 'href="?topic=Life&amp;offset=0"' in second


def test_a_claim_stands_apart_with_its_speaker(room):
    profile = read(room, profile_of(room, "Halvard Marine"))
    facts, claims = re.sub("<[^>]+>", "", profile).split("These are not facts")
    assert "denied" not in facts
    assert "It was denied by Ben Ferrand" in claims


def test_a_frames_count_leads_to_as_many_sentences(room):
    kb = room.kb
    for frame in kb.profile("Ada Moreno").frames:
        assert len(kb.role_sentences("Ada Moreno", frame.frame)) == frame.count
    html = read(room, profile_of(room, "Ada Moreno") + "/frames/Being_born")
    assert re.findall("<mark[^>]*>(.*?)</mark>", html)[-2:] == ["Ada Moreno", "born"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/entity/e-0", 404),
        ("/entity/e-0/articles", 404),
        ("/fact/f-0", 404),
        ("/?q=a&offset=-1", 400),
    ],
)
def test_what_is_not_there_is_said(room, path, status):
    with pytest.raises(HTTPError) as caught:
        read(room, path)
    assert caught.value.code == status
    assert 'role="alert"' in caught.value.read().decode()


def test_marks_may_overlap_or_lie_outside_the_sentence():
    spans = {"a": (10, 13), "b": (12, 40), "c": (0, 4)}
    assert list(stretches("🎉abcd", spans, 10)) == [("🎉a", "a"), ("b", "a b"), ("cd", "b")]


@pytest.mark.parametrize("address", ["data:text/html,x", " javascript:x", "//a.example", "http:x"])
def test_only_web_addresses_become_links(address):
    assert web_address(address) == ""
    assert web_address("HTTPS://a.example/x?y") == "HTTPS://a.example/x?y"
