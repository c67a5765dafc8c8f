"""An erased person is in no file, others are as they were, and nothing brings them back."""

import json
import re
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from urllib.parse import unquote

import pyoxigraph
import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.kb.erasure import files
from framekb.kb.store import BusyError, open_store
from framekb.ontology.names import fold

ZELDA = {
    "id": "quarrendon-profile",
    "title": "Quarrendon at fifty",
    "url": "https://news.example/2021/zelda%20quarrendon",
    "text": "Zelda Quarrendon was born in Leeds. She has a rare illness 🤒. "
    "Quarrendon works for Acme Corp. Bo Lind was born in Oslo.",
}
ARTICLES = [
    ZELDA,
    {"id": "both", "text": "Zelda Quarrendon and Ivo Marsh work for Bolt Ltd. Rain fell all day."},
    {"id": "hired", "text": "Zelda Quarrendon married Tom Ekwall. Ekwall was born in Malmö."},
    {"id": "caption", "title": "ZELDA QUARRENDON'S VIEW", "text": "Una Pike was born in Bath."},
    {
        "id": "pulled-ZeldaQuarrendon",
        "text": "Zelda Quarrendon stole a car. Eva Ros lives in Rome.",
    },
    {"id": "elder", "text": "John Askwold was born in 1941. John Askwold works for Orbit Ltd."},
    {"id": "younger", "text": "John Askwold was born in 1988. John Askwold works for Kiln Ltd."},
    {
        "id": "family",
        "text": "Mira Tolhurst was born in York. Paul Tolhurst was born in Hull. "
        "Paul Tolhurst works for Kiln Ltd.",
    },
    {
        "id": "cs",
        "lang": "cs",
        "url": "https://zpravy.example/rozhovor-s-bohuslavem-drahokoupilem",
        "text": "Bohuslav Drahokoupil se narodil v Brně. Firma propustila Bohuslava Drahokoupila. "
        "Drahokoupilův dům shořel. Soud Drahokoupilovi nevěřil. Jana Malá se narodila v Praze.",
    },
    {
        "id": "ko",
        "lang": "ko",
        "title": "[단독]배우남궁도현, 결혼",
        "url": "https://news.example/%EB%82%A8%EA%B6%81%EB%8F%84%ED%98%84",
        "text": "배우 남궁도현은 부산에서 태어났다. 회사는 남궁도현에게 상을 주었다. "
        "김민수는 서울에서 태어났다.",
    },
]
AUTHORITY = [
    {"id": "p1", "name": "Zelda Quarrendon", "type": "PER", "aliases": ["Z. Quarrendon"]},
    {"id": "p2", "name": "Tom Ekwall", "type": "PER", "description": "Zelda Quarrendon's husband"},
]


def holding(folder, name):
    """The files that have `name`: in their bytes, in a packed cell, or in a triple."""

    def has(raw):
        text = raw.decode(errors="ignore")
        words = re.findall(r"[\w%]{3,}", text)
        return any(fold(name) in fold(unquote(word)) for word in set(words))

    found = {path.name for path in folder.rglob("*") if path.is_file() and has(path.read_bytes())}
    for path in folder.glob("*.sqlite"):
        with closing(sqlite3.connect(path)) as db:
            for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'"):
                for cell in (
                    cell for row in db.execute(f'SELECT * FROM "{table}"') for cell in row
                ):
                    with suppress(zlib.error, TypeError):
                        found |= {f"{path.name}: {table}"} if has(zlib.decompress(cell)) else set()
    for snapshot in folder.glob("graph/*"):
        triples = pyoxigraph.Store.read_only(str(snapshot))
        texts = (q.object.value for q in triples if isinstance(q.object, pyoxigraph.Literal))
        found |= {snapshot.name} if has(" ".join(texts).encode()) else set()
    return found


def facts(kb):
    return {(fact.subject.name, fact.relation, fact.object.name) for fact in kb.facts()}


def fact(kb, subject, relation):
    return next(own for own in kb.facts(entity=subject, relation=relation))


