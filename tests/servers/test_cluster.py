"""`build --ray` on a real cluster of two nodes, which talks to nothing but itself."""

import io
import json
import os
import re
import shutil
import socket
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path
from threading import Event

import pytest
from msgspec.structs import replace

from framekb import FramekbError, KnowledgeBase
from framekb.api import cluster, cluster_worker
from framekb.api.analysis import Analyst
from framekb.ontology.annotation import Article
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.folder import MANIFEST, SHIPPED

pytestmark = pytest.mark.server

ADVISES = """
[advises]
subject = ["PER"]
object = ["ORG"]
says = "{subject} advises {object}"
ways = [{ words = { en = ["advise"] }, subject = ["subject"], object = ["object"] }]
"""
STORY = {"id": "hire", "text": "Norvel Ltd hired Ada Moreno.", "lang": "en"}
FRENCH = {"text": "Le maire de Lyon a ouvert un nouveau pont.", "lang": "fr"}
ODD_ONES = [
    {"id": "fr1", **FRENCH},
    {"id": "advice", "text": "Ada Moreno advises Norvel Ltd.", "lang": "en"},
    {"id": "greek", "text": "Ο δήμαρχος της Αθήνας εγκαινίασε μια νέα γέφυρα."},
    {"id": "fr2", **FRENCH},
]


@pytest.fixture(scope="module", autouse=True)
def home():
    """Left to itself, Ray contacts other hosts in the three ways that are shut off here."""
    if not find_spec("ray"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Ray: pip install '.[ray]'")
    assert "ray" not in sys.modules, "Ray reads its environment when it is imported"
    # Not `tmp_path`, which is too long a path for a Unix socket.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        # Even with statistics and the dashboard off, a head without this file asks the clouds'
        # metadata addresses where it is running.
        Path(folder, "ray_bootstrap_config.yaml").write_text("max_workers: 1\n")
        patch.setenv("HOME", folder)
        # It also reports that statistics are off. With no URL, that fails before any socket opens.
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", "nowhere")
        # Every process takes the loopback address, and looks up no route to the internet.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_ENABLE_AUTO_CONNECT", "0")
        patch.setenv("RAY_TMPDIR", folder)
        patch.delenv("RAY_ADDRESS", raising=False)
        yield


@pytest.fixture(scope="module")
def nodes(home):
    from ray.cluster_utils import Cluster

    started = Cluster()
    try:
        quick = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 200}
        add_node(started, include_dashboard=False, no_monitor=True, _system_config=quick)
        yield started
    finally:
        started.shutdown()


def add_node(nodes, **options):
    # Ray would ask a metadata address about any TPU that it found.
    return nodes.add_node(node_ip_address="127.0.0.1", num_cpus=1, resources={"TPU": 0}, **options)


@pytest.fixture(scope="class")
def own_connection(nodes):
    """Each connection has workers of its own, which take seconds to start."""
    import ray

    ray.init(nodes.address, log_to_driver=False)
    yield ray
    ray.shutdown()


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


def rename(model, name):
    manifest = json.loads((model / MANIFEST).read_text())
    (model / MANIFEST).write_text(json.dumps(manifest | {"name": name}))


def exported(kb):
    kb.export(output := io.BytesIO(), "ntriples")
    return sorted(output.getvalue().splitlines())


@contextmanager
def once_at_work(node, strike):
    """Calls `strike` with the process of the first worker on `node` that is seen parsing."""
    import psutil  # It comes with Ray.

    raylet, finished = psutil.Process(node.all_processes["raylet"][0].process.pid), Event()

    def watch():
        while not finished.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                for worker in raylet.children():
                    if "ray::Map" in str(worker.cmdline()):
                        strike(worker)
                        return True
        return False

    with ThreadPoolExecutor() as pool:
        struck = pool.submit(watch)
        try:
            yield
        finally:
            finished.set()
    assert struck.result()


