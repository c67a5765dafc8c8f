"""What publishing leaves alone, and how it fails."""

import json
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.kb.publishing import loading
from framekb.kb.publishing.loading import Loader

SQLITE = pytest.mark.parametrize("new_copy", ["sqlite"], indirect=True)
POSTGRESQL = pytest.mark.parametrize("new_copy", ["postgresql"], indirect=True)
IDENTIFIERS = "SELECT identifier FROM framekb_articles"


def after(monkeypatch, method, action):
    """Do `action` the first time that the loader has done `method`, within its transaction."""
    original = getattr(Loader, method)

    def followed(*arguments):
        monkeypatch.setattr(Loader, method, original)
        original(*arguments)
        action()

    monkeypatch.setattr(Loader, method, followed)


def test_a_table_of_the_same_name_is_refused_and_a_prefix_avoids_it(desk, copy):
    copy.sql("CREATE TABLE articles (id TEXT PRIMARY KEY)")
    copy.sql("INSERT INTO articles VALUES ('mine')")
    copy.sql("CREATE VIEW named_facts AS SELECT * FROM articles")
    with pytest.raises(FramekbError, match=r"already has articles, named_facts.*--prefix"):
        desk.publish(copy.url, prefix="", replace=True)
    assert copy.contents() == {"articles": {("mine",)}}

    desk.publish(copy.url, prefix="kb_")
    assert copy.sql("SELECT * FROM named_facts") == [("mine",)]
    assert copy.sql("SELECT * FROM kb_named_facts")


def test_users_views_and_references_survive_a_replacement(desk, copy):
    desk.publish(copy.url)
    copy.sql("CREATE VIEW people AS SELECT id FROM framekb_entities WHERE name = 'Ada Moreno'")
    copy.sql("CREATE TABLE notes (who TEXT REFERENCES framekb_entities ON DELETE CASCADE)")
    copy.sql("INSERT INTO notes SELECT id FROM people")
    whole = copy.contents()
    copy.sql("UPDATE framekb_facts SET sources = 99")

    assert desk.publish(copy.url, replace=True).full
    assert copy.contents() == whole
    assert copy.sql("SELECT * FROM notes") == copy.sql("SELECT * FROM people") != []


@pytest.mark.slow
def test_a_dropped_table_is_made_again_unless_another_has_its_name(desk, copy):
    desk.publish(copy.url)
    whole = copy.contents()
    copy.sql("DROP TABLE framekb_mentions")
    copy.sql("CREATE TABLE framekb_mentions (mine TEXT)")
    with pytest.raises(FramekbError, match="already has framekb_mentions,"):
        desk.publish(copy.url)

    copy.sql("DROP TABLE framekb_mentions")
    assert desk.publish(copy.url).full
    assert copy.contents() == whole


@pytest.mark.slow
def test_another_knowledge_base_needs_replace_and_a_backup_does_not(desk, kb, copy, tmp_path):
    desk.publish(copy.url)
    backup, whole = shutil.copytree(desk.folder, tmp_path / "backup"), copy.contents()
    desk.retract("hired")
    desk.publish(copy.url)
    assert KnowledgeBase(backup).publish(copy.url).full
    assert copy.contents() == whole

    kb.add([{"id": "other", "text": "Mira Okafor lives in Lagos."}], lang="en", workers=1)
    with pytest.raises(FramekbError, match=r"another knowledge base.*--replace"):
        kb.publish(copy.url)
    assert copy.contents() == whole
    kb.publish(copy.url, replace=True)
    assert copy.column(IDENTIFIERS) == ["other"]


@pytest.mark.slow
def test_a_second_publisher_waits_and_sends_only_what_is_newer(desk, copy, monkeypatch):
    with ThreadPoolExecutor() as pool:
        second, finished = [], threading.Event()

        def overlap():
            second.append(pool.submit(desk.publish, copy.url))
            second[0].add_done_callback(lambda _: finished.set())
            desk.retract("hired")
            assert not finished.wait(0.2)

        after(monkeypatch, "fill", overlap)
        assert desk.publish(copy.url).full
        assert not second[0].result().full
    assert copy.column(IDENTIFIERS) == ["denied", "killing", "storm", "unnamed"]


