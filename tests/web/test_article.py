"""The article page: its marks, and correcting from it."""

from unicodedata import normalize
from urllib.parse import quote
from urllib.request import urlopen

import pytest
from lxml import html

from framekb import Article, KnowledgeBase
from framekb.ontology.annotation import Element, FrameInstance, Sentence

ID = 'a/1?&"<b>'
TEXT = (
    f"👩‍👩‍👧 {normalize('NFD', 'Zoë Kühn')} wrote <script>alert(1)</script>.\r\n\r\n"
    "🎉🎉 Nora Lind killed Tom Berg. Leo Brandt did not marry Eva Holm."
)
KOREAN = "😀 김민수는 1970년 부산에서 태어났다."
GAPPED = FrameInstance(
    "Getting", ((4, 8), (18, 22)), elements=(Element("Theme", (9, 17)), Element("Means", (0, 12)))
)


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    built = KnowledgeBase(tmp_path_factory.mktemp("article") / "kb")
    marked = Sentence("Ada took the firm over.", "en", frames=(GAPPED,))
    built.add(
        [
            {"id": ID, "text": TEXT, "lang": "en", "title": "<i>News", "url": "javascript:f()"},
            {"id": "ko", "text": KOREAN, "lang": "ko"},
            Article("gap", marked.text, "en", sentences=(marked,)),
        ]
    )
    return built


def address(desk, article):
    return f"{desk.url}/article?id={quote(article, safe='')}"


def test_marks_are_right_and_text_stays_text(serve, stories):
    with serve(stories, read_only=True) as desk:
        pages = {
            own: html.fromstring(urlopen(address(desk, own)).read().decode())
            for own in (ID, "ko", "gap")
        }

    def words(article, path):
        return [own.text_content() for own in pages[article].xpath(f"//*[@class='text']{path}")]

    for article, page in pages.items():
        text = stories.article(article).text
        for piece in page.xpath("//*[@data-from]"):
            assert piece.text == text[int(piece.get("data-from")) : int(piece.get("data-to"))]
        assert not page.xpath(
            "//main//script | //h1/* | //*[@data-do] | //*[@href='javascript:f()']"
        )
    assert {"Nora Lind", "Tom Berg"} <= set(words(ID, "//a[starts-with(@href, '/entity/')]"))
    assert words(ID, "//*[@class='target news claim']") == ["marry"]
    assert words(ID, f"//*[@id='at-{TEXT.index('Leo')}']") == ["Leo Brandt did not marry Eva Holm."]
    assert words("ko", "//a") == ["김민수", "부산"]
    assert words("gap", "//*[@data-frames='0']") == ["took", "over"]


def select(page, piece, start, end):
    """By UTF-16 offsets, from the piece that has the text `piece` on."""
    page.evaluate(
        """([piece, start, end]) => {
          const nodes = [...document.querySelectorAll("[data-from]")].map((own) => own.firstChild);
          const first = nodes.findIndex((node) => node.data.includes(piece));
          const place = (offset, n = first) =>
            offset > nodes[n].length ? place(offset - nodes[n].length, n + 1) : [nodes[n], offset];
          getSelection().setBaseAndExtent(...place(start), ...place(end));
        }""",
        [piece, start, end],
    )


@pytest.mark.server
def test_a_role_is_fixed_by_selecting_words_after_emoji(desk, page):
    page.goto(address(desk, ID))
    select(page, "🎉", 2, 9)
    selection = page.evaluate("import('/static/marked.js').then((m) => m.selected(document))")
    assert TEXT[slice(*selection["span"])] == selection["words"] == "🎉 Nora"
    page.evaluate("getSelection().empty()")
    wrote = page.get_by_role("button", name="wrote", exact=True)
    assert not wrote.count()
    page.get_by_role("button", name="All frames").click()
    assert wrote.count() == 1
    page.get_by_role("button", name="News frames").click()
    page.get_by_role("button", name="marry", exact=True).press("Enter")
    assert "Claim: negated" in page.inner_text(".text .frame-card")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("[data-label=Victim]") == "Tom Berg"

    name = page.locator(".sentence a", has_text="Nora Lind").bounding_box()
    page.mouse.move(name["x"] + 1, name["y"] + 8)
    page.mouse.down()
    page.mouse.move(name["x"] + name["width"] - 1, name["y"] + 8, steps=3)
    page.mouse.up()
    page.get_by_role("button", name="Make them a role of Killing").click()
    assert page.input_value("[name=words]") == "Nora Lind"
    page.select_option("[name=role]", "Victim")
    page.fill("[name=by]", "night desk")
    page.get_by_role("button", name="Save").click()
    assert "Gone: One source" in page.inner_text(".outcome")
    assert page.inner_text("[data-label=Victim]") == "Nora Lind"
    assert list(desk.kb.facts(relation="killed")) == []

    page.click(".toast >> text=Undo")
    page.wait_for_selector(".given >> text=killed")


@pytest.mark.server
def test_a_frame_is_added_in_korean_and_the_article_retracted(desk, page, console_errors):
    page.goto(address(desk, "ko"))
    select(page, "😀", 3, 6)
    page.get_by_role("button", name="Give them a frame").click()
    page.fill("[name=by]", "night desk")
    page.fill("[name=frame]", "Peeple")
    page.keyboard.press("Enter")
    page.wait_for_selector("#decision-error >> text=Did you mean People")
    assert "400" in console_errors.pop()
    page.fill("[name=frame]", "People")
    page.keyboard.press("Enter")
    page.wait_for_selector(".text .frame-card[data-frame=People]")
    assert "".join(page.locator(".chosen").all_inner_texts()).startswith("김민수")

    page.get_by_role("button", name="Retract").click()
    page.click("dialog [type=submit]")
    page.wait_for_selector(".given .gone")
    assert not desk.kb.has_article("ko")
