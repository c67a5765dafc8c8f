"""What a build makes of files as they arrive."""

import datetime
import json
import lzma
import shutil
import socket
from types import SimpleNamespace

import pytest

import framekb
from framekb.pipeline.parser.folder import LABELS, SHIPPED

ADA, TOM, MIA = (
    "Acme hired Ada Moreno in 2020.",
    "Borg Ltd hired Tom Lee in 2020.",
    "Quillon Foods hired Mia Holt.",
)


@pytest.fixture
def build(kb, tmp_path):
    def build(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content, "utf-8")
        return kb.build([tmp_path / name for name in files], lang="en", workers=1)

    return build


def employees(kb):
    return sorted(fact.subject.name for fact in kb.facts(relation="works_for"))


def test_stories_whose_row_numbers_coincide_are_all_kept(kb, build, notices):
    files = {"a.csv": f"id,text\n1,{ADA}\n2,It rained.\n", "b.csv": f"id,text\n1,{TOM}\n"}
    assert build(files).added == 3
    assert kb.article("1").text == ADA
    assert "b.csv#ID" in notices[0].message
    assert build(dict(reversed(files.items()))).unchanged == 3
    assert build({"b.csv": f"id,text\n1,{MIA}\n"}).added == 1
    assert employees(kb) == ["Ada Moreno", "Mia Holt", "Tom Lee"]


def test_a_numbered_story_that_is_resent_with_a_correction_replaces_the_old(kb, build):
    build({"a.csv": f"id,text\n1,{ADA}\n2,{MIA}\n"})
    resent = {
        "b.csv": f"id,text\n1,{ADA.replace('Ada Moreno', 'Leo Brandt')}\n",
        "c.jsonl": json.dumps({"id": 2, "text": TOM}),
    }
    assert build(resent).replaced == 2
    assert employees(kb) == ["Leo Brandt", "Tom Lee"]


def test_two_archives_that_share_a_number_keep_their_stories_or_say_so(kb, build, notices):
    head = "id,title,date,text\n"
    files = {"a.csv": f"{head}417,Ada,2020-05-04,{ADA}", "b.csv": f"{head}417,Mia,2021-01-08,{MIA}"}
    assert build(files).added == build(files).unchanged == 2
    assert build({"c.csv": "id,text\n417,It rained.\n"}).replaced == 1
    assert "same number and little else in common" in notices[-1].message


def test_namesake_files_and_unnamed_index_columns_keep_their_stories(kb, build):
    files = {"x/1.txt": ADA, "y/1.txt": TOM, "a.csv": f",text\n0,{MIA}", "b.csv": ",text\n0,Hm."}
    assert build(files).added == kb.status().articles == 4


def test_story_7_resent_with_the_buyer_corrected(kb, build):
    for buyer in ("Norvel Ltd", "Quillon Foods"):
        build({f"{buyer}.csv": f"id,text\n7,{buyer} bought Bolt Motors.\n"})
    assert [(f.subject.name, f.relation) for f in kb.facts()] == [("Quillon Foods", "owns")]
    assert kb.status().articles == 1


def test_a_legal_form_in_two_spellings_is_one_entity_until_it_is_split(kb):
    kb.add(["Norvel Ltd hired Ada Moreno.", "Norvel Limited hired Tom Lee."], lang="en", workers=1)
    assert len({fact.object.id for fact in kb.facts()}) == 1
    kb.split("Norvel", name="Norvel Limited")
    assert len({fact.object.id for fact in kb.facts()}) == 2


def test_the_options_say_how_to_read_a_file(cli, tmp_path):
    (tmp_path / "a.csv").write_bytes("Nr;Copy;Datum\n9;Žofie spí.;1.2.2024\n".encode("cp1250"))
    options = ["--column", "text=Copy", "--column", "id=Nr", "--date-order", "dmy"]
    done = cli("parse", tmp_path, "--encoding", "cp1250", *options, "--format", "jsonl")
    found = json.loads(done.stdout)
    assert (found["article"], found["text"], found["date"]) == ("9", "Žofie spí.", "2024-02-01")


