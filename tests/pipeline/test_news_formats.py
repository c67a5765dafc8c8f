import gzip
import json
import random
import re
from contextlib import suppress

import pytest
from msgspec.structs import replace

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.files import read_file
from framekb.pipeline.formats.reading import reading

from .. import news_files as news
from ..news_files import BODY, FILES, FIRST, SECOND, TEXT, THIRD, TITLE, URL

MARKUP = [name for name in FILES if not name.endswith((".json", ".warc", ".mhtml"))]


@pytest.fixture
def read(tmp_path, notices):
    def read(data, name="news.xml"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_file(tmp_path / name, notices.append))

    return read


@pytest.fixture
def refusal(read, notices):
    """What is said of a file from which nothing is read."""

    def refusal(data, name="news.xml"):
        try:
            assert read(data, name) == []
        except FramekbError as error:
            return str(error)
        [notice] = notices
        assert notice.skipped
        return str(notice)

    return refusal


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_article(read, notices, name):
    [article] = read(FILES[name], name)
    assert (article.title, article.text) == (TITLE, TEXT)
    assert (article.date, article.source, article.lang) == ("2024-03-14", "Harbour Wire", "en")
    assert notices == []


@pytest.mark.parametrize("name", MARKUP)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n  " + text).replace("\n", "\r\n").encode(),
    ],
)
def test_markup_reads_the_same_however_it_was_saved(read, name, save):
    [saved], [clean] = read(save(FILES[name].decode()), name), read(FILES[name], name)
    assert replace(saved, version="") == replace(clean, version="")


@pytest.mark.parametrize("name", ["item.xml", "feed.rss", "page.html"])
def test_an_encoding_is_declared_or_named_and_never_guessed(read, refusal, name):
    bare = FILES[name].decode().removeprefix(news.XML)
    assert re.search(r"line \d+: byte 0x8E .*--encoding", refusal(bare.encode("cp1250"), name))
    with reading(encoding="cp1250"):
        assert read(bare.encode("cp1250"), name)[0].text == TEXT
        assert "it is UTF-8" in refusal(bare, name)
    declared = '<?xml version="1.0" encoding="windows-1250"?>' + bare
    if name == "page.html":
        declared = bare.replace("<head>", '<head><meta charset="windows-1250">')
    with reading(encoding="cp1257"):
        assert read(declared.encode("cp1250"), name)[0].text == TEXT
    assert "declares cp1250 but is UTF-8" in refusal(declared, name)


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>{TITLE.upper()}</h1>{BODY}",
        f"<figure><img/><figcaption>Oto Reed in 2019</figcaption></figure>{BODY}",
        f'<div class="wp-caption">Oto Reed leaves the court in Leeds in May 2019.</div>{BODY}',
        f"{BODY}<table><tr><td>Oto Reed</td><td>12</td></tr></table>",
        f"<table><tr><td>{BODY}</td></tr></table>",
        f"<div>{FIRST}<br/><br/>{SECOND}<br/> <br/>{THIRD}</div>",
        BODY.replace("Žofie Lindová", "<b>Žo</b>fie\n   <a>Lindová</a><script>go()</script>"),
        BODY.replace("Žofie", "<del>Oto Reed</del> Žofie"),
        BODY.replace("'", "&amp;#39;"),
    ],
)
def test_only_prose_is_kept_and_nothing_is_glued_to_it(read, body):
    assert read(news.g2_item(body))[0].text == TEXT
    assert read(news.rss(news.rss_item(body)))[0].text == TEXT
    assert read(news.page(body), "page.html")[0].text == TEXT


@pytest.mark.parametrize(
    "dateline",
    [
        "FORT LEE, N.J. (AP) _",
        "Praha 5. května (ČTK) -",
        "Lima, Jan 2 (EFE).-",
        "(ANSA) - Rome, October 11 -",
        "(서울=연합뉴스) 홍길동 기자 =",
    ],
)
def test_a_dateline_stands_apart(read, dateline):
    [article] = read(news.nitf(f"<p>{dateline} {FIRST}</p>"))
    assert article.text.split("\n\n") == [TITLE, dateline, FIRST]


def test_a_subject_is_no_dateline(read):
    sentence = "Norvel (NRV) - the ferry line - hired her."
    assert read(news.nitf(f"<p>{sentence}</p>"))[0].text.endswith(sentence)


