"""The classical methods, trained on a small corpus of our own and used as a user would."""

import json
import shutil

import pytest
from msgspec.structs import replace

import framekb
from framekb import FramekbError, KnowledgeBase
from framekb.api import cluster_worker
from framekb.api.analysis import Analyst
from framekb.api.parsing import load_parser, load_system
from framekb.api.training import METHODS, fit, train_classical
from framekb.kb.packing import pack, unpack
from framekb.ontology.annotation import ROOT, Element, FrameInstance, Sentence, Word
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.methods.table import method_named

PEOPLE = ("Ada", "Boris", "Clara", "Dario", "Elza", "Filip")
CLAUSE = (("PROPN", 1, "nsubj"), ("VERB", ROOT, "root"), ("NOUN", 1, "obj"))
WITH_A_GOAL = (
    ("PROPN", 1, "nsubj"),
    ("VERB", ROOT, "root"),
    ("ADP", 3, "case"),
    ("NOUN", 1, "obl"),
)
LEMMAS = {"ran": "run", "moored": "moor", "called": "call"}


def annotated(text, tree, frame="", lu="", target=(1,), **roles):
    """`roles` gives each role's first and last word."""
    words, start = [], 0
    for form, tags in zip(text.split(), tree, strict=True):
        words.append(Word((start, start + len(form)), LEMMAS.get(form, form.lower()), *tags))
        start += len(form) + 1
    elements = tuple(
        Element(role, (words[first].span[0], words[last].span[1]))
        for role, (first, last) in roles.items()
    )
    instance = FrameInstance(frame, tuple(words[at].span for at in target), lu, elements)
    return Sentence(text, "en", frames=(instance,) if frame else (), words=tuple(words))


def leading(who):
    roles = {"Leader": (0, 0), "Governed": (2, 2)}
    return annotated(f"{who} ran companies", CLAUSE, "Leadership", "run.v", **roles)


def running(who):
    roles = {"Self_mover": (0, 0), "Goal": (2, 3)}
    return annotated(f"{who} ran to school", WITH_A_GOAL, "Self_motion", "run.v", **roles)


def mooring(who):
    roles = {"Skipper": (0, 0), "Boat": (2, 2)}
    return annotated(f"{who} moored ferries", CLAUSE, "Mooring", "moor.v", **roles)


CORPUS = [make(who) for who in PEOPLE for make in (leading, running, mooring)] + [leading("Gita")]
NEW = [leading("Hana"), running("Hana")]


def said(sentences):
    return [
        (instance.frame, {e.name: sentence.at(e.span) for e in instance.elements})
        for sentence in sentences
        for instance in sentence.frames
    ]


def targets_only(sentences):
    return [
        replace(s, frames=tuple(replace(f, frame="", elements=()) for f in s.frames))
        for s in sentences
    ]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "boats.jsonl"
    articles = (framekb.Article(str(n), s.text, sentences=(s,)) for n, s in enumerate(CORPUS))
    framekb.write_corpus(articles, path)
    return path


@pytest.fixture(scope="module")
def model(corpus):
    train_classical(corpus, corpus.with_name("model"))
    return corpus.with_name("model")


@pytest.mark.parametrize("method", METHODS[2:])
def test_each_method_learns_and_is_the_same_once_saved(method, corpus, tmp_path):
    trained, recipe = train_classical(corpus, tmp_path / "m", method), method_named(method)
    if method.startswith("roles-"):
        questions, given = NEW, "frames"
    else:
        questions, given = targets_only(NEW), "targets"
    found = list(trained.annotate(questions, given))
    gives_roles = recipe.roles or recipe.frames.constructions
    assert said(found) == [(frame, roles if gives_roles else {}) for frame, roles in said(NEW)]
    assert list(load_system(tmp_path / "m").annotate(questions, given)) == found


def test_a_node_of_a_cluster_parses_with_a_classical_model_too(model):
    analyst = Analyst(load_parser(model, 1), Extractor("all"))
    given = [framekb.Article("1", "Hana runs firms.", "en")]
    packed = cluster_worker.work(*cluster_worker.describe(analyst), pack(given))
    here = list(analyst.analyse(given, pytest.fail))
    assert unpack(packed, cluster_worker.Outcome) == cluster_worker.Outcome(here, [])


def test_the_baselines_ignore_the_context():
    questions = targets_only([running(who) for who in PEOPLE * 2])

    def frames(method, seed=0):
        return [f for f, _ in said(fit(method, CORPUS, seed).annotate(questions, "targets"))]

    assert set(frames("most-frequent")) == {"Leadership"}
    assert frames("random") == frames("random") != frames("random", seed=1)
    assert len(set(frames("random"))) > 2


def test_pooling_serves_a_unit_that_has_no_examples():
    # FrameNet lists head.v under both Leadership and Self_motion.
    heading = targets_only([annotated("Hana head to school", WITH_A_GOAL, "?", "head.v")])
    assert said(fit("dependency-svm", CORPUS).annotate(heading, "targets")) == [("Leadership", {})]
    pooled = fit("dependency-pooled", CORPUS)
    assert said(pooled.annotate(heading, "targets")) == [("Self_motion", {})]


