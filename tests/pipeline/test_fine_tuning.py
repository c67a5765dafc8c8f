"""Fine-tuning. The machinery is tried on a tiny model, and learning on the shipped one."""

import json
import re

import pytest

from framekb import FramekbError, parse
from framekb.api.fine_tuning import fine_tune
from framekb.ontology.annotation import ROOT, Element, FrameInstance, Name, Sentence, Word
from framekb.pipeline.parser import folder
from framekb.pipeline.parser.lexicon import Kind, Lexicon
from framekb.pipeline.training.tuning.labels import with_frames, with_units

torch_only = pytest.mark.torch

MALTESE = [
    ("Marija", "xtrat", "dar"),
    ("Pawlu", "xtara", "karozza"),
    ("Il-kumpanija", "xtrat", "lukanda"),
    ("Il-gvern", "xtara", "l-art"),
    ("Rita", "xtrat", "ktieb"),
    ("Ġanni", "rmiġġa", "d-dgħajsa"),
    ("Il-kaptan", "rmiġġa", "l-vapur"),
    ("Is-sajjied", "rmiġġa", "l-luzzu"),
    ("Karmnu", "rmiġġa", "l-jott"),
    ("Il-baħri", "rmiġġa", "l-lanċa"),
]
BUYING, MOORING = ("Commerce_buy", "Buyer", "Goods"), ("Mooring", "Sailor", "Vessel")


def lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def maltese(path, clauses=MALTESE, swap=False):
    def record(who, verb, what):
        frame, first, second = BUYING if verb.startswith("x") != swap else MOORING
        text, end = f"{who} {verb} {what}.", len(f"{who} {verb}")
        spans = {first: [0, len(who)], second: [end + 1, len(text) - 1]}
        instance = {
            "frame": frame,
            "lu": "xtara.v" if verb.startswith("x") else "rmiġġa.v",
            "target": [[len(who) + 1, end]],
            "elements": [{"name": name, "span": span} for name, span in spans.items()],
        }
        return {"text": text, "lang": "mt", "frames": [instance]}

    return lines(path, [record(*clause) for clause in clauses])


@pytest.fixture(scope="module")
def labels():
    return folder.read_compressed(folder.SHIPPED / folder.LABELS, folder.Labels)


@pytest.fixture(scope="module")
def tiny(labels, tmp_path_factory):
    import torch

    from framekb.pipeline.training.checkpoint import Checkpoint
    from framekb.pipeline.training.export import export
    from framekb.pipeline.training.network import Network

    torch.manual_seed(0)
    own = folder.Labels(["Commerce_buy"], [["Goods", "Buyer"]], labels.tags, labels.relations, [])
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *"▁abcdefghijklmnopqrstuvwxyz"]
    sizes = folder.Architecture(2, 64, 2, 64, role_layers=1, role_width=64)
    network = Network(sizes, own, len(pieces))
    network.is_target[2].bias.data.fill_(0.5)
    model = tmp_path_factory.mktemp("tiny")
    checkpoint = Checkpoint(network, folder.Vocabulary(pieces, [-1.0] * len(pieces)), "none")
    export(checkpoint, [Sentence("the old ship left the port at dawn", "en")], model)
    return model


@pytest.fixture
def quickly(tiny, notices, monkeypatch):
    monkeypatch.setattr("framekb.pipeline.training.tuning.run._CALIBRATION_SENTENCES", 4)
    options = {"model": tiny, "epochs": 2, "batch_size": 4, "frozen_layers": 1}
    return lambda *paths, **more: fine_tune(*paths, **options | more, report=notices.append)


@pytest.fixture(scope="module")
def reading(tiny):
    """A sentence's lesson, and the batch that it makes."""
    import torch

    from framekb.pipeline.parser.pieces import Segmenter
    from framekb.pipeline.training.checkpoint import from_model
    from framekb.pipeline.training.tuning.growth import grow
    from framekb.pipeline.training.tuning.lessons import Lessons
    from framekb.pipeline.training.tuning.losses import TAUGHT, Batch
    from framekb.pipeline.training.tuning.teacher import Teacher

    old, vocabulary, _ = from_model(tiny)
    teacher = Teacher(old, tiny, 1, torch.device("cpu"))

    def read(sentence, complete=False, training=True):
        new = with_frames(old.labels, sentence.frames)
        new, _ = with_units(new, [sentence])
        [lesson] = Lessons(old.labels, new, Segmenter(vocabulary), 512)(sentence, complete)
        hold = TAUGHT if training else None
        return lesson, Batch(grow(old, new)[0].train(training), teacher, [lesson], hold)

    return read


def bought(**fields):
    fields = {"elements": (Element("Buyer", (0, 3)),)} | fields
    instance = FrameInstance("Commerce_buy", ((4, 10),), "buy.v", **fields)
    return Sentence("ada bought what bo bought", "en", frames=(instance,))