@pytest.mark.parametrize(
    ("first", "date"), [("2024-03-13T09:00:00Z", "2024-03-14"), ("2021-05-06", "2021-05-06")]
)
def test_a_late_correction_keeps_the_day_of_its_story(read, first, date):
    assert read(news.g2_item(meta=f"<firstCreated>{first}</firstCreated>"))[0].date == date


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


OTHER = {"@type": "NewsArticle", "datePublished": "2020-01-01"}


@pytest.mark.parametrize(
    ("head", "body", "date"),
    [
        ("", '<p>She was born on 2 May 1970. <time datetime="1970-05-02">Then</time></p>', ""),
        ('<meta property="og:image" content="https://wire.example/2011/02/03/a.jpg">', "", ""),
        ('<meta property="article:modified_time" content="2025-01-01">', "", ""),
        ('<meta itemprop="copyrightYear" content="2019">', "", ""),
        (linked({"@type": "ItemList", "itemListElement": [OTHER]}), "", ""),
        (linked([OTHER, OTHER | {"datePublished": "2021-01-01"}]), "", ""),
        (linked({"@graph": [OTHER]}), "", "2020-01-01"),
        ('<link rel="canonical" href="https://wire.example/2024/03/14/chief">', "", "2024-03-14"),
        ("", '<header><time datetime="2024-03-14">Today</time></header>', "2024-03-14"),
    ],
)
def test_a_page_has_only_the_date_that_it_declares(read, head, body, date):
    assert read(news.page(body + BODY, head), "page.html")[0].date == date


@pytest.mark.parametrize(
    "marked",
    [
        '<i class="icon" aria-hidden="true"></i>Žofie',
        "<span></span>Žofie",
        '<span class="author">Žofie</span>',
        '<button>Žofie<span class="sr-only">Open her profile</span></button>',
    ],
)
def test_a_sentence_on_a_page_loses_no_word(read, marked):
    assert read(news.page(BODY.replace("Žofie", marked)), "page.html")[0].text == TEXT


def test_a_control_character_does_not_spoil_a_page(read):
    assert read(news.page(f"&#1;{BODY}"), "page.html")[0].text == TEXT


def test_a_page_is_one_article_wherever_it_is_met(read):
    bare = news.page(head="")
    copies = [
        *read(news.page(), "page.html"),
        *read(news.MHTML, "page.mhtml"),
        *read(f"<!-- saved from url=(0039){URL} -->\n{bare}", "page (1).html"),
        *read(news.response(news.page().encode(), url=f"{URL}?ref=home"), "a.warc"),
        *read(news.response(bare.encode(), url=f"{URL}?utm_source=x"), "b.warc"),
    ]
    assert [copy.id for copy in copies] == [URL] * 5


@pytest.mark.parametrize("canonical", ["/", "/business/"])
def test_pages_that_share_a_wrong_address_stay_apart(read, canonical):
    page = news.page(head=f'<link rel="canonical" href="{canonical}">').encode()
    crawl = news.response(page, url=f"{URL}-1") + news.response(page, url=f"{URL}-2")
    assert [article.id for article in read(crawl, "a.warc")] == [f"{URL}-1", f"{URL}-2"]


def test_local_ids_collide_across_neither_feeds_nor_agencies(read):
    def feed(title, more):
        return read(news.rss(news.rss_item(more=more), title=title))[0].id

    one, home = "<guid>1</guid>", "<link>https://wire.example/</link>"
    ids = [
        *(feed(title, more) for title in ("Sport", "City") for more in (one, home)),
        *(feed("Sport", f"{one}<link>{URL}-{number}</link>") for number in (1, 2)),
        *(read(news.nitf(doc_id="1", agency=agency))[0].id for agency in ("AP", "PA")),
    ]
    assert len(set(ids)) == 8
    assert read(news.rss(news.rss_item(more=one), title="Sport"), "again.rss")[0].id == ids[0]


@pytest.mark.parametrize("whole", [FIRST, "Žofie koupila dům.", "He said “enough.”"])
@pytest.mark.parametrize("teaser", ["{} Lind shot Oto Reed […]", "<p>{}</p>Lind shot Mr. Reed..."])
def test_a_teaser_loses_the_sentence_that_is_cut_short(read, whole, teaser):
    [article] = read(news.rss(news.rss_item(teaser.format(whole))))
    assert article.text == f"{TITLE}\n\n{whole}"


def test_a_feed_with_a_bare_ampersand_is_read(read):
    [article] = read(news.rss(news.rss_item(title="Reed & AT&T&nbsp;merge")))
    assert article.title == "Reed & AT&T merge"


