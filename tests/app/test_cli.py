import csv
import io
import json
import subprocess
import sys

from framekb import KnowledgeBase


def records(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def test_help_imports_nothing_heavy():
    heavy = "{'numpy', 'onnxruntime', 'rdflib', 'pyoxigraph', 'rich', 'networkx', 'lxml'}"
    script = f"import sys, framekb.cli; print(sorted({heavy} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-P", "-c", script], text=True).strip() == "[]"


def test_ctrl_c_while_the_commands_are_imported_is_quiet():
    script = (
        "import runpy, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "sys.addaudithook(lambda _, on: on[:1] == ('typer',) and signal.raise_signal(2))\n"
        "runpy.run_module('framekb', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_broken_line_is_named_the_rest_is_built_and_the_status_says_so(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Oto ran."}\n{"text": \n{"text": "Oto won."}\n')
    done = cli("build", "a.jsonl", "gone.txt", "--kb", "kb", status=1, cwd=tmp_path)
    assert done.stdout == ""
    assert "a.jsonl, line 2" in done.stderr
    assert "gone.txt: No such file" in done.stderr
    assert "2 articles added" in done.stderr
    [status] = records(cli("status", "--kb", tmp_path / "kb", "--format", "json"))
    assert (status["articles"], status["languages"]) == (2, {"en": 2})


def test_sentences_gives_a_line_for_each_whatever_it_holds(cli):
    texts = ["Oto ran. Eva too.", "Hm.", "", "Правительство приняло новый закон.", "Oto won."]
    lines = [json.dumps({"text": text, "frames": "ignored"}) for text in texts]
    lines.insert(4, "{broken")
    done = cli("parse", "-", "--sentences", "--format", "jsonl", stdin="\n".join(lines), status=1)
    assert [record["text"] for record in records(done)] == [*texts[:4], "", texts[4]]
    assert records(done)[-1]["frames"][0]["origin"] == "predicted"


def test_parse_has_a_view_for_people_that_obeys_no_markup(cli):
    shown = cli("parse", "-", stdin="Acme hired Ada Moreno. [bold]Hi\x1b[2J there.").stdout
    assert "Employee  Ada Moreno" in shown
    assert "[bold]Hi" in shown
    assert "\x1b" not in shown


def test_what_parse_writes_builds_the_graph_that_its_input_does(cli, root, tmp_path):
    news = root / "examples" / "news.it.jsonl"
    (tmp_path / "parsed.jsonl").write_text(cli("parse", news, "--format", "jsonl").stdout)
    direct, replayed = KnowledgeBase(tmp_path / "a"), KnowledgeBase(tmp_path / "b")
    direct.build(news)
    replayed.build(tmp_path / "parsed.jsonl")
    assert set(replayed.graph()) == set(direct.graph())


def test_query_prints_a_table_csv_and_w3c_json(cli, examples_kb, tmp_path):
    sparql = 'SELECT * { VALUES (?a ?b ?c) { ("=Sum Ltd" -5 frame:Hiring) } }'
    (tmp_path / "q.rq").write_text(sparql, encoding="utf-8-sig")
    query = ["query", "--kb", examples_kb.folder]
    assert cli(*query, sparql).stdout.split()[-4:] == ["=Sum", "Ltd", "-5", "frame:Hiring"]
    table = list(csv.reader(io.StringIO(cli(*query, tmp_path / "q.rq", "--format", "csv").stdout)))
    assert table[1] == ["'=Sum Ltd", "-5", "https://framekb.example/frame/Hiring"]
    [answer] = records(cli(*query, "-", "--format", "json", stdin=sparql))
    assert answer["results"]["bindings"][0]["a"] == {"type": "literal", "value": "=Sum Ltd"}
    assert "line 1, column" in cli(*query, "SELECT * { ?s }", status=2).stderr


def test_mentions_can_be_filtered(cli, examples_kb):
    options = ["--entity", "whitcombe", "--type", "PER", "--format", "jsonl"]
    found = records(cli("mentions", "--kb", examples_kb.folder, *options))
    assert {"Nora Whitcombe", "Whitcombe"} <= {mention["text"] for mention in found}
    assert all("Whitcombe" in mention["name"] for mention in found)


def test_export_writes_to_standard_output(cli, examples_kb):
    done = cli("export", "--kb", examples_kb.folder, "--format", "ntriples")
    assert done.stdout.count("\n") == len(examples_kb.graph())
