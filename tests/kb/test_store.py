import shutil
import sqlite3
from contextlib import closing

import pytest

from framekb import FramekbError
from framekb.kb.rdf import projector
from framekb.kb.store import DATABASE, open_store

ARTICLES = "SELECT ?id { ?a a schema:Article ; schema:identifier ?id }"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["thesis.txt", DATABASE])
def test_a_folder_that_is_no_knowledge_base_is_left_alone(kb, name):
    kb.folder.mkdir()
    (kb.folder / name).write_text("Four years of work. " * 20)
    before = contents(kb.folder)
    with pytest.raises(FramekbError):
        kb.add("Oto ran.")
    assert contents(kb.folder) == before


def test_asking_makes_no_folder(kb):
    with pytest.raises(FramekbError, match="no knowledge base"):
        kb.query("ASK {}")
    assert not kb.folder.exists()


def test_a_newer_format_is_refused_untouched(kb):
    kb.add("Oto ran.")
    with closing(sqlite3.connect(kb.folder / DATABASE)) as db:
        db.execute("PRAGMA user_version = 99")
    before = contents(kb.folder)
    with pytest.raises(FramekbError, match="version 99"):
        kb.add("Oto won.")
    assert contents(kb.folder) == before


def test_a_second_writer_is_refused_and_readers_go_on(kb, rows):
    kb.add({"id": "1", "text": "Oto ran."})
    with open_store(kb.folder) as store, store.writing():
        with pytest.raises(FramekbError, match="another process"):
            kb.add("Oto won.")
        assert rows(kb, ARTICLES) == [("1",)]


def test_the_incremental_view_equals_one_rebuilt_from_the_store(kb):
    kb.add([{"id": n, "text": f"Acme hired {n} Moreno."} for n in ("Ada", "Eva", "Ida")])
    kb.add({"id": "Eva", "text": "Bolt Motors fired Leo Brandt. He lives in Leeds."})
    kb.add({"id": "Ida", "text": "ADA MORENO was born in Leeds."})
    incremental = set(kb.graph())
    shutil.rmtree(kb.folder / "graph")
    assert set(kb.graph()) == incremental


def test_a_view_that_was_interrupted_is_finished_by_the_next_reader(kb, rows, monkeypatch):
    kb.add({"id": "1", "text": "Oto ran."})

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(projector, "load", interrupt)
        kb.add([{"id": "1", "text": "Oto won."}, {"id": "2", "text": "Eva won."}])
    assert rows(kb, "SELECT ?t { ?s kb:text ?t }") == [("Eva won.",), ("Oto won.",)]