class TestInAProgramThatIsConnected:
    def test_the_result_is_a_local_builds_though_a_worker_and_a_node_are_killed(
        self, nodes, own_connection, model, root, tmp_path, monkeypatch
    ):
        rename(model, "tuned")
        (relations := tmp_path / "own.toml").write_text(ADVISES)
        (odd := tmp_path / "odd.jsonl").write_text("\n".join(map(json.dumps, ODD_ONES)))
        options = {"model": model, "relations": relations, "frames": "news"}
        here, there = [], []
        local = KnowledgeBase(tmp_path / "local", here.append)
        expected = local.build([odd, root / "examples"], **options)

        second = add_node(nodes)
        monkeypatch.setattr(cluster, "ARTICLES_A_BATCH", 2)
        monkeypatch.setattr(cluster, "BATCHES_A_CORE", 4)
        remote = KnowledgeBase(tmp_path / "remote", there.append)
        with (
            once_at_work(nodes.head_node, lambda worker: worker.kill()),
            once_at_work(second, lambda _: nodes.remove_node(second, allow_graceful=False)),
        ):
            summary = remote.build([odd, root / "examples"], ray=nodes.address, **options)

        assert summary == replace(expected, device="")
        assert [notice.where for notice in there] == ["article fr1", "article greek"]
        assert there == here
        assert exported(remote) == exported(local)
        assert any(b"advises> " in triple for triple in exported(remote))
        assert own_connection.is_initialized()

    def test_nodes_that_differ_are_refused_by_name(
        self, nodes, own_connection, kb, model, monkeypatch
    ):
        def add(change):
            rename(model, "mine")
            # Progress is first told when this machine has read the model, and no node has.
            kb.add([STORY], model=model, ray=nodes.address, progress=lambda done, total: change())

        with pytest.raises(
            FramekbError, match=f"model is theirs; copy .* model mine to {model} on"
        ):
            add(lambda: rename(model, "theirs"))
        monkeypatch.setattr(cluster_worker, "release", lambda: "0.0.1 (older)")
        with pytest.raises(FramekbError, match=r"on the node .* but here it is 0\.0\.1 \(older\)"):
            add(lambda: None)

    def test_articles_are_read_only_two_windows_ahead(self, nodes, own_connection, monkeypatch):
        monkeypatch.setattr(cluster, "ARTICLES_A_BATCH", 1)
        monkeypatch.setattr(cluster, "MOST_BATCHES", 2)
        numbers = count()
        endless = (Article(str(number), STORY["text"], lang="en") for number in numbers)
        analyst = Analyst(Parser(), Extractor())
        with closing(cluster.Cluster(nodes.address).analyse(analyst, endless, print)) as results:
            assert [own.article.id for own in islice(results, 3)] == ["0", "1", "2"]
        assert next(numbers) == 6


def test_the_command_prints_none_of_rays_logs_even_if_a_worker_dies(nodes, cli, root, tmp_path):
    story = root / "examples/whitcombe-profile.txt"
    with once_at_work(nodes.head_node, lambda worker: worker.kill()):
        done = cli("build", story, "--kb", tmp_path / "kb", "--ray", nodes.address)
    assert done.stdout == ""
    assert re.fullmatch(r"(1 of 1 .*\n)?1 article added.*\n", done.stderr)


def test_a_cluster_that_is_down_matters_only_with_something_to_parse(desk):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(FramekbError, match=f"cannot join the Ray cluster at {address}"):
            desk.add([STORY], ray=address)
        desk.add([STORY])
        assert desk.add([STORY], ray=address).unchanged == 1


@pytest.mark.parametrize("address", ["local", "127.0.0.1", "ray://127.0.0.1:10001", "[::1]:99999"])
def test_what_is_no_address_is_refused_before_anything_is_written(kb, address):
    with pytest.raises(FramekbError, match="HOST:PORT"):
        kb.add([STORY], ray=address)
    assert not kb.folder.exists()


def test_without_ray_the_message_names_the_extra(kb, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(FramekbError, match=r"pip install 'framekb\[ray\]'"):
        kb.add([STORY], ray="auto")
