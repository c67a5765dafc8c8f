"""The whole recipe, on two tiny encoders that differ in kind, width and word pieces."""

import json
from itertools import product
from shutil import copytree
from string import ascii_lowercase

import msgspec
import pytest

from framekb import FramekbError, parse, train_recipe
from framekb.ontology.annotation import Element, FrameInstance, Sentence
from framekb.pipeline.parser.folder import read_manifest
from framekb.pipeline.training.recipe.file import Recipe
from framekb.pipeline.training.recipe.respelling import respelled

torch_only = pytest.mark.torch

RECIPE = """
held_out = ["test.txt"]
teacher = { encoder = "xlmr", layers = 1, role_width = 64, role_layers = 1 }
student = { encoder = "bert", role_width = 32, role_layers = 1 }
teaching = { epochs = 30, encoder_rate = 1e-3, head_rate = 5e-3, batch_size = 8 }
projection = { epochs = 10, encoder_rate = 1e-3, head_rate = 5e-3, batch_size = 8 }
distilling = { epochs = 30, encoder_rate = 2e-3, head_rate = 5e-3, batch_size = 8 }

[finishing]
epochs = 1
encoder_rate = 1e-4
head_rate = 2e-4
batch_size = 8
mix = { complete = 2, text = 0.5 }

[corpora]
complete.en = ["full.jsonl"]
partial.en = ["examples.jsonl"]
trees.en = ["trees.conllu"]
names.en = ["names.jsonl"]
parallel.it = ["en-it.tsv"]
text.en = ["news.txt"]
"""
TEXTS = {
    "test.txt": "Marco bought fish .\n",
    "news.txt": "Marco bought wine.\nAnna cooked bread.\n",
    "en-it.tsv": "Anna bought bread.\tAnna comprò pane.\nMarco bought fish.\tMarco comprò pesce.\n"
    "Anna bought wine.\tAnna comprò vino.\nMarco cooked fish.\tMarco cucinò pesce.\n",
    "trees.conllu": "# text = Anna slept\n"
    "1\tAnna\tAnna\tPROPN\t_\t_\t2\tnsubj\t_\t_\n2\tslept\tsleep\tVERB\t_\t_\t0\troot\t_\t_\n\n",
    "names.jsonl": '{"text": "Anna slept", "entities": [{"span": [0, 4], "type": "PER"}]}\n'
    '{"text": "Bread slept", "entities": []}\n',
}
FRAMES = {
    "bought": ("Commerce_buy", "Buyer", "Goods"),
    "cooked": ("Apply_heat", "Cook", "Food"),
    "moored": ("Mooring", "Sailor", "Vessel"),
}
CLAUSES = [
    *product(["Anna"], ["bought"], ["bread", "wine", "fish"]),
    *product(["Marco"], ["bought", "cooked"], ["bread", "fish"]),
    ("Anna", "cooked", "fish"),
]


def annotated(who, verb, what):
    frame, first, second = FRAMES[verb]
    text, end = f"{who} {verb} {what}.", len(f"{who} {verb}")
    elements = Element(first, (0, len(who))), Element(second, (end + 1, len(text) - 1))
    instance = FrameInstance(frame, ((len(who) + 1, end),), elements=elements)
    return msgspec.json.encode(Sentence(text, frames=(instance,))) + b"\n"


def write_files(home, recipe=RECIPE):
    for name, text in (TEXTS | {"recipe.toml": recipe}).items():
        (home / name).write_text(text, "utf-8")
    (home / "full.jsonl").write_bytes(b"".join(annotated(*clause) for clause in CLAUSES))
    (home / "examples.jsonl").write_bytes(annotated("Anna", "moored", "boats"))
    return home / "recipe.toml"


