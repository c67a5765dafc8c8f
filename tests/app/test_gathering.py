"""What a build does with its input before it parses, and what it need not do again."""

import json
import os

import pytest

from framekb import Article
from framekb.cli.progress import ProgressLines
from framekb.pipeline.formats import files
from framekb.pipeline.parser.engine import Engine
from framekb.pipeline.parser.intake import Intake


def write(path, *texts, tail=""):
    lines = (json.dumps({"id": id_, "text": text, "lang": "en"}) + "\n" for id_, text in texts)
    path.write_text("".join(lines) + tail)
    return path


def stop(done, total):
    raise KeyboardInterrupt


@pytest.fixture
def read(monkeypatch):
    """The names of the files that builds have read."""
    names, read_file = [], files.read_file

    def noting(path, report):
        names.append(path.name)
        return read_file(path, report)

    monkeypatch.setattr(files, "read_file", noting)
    return names


def test_a_stopped_build_reads_only_what_has_changed_and_says_the_same(kb, notices, read, tmp_path):
    paths = [
        write(tmp_path / "a.jsonl", ("ada", "Ada ran."), tail="{broken\n"),
        write(tmp_path / "b.jsonl", ("bo", "Bo ran.")),
        write(tmp_path / "c.jsonl", ("cy", "Cy ran.")),
    ]
    with pytest.raises(KeyboardInterrupt):
        kb.build(paths, progress=stop)
    write(paths[1], ("bo", "Bo swam."))
    summary = kb.build(paths[:2])
    assert read == ["a.jsonl", "b.jsonl", "c.jsonl", "b.jsonl"]
    assert (summary.added, summary.skipped, kb.article("bo").text) == (2, 1, "Bo swam.")
    assert len(notices) == 2
    assert notices[0] == notices[1]
    assert not list(kb.folder.glob("inbox*"))


@pytest.mark.parametrize("change", ["language", "damage", "store"])
def test_a_file_is_read_again_if_what_was_kept_will_not_do(kb, read, tmp_path, change):
    path = write(tmp_path / "a.jsonl", ("ada", "Ada ran."), ("bo", "Bo ran."))
    kb.add({"id": "ada", "text": "Ada ran.", "lang": "en"})
    with pytest.raises(KeyboardInterrupt):
        kb.build(path, progress=stop)
    inbox = kb.folder / "inbox.sqlite"
    kept = inbox.read_bytes()
    if change == "store":
        kb.add({"id": "ada", "text": "Ada swam.", "lang": "en"})
    inbox.write_bytes(os.urandom(9000) if change == "damage" else kept)
    kb.build(path, lang="cs" if change == "language" else "")
    assert read == ["a.jsonl"] * 2
    assert [kb.article(own).text for own in ("ada", "bo")] == ["Ada ran.", "Bo ran."]


def test_an_id_that_comes_twice_with_other_text_is_reported(kb, notices, tmp_path):
    first = write(tmp_path / "a.jsonl", ("x-7", "Ada ran."), ("x-8", "Bo ran."))
    second = write(tmp_path / "b.jsonl", ("x-7", "Ada swam."), ("x-8", "Bo ran."))
    assert kb.build([first, second]).added == 2
    assert kb.article("x-7").text == "Ada swam."
    [notice] = notices
    assert f"article x-7: it comes twice in {first} and {second}" in str(notice)


def test_the_latest_version_counts_in_whatever_order_it_comes(kb, notices):
    one, two, three = (Article("w", f"Ada ran {n} miles.", "en", version=n) for n in "123")
    kb.add([one, three, two])
    assert not notices
    assert kb.add(two).replaced == 0
    assert kb.article("w").text == three.text
    assert "a later version is stored" in str(notices[0])
    assert kb.add(Article("w", three.text, "en", version="4")).unchanged == 1


def test_a_late_version_replaces_no_story_that_has_gone_back_to_its_first_text(kb):
    for version, text in [("1", "Ada ran."), ("3", "Ada ran."), ("2", "Ada fell.")]:
        kb.add(Article("w", text, "en", version=version))
    assert kb.article("w").text == "Ada ran."


def test_a_retraction_keeps_earlier_versions_out_and_lets_a_later_one_in(kb):
    one, two, three = (Article("w", f"Ada ran {n} miles.", "en", version=n) for n in "123")
    kb.add(two)
    kb.retract("w")
    assert (kb.add(one).added, kb.add(three).added) == (0, 1)


def test_a_bug_that_one_file_or_article_brings_out_costs_only_that(
    kb, notices, tmp_path, monkeypatch
):
    read_file, admit = files.read_file, Intake.admit

    def reader(path, report):
        yield from read_file(path, report)
        assert path.name != "odd.jsonl"

    monkeypatch.setattr(files, "read_file", reader)
    monkeypatch.setattr(Intake, "admit", lambda own, a: 1 / len(a.id[1:]) and admit(own, a))
    write(tmp_path / "odd.jsonl", ("lost", "Ada ran."))
    write(tmp_path / "rest.jsonl", ("bo", "Bo ran."), ("x", "Cy ran."), ("di", "Di ran."))
    summary = kb.build(tmp_path)
    assert (summary.added, summary.skipped) == (2, 2)
    assert "odd.jsonl: reading failed (AssertionError" in str(notices[0])
    assert "article x: parsing failed (ZeroDivisionError" in str(notices[1])

    monkeypatch.setattr(Engine, "_start", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):  # A fault with all is not that of any.
        kb.add(["Ed ran.", "Flo ran."])


def test_reading_is_counted_before_the_total_is_known(kb):
    calls = []

    def note(done, total):
        calls.append((done, total))
        if total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kb.add((f"Ada ran {n} miles." for n in range(2500)), progress=note)
    assert calls == [(1000, 0), (2000, 0), (0, 2500)]


def test_a_log_gets_a_line_now_and_then_with_the_rate_and_the_time_left(capsys):
    now = 0
    progress = ProgressLines("articles", lambda: now)
    for now in range(1, 21):
        progress(now * 5000, 0)
    for now in range(20, 20 + 3600):
        progress((now - 20) * 20, 1_000_000)
    lines = capsys.readouterr().err.splitlines()
    assert lines[:2] == [
        "75,000 articles read, 5,000.0 a second",
        "300 of 1,000,000 articles, 20.0 a second, about 13 h 53 min left",
    ]
    assert 10 < len(lines) < 20