def test_an_atom_tombstone_withdraws_its_entry(read, notices):
    [entry] = read(FILES["atom.xml"])
    tombstones = (
        f'<at:deleted-entry ref="{entry.id}" when="2024-04-20T00:00:00Z"/>'
        '<at:deleted-entry ref="urn:b" when="2024-03-20T00:00:00Z">'
        "<at:comment>Wrong man</at:comment></at:deleted-entry>"
    )
    feed = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="{}">{}</feed>'
    first, second = read(feed.format("http://purl.org/atompub/tombstones/1.0", tombstones))
    assert [(one.id, one.text) for one in (first, second)] == [(entry.id, ""), ("urn:b", "")]
    assert first.version > entry.version
    assert "marked 'deleted'" in notices[0].message


def test_a_long_export_is_read_in_parts(read):
    posts = (news.post(f"<!-- </item> -->{FIRST * 3000}", number=n) for n in range(20))
    articles = read(news.rss(*posts))
    assert len({article.id for article in articles}) == 20
    assert {(a.source, a.text.count(FIRST)) for a in articles} == {("Harbour Wire", 3000)}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xml", news.g2_item(meta='<pubStatus qcode="stat:canceled"/>')),
        ("a.xml", news.g2_item(meta='<pubStatus uri="http://cv.example/status/withheld"/>')),
        ("a.xml", news.nitf(docdata='management-status="canceled"')),
        ("a.xml", news.rss(news.post(FIRST, "draft"))),
        ("a.json", news.ninjs(pubStatus="canceled", body_text=FIRST)),
    ],
)
def test_a_withdrawn_story_has_no_text(read, notices, name, data):
    [article] = read(data, name)
    assert article.text == article.title == ""
    assert article.id in notices[0].message and "framekb retract" in notices[0].message


def test_a_kill_notice_withdraws_the_document_that_it_names(read):
    [story] = read(news.nitf())
    refers = 'management-doc-idref="7" management-idref-status="canceled"'
    [kill] = read(news.nitf(docdata=refers, doc_id="8"))
    assert (kill.id, kill.text) == (story.id, "")
    assert kill.version > story.version


def test_a_lapsed_embargo_holds_nothing_back(read):
    assert read(news.g2_item(meta="<embargoed>2024-03-15T00:00:00Z</embargoed>"))[0].text == TEXT


def test_a_message_gives_its_stories_and_counts_the_rest(read, notices):
    items = news.g2_item(kind="picture"), news.g2_item("", guid="urn:a"), news.g2_item()
    assert [article.text for article in read(news.g2_message("<packageItem/>", *items))] == [TEXT]
    assert [notice.skipped for notice in notices] == [True, False]
    assert "1 package, 1 picture" in notices[1].message


def test_an_archive_gives_its_pages_and_reports_the_bad_ones(read, notices):
    czech = news.page().encode("cp1250")
    crawl = [
        news.response(news.page("<p>Not found.</p>").encode(), status="404 Not Found"),
        news.response(czech, url=f"{URL}-bad"),
        news.response(czech, "Content-Type: text/html; charset=windows-1250"),
    ]
    [article] = read(b"".join(map(gzip.compress, crawl)), "crawl.warc.gz")
    assert article.text == TEXT
    assert re.search(r"chief-bad: line \d+: byte 0x8E", str(*notices))


def test_a_wet_text_loses_its_menus_and_yields_to_the_page(read):
    text = "\n".join([TITLE, "Home", "Sport and leisure", FIRST, SECOND, THIRD]).encode()
    record = news.warc_record(text, kind="conversion", more="Content-Type: text/plain\r\n")
    [bare], [page] = read(record, "a.warc.wet"), read(news.page(), "page.html")
    assert (bare.id, bare.text, bare.date) == (page.id, TEXT, "")
    assert bare.version < page.version