def write_encoder(home, kind, width, pieces):
    """Random weights, in the files and under the names that the hub has for that kind."""
    import torch
    from safetensors.torch import save_file

    from framekb.pipeline.parser.folder import Architecture
    from framekb.pipeline.training.network import Encoder

    torch.manual_seed(0)
    pieces, roberta = ["<s>", "<pad>", "</s>", "<unk>", *pieces], kind == "xlm-roberta"
    weights = Encoder(Architecture(2, width, 2, 64, 160), len(pieces)).state_dict()
    if roberta:
        types = "embeddings.token_type_embeddings.weight"
        weights[types] = weights[types][:1]
    config = {
        "model_type": kind,
        "hidden_size": width,
        "intermediate_size": 64,
        "num_attention_heads": 2,
        "num_hidden_layers": 2,
        "max_position_embeddings": 160,
        "layer_norm_eps": 1e-5 if roberta else 1e-12,
    }
    home.mkdir()
    (home / "config.json").write_text(json.dumps(config))
    (home / "tokenizer.json").write_text(
        json.dumps({"model": {"vocab": [[p, -1] for p in pieces]}})
    )
    save_file({"roberta." * roberta + k: v for k, v in weights.items()}, home / "model.safetensors")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("recipe")
    letters = [*f"▁.òABM{ascii_lowercase}"]
    words = sorted({f"▁{word}" for clause in CLAUSES for word in clause})
    write_encoder(home / "xlmr", "xlm-roberta", 128, [*words, *letters])
    write_encoder(home / "bert", "bert", 64, letters)
    write_files(home)
    return home


def run(recipe, output, **options):
    notices = []
    return train_recipe(recipe, output, device="cpu", report=notices.append, **options), notices


@pytest.fixture(scope="module")
def trained(home):
    return run(home / "recipe.toml", home / "model")[0]


def read(text, lang, model):
    [article] = parse([text], lang=lang, model=model)
    [sentence] = article.sentences
    return sentence, [
        (own.frame, {e.name: sentence.at(e.span) for e in own.elements}) for own in sentence.frames
    ]


@torch_only
@pytest.mark.parametrize(
    ("text", "lang", "frame", "elements"),
    [
        ("Marco cooked bread.", "en", "Apply_heat", {"Cook": "Marco", "Food": "bread"}),
        ("Anna moored boats.", "en", "Mooring", {"Sailor": "Anna", "Vessel": "boats"}),
        ("Marco bought wine.", "en", "Commerce_buy", {"Buyer": "Marco", "Goods": "wine"}),
        ("Anna comprò pane.", "it", "Commerce_buy", {"Buyer": "Anna", "Goods": "pane"}),
        ("Marco cucinò pesce.", "it", "Apply_heat", {"Cook": "Marco", "Food": "pesce"}),
    ],
    ids=["complete", "partial", "distilled", "projected", "projected-too"],
)
def test_the_model_has_learned_frames(home, trained, text, lang, frame, elements):
    assert read(text, lang, home / "model")[1] == [(frame, elements)]


@torch_only
def test_the_model_has_learned_names_and_trees(home, trained):
    sentence, _ = read("Anna slept", "en", home / "model")
    assert [(sentence.at(name.span), name.type) for name in sentence.names] == [("Anna", "PER")]
    assert [(w.upos, w.relation) for w in sentence.words] == [("PROPN", "nsubj"), ("VERB", "root")]
    assert read("Bread slept", "en", home / "model")[0].names == ()


@torch_only
def test_the_manifest_names_each_stages_data_less_what_is_held_out(home, trained):
    data = {
        stage.settings["stage"]: {corpus.name: corpus.sentences for corpus in stage.data}
        for stage in trained.tunings
    }
    gold = {"full.jsonl": 7, "examples.jsonl": 1, "trees.conllu": 1, "names.jsonl": 2}
    projected = gold | {"en-it.tsv, projected": 3}
    everything = projected | {"en-it.tsv": 3, "news.txt": 2}
    assert data == {
        "teaching": gold,
        "projection": projected,
        "distilling": everything,
        "finishing": everything,
    }
    assert trained == read_manifest(home / "model")
    assert (trained.encoder, trained.tunings[0].new_frames) == ("bert", ["Mooring"])


