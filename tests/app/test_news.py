"""Building from a wire, on which stories are corrected and killed."""

import json

import pytest

from .. import news_files as news


@pytest.fixture
def wire(tmp_path):
    def item(name, version, person, status="usable"):
        body = f"<p>LEEDS (HW) - Norvel Ltd hired {person}.</p>"
        meta = f'<pubStatus qcode="stat:{status}"/>'
        (tmp_path / name).write_text(news.g2_item(body, version=version, meta=meta), "utf-8")
        return tmp_path / name

    return item


def hired(kb):
    return [fact.subject.name for fact in kb.facts(relation="works_for")]


def test_the_latest_version_of_a_story_stands_in_whatever_order_they_come(kb, wire, notices):
    first, corrected = wire("a.xml", 9, "Oto Reed"), wire("b.xml", 10, "Ada Moreno")
    kb.build([corrected, first])
    assert hired(kb) == ["Ada Moreno"]
    kb.build(first)
    assert hired(kb) == ["Ada Moreno"]

    kb.build([wire("c.xml", 11, "Ada Moreno", "withheld"), corrected])
    assert hired(kb) == [] and any("'withheld'" in notice.message for notice in notices)
    kb.build([first, corrected])
    assert hired(kb) == []

    kb.build(wire("d.xml", 12, "Ada Moreno"))
    assert hired(kb) == ["Ada Moreno"]


def test_a_page_that_is_crawled_again_is_not_parsed_again(kb, tmp_path):
    (tmp_path / "page.html").write_bytes(news.FILES["page.html"])
    (tmp_path / "crawl.warc").write_bytes(news.FILES["crawl.warc"])
    assert kb.build(tmp_path / "page.html").added == 1
    again = kb.build(tmp_path / "crawl.warc")
    assert (again.added, again.replaced, again.unchanged) == (0, 0, 1)


def test_parse_reads_a_piped_item_with_its_headline_as_a_sentence(cli):
    done = cli("parse", "-", "--format", "jsonl", stdin=news.nitf())
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["text"] for line in lines] == news.TEXT.split("\n\n")
    assert (lines[0]["article"], lines[0]["date"]) == ("nitf:Harbour Wire:7", "2024-03-14")