def test_induced_units_match_by_form_and_by_lemma_in_their_own_language(labels):
    corpus = [
        Sentence("집을 샀다", "ko", frames=(FrameInstance("Buildings", ((0, 2),), "집.n"),)),
        Sentence(
            "Viņš pirka", "lv", frames=(FrameInstance("Commerce_buy", ((5, 10),), "pirkt.v"),)
        ),
        Sentence("Hi xtrat", "mt", frames=(FrameInstance("Commerce_buy", ((3, 8),), "xtara.v"),)),
    ]
    english = [unit for unit in labels.lexicon if not unit.induced]
    bare = folder.Labels(labels.frames, labels.roles, labels.tags, labels.relations, english)
    lexicon = Lexicon(with_units(bare, corpus)[0])

    def units(word, lang):
        return [match.lu for match in lexicon.match([word], lang).at[0]]

    assert units("집에서", "ko") == ["집.n"]
    assert units("pirksim", "lv") == ["pirkt.v"]
    assert units("Xtrat", "mt") == units("xtara", "mt") == ["xtara.v"]
    assert units("xtrat", "it") == units("bought", "mt") == []
    assert lexicon.match(["dar"], "mt").best.tolist() == [Kind.NO_LEXICON]


@torch_only
def test_only_a_complete_corpus_teaches_where_targets_are_not(reading):
    goals, weights = reading(bought(), complete=True)[1].target_goals()
    assert goals.tolist() == [[0, 1, 0, 0, 0]]
    assert weights.tolist() == [[1] * 5]

    goals, weights = reading(bought())[1].target_goals()
    assert goals.min() > 0.3, "the starting model's view stands"
    assert weights.tolist() == [[1, 1, 1, 1, 0]], "an unmarked use of a new unit teaches nothing"


@torch_only
def test_unann_is_silent_on_elements_and_confidence_is_weight(reading):
    [target] = reading(bought(elements=(), unann=True))[0].targets
    assert target.fillers == target.absent == []

    projected = bought(origin="projected", confidence=0.5)
    lesson, batch = reading(projected, complete=True)
    assert not lesson.complete
    assert lesson.targets[0][2:] == (0.5, [(1, 0, 0, 0.5)], [(0, 0.25)])
    assert batch.target_goals()[1][0, 1] == 0.5


@torch_only
def test_a_corpus_tokens_and_names_are_laid_on_the_models_words(reading, labels):
    words = (
        Word((0, 6), "Ada-Li", "PROPN", 3, "nsubj:outer"),
        Word((7, 10), "do", "AUX", 3, "aux"),
        Word((10, 13), "not", "PART", 3, "advmod"),
        Word((14, 16), "go", "VERB", ROOT, "root"),
    )
    sentence = Sentence("Ada-Li didn't go", "en", names=(Name((0, 6), "PER"),), words=words)
    lesson, batch = reading(sentence, training=False)

    assert lesson.heads.tolist() == [6, 0, 0, 6, 6, 4, 6]
    relations = " ".join(labels.relations[number] for number in lesson.relations)
    assert relations == "nsubj part part aux advmod part root"
    names = [labels.tags["name"][number] for number in lesson.tags[:, 0]]
    assert names == ["B-PER", "I-PER", "I-PER", "O", "O", "O", "O"]
    assert batch.loss() > reading(Sentence(sentence.text, "en"), training=False)[1].loss() == 0


@torch_only
def test_new_labels_leave_the_old_scores_as_they_were(tiny):
    import torch

    from framekb.pipeline.training.checkpoint import from_model
    from framekb.pipeline.training.tuning.growth import grow

    old = from_model(tiny).network
    added = [FrameInstance(f, (), elements=(Element("Agent", (0, 1)),)) for f in ("A", BUYING[0])]
    new = grow(old, with_frames(old.labels, added))[0].eval()
    words, first = torch.randn(1, 3, 64), torch.tensor([0])
    asked = (words, torch.ones(1, 3, dtype=torch.bool), first, first, first)

    assert new.labels.roles == [["Goods", "Buyer", "Agent"], ["Agent"]]
    torch.testing.assert_close(new.frame(words)[..., :1], old.frame(words))
    torch.testing.assert_close(new.roles(*asked).start[:, :2], old.roles(*asked).start)


@torch_only
def test_the_float_teacher_that_a_gpu_uses_reads_as_the_integer_one(tiny, reading):
    import torch

    from framekb.pipeline.training.checkpoint import from_model
    from framekb.pipeline.training.tuning.teacher import Teacher

    teacher = Teacher(from_model(tiny).network, tiny, 1, torch.device("cpu"))
    passages = [reading(Sentence(text, "en"))[0].passage for text in ("the port", "the old ship")]
    states, mask, _, _ = teacher.read(passages)
    floats, _ = teacher.in_floats(passages, mask)
    assert (floats - states)[mask].norm() < 0.05 * states.norm()