def copy_of(kb, folder):
    return KnowledgeBase(shutil.copytree(kb.folder, folder), lambda notice: None)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("erasure")
    (folder / "people.jsonl").write_text("\n".join(map(json.dumps, AUTHORITY)))
    kb = KnowledgeBase(folder / "kb")
    kb.add(ARTICLES, authority=folder / "people.jsonl")
    kb.approve(fact(kb, "Zelda Quarrendon", "born_in").id, why="Quarrendon's passport")
    kb.approve(fact(kb, "Bo Lind", "born_in").id, why="As Zelda Quarrendon told us")
    kb.reject(fact(kb, "Ivo Marsh", "works_for").id)
    kb.add_fact("Zelda Quarrendon", "born_on", "1971")
    kb.add_fact("Bo Lind", "works_for", "Acme Corp")
    kb.rename("Zelda Quarrendon", "Zelda M. Quarrendon")
    kb.fix_frame(ZELDA["id"], re.search("illness", ZELDA["text"]).span(), "Medical_conditions")
    kb.retract("pulled-ZeldaQuarrendon")
    kb.query("ASK { ?s ?p ?o }")  # a second snapshot
    kb.publish(f"sqlite:///{folder / 'copy'}.db")
    return kb


@pytest.fixture(scope="module")
def erased(whole):
    kb = copy_of(whole, whole.folder.with_name("erased"))
    with open_store(kb.folder):  # the desk, whose connection keeps the write-ahead log in being
        kb.erase("Zelda Quarrendon", by="legal", why="Ms Quarrendon's request 114")
        assert holding(kb.folder, "Quarrendon") == set()
    return kb


@pytest.fixture
def kb(whole, tmp_path):
    return copy_of(whole, tmp_path / "kb")


def test_the_preview_shows_what_would_go_and_changes_nothing(whole):
    preview = whole.erase_preview("Zelda Quarrendon")
    assert {(own.id, own.sentences) for own in preview.articles} == {
        ("quarrendon-profile", 3),
        ("both", 1),
        ("hired", 1),
        ("caption", 0),
        ("pulled-ZeldaQuarrendon", 1),
    }
    assert {own.relation for own in preview.facts} >= {"born_in", "born_on", "works_for"}
    assert [own.kind for own in preview.decisions] == ["fix_frame", "rename", "add", "approve"]
    assert "Backups" in preview.warning
    found = holding(whole.folder, "Quarrendon")
    assert {"framekb.sqlite", "framekb.sqlite: contents", "authority.sqlite"} <= found


def test_others_facts_sentences_and_offsets_stay(whole, erased):
    assert holding(erased.folder, "Zelda") == holding(erased.folder, "illness") == set()
    assert facts(erased) == {own for own in facts(whole) if "Quarrendon" not in str(own)}
    [evidence] = fact(erased, "Bo Lind", "born_in").evidence
    text = erased.article(evidence.article).text
    assert text[slice(*evidence.subject_span)] == "Bo Lind"
    assert len(text) == len(ZELDA["text"])
    assert text.replace("█", "").strip() == "Bo Lind was born in Oslo."


def test_the_log_shows_the_erasure_and_keeps_others_decisions(erased):
    log = list(erased.decisions())
    [erasure] = [own for own in log if own.kind == "erase"]
    assert (erasure.by, erasure.why) == ("legal", "Ms ██████████'s request 114")
    in_force = [own.kind for own in log if own.state == "in force" and own.kind != "undo"]
    assert in_force == ["erase", "retract", "add", "reject", "approve"]
    assert fact(erased, "Bo Lind", "born_in").approved
    with pytest.raises(FramekbError, match="cannot be undone"):
        erased.undo(erasure.id)


def test_what_editors_took_out_about_others_does_not_come_back(tmp_path):
    kb = KnowledgeBase(tmp_path / "kb")
    text = "Eva Ros, who lives in Rome, killed Tom Ekwall and married Zelda Quarrendon."
    story = {"id": "1", "lang": "en", "text": f"{text} Ivo Marsh works for Bolt Ltd."}
    kb.add([story])
    kb.fix_frame("1", "killed", None)
    kb.edit_fact(fact(kb, "Ivo Marsh", "works_for").id, subject="Zelda Quarrendon")
    kb.undo(kb.rename("Zelda Quarrendon", "Zelda Brevik").id, why="Brevik was her first husband")
    kb.erase("Zelda Quarrendon")
    assert facts(kb) == {("Eva Ros", "lives_in", "Rome")}
    assert holding(kb.folder, "Quarrendon") == holding(kb.folder, "Brevik") == set()
    kb.add([], frames="news")
    assert facts(kb) == {("Eva Ros", "lives_in", "Rome")}
    assert kb.add([story | {"title": "Resent"}]).replaced == 1
    assert facts(kb) == {("Eva Ros", "lives_in", "Rome")}