def test_a_word_left_bare_in_an_annotated_sentence_teaches_no_frame():
    def with_a_bare_verb(who):
        sentence = running(who)
        nouns = zip(("People", "Locale_by_use"), sentence.words[::3], strict=True)
        return replace(sentence, frames=tuple(FrameInstance(f, (w.span,)) for f, w in nouns))

    system = fit("dependency-tree", [f(who) for who in PEOPLE for f in (leading, with_a_bare_verb)])
    assert said(system.annotate(NEW)) == [("Leadership", {}), ("Locale_by_use", {})]


def test_a_unit_of_several_words_needs_them_all():
    tree = (*CLAUSE, ("ADP", 1, "compound:prt"))
    taught = annotated("Ada called strikes off", tree, "Cancelling", "call off.v", target=(1, 3))
    whole, part = fit("most-frequent", [taught]).annotate(
        [annotated("Hana called talks off", tree), annotated("Hana called friends", CLAUSE)]
    )
    assert [whole.at(span) for span in whole.frames[0].target] == ["called", "off"]
    assert part.frames == ()


def test_an_unknown_unit_gets_no_frame():
    unknown = annotated("Hana glorped ferries", CLAUSE, "?", "glorp.v")
    assert said(fit("classical", CORPUS).annotate([unknown], "targets")) == []


def test_unannotated_elements_teach_nothing():
    bare = [replace(s, frames=(replace(s.frames[0], elements=(), unann=True),)) for s in CORPUS]
    assert said(fit("roles-tree", CORPUS + bare * 2).annotate(NEW, "frames")) == said(NEW)


def test_trees_and_constructions_can_be_read():
    assert "  if cases=to:" in fit("tree-each", CORPUS).lines()
    rule = "then Self_motion [Self_mover: nsubj] [Goal: obl.to] (6 right, 0 wrong)"
    assert any(line.endswith(rule) for line in fit("constructions", CORPUS).lines())


def test_the_folder_names_its_data_and_labels(model):
    card = json.loads((model / "method.json").read_text("utf-8"))
    assert (card["format"], card["method"]) == (1, "classical")
    assert card["data"]["files"] == ["boats.jsonl"]
    assert card["labels"]["Mooring"] == ["Skipper", "Boat"]
    assert load_parser(model, 1).name != load_parser(None, 1).name


def test_parse_takes_frames_from_the_method_and_names_from_the_network(model, notices):
    texts = ["Ada Moreno moored the old ferry.", {"text": "Ada přistála.", "lang": "cs"}]
    english, czech = framekb.parse(texts, model=model, report=notices.append)
    [sentence] = english.sentences
    assert said([sentence]) == [("Mooring", {"Skipper": "Ada Moreno", "Boat": "the old ferry"})]
    assert [sentence.at(name.span) for name in sentence.names] == ["Ada Moreno"]
    assert said(czech.sentences) == []
    assert "cs gets no frames" in str(notices[0])


def test_build_finds_a_frame_of_ones_own(model, tmp_path, rows):
    kb = KnowledgeBase(tmp_path / "kb")
    kb.add(["Ada Moreno moored the old ferry."], model=model)
    query = "SELECT ?who { [] a frame:Mooring ; role:Skipper/rdfs:label ?who }"
    assert rows(kb, query) == [("Ada Moreno",)]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("method.json", b'"format": 1', b'"format": 2', "has format 2"),
        ("method.json", b"{", b"", "method.json cannot be read"),
        ("classifiers.json", b"Mooring", b"Moaning", "damaged or belongs to another model"),
    ],
)
def test_a_damaged_folder_is_refused(model, tmp_path, file, old, new, message):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / file).write_bytes((copy / file).read_bytes().replace(old, new))
    with pytest.raises(FramekbError, match=message):
        load_parser(copy, 1)


def test_bad_requests_say_what_to_do(corpus, tmp_path):
    with pytest.raises(FramekbError, match=r"no method 'svm\+forest'.*roles-tree"):
        train_classical(corpus, tmp_path / "m", "svm+forest")
    with pytest.raises(FramekbError, match="name a new folder"):
        train_classical(corpus, corpus.parent)
    with pytest.raises(FramekbError, match="no sentence has a frame"):
        fit("svm", [annotated("Hana called friends", CLAUSE)])
    assert not (tmp_path / "m").exists()


@pytest.mark.slow
def test_the_command_trains_and_prints(cli, corpus, tmp_path):
    done = cli("train", corpus, "--method", "c60+roles-tree", "-o", tmp_path / "m", "--print")
    assert "then Self_motion (6 right, 0 wrong)" in done.stdout
    assert "Skipper 6" in done.stdout
    assert load_system(tmp_path / "m").model.method.name == "c60+roles-tree"