@pytest.mark.parametrize("name", ["crawl.warc", "feed.rss", "atom.xml", "story.nitf", "item.xml"])
def test_a_file_that_is_cut_short_says_so(read, name):
    for end in range(len(FILES[name]) // 4, len(FILES[name]) - 6, 7):
        with pytest.raises(FramekbError, match="cut short"):
            read(FILES[name][:end], name)


def test_a_page_that_is_cut_short_loses_its_last_paragraph(read, notices):
    [article] = read(news.page().partition(" retired")[0], "page.html")
    assert article.text.endswith(SECOND) and "cut short" in notices[0].message


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
DEEP = "<div>" * 5000 + FIRST + "</div>" * 5000
REFUSED = {
    "embargo until 2999": ("a.xml", news.g2_item(meta="<embargoed>2999-01-01T00:00Z</embargoed>")),
    "embargo with no clear end": ("a.xml", news.g2_item(meta="<embargoed/>")),
    "under an embargo": ("a.xml", news.nitf(docdata='management-status="embargoed"')),
    "under embargo": ("a.json", news.ninjs(embargoedUntil="2999-01-01", versionCreated="2024")),
    "type 'picture'": ("a.json", news.ninjs(type="picture", body_text="A ferry.")),
    "only: 1 picture": ("a.xml", news.g2_item(kind="picture")),
    "only refers to its stories": ("a.xml", news.g2_message("<packageItem/>")),
    "NewsML 1": ("a.xml", "<NewsML><NewsItem/></NewsML>"),
    "IPTC 7901": ("a.txt", "\x01abc001 4 i 20\r\n\x02Chief named\r\n\x03"),
    "ANPA": ("a", "\x16\x16\x01a001\x1fxx\r\n\x02Chief named\x03"),
    "no entries": ("a.rss", news.rss()),
    "neither RSS nor Atom": ("a.rss", news.page()),
    "no WARC file": ("a.warc", FIRST),
    "has no text": ("a.html", "<html><body><script>load()</script></body></html>"),
    "entities expand too far": ("a.xml", f"<!DOCTYPE nitf [{LAUGHS}]>{news.nitf('&e10;')}"),
    "never expanded": ("a.rss", f"<!DOCTYPE rss [{LAUGHS}]><rss>{news.rss_item('&e10;')}</rss>"),
    "XML is nested over 256": ("a.xml", news.nitf(DEEP)),
    "a.html: its HTML is nested over 256": ("a.html", news.page(DEEP)),
    "entry 1: its HTML is nested": ("a.xml", news.rss(news.rss_item(DEEP))),
    "100,000 tags": ("a.html", news.page("<br>" * 100_000)),
    "500,000 tags": ("a.xml", news.nitf("<p/>" * 600_000)),
    "headers are over": ("a.warc", "WARC/1.1\r\nWARC-Type: " + "x" * 2_000_000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_not_read_is_refused_with_its_cause(refusal, cause):
    name, data = REFUSED[cause]
    assert cause in refusal(data, name)


def test_a_bomb_in_an_archive_costs_only_its_own_page(read, notices):
    crawl = news.zipped_response(b"<" * 50_000_000) + FILES["crawl.warc"]
    assert [article.text for article in read(crawl, "a.warc")] == [TEXT]
    assert "unpacks to over 40,000,000 bytes" in notices[0].message


@pytest.mark.parametrize("document", [news.nitf("<p>&own;</p>"), "<rss>&own;</rss>"])
def test_an_entity_reads_no_file(refusal, tmp_path, document):
    (tmp_path / "own.txt").write_text("Swordfish")
    said = refusal(f'<!DOCTYPE x [<!ENTITY own SYSTEM "{tmp_path / "own.txt"}">]>{document}')
    assert "&own; is never expanded" in said and "Swordfish" not in said


def test_a_dtd_is_not_read_but_its_usual_entities_are_known(read, tmp_path):
    (tmp_path / "nitf.dtd").write_text('<!ENTITY aacute "Swordfish">')
    body = news.nitf(BODY.replace("á", "&aacute;"))
    assert read(f'<!DOCTYPE nitf SYSTEM "{tmp_path / "nitf.dtd"}">{body}')[0].text == TEXT


SPLICES = [b"<", b">", b'"', b"&", b"&#0;", b"&#xD800;", b"\xff", b"\x00", b"\r\n", b"[", b"null"]


def mutated(data, chance):
    for _ in range(chance.randint(1, 3)):
        start, other = chance.randrange(len(data)), chance.randrange(len(data))
        splice = chance.choice([b"", data[other : other + 30], chance.choice(SPLICES)])
        data = data[:start] + splice + data[start + chance.choice([0, 1, 8, 40]) :]
    return data


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_articles_or_a_message(read, name):
    chance, articles = random.Random(name), []
    for _ in range(60):
        with suppress(FramekbError):
            articles += read(mutated(FILES[name], chance), name)
    assert articles and all(article.id and article.text for article in articles)