def test_what_only_an_editor_named_after_them_goes(kb):
    for name in ("Quarrendon Trust", "Zelda Quarrendon Foundation"):
        kb.add_fact("Bo Lind", "works_for", f"new:{name}")
    kb.add_fact("Mira Tolhurst", "works_for", "new:Tolhurst Vineyards")
    kb.add_fact("Paul Tolhurst", "works_for", "new:Tolhurst Garage")
    along = {own.name for own in kb.erase("Zelda Quarrendon").erased.along}
    assert along == {"Quarrendon Trust", "Zelda Quarrendon Foundation"}
    kb.erase("Mira Tolhurst")
    assert holding(kb.folder, "Quarrendon") == holding(kb.folder, "Vineyards") == set()
    assert ("Paul Tolhurst", "works_for", "Tolhurst Garage") in facts(kb)


def test_a_stopped_builds_inbox_is_not_backed_up_and_keeps_no_erased_name(kb, tmp_path):
    def stop_building():
        def stop(done, total):
            if total:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            kb.build(path, progress=stop)

    story = {"id": "late", "lang": "en", "text": "Zelda Quarrendon left. Al Kerr lives in Ayr."}
    (path := tmp_path / "late.jsonl").write_text(json.dumps(story))
    stop_building()
    assert "inbox.sqlite: items" in holding(kb.folder, "Quarrendon")
    copy = KnowledgeBase(kb.backup(tmp_path / "copy").folder)
    assert (facts(copy), holding(copy.folder, "Kerr")) == (facts(kb), set())
    kb.erase("Zelda Quarrendon")
    assert holding(kb.folder, "Quarrendon") == set()
    stop_building()
    assert holding(kb.folder, "Quarrendon") == set()
    assert kb.build(path).added == 1
    assert kb.article("late").text.replace("█", "").strip() == "Al Kerr lives in Ayr."


@pytest.mark.slow
def test_nothing_brings_them_back(whole, erased, tmp_path):
    kb, authority = copy_of(erased, tmp_path / "kb"), tmp_path / "people.jsonl"
    shutil.copy(whole.folder.with_name("people.jsonl"), authority)
    assert kb.add(ARTICLES, authority=authority).unchanged == len(ARTICLES)
    for decision in kb.decisions("in force"):
        if decision.kind in ("retract", "reject"):
            kb.undo(decision.id)
    assert ("Ivo Marsh", "works_for", "Bolt Ltd") in {
        (s, r, o.rstrip(".")) for s, r, o in facts(kb)
    }
    assert kb.article("both").text.startswith("████████████████ and Ivo Marsh")
    before, during = facts(kb), set()
    later = [
        {**ZELDA, "text": f"Update. {ZELDA['text']}"},
        {"id": "quarrendon-2", "text": "Zelda Quarrendon died. She was ill. Al Kerr lives in Ayr."},
        {"id": "surname", "text": "Police questioned Quarrendon on Monday."},
    ]
    done = kb.add(
        later, frames="news", progress=lambda *_: during.update(holding(kb.folder, "Quarrendon"))
    )
    assert (done.added, done.replaced) == (2, 1)
    assert before <= facts(kb) <= {*before, ("Al Kerr", "lives_in", "Ayr")}
    assert during == holding(kb.folder, "Quarrendon") == holding(kb.folder, "illness") == set()

    with open_store(kb.folder) as store:
        store.db.execute("UPDATE articles SET model = 'older' WHERE id IN ('both', 'hired')")
    before = facts(kb)
    assert kb.add([], reparse=True).parsed_again == 2
    assert not [own for own in kb.mentions() if "█" in str(own)]
    assert facts(kb) <= before


def test_a_published_copy_loses_them_at_the_next_publish(whole, erased, tmp_path):
    shutil.copy(whole.folder.with_name("copy.db"), tmp_path / "copy.sqlite")
    assert holding(tmp_path, "Quarrendon")
    assert erased.publish(f"sqlite:///{tmp_path / 'copy.sqlite'}").full
    assert holding(tmp_path, "Quarrendon") == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "word", "article", "left"),
    [
        ("Bohuslav Drahokoupil", "drahokoupil", "cs", "Jana Malá se narodila v Praze."),
        ("남궁도현", "남궁도현", "ko", "김민수는 서울에서 태어났다."),
    ],
)
def test_inflected_names_go(kb, name, word, article, left):
    kb.erase(name)
    assert holding(kb.folder, word) == set()
    assert kb.article(article).text.replace("█", "").strip() == left