def test_records_may_have_the_values_that_pandas_gives():
    day, nothing = datetime.datetime(2024, 3, 14, 23, 30), float("nan")
    [found] = framekb.parse({"id": 5.0, "text": ADA, "published": day, "title": nothing}, workers=1)
    assert (found.id, found.date, found.title) == ("5", "2024-03-14", "")
    with pytest.raises(framekb.FramekbError, match="to_dict"):
        list(framekb.parse(SimpleNamespace(columns=["text"]), workers=1))


def test_a_headline_in_capitals_is_read_as_in_ordinary_case():
    headline = "Acme buys Borg Industries from the U.S. owner"
    body = "\nShares of Acme and of Borg Industries rose."
    texts = [headline + "\n" + body, headline.upper() + body]
    clean, shouted = (a.sentences[0] for a in framekb.parse(texts, lang="en", workers=1))
    assert shouted.text == headline.upper()
    assert [shouted.at(name.span) for name in shouted.names][:2] == ["ACME", "BORG INDUSTRIES"]
    assert [(f.frame, f.target) for f in shouted.frames] == [
        (f.frame, f.target) for f in clean.frames
    ]


def test_sentences_gives_a_record_for_each_line_of_a_text_file(tmp_path):
    lines = ["Oto ran.", "Hm.", "", "Oto won."]
    (path := tmp_path / "a.txt").write_text("\n".join(lines) + "\n")
    assert [a.text for a in framekb.parse_files(path, sentences=True, workers=1)] == lines


def test_a_model_keeps_to_its_own_labels_or_says_that_they_differ(tmp_path):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    unit = {"lang": "en", "lemma": "hire", "pos": "v", "frame": "Aaa_mooring"}
    (model / "lexicon.jsonl").write_text(json.dumps(unit))
    [article] = framekb.parse(MIA, lang="en", model=model, workers=1)
    assert "Hiring" in [frame.frame for frame in article.sentences[0].frames]
    labels = json.loads(lzma.decompress((model / LABELS).read_bytes()))
    labels["frames"].insert(0, unit["frame"])
    (model / LABELS).write_bytes(lzma.compress(json.dumps(labels).encode(), preset=0))
    with pytest.raises(framekb.FramekbError, match=LABELS):
        list(framekb.parse(MIA, lang="en", model=model, workers=1))


@pytest.mark.slow
def test_an_article_of_90_kilobytes_is_parsed_to_its_end():
    text = "The council met in the town hall on Monday to talk about the harbour. " * 1300 + ADA
    [article] = framekb.parse(text, lang="en", workers=1)
    assert len(text) > 90_000
    assert " ".join(sentence.text for sentence in article.sentences) == text
    assert "Hiring" in [frame.frame for frame in article.sentences[-1].frames]


@pytest.mark.slow
def test_only_an_option_that_names_a_server_reaches_for_the_network(cli, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "def refuse(event, arguments):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo', 'socket.sendto'):\n"
        "        open(__file__ + '.tried', 'w').close()\n"
        "        raise OSError('no network')\n"
        "sys.addaudithook(refuse)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    tried, kb = tmp_path / "sitecustomize.py.tried", ("--kb", tmp_path / "kb")
    cli("build", "-", *kb, stdin=f"date,text\n14 March 2024,{ADA}\n")
    assert "Ada Moreno" in cli("query", "SELECT ?n { ?e rdfs:label ?n }", *kb).stdout
    assert "Ada Moreno" in cli("export", *kb).stdout
    cli("check", *kb)
    assert not tried.exists()
    with socket.create_server(("127.0.0.1", 0)) as own:
        cli("query", "ASK {}", "--endpoint", f"http://127.0.0.1:{own.getsockname()[1]}/", status=2)
    assert tried.exists()
