import json
import lzma
import shutil

import pytest

import framekb
from framekb.api import loading
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.folder import FILES, LABELS, MANIFEST, SHIPPED

HIRED = "Acme hired Ada Moreno."
STORIES = [{"id": "a", "text": HIRED}, {"id": "b", "text": "Bolt hired Leo Brandt.", "lang": "en"}]
OLD = Parser().name


@pytest.fixture(scope="module")
def newer(tmp_path_factory):
    """The shipped weights under other labels: Hiring is Taking_on, and a person is a place."""
    folder = tmp_path_factory.mktemp("newer")
    for name in set(FILES) - {LABELS}:
        (folder / name).symlink_to(SHIPPED / name)
    labels = lzma.decompress((SHIPPED / LABELS).read_bytes())
    labels = labels.replace(b'"Hiring"', b'"Taking_on"').replace(b'-PER"', b'-LOC"')
    manifest = json.loads((SHIPPED / MANIFEST).read_text()) | {"name": "newer"}
    manifest["sizes"][LABELS] = (folder / LABELS).write_bytes(lzma.compress(labels, preset=0))
    (folder / MANIFEST).write_text(json.dumps(manifest))
    return folder


def frames(kb, article):
    return [instance.frame for s in kb.article(article).sentences for instance in s.frames]


def test_a_model_is_remembered_and_old_articles_wait_for_reparse(kb, newer, notices):
    kb.add(STORIES[0])
    assert kb.add(STORIES[0], model=newer).unchanged == 1
    assert "another model parsed: 1; --reparse" in str(notices[0])
    kb.add(STORIES[1])
    assert (frames(kb, "a"), frames(kb, "b")) == (["Hiring"], ["Taking_on"])
    assert (kb.status().models, kb.status().model_folder) == ({OLD: 1, "newer": 1}, str(newer))

    done = kb.add(STORIES, reparse=True)
    assert (done.parsed_again, done.unchanged, done.replaced) == (1, 1, 0)
    assert frames(kb, "a") == ["Taking_on"]
    assert not kb.query("ASK { ?i a frame:Hiring }")
    assert kb.add(STORIES).unchanged == 2


def test_reparsing_gives_what_a_new_build_does_and_keeps_a_corpus_s_own(kb, newer, tmp_path):
    own = {"frame": "Hiring", "target": [[5, 10]], "origin": "projected"}
    name = {"span": [11, 21], "type": "PER", "confidence": 0.9}
    lines = [
        {"id": "named", "text": HIRED, "frames": [own], "entities": [name]},
        {"id": "unnamed", "text": HIRED, "frames": [own | {"origin": "predicted"}]},
        {"id": "frameless", "text": HIRED, "frames": []},
        {"id": "names alone", "text": HIRED, "entities": [name]},
        *STORIES,
    ]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    kb.build(tmp_path / "in.jsonl")
    assert kb.build([], model=newer, reparse=True).parsed_again == 6

    fresh = framekb.KnowledgeBase(tmp_path / "fresh")
    fresh.build(tmp_path / "in.jsonl", model=newer)
    ids = [line["id"] for line in lines]
    assert list(map(kb.article, ids)) == list(map(fresh.article, ids))
    assert [frames(kb, id_) for id_ in ids[:4]] == [["Hiring"], ["Hiring"], [], ["Taking_on"]]
    assert [kb.article(id_).sentences[0].names[-1].type for id_ in ids[:2]] == ["PER", "LOC"]
    assert [name.type for name in kb.article("names alone").sentences[0].names] == ["PER"]


@pytest.mark.slow
def test_a_stopped_reparse_goes_on_where_it_was(kb, newer, cli, monkeypatch):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    kb.add(STORIES)
    monkeypatch.setattr(loading, "ARTICLES_A_TRANSACTION", 1)
    with pytest.raises(KeyboardInterrupt):
        kb.build([], model=newer, reparse=True, progress=stop)
    assert "newer 1" in cli("status", "--kb", kb.folder).stdout
    assert "1 parsed again" in cli("build", "--kb", kb.folder, "--reparse").stderr
    assert kb.status().models == {"newer": 2}
    assert not kb.query("ASK { ?i a frame:Hiring }")


def test_a_remembered_model_that_has_gone_is_an_error_with_a_way_out(kb, newer, tmp_path):
    moved = shutil.copytree(newer, tmp_path / "model", symlinks=True)
    kb.add([], model=moved)
    shutil.rmtree(moved)
    with pytest.raises(framekb.FramekbError, match=r"model, which is gone.*--model shipped"):
        kb.add(STORIES)
    assert kb.status().articles == 0
    kb.add(STORIES[0], model="shipped")
    kb.add(STORIES[1])
    assert kb.status().models == {OLD: 2}
