"""The PyTorch network and the model folder, each as the other's check."""

import numpy as np
import pytest

from framekb import export_model
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.folder import SHIPPED, Architecture, Labels, Vocabulary
from framekb.pipeline.parser.lexicon import Lexicon
from framekb.pipeline.parser.passages import cut
from framekb.pipeline.parser.pieces import Segmenter
from framekb.pipeline.parser.runtime import Runtime
from framekb.pipeline.parser.text import split_words

pytestmark = pytest.mark.torch

TEXT = "Police said that Ada Moreno bought the old house in Leeds from her brother in 2021."


@pytest.fixture(scope="module")
def shipped():
    from framekb.pipeline.training.checkpoint import from_model

    return from_model()


def assert_runtime_agrees(checkpoint, folder):
    from framekb.pipeline.training.calibration import score

    network, runtime = checkpoint.network, Runtime(folder)
    lexicon = Lexicon(network.labels)
    [passage] = cut(split_words(TEXT)[0], "en", Segmenter(checkpoint.vocabulary), 512)
    floats = score(network, lexicon, passage)
    [means] = runtime.encode([passage], network.sizes.layers)
    words = runtime.words(means, lexicon.match(passage.words, "en").best)
    roles = runtime.roles(words, floats.anchors.numpy(), floats.frames.numpy())
    pairs = [
        (words.words, floats.words),
        (words.tags, floats.tags),
        (words.arcs, floats.arcs.log_softmax(-1)),
        (words.frames, network.frame(floats.words).detach()),
        (runtime.relations(words, floats.arcs.argmax(-1).tolist()), floats.relations),
        *zip(roles, floats.roles, strict=True),
    ]
    for rounded, exact in pairs:
        assert np.linalg.norm(rounded - exact.numpy()) < 0.06 * np.linalg.norm(exact.numpy())


def test_recovered_weights_load_by_name_and_compute_what_the_runtime_does(shipped):
    from framekb.pipeline.training.checkpoint import recover_weights

    assert recover_weights().keys() == shipped.network.state_dict().keys()
    assert_runtime_agrees(shipped, SHIPPED)


def test_padding_changes_nothing_in_the_network(shipped):
    import torch

    def scores(padding):
        pieces = torch.tensor([[0, 500, 600, 700, 800, 2] + [1] * padding])
        lengths = torch.tensor([[1, 2, 1] + [0] * padding])
        words = shipped.network.words(pieces, torch.zeros_like(pieces), pieces != 1, lengths)
        first = torch.tensor([0])
        roles = shipped.network.roles(words, lengths > 0, first, first, first)
        return shipped.network.syntax(words, lengths > 0)[0][0, :3, :3], roles.start[..., :3]

    torch.testing.assert_close(scores(0), scores(4), atol=1e-3, rtol=1e-3)


def test_a_network_of_other_sizes_and_labels_exports_and_parses(shipped, tmp_path):
    import torch

    from framekb.pipeline.training.checkpoint import Checkpoint, from_model
    from framekb.pipeline.training.export import export
    from framekb.pipeline.training.network import Network

    torch.manual_seed(0)
    usual = shipped.network.labels
    labels = Labels(
        ["Sailing", "Mooring"], [["Ship"], ["Ship", "Port"]], usual.tags, ["dep", "root"], []
    )
    vocabulary = Vocabulary(shipped.vocabulary.pieces[:900], shipped.vocabulary.scores[:900])
    sizes = Architecture(layers=1, width=64, heads=2, feed_width=64, role_layers=1, role_width=64)
    checkpoint = Checkpoint(Network(sizes, labels, 900), vocabulary, "none")

    with pytest.raises(FramekbError, match="evokes no frames"):
        export(checkpoint, [], tmp_path)
    manifest = export(checkpoint, [Sentence(TEXT, "en")], tmp_path)
    with pytest.raises(FramekbError, match="cannot write"):
        export(checkpoint, [Sentence(TEXT, "en")], tmp_path / "manifest.json" / "model")
    parser = Parser(tmp_path)
    [article] = parser.pipe([Article("a", TEXT, "en")])

    assert parser.name == manifest.name != Parser().name
    assert {instance.frame for instance in article.sentences[0].frames} <= set(labels.frames)
    assert_runtime_agrees(checkpoint, tmp_path)
    assert_runtime_agrees(from_model(tmp_path), tmp_path)


def test_no_weight_can_overflow_a_processor_without_vnni():
    import onnx

    codes = [
        onnx.numpy_helper.to_array(tensor).astype(int)
        for file in SHIPPED.glob("*.onnx")
        for tensor in onnx.load(file).graph.initializer
        if tensor.name.endswith(":codes")
    ]
    assert 2 * 255 * max(np.abs(matrix).max() for matrix in codes) < 2**15


def test_export_is_refused_before_any_download_and_spares_a_folder_of_other_things(cli, tmp_path):
    with pytest.raises(FramekbError, match=r"has no weights\.safetensors"):
        export_model(tmp_path, [], tmp_path / "model", encoder="unused")

    (theirs := tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    done = cli("export-model", tmp_path, theirs, "--output", tmp_path, status=2)
    assert "name a new folder" in done.stderr