@torch_only
def test_a_run_stopped_in_each_stage_ends_as_an_unbroken_one(home, trained, tmp_path, monkeypatch):
    steps, stops = [], {stage.steps for stage in trained.tunings}

    def stop_once_a_stage(done, total):
        steps.append(done)
        due = total in stops and done == 1
        monkeypatch.setattr(saving, 0 if due else 600)
        if total in stops and done == 2:
            stops.remove(total)
            raise KeyboardInterrupt

    saving = "framekb.pipeline.training.tuning.trainer.SECONDS_BETWEEN_SAVES"
    for _ in trained.tunings:
        with pytest.raises(KeyboardInterrupt):
            run(home / "recipe.toml", tmp_path, progress=stop_once_a_stage)
    resumed, _ = run(home / "recipe.toml", tmp_path, progress=stop_once_a_stage)

    assert resumed == trained
    one_file_of_pairs = 1
    assert len(steps) == sum(stage.steps for stage in trained.tunings) + one_file_of_pairs


@torch_only
def test_a_changed_stage_alone_is_redone(home, trained, tmp_path):
    changed = home / "changed.toml"
    changed.write_text(RECIPE.replace("complete = 2", "complete = 3"), "utf-8")
    manifest, notices = run(changed, copytree(home / "model", tmp_path / "model"))
    kept = [notice.where for notice in notices if notice.message == "finished earlier"]
    assert kept == ["teaching", "projection", "distilling"]
    assert manifest.name != trained.name


@torch_only
def test_a_teacher_reads_any_passage_in_its_own_pieces_and_in_bfloat16(home):
    import torch

    from framekb.pipeline.parser.folder import LABELS, SHIPPED, Labels, read_compressed
    from framekb.pipeline.parser.pieces import Segmenter
    from framekb.pipeline.training.checkpoint import from_encoder
    from framekb.pipeline.training.pretrained import Pretrained
    from framekb.pipeline.training.tuning.lessons import Lessons
    from framekb.pipeline.training.tuning.losses import Batch
    from framekb.pipeline.training.tuning.tutor import Distiller

    labels = read_compressed(SHIPPED / LABELS, Labels)
    encoders = Pretrained(str(home / "xlmr")), Pretrained(str(home / "bert"))
    by_word, by_letter = (from_encoder(own, own.sizes, labels) for own in encoders)
    teach = Lessons(labels, labels, Segmenter(by_word.vocabulary), 158)
    lessons = [x for words in (2, 150) for x in teach(Sentence("bread " * words, "en"))]

    def loss(bfloat16):
        torch.manual_seed(0)
        tutor = Distiller(by_letter, torch.device("cpu"), bfloat16)
        return Batch(by_word.network.train(), tutor, lessons).loss()

    exact, rounded = loss(False), loss(True)
    rounded.backward()
    assert exact != rounded
    torch.testing.assert_close(rounded, exact, rtol=0.05, atol=0)
    assert by_word.network.casing.weight.grad.norm() > 0


@torch_only
@pytest.mark.slow
@pytest.mark.parametrize("who", ["teacher", "student"])
def test_the_shipped_recipes_encoders_compute_what_transformers_does(root, who):
    import torch

    from framekb.pipeline.parser.folder import Labels
    from framekb.pipeline.parser.pieces import Segmenter, encoder_input
    from framekb.pipeline.training.checkpoint import from_encoder
    from framekb.pipeline.training.pretrained import Pretrained

    transformers = pytest.importorskip("transformers")
    recipe = msgspec.toml.decode((root / "recipes" / "shipped.toml").read_bytes(), type=Recipe)
    name = getattr(recipe, who).encoder
    encoder, labels = Pretrained(name), Labels(["A"], [["B"]], {"upos": ["X"]}, ["root"], [])
    network = from_encoder(encoder, encoder.sizes, labels).network
    segment = Segmenter(encoder.vocabulary)
    texts = ["Anna koupila starý dům v Brně", "그는 집을 샀다"]
    theirs = transformers.AutoTokenizer.from_pretrained(name)(
        texts, padding=True, return_tensors="pt"
    )
    mask = theirs["attention_mask"].bool()
    pieces = torch.zeros_like(theirs["input_ids"])
    for row, words in enumerate(map(str.split, texts)):
        pieces[row, mask[row]] = torch.tensor(encoder_input(words, list(map(segment, words)))[0])
    with torch.no_grad():
        ours = network.encoder(network.embed(pieces, torch.zeros_like(pieces)), mask)
        expected = transformers.AutoModel.from_pretrained(name)(**theirs).last_hidden_state
    torch.testing.assert_close(ours[mask], expected[mask], atol=1e-4, rtol=0)