@torch_only
def test_an_interrupted_run_ends_as_an_unbroken_one(quickly, tiny, tmp_path, notices, monkeypatch):
    from framekb.pipeline.training.builder import stored_layers

    def interrupt(done, _):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("framekb.pipeline.training.tuning.trainer.SECONDS_BETWEEN_SAVES", 0)
    corpus, output, steps = maltese(tmp_path / "mt.jsonl"), tmp_path / "model", []
    with pytest.raises(KeyboardInterrupt):
        quickly(corpus, output, progress=interrupt)
    with pytest.raises(FramekbError, match="other data or options"):
        quickly(corpus, output, seed=1)
    resumed = quickly(corpus, output, progress=lambda done, _: steps.append(done))

    assert steps == [4, 5, 6]
    assert resumed == quickly(corpus, tmp_path / "unbroken") == folder.read_manifest(output)
    assert {file.name for file in output.iterdir()} == {folder.MANIFEST, *folder.FILES}
    [tuning] = resumed.tunings
    assert tuning.parent == folder.read_manifest(tiny).name
    assert (tuning.data[0].name, tuning.data[0].sentences) == ("mt.jsonl", 10)
    assert (tuning.new_frames, tuning.new_units) == (["Mooring"], {"mt": 2})
    before, after = (stored_layers(model / "encoder.onnx") for model in (tiny, output))
    kept = {name for name in before if before[name].codes.equal(after[name].codes)}
    assert kept == {name for name in before if ".layer.0." in name}


@torch_only
def test_training_stops_when_dev_gets_worse_and_keeps_the_best(
    quickly, tmp_path, notices, monkeypatch
):
    monkeypatch.setattr("framekb.pipeline.training.tuning.trainer._CHECK_EVERY", [1])
    corpus, dev = maltese(tmp_path / "mt.jsonl"), maltese(tmp_path / "dev.jsonl", swap=True)
    manifest = quickly(corpus, tmp_path / "model", dev=dev, epochs=20, learning_rate=0.01)

    losses = [float(m[1]) for n in notices if (m := re.search("loss on dev (.*)", n.message))]
    assert manifest.tunings[0].steps == losses.index(min(losses)) + 1 == len(losses) - 3
    assert any("in the training data too: 10" in notice.message for notice in notices)


@torch_only
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epochs": 0}, "epochs cannot be 0"),
        ({"frozen_layers": 3}, "from 0 to 2"),
        ({"device": "gpu"}, "cannot train on device 'gpu'"),
    ],
)
def test_bad_options_are_refused_with_nothing_written(quickly, tmp_path, options, message):
    with pytest.raises(FramekbError, match=message):
        quickly(maltese(tmp_path / "mt.jsonl"), tmp_path / "model", **options)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("name", ["my-modle", "untuned-encoder"])
def test_a_typo_or_an_untuned_encoder_is_refused_by_name(cli, tmp_path, name):
    (tmp_path / "untuned-encoder").mkdir()
    (tmp_path / "untuned-encoder" / "config.json").write_text('{"model_type": "bert"}')
    corpus = maltese(tmp_path / "mt.jsonl")
    done = cli("train", corpus, "--model", name, "--output", "out", status=2, cwd=tmp_path)
    assert f"{name} is not a framekb model" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_things_is_not_written_over(tmp_path):
    corpus = maltese(tmp_path / "mt.jsonl")
    for output in (tmp_path, corpus, folder.SHIPPED):
        with pytest.raises(FramekbError, match="name a new folder"):
            fine_tune(corpus, output)


@torch_only
@pytest.mark.slow
def test_a_two_frame_lexicon_and_ten_maltese_sentences_train_and_parse(
    tmp_path, notices, monkeypatch
):
    monkeypatch.setattr("framekb.pipeline.training.tuning.run._CALIBRATION_SENTENCES", 10)
    units = [("akkwista", "Commerce_buy"), ("rmiġġa", "Mooring")]
    lexicon = [{"lang": "mt", "lemma": lemma, "pos": "v", "frame": frame} for lemma, frame in units]
    fine_tune(
        maltese(tmp_path / "mt.jsonl"),
        tmp_path / "model",
        lexicon=lines(tmp_path / "lexicon.jsonl", lexicon),
        frozen_layers=12,
        batch_size=4,
        report=lambda notice: None,
    )
    texts = ["Ċensu rmiġġa l-bastiment.", "Toni akkwista ħanut."]
    found = [
        (frame.frame, frame.lu, {e.name: sentence.at(e.span) for e in frame.elements})
        for article in parse(texts, lang="mt", model=tmp_path / "model", report=notices.append)
        for sentence in article.sentences
        for frame in sentence.frames
    ]
    assert ("Mooring", "rmiġġa.v", {"Sailor": "Ċensu", "Vessel": "l-bastiment"}) in found
    assert ("Commerce_buy", "akkwista.v", {"Buyer": "Toni", "Goods": "ħanut"}) in found
    assert notices == []


def test_an_annotators_unit_is_added_beside_an_induced_one_for_the_same_words():
    def corpus(lu):
        return [Sentence("뀨뀨된 일", "ko", frames=(FrameInstance("Arrest", ((0, 3),), lu),))]

    labels = folder.Labels(["Killing", "Arrest"], [[], []], {}, [], [])
    first, _ = with_units(labels, corpus("뀨뀨되다.v"))
    assert with_units(first, corpus("뀨뀨되다.v"))[0] == first
    [frame] = Lexicon(with_units(first, corpus("뀨뀨하다.v"))[0]).frames("뀨뀨하다.v", "ko")
    assert labels.frames[frame] == "Arrest"