@pytest.mark.slow
def test_a_respelling_goes_with_the_name_in_brackets(erased, tmp_path):
    kb = copy_of(erased, tmp_path / "kb")
    text = "Rakstniece Zelda Kvorendona (Zelda Quarrendon) dzimusi Līdsā. Kvorendona dzīvo Rīgā."
    kb.add([{"id": "lv", "lang": "lv", "text": text}])
    assert holding(kb.folder, "Kvorendon") == holding(kb.folder, "Quarrendon") == set()


@pytest.mark.slow
def test_a_namesake_stays_now_and_later(kb):
    with pytest.raises(FramekbError, match="give an id"):
        kb.erase("John Askwold")
    elder = next(kb.facts(article="elder", relation="born_on")).subject.id
    assert [own.name for own in kb.erase(elder).erased.others] == ["John Askwold"]
    assert kb.erase("John Askwold").erased is None
    texts = {
        "he": "John Askwold was born in 1941.",
        "namesake": "John Askwold works for Kiln Ltd.",
        "third": "John Askwold was born in 2001.",
    }
    kb.add([{"id": id_, "text": text} for id_, text in texts.items()])
    named = {own for own in (*texts, "elder", "younger") if "Askwold" in kb.article(own).text}
    assert named == {"younger", "namesake", "third"}


@pytest.mark.slow
def test_a_relative_stays_and_a_stopped_erasure_is_finished_by_the_next_write(kb, monkeypatch):
    def stop(store):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(files, "_clear_indexes", stop)
        kb.erase("Mira Tolhurst")
    assert holding(kb.folder, "Mira")
    kb.add([{"id": "son", "text": "Paul Tolhurst lives in Hull. Tolhurst founded Weir Ltd."}])
    assert holding(kb.folder, "Mira") == set()
    assert {own.relation for own in kb.facts(entity="Paul Tolhurst")} >= {"born_in", "works_for"}
    assert "█" not in kb.article("son").text


@pytest.mark.parametrize(
    ("name", "message"),
    [("Tolhurst", "give an id"), ("Zelda Quarendon", "give an id"), ("Xyzzy Qq", "no person")],
)
def test_only_one_persons_whole_name_is_taken(whole, name, message):
    with pytest.raises(FramekbError, match=message):
        whole.erase_preview(name)


def test_it_does_not_run_during_a_build(kb, monkeypatch):
    monkeypatch.setattr("framekb.kb.erasure.erasing._WAIT", 0)
    with open_store(kb.folder) as store, store.writing(), pytest.raises(BusyError):
        kb.erase("Mira Tolhurst")


@pytest.mark.slow
def test_the_command_changes_nothing_unless_confirmed(kb, cli):
    asked = cli("erase", "--kb", kb.folder, "Mira Tolhurst", status=1)
    assert "Paul Tolhurst" in asked.stdout
    assert "Backups" in asked.stdout
    assert "Nothing was changed" in asked.stderr
    assert "Mira" in kb.article("family").text


def test_a_backup_during_a_build_is_a_knowledge_base(kb, tmp_path):
    with open_store(kb.folder) as store, store.writing(), store.transaction():
        store.db.execute("DELETE FROM decisions")  # not committed, and so not copied
        made = kb.backup(tmp_path / "backups" / "monday")
        store.db.rollback()
    copy = KnowledgeBase(made.folder)
    assert (made.articles, facts(copy)) == (len(ARTICLES) - 1, facts(kb))
    assert list(copy.decisions()) == list(kb.decisions())
    assert copy.query("ASK { ?e rdfs:label 'Bo Lind' }")
    assert (copy.folder / "authority.sqlite").is_file()
    assert [path.name for path in (tmp_path / "backups").iterdir()] == ["monday"]


def test_a_backup_overwrites_nothing_and_leaves_nothing_if_it_fails(kb, tmp_path):
    (taken := tmp_path / "taken").write_text("mine")
    for target, message in ((taken, "left as it is"), (kb.folder / "copy", "inside")):
        with pytest.raises(FramekbError, match=message):
            kb.backup(target)
    (kb.folder / "authority.sqlite").write_text("damaged" * 100)
    with pytest.raises(FramekbError, match="no backup was made"):
        kb.backup(tmp_path / "new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kb", "taken"]
    assert taken.read_text() == "mine"