def test_respelling_keeps_each_span_on_its_words():
    elements = Element("Message", (0, 11)), Element("Speaker", (12, 14)), Element("No", (18, 21))
    instance = FrameInstance("Statement", ((22, 25),), elements=elements)
    spellings = {"``": '"', "''": '"', " n't": "n't"}
    typed = respelled(Sentence("`` Hello '' we do n't say", frames=(instance,)), spellings)

    [instance] = typed.frames
    spans = [*(element.span for element in instance.elements), *instance.target]
    assert list(map(typed.at, spans)) == ['" Hello "', "we", "n't", "say"]
    assert respelled(Sentence("we say"), spellings) is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[finishing]", "[finishing", "line 9"),
        ("epochs = 1\n", "epoch = 1\n", r"unknown field `epoch` - at `\$.finishing`"),
        ("epochs = 1\n", "epochs = nan\n", "finishing.epochs"),
        ("head_rate = 2e-4", "", "missing required field `head_rate`"),
        ("trees.en", "tree.en", "cannot be 'tree'; choose one of complete"),
        ("trees.en", "trees.English", "'English' is no language code"),
        ("complete.en", "partial.cs", "nothing teaches where targets are"),
        ("parallel.it", "text.it", "or neither"),
        ("{ epochs = 10", '{ method = "best", epochs = 10', "method cannot be 'best'"),
        ("{ epochs = 10", "{ mix.text = 2, epochs = 10", "projection.mix cannot be 'text'"),
        ("role_width = 32", "role_width = 30", "student.role_width is 30"),
        ('.txt"', '.text"', "files are missing.*news.text.*test.text"),
    ],
)
def test_a_bad_recipe_is_refused_with_nothing_written(tmp_path, old, new, message):
    with pytest.raises(FramekbError, match=f"(?s)recipe.toml: .*{message}"):
        train_recipe(write_files(tmp_path, RECIPE.replace(old, new)), tmp_path / "model")
    assert not (tmp_path / "model").exists()


@torch_only
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"bert"', '"."', "Cannot read the encoder"),
        ('"xlmr", layers = 1', '"xlmr", layers = 3', "xlmr has 2 layers"),
        ("trees.conllu", "full.jsonl", "full.jsonl has no sentence with a tree"),
        ("names.jsonl", "news.txt", "news.txt, line 1"),
        ('["test.txt"]', '["examples.jsonl"]', "frames that is not held out"),
    ],
)
def test_bad_encoders_and_corpora_are_refused_before_training(home, tmp_path, old, new, message):
    (home / "bad.toml").write_text(RECIPE.replace(old, new), "utf-8")
    with pytest.raises(FramekbError, match=message):
        run(home / "bad.toml", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_the_command_takes_a_recipe_or_corpora_and_spares_a_folder_of_other_things(cli, tmp_path):
    recipe = write_files(tmp_path)
    for options, message in [
        (["--recipe", recipe, "--epochs", 1], "put the rest in"),
        (["--recipe", recipe], "name a new folder"),
        ([], "name a CORPUS, or a --recipe"),
    ]:
        assert message in cli("train", *options, "--output", tmp_path, status=2).stderr


def test_the_shipped_recipe_lacks_only_its_corpora(root, tmp_path):
    recipe = tmp_path / "shipped.toml"
    recipe.write_bytes((root / "recipes" / "shipped.toml").read_bytes())
    with pytest.raises(FramekbError, match="these files are missing"):
        train_recipe(recipe, tmp_path / "model")