def test_an_interrupted_first_publication_leaves_nothing(desk, copy, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    after(monkeypatch, "fill", interrupt)
    with pytest.raises(KeyboardInterrupt):
        desk.publish(copy.url)
    assert copy.contents() == {}


@pytest.mark.server
@POSTGRESQL
@pytest.mark.parametrize("moment", ["between batches", "before the commit"])
def test_a_server_that_dies_halfway(desk, postgres, new_copy, monkeypatch, moment):
    copy, fresh = new_copy(), new_copy()
    [killing] = desk.publish(copy.url).held_back
    whole = copy.contents()
    desk.retract("hired")
    desk.approve(killing)
    storable = loading.storable

    def crashing(row):
        if "killed" in row and row[0] == killing:
            postgres.crash()
        return storable(row)

    with monkeypatch.context() as patch:
        if moment == "between batches":
            patch.setattr(loading, "BATCH", 1)
            patch.setattr(loading, "storable", crashing)
        else:
            after(patch, "merge", postgres.crash)
        with pytest.raises(FramekbError, match=r"cannot publish to postgresql://.*run this again"):
            desk.publish(copy.url)
    try:
        with pytest.raises(FramekbError, match="Connection refused"):
            desk.publish(copy.url)
    finally:
        postgres.start()

    assert copy.contents() == whole
    assert not desk.publish(copy.url).full
    desk.publish(fresh.url)
    assert copy.contents() == fresh.contents() != whole


@pytest.mark.server
def test_a_server_that_refuses_is_quoted_without_the_password(desk, postgres, cli, monkeypatch):
    with pytest.raises(FramekbError, match="read-only transaction"):
        desk.publish(f"{postgres.url}?options=-cdefault_transaction_read_only=on")
    monkeypatch.setenv("PGPASSWORD", "hunter2")
    url = postgres.url.replace("desk@", "hunter2@")
    said = cli("publish", "--kb", desk.folder, url, status=2).stderr
    assert "password authentication failed" in said
    assert "hunter2" not in said


@pytest.mark.parametrize(
    ("url", "remedy"),
    [
        ("postgresql://desk:hunter2@127.0.0.1:1/news", "PGPASSWORD"),
        ("postgresql://desk:hunter2/@x@127.0.0.1:1/news", "PGPASSWORD"),
        ("postgresql://127.0.0.1:1/news?password=hunter2", "PGPASSWORD"),
        ("postgresql://desk:hunter2", "not a URL"),
        ("host=127.0.0.1 password=hunter2", "not a URL"),
        ("mysql://127.0.0.1:1/news", "cannot publish to mysql"),
        ("sqlite://", "name a file"),
        ("sqlite:///{kb}/framekb.sqlite", "inside the knowledge base"),
        ("sqlite:///{kb}-missing/news.db", "unable to open"),
    ],
)
def test_bad_addresses(built_desk, url, remedy):
    with pytest.raises(FramekbError, match=remedy) as raised:
        KnowledgeBase(built_desk).publish(url.format(kb=built_desk))
    assert "hunter2" not in str(raised.value)


def test_a_bad_prefix_a_file_of_another_kind_and_a_missing_driver(desk, tmp_path, monkeypatch):
    notes = tmp_path / "notes.txt"
    notes.write_text("Ring the printer.")
    with pytest.raises(FramekbError, match="the prefix cannot be 'a; b'"):
        desk.publish(f"sqlite:///{notes}", prefix="a; b")
    with pytest.raises(FramekbError, match="not a database"):
        desk.publish(f"sqlite:///{notes}")
    assert notes.read_text() == "Ring the printer."

    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(FramekbError, match=r"framekb\[postgresql\]"):
        desk.publish("postgresql://127.0.0.1:1/news")


@pytest.mark.slow
@SQLITE
def test_the_command_counts_what_it_holds_back(desk, copy, cli):
    said = cli("publish", "--kb", desk.folder, copy.url).stdout
    done = json.loads(cli("publish", "--kb", desk.folder, copy.url, "--format", "json").stdout)
    assert said.startswith("Published 5 articles")
    assert f"1 fact with one source and 2 frame instances\n  {done['held_back'][0]}" in said
    assert not done["full"]
