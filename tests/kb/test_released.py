"""A knowledge base that an earlier framekb made opens whole, and can be worked on."""

import json
import lzma
import re
import sqlite3
from contextlib import closing

import pytest

from framekb.kb.store import DATABASE, VERSION, open_store

from .released import ERASED, FOLDER, NEWS, RETRACTED, contents

VERSIONS = range(1, VERSION + 1)


def restore(kb, version):
    kb.folder.mkdir()
    packed = (FOLDER / f"{version}.sqlite.xz").read_bytes()
    (kb.folder / DATABASE).write_bytes(lzma.decompress(packed))


def schema(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        rows = db.execute("SELECT sql FROM sqlite_schema WHERE sql NOTNULL")
        return {" ".join(re.sub("--.*", "", sql).split()) for (sql,) in rows}


def test_the_schema_changes_only_with_the_format_s_version(kb, tmp_path):
    restore(kb, VERSION)
    with open_store(tmp_path / "new", create=True) as new:
        assert schema(new.folder) == schema(kb.folder), "see tests/kb/released.py"


@pytest.mark.slow
@pytest.mark.parametrize("version", VERSIONS)
def test_it_opens_whole_and_takes_articles_and_decisions(kb, rows, version):
    restore(kb, version)
    assert contents(kb) == json.loads((FOLDER / f"{version}.json").read_text("utf-8"))
    assert rows(kb, "SELECT ?n { [ rdfs:label ?n ; skos:closeMatch wd:Q42 ] }") == [
        ("Ondaviva Srl",)
    ]
    assert kb.search("ondav")[0].name == "Ondaviva Srl"
    assert "said" not in {own.words for own in kb.annotated("en-ferry-order").frames}

    again = kb.build(NEWS)
    assert (again.added, again.replaced) == (0, 0)
    kb.add([f"{ERASED} ran.", "Acme Ltd hired Oto Lind. Nuribada Shipping is based in Busan."])
    assert not kb.search(ERASED)
    assert not list(kb.facts(entity="Nuribada Shipping", relation="based_in"))
    assert {own.relation for own in kb.facts(entity="Oto Lind")} == {"spouse_of", "works_for"}

    for decision in list(kb.decisions()):
        if decision.state != "undone" and decision.kind not in ("undo", "erase"):
            kb.undo(decision.id)
    assert list(kb.facts(article=RETRACTED))
    assert list(kb.facts(entity="Nuribada Shipping", relation="based_in"))
    assert kb.entity("Ventmala Institute").id != kb.entity("Aldermoor Foundation").id
