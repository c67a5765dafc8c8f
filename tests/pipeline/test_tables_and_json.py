"""Articles in CSV, TSV and JSON, as people and programs save them."""

import json
import lzma

import pytest

import framekb
from framekb import Article, FramekbError
from framekb.pipeline.formats.authority import read_authority
from framekb.pipeline.formats.files import find_files, read_file
from framekb.pipeline.formats.pharaoh import read_pairs
from framekb.pipeline.formats.source import open_source

TEXT = 'Žofie said, "We won; at last."\n\nShe left.'
CLEAN = [
    Article("a", TEXT, "cs", "A win", "2024-03-14", "Harbour Wire"),
    Article("b", "Oto ran."),
]
CSV = (
    "id,title,date,source,lang,text\n"
    'a,A win,2024-03-14,Harbour Wire,cs,"Žofie said, ""We won; at last.""\n\nShe left."\n'
    "b,,,,,Oto ran.\n"
)
ROWS = CSV.partition("\n")[2]
RECORDS = [
    {
        "id": "a",
        "title": "A win",
        "date": "2024-03-14",
        "source": "Harbour Wire",
        "lang": "cs",
        "text": TEXT,
    },
    {"id": "b", "text": "Oto ran."},
]


def delimited(mark):
    return CSV.replace("said,", "said\0").replace(",", mark).replace("\0", ",")


@pytest.fixture
def read(tmp_path, notices):
    def read(content, name="news.csv", **how):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with framekb.reading(**how):
            return list(read_file(tmp_path / name, notices.append))

    return read


TABLES = {
    "clean.csv": CSV,
    "excel.csv": "\ufeffsep=;\r\n" + delimited(";").replace("\n", "\r\n"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "tabs.tsv": delimited("\t"),
    "unicode-text.txt": ("Stories\t\t\n" + delimited("\t")).encode("utf-16"),
    "bars.csv": delimited("|"),
    "titled.csv": "Stories,,,,,\nText\n\n" + CSV.replace("\nb,", "\n,,,,,\n\nb,"),
    "joined.csv": CSV.replace("\nb,", "\n\ufeffid,title,date,source,lang,text\nb,"),
    "usual.csv": "Article ID, HEADLINE ,publishedAt,Publication,Language,Body\n" + ROWS,
    "cs.csv": "ID článku,Titulek,Datum,Zdroj,Jazyk,Obsah\n" + ROWS,
    "it.csv": "ID,Titolo,Data,Testata,Lingua,Testo\n" + ROWS,
    "ko.csv": "뉴스 식별자,제목,일자,언론사,언어,본문\n" + ROWS,
    "lv.csv": "ID,Virsraksts,Datums,Avots,Valoda,Teksts\n" + ROWS,
    "pandas.csv": "," + CSV.replace("\na,", "\n0,a,").replace("\nb,", "\n1,b,"),
    "r.csv": CSV.replace("b,,,,,", "b,-,NaT,NULL,NA,"),
    "no-suffix": CSV,
    "packed.csv.xz": lzma.compress(CSV.encode()),
    "array.json": json.dumps(RECORDS),
    "pretty.json": "\ufeff" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n"),
    "jq.jsonl": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapped.json": json.dumps({"status": "ok", "errors": [], "articles": RECORDS}, indent=1),
    "deep.json": json.dumps({"hits": {"hits": [{"_source": record} for record in RECORDS]}}),
    "own-key.json": json.dumps({"tags": [{"name": "x"}], "zprávy": RECORDS}),
    "sections.json": json.dumps({"sport": RECORDS[:1], "city": RECORDS[1:], "comments": RECORDS}),
    "powershell.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "nan.json": json.dumps([dict.fromkeys(RECORDS[0], float("nan")) | own for own in RECORDS]),
    "paragraphs.json": json.dumps([own | {"text": own["text"].split("\n\n")} for own in RECORDS]),
    "pandas-index.json": json.dumps(dict(enumerate(RECORDS))),
    "pandas-columns.json": json.dumps(
        {key: dict(enumerate(own.get(key) for own in RECORDS)) for key in RECORDS[0]}
    ),
    "pandas-split.json": json.dumps(
        {"columns": [*RECORDS[0]], "data": [[*map(own.get, RECORDS[0])] for own in RECORDS]}
    ),
    "pages.jsonl": "\n".join(json.dumps({"results": [record]}) for record in RECORDS),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_file_reads_the_same_however_it_was_saved(read, notices, name):
    assert read(TABLES[name], name) == CLEAN
    assert notices == []


def test_an_empty_text_is_reported_and_the_ids_are_kept(read, notices):
    found = read('id,text\n1,"Oto\nran."\n2,\n3,Oto won.\n4,Oto sat, and ate.\n')
    assert [article.id for article in found] == ["1", "3"]
    assert [(n.where.rpartition(", ")[2], n.message[:17], n.skipped) for n in notices] == [
        ("line 4", "the text is empty", True),
        ("line 6", "too many cells; p", True),
    ]


def test_a_tsv_needs_no_quoting(read):
    texts = ['"We won," he said.', '"It goes on', "Oto ran, and won.", '"Yes," she said.']
    assert [a.text for a in read("\n".join(["text", *texts]), "a.tsv")] == texts


def test_a_cell_or_a_record_may_be_long(read):
    text = 'Oto said "[{" and ran.\n' * 20_000
    assert read(f'text\n"{text.replace(chr(34), chr(34) * 2)}"')[0].text == text
    assert [a.text for a in read(json.dumps([{"text": text}] * 2), "a.json")] == [text] * 2


def test_columns_can_be_named(read):
    columns = {"text": "story copy", "id": "Nr", "title": "text"}
    [row] = read("Nr,Story Copy,text\n5,Oto ran.,A run\n", columns=columns)
    assert row == Article("5", "Oto ran.", title="A run")
    [record] = read('{"copy": {"main": "Oto ran."}}', "a.json", columns={"text": "copy.main"})
    assert record.text == "Oto ran."
    with pytest.raises(FramekbError, match="no column 'When', only: text"):
        read("text\nOto ran.\n", columns={"date": "When"})


def test_a_named_key_that_no_record_has_is_reported(read, notices):
    assert read(json.dumps(RECORDS), "a.json", columns={"url": "href", "title": "title"}) == CLEAN
    assert [n.message for n in notices] == ["no record has the key 'href' that --column names"]


def test_lists_of_texts_and_titles_are_not_taken_for_paragraphs(read, notices):
    assert read('{"body": ["Oto ran.", "Eva won."], "title": ["A", "B"]}', "a.json") == []
    assert "give each article a record of its own" in notices[0].message


def test_ids_that_a_spreadsheet_rounded_join_no_stories(read, notices):
    one, other = read("id;text\n1,23457E+17;Oto ran.\n1,23457E+17;Eva won.\n")
    assert one.id != other.id and "rounded" in notices[0].message


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("Oto ran. Lind shot Mr. Reed… [+2345 chars]", "Oto ran."),
        ("A run\n\nOto <b>ran</b>.<br><br>Eva won.", "A run\n\nOto ran.\n\nEva won."),
        ("Burlington <BR> bought <b>Bold</b> plc.", "Burlington <BR> bought <b>Bold</b> plc."),
        ("Story, continued\nOto ran.", "Story, continued\nOto ran."),
    ],
)
def test_a_text_loses_its_markup_and_its_cut_sentence_and_nothing_else(read, given, text):
    assert [article.text for article in read(given, "a.txt")] == [text]


