"""Files from real agencies and sites."""

import json

import lxml.html
import pytest

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.files import read_file

pytestmark = pytest.mark.shared

FOLDERS = ("html", "feeds", "newsml-g2", "ninjs", "warc", "wire")

# A part of each file's name, and the first article's date, and words of its title and its body.
ARTICLES = {
    "ars-1": ("2015-04-16", "Minecraft exploit", "wildly popular"),
    "bbc-1": ("2015-07-24", "Obama admits", "common sense"),
    "cnn": ("2016-02-01", "birth lottery", "land of opportunity"),
    "nytimes-1": ("2017-01-13", "Sudan Sanctions", "hostile relations"),
    "telegraph": ("2017-11-16", "Zimbabwe coup", "house arrest"),
    "wapo-1": ("2015-03-18", "Attack stokes", "Gunmen opened fire"),
    "atom_example": ("2019-07-31", "Will someone", "slew of"),
    "newscred": ("2019-04-05", "The Day Off", "Some text"),
    "rss_2.0_bbc": ("2021-02-25", "Marcus Aurelius", "Melvyn Bragg"),
    "ilgiornale": ("2022-11-15", "Arrestato", "l'uomo è"),
    "ilmessaggero": ("2022-11-16", "Missili", "Przewodów"),
    "spiegel": ("2021-02-06", "Wochenvorschau", "wichtigsten"),
    "LISTING_2": ("2016-11-21", "Fed to halt", "commy Nim"),
    "businesswire": ("2013-07-31", "Lunch Taking", "try a new"),
    "ninjsEx": ("2013-07-09", "Captain of", "Costa Concordia"),
    "dpa_text": ("2019-05-10", "Faktencheck", "Lucien Favre"),
    "ntb_text": ("2019-08-09", "Google har", "IT-giganten"),
    "tt_text": ("2021-05-26", "Militärövning", "Pandemin"),
    "whirlwind.warc.gz": ("2008-07-04", "Escopete", "Guadalachara"),
    "whirlwind.warc.wet": ("", "Escopete", "Guadalachara"),
    "aap.xml": ("2013-10-20", "The main stories", "extreme weather"),
    "ansa": ("2017-10-11", "Catalan", "Angelino Alfano"),
    "ap-nitf": ("2015-12-10", "Can trading", "hog manure"),
    "/ap.xml": ("2018-02-26", "Nutrisystem", "net income"),
    "ap_media_text_nitf": ("2019-07-03", "Top Ten", "Yelich, Milwaukee"),
    "bbc-ninjs": ("2018-05-28", "advisory", "body"),
    "dpa.xml": ("2022-10-11", "Eintracht in London", "bittere Tränen"),
    "efe": ("2017-01-02", "Honduran", "Test body"),
    "nitf-ntb": ("2020-09-07", "Faktisk.no", "Påstand"),
    "pa1": ("2015-10-14", "TRIVIA", "Mark Bosnich, then"),
    "stt": ("2017-12-19", "Alcohol Act", "4 o'clock"),
    "KBN0FL0NN": ("2014-07-16", "Confident Assad", "was sworn in"),
    "L1N14N0FF": ("2016-01-04", "Illinois", "flooded areas"),
    "wordpress": ("2013-07-29", "Starafrica", "Cash-strapped"),
}
OTHERS = {
    "LISTING_1": "has no text",
    "LISTING_6": "a package only refers",
    "KBN0FL0NM": "a package only refers",
    "ap_media_text_item": "has no text",
    "IPTC7901": "IPTC 7901",
    "anpa": "ANPA",
    "afp": "NewsML 1",
}


def test_every_sample_gives_its_article_or_says_why_not(shared):
    paths = [path for name in FOLDERS for path in (shared / "data/formats" / name).iterdir()]
    met = set()
    for path in (path for path in paths if ".expected" not in path.name):
        [key] = [key for key in ARTICLES | OTHERS if key in f"/{path.name}"]
        met.add(key)
        said = []
        try:
            articles = list(read_file(path, said.append))
        except FramekbError as error:
            articles, said = [], [error]
        if key in OTHERS:
            assert articles == [] and OTHERS[key] in str(*said), path
        else:
            first, (date, title, words) = articles[0], ARTICLES[key]
            assert first.date == date and title in first.title, path
            assert words in first.text.removeprefix(first.title), path
    assert met == {*ARTICLES, *OTHERS}


@pytest.mark.parametrize("site", ["ars-1", "bbc-1", "cnn", "nytimes-1", "telegraph", "wapo-1"])
def test_a_page_gives_what_a_browsers_reader_view_does(shared, notices, site):
    folder = shared / "data/formats/html"
    [article] = read_file(next(folder.glob(f"{site}.source.*")), notices.append)
    about = json.loads((folder / f"{site}.expected-metadata.json").read_text("utf-8"))
    view = lxml.html.fromstring((folder / f"{site}.expected.html").read_text("utf-8"))
    expected, found = set(view.text_content().split()), set(article.text.split())
    assert article.title == about["title"]
    assert len(found & expected) > 0.9 * len(found)
    assert len(found & expected) > 0.8 * len(expected)
