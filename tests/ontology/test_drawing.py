from itertools import combinations
from xml.etree import ElementTree

import pytest

from framekb import FramekbError, draw_frame


def drawn(picture, tag):
    return list(ElementTree.fromstring(picture).iterfind(f"{{*}}{tag}"))


def test_super_frames_stand_to_the_left_and_sub_frames_to_the_right(tmp_path):
    picture = draw_frame("Commerce_buy", tmp_path / "buy.svg")
    x = {text.text: float(text.get("x")) for text in drawn(picture, "text")}
    assert x["Getting"] < x["Commerce_buy"] < x["Shopping"]
    assert {"is inherited by", "is used by", "Core: Buyer, Goods"} <= x.keys()
    assert (tmp_path / "buy.svg").read_text("utf-8") == picture


@pytest.mark.parametrize(
    ("frame", "depth"), [("Intentionally_act", 1), ("Communication", 2), ("Being_awake", 20)]
)
def test_boxes_lie_on_the_page_and_never_overlap(frame, depth):
    picture = draw_frame(frame, depth=depth)
    page, sides = ElementTree.fromstring(picture), ("x", "y", "width", "height")
    boxes = [[float(box.get(side)) for side in sides] for box in drawn(picture, "rect")[1:]]
    assert len(boxes) > 3
    for x, y, width, height in boxes:
        assert 0 < x < x + width < float(page.get("width"))
        assert 0 < y < y + height < float(page.get("height"))
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert x + w < x2 or x2 + w2 < x or y + h < y2 or y2 + h2 < y


def test_dot_goes_as_deep_as_asked(cli):
    far = '"Intentionally_act" -> "Intentionally_affect" [label="is inherited by"'
    assert far not in draw_frame("Hiring", format="dot")
    assert far in cli("ontology", "--draw", "Hiring", "--depth", 2, "--format", "dot").stdout


def test_a_format_that_cannot_be_drawn_is_refused(tmp_path):
    with pytest.raises(FramekbError, match=r"\.svg, \.dot"):
        draw_frame("Hiring", tmp_path / "hiring.png")