def test_an_apis_objects_and_markup_are_looked_into(read, notices):
    post = {
        "title": {"rendered": "Oto &#038; Eva"},
        "source": {"id": None, "name": "Harbour Wire"},
        "published": True,
        "content": {"rendered": "<p>Oto ran.</p><script>x()</script><p>AT&amp;T won.</p>"},
        "comments": [{"text": "First!"}],
    }
    [found] = read(json.dumps(post), "a.json")
    assert (found.title, found.source) == ("Oto & Eva", "Harbour Wire")
    assert found.text == "Oto ran.\n\nAT&T won."
    del post["content"]
    assert read(json.dumps(post), "a.json") == []
    assert 'no "text" field' in notices[0].message


def test_escapes_in_plain_text_are_read_as_their_characters(read):
    [found] = read("AT&amp;T &lt;T> is at a.example/?b&copy=1, R&D; too.", "a.txt")
    assert found.text == "AT&T <T> is at a.example/?b&copy=1, R&D; too."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "nr;copy\n1;Oto ran.\n", 'no "text" column, only: nr, copy; .* --column'),
        ("a.csv", "text,text\nOto ran.,Oto won.\n", "line 1: two columns are called 'text'"),
        ("a.csv", 'id,text\n1,"Oto ran.\n2,Oto won.\n', "line 2: a quote in this row"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", "제목,본문\n가,나\n".encode("cp949"), "header: .* --encoding"),
        ("a.json", '[\n{"text": "Oto ran."},\n{"text": "Oto', "line 3: .* never ends"),
        ("a.json", '["Oto ran."]', "line 1: expected a record as a JSON object"),
        ("a.json", '{"status": "ok", "articles": []}', "holds no articles"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(read, name, content, cause):
    with pytest.raises(FramekbError, match=cause):
        read(content, name)


@pytest.mark.parametrize("name", ["clean.csv", "tabs.tsv"])
@pytest.mark.parametrize("encoding", ["cp1250", "UTF-16"])
def test_another_encoding_is_read_once_it_is_named(read, name, encoding):
    assert read(TABLES[name].encode(encoding), name, encoding=encoding) == CLEAN


def test_text_is_never_garbled(read, notices):
    assert read(CSV.encode("cp1250")) == CLEAN[1:]
    assert "news.csv, line 2: byte 0x8E" in str(notices[0])
    assert "--encoding" in notices[0].message
    with pytest.raises(FramekbError, match="it is UTF-8, not cp1250"):
        read(CSV, encoding="windows-1250")
    with pytest.raises(FramekbError, match="it is UTF-8, not cp1252"):
        read("text\n" + "Oto ran.\n" * 2000 + "Zoë won.", encoding="cp1252")
    with pytest.raises(FramekbError, match="not utf-16 text"):
        read(CSV + "Oto", encoding="utf-16")
    assert read("I’m Zoë.".encode("cp1252"), "a.txt", encoding="latin-1")[0].text == "I’m Zoë."
    assert read("똠".encode("cp949"), "a.txt", encoding="euc-kr")[0].text == "똠"
    with pytest.raises(FramekbError, match="0x8E in column 1 is not iso8859-2"):
        read("Žofie".encode("cp1250"), "a.txt", encoding="latin2")
    for typo in ("utf-9", "zlib"):
        with pytest.raises(FramekbError, match="is no encoding"):
            read(CSV, encoding=typo)


@pytest.mark.parametrize(
    ("iso", "order", "spellings"),
    [
        (
            "2024-03-14",
            None,
            "2024-03-14T23:30:00-08:00|20240314|20240314T012751+1100|1710410400|1710410400000"
            "|14/03/2024|3/14/2024 10:00 AM|14. 3. 2024|Thu 14/03/2024|14-MAR-2024 15:01:01.79"
            "|Thursday, March 14, 2024 at 11:00 PM EST|Thu, 14 Mar 2024 00:38:15 +0100"
            "|Thu Mar 14 10:00:00 UTC 2024|14th March 2024|14. března 2024|14 marzo 2024"
            "|2024년 3월 14일 오후 3:10|2024. 3. 14.|2024. gada 14. marts",
        ),
        ("2022-11-15", None, "mar, 15 nov 2022 00:38:15 +0100"),
        ("2024-03", None, "2024-03|03/2024|March 2024|2024년 3월"),
        ("2024-02-01", "dmy", "01/02/2024|1.2.24|1-Feb-24|2024-02-01"),
        ("2024-01-02", "mdy", "01/02/2024|1/2/24"),
        ("", "mdy", "14/03/2024"),
        (
            "",
            None,
            "01/02/2024|1. 2. 2024|14/03/24|14-Mar-24|14 March|yesterday|3 days ago|Tuesday 2024"
            "|45365|2024-02-30|March 3-5, 2024|10:00|0001-01-01|9999-12-31|1970-01-01T00:00:00Z",
        ),
    ],
)
def test_a_date_is_read_however_it_is_spelled_but_never_guessed(
    read, notices, iso, order, spellings
):
    given = spellings.split("|")
    found = read("\n".join(["date;text", *(f"{day};Oto ran." for day in given)]), date_order=order)
    assert dict(zip(given, (a.date for a in found), strict=True)) == dict.fromkeys(given, iso)
    assert len(notices) == (0 if iso else len(given))


def test_an_authority_may_be_an_array_and_its_years_are_never_guessed(tmp_path, notices):
    given = [{"id": 1, "name": "Oto", "born": "14.3.1970"}, {"id": 2, "name": "Eva", "born": 25641}]
    (path := tmp_path / "names.json").write_text(json.dumps(given, indent=1))
    assert [(r.name, r.born) for r in read_authority(path, notices.append)] == [("Oto", "1970")]
    assert "cannot be '25641'" in notices[0].message


def test_pairs_lose_a_spreadsheets_quotes_and_keep_their_own(tmp_path):
    lines = ['"Oto ran"\t"Oto běžel"', '"said "" no """\třekl ne', '" No "\t" Ne "']
    (path := tmp_path / "pairs.tsv").write_text("\n".join(lines), "utf-8")
    with open_source(path, pytest.fail) as source:
        found = [tuple(map(" ".join, pair)) for pair in read_pairs(source)]
    assert found == [("Oto ran", "Oto běžel"), ('said " no "', "řekl ne"), ('" No "', '" Ne "')]


def test_what_a_browser_saves_beside_a_page_is_passed_over(tmp_path):
    for name in ("story.html", "story_files/advert.html", "old_files/a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in find_files([tmp_path], pytest.fail)] == ["story.html", "a.txt"]


@pytest.mark.shared
@pytest.mark.parametrize(("year", "count"), [(2019, 171), (2020, 124)])
def test_real_tables_give_every_row(shared, notices, year, count):
    found = list(read_file(shared / f"data/news/wikinews_{year}.csv.xz", notices.append))
    assert len({a.id for a in found if a.title and a.url and a.date}) == count
    assert notices == []
