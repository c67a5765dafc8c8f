import bz2
import gzip
import json
import lzma

import pytest

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.files import find_files, read_file

STORIES = [
    {"id": "a", "text": "Žofie koupila dům.", "lang": "cs", "date": "2024-03-14"},
    {"id": "b", "text": "Oto ran.", "title": "Oto"},
]
HIRING = {"frame": "Hiring", "target": [[4, 9]], "elements": [{"name": "Employer", "span": [0, 3]}]}


def lines(*records):
    return "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records).encode()


@pytest.fixture
def read(tmp_path, notices):
    def read(data, name="news.jsonl", **options):
        (tmp_path / name).write_bytes(data)
        return list(read_file(tmp_path / name, notices.append, **options))

    return read


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("news.jsonl.gz", gzip.compress),
        ("news.jsonl.bz2", bz2.compress),
        ("news.jsonl.xz", lzma.compress),
        ("NEWS.NDJSON", bytes),
        ("news", gzip.compress),
        ("news.jsonl", lambda data: b"\xef\xbb\xbf" + data),
        ("news.jsonl", lambda data: data.replace(b"\n", b"\r\n\r\n")),
        ("news.jsonl", lambda data: data.replace(b'"text"', b'"Text"').rstrip()),
        ("news.jsonl", lambda data: data.replace(b'"cs"', b'"cs-CZ"')),
        ("news.jsonl", lambda data: data.replace(b"2024-03-14", b"2024/3/14 10:00")),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, notices, name, save):
    clean = read(lines(*STORIES))
    assert [(a.id, a.lang, a.date) for a in clean] == [("a", "cs", "2024-03-14"), ("b", "", "")]
    assert read(save(lines(*STORIES)), name) == clean
    assert notices == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "JSON is malformed"),
        (b'{"blurb": "x"}', 'no "text" field, only: blurb'),
        (b'{"text": 7}', "text"),
        (b'{"text": " "}', "empty"),
        (b'{"text": "x", "lang": "Klingon"}', "no language code"),
        ('{"text": "café"}'.encode("cp1252"), "0xE9"),
        (b'{"text": "x", "frames": [{"frame": "A", "target": [[0, 9]]}]}', "does not fit"),
        (b'{"text": "x", "a": ' + b"[" * 100_000, "nested over 256"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_line_is_named_and_the_rest_is_read(read, notices, line, cause):
    found = read(lines(STORIES[0]) + line + b"\n" + lines(STORIES[1]))
    assert [article.id for article in found] == ["a", "b"]
    [notice] = notices
    assert notice.skipped
    assert notice.where.endswith("news.jsonl, line 2")
    assert cause in notice.message


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jsonl.xz", lzma.compress(lines(*STORIES))[:60], "cut short"),
        ("a.jsonl.gz", b"not gzip", "a.jsonl.gz"),
        ("a.jsonl.zst", b"not zstandard", "a.jsonl.zst"),
        ("a.jsonl", lines(*STORIES).decode().encode("utf-16-le"), "UTF-16"),
        ("a.zip", b"PK", "unpack it"),
        ("a.xlsx", b"PK", "save it as CSV"),
        ("a.json", json.dumps(STORIES, indent=1).encode()[:-1], "cut short"),
        ("a.txt", "Line one\ncafé".encode("cp1252"), "line 2: byte 0xE9"),
        ("a.txt", b" \n", "text is empty"),
        ("a.pdf", b"%PDF", "cannot read .pdf files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(read, name, data, cause):
    with pytest.raises(FramekbError, match=cause):
        read(data, name)


def test_an_ambiguous_date_is_not_guessed(read, notices):
    [article] = read(lines({"text": "Oto ran.", "date": "01/02/2024"}))
    assert article.date == ""
    assert "01/02/2024" in notices[0].message


def test_articles_with_no_id_get_one_from_path_and_content(read, tmp_path):
    one, two = {"text": "Oto ran."}, {"text": "Oto won."}
    ids = [article.id for article in read(lines(one, two))]
    assert [article.id for article in read(lines(two, one))] == ids[::-1]
    assert ids[0] not in (ids[1], read(lines(one), "other.jsonl")[0].id)
    assert read(b"Oto ran.", "a.txt")[0].id == str((tmp_path / "a.txt").resolve())


def test_a_documents_sentences_are_joined_and_scattered_ones_are_not_lost(read):
    def sentence(doc, name):
        return {"doc": doc, "text": f"{name} hired Ada.", "frames": [HIRING]}

    found = read(lines(*map(sentence, "xxyx", ["Oto", "Eva", "Ida", "Leo"])))
    assert len({article.id for article in found}) == 3
    assert found[0].text == "Oto hired Ada.\nEva hired Ada."
    assert found[0].sentences[1].start == 15
    assert found[0].sentences[1].frames[0].origin == "annotated"


def test_folders_are_walked_in_order_without_hidden_files(tmp_path, notices):
    for name in ["b.txt", "a.txt", ".DS_Store", "sub/c.txt", ".git/config", "kb/framekb.sqlite"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    found = find_files([tmp_path], notices.append, ignore=tmp_path / "kb")
    assert [path.name for path in found] == ["a.txt", "b.txt", "c.txt"]


def test_a_file_named_exemplars_holds_exemplars(read):
    data = lines({"text": "Oto hired Ada.", "frames": [HIRING]})
    assert [read(data, name)[0].exemplar for name in ("a.jsonl", "exemplars.jsonl")] == [
        False,
        True,
    ]


def test_names_alone_make_a_sentence_but_a_feed_s_entities_do_not(read, notices):
    given = [[], ["Oto"], {"hashtags": []}, [{"span": [0, 3], "type": "PER"}], []]
    found = read(lines(*({"text": "Oto ran.", "entities": names} for names in given)))
    assert [[len(s.names) for s in a.sentences] for a in found] == [[], [], [], [1], [0]]
    assert notices == []
