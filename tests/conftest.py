"""Tests that need more than a bare machine skip there, with a reason. In CI they must run."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from shutil import which

import pytest

from framekb import KnowledgeBase

from .sparql_servers import oxigraph_server, sparql_server, virtuoso  # noqa: F401

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"

NEEDS = {
    "shared": (SHARED.is_dir(), "needs the gold data in ../shared"),
    "torch": (find_spec("torch") is not None, "needs PyTorch: pip install '.[train]'"),
    "java": (which("java") is not None, "needs Java, for the HermiT reasoner"),
}


def pytest_runtest_setup(item):
    for marker, (present, reason) in NEEDS.items():
        if item.get_closest_marker(marker) and not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    return SHARED


@pytest.fixture(scope="session")
def cli():
    """Runs the real command line, and checks the exit status and that there is no traceback."""

    def run(*arguments, status=0, stdin=b"", cwd=None):
        done = subprocess.run(
            [sys.executable, "-P", "-m", "framekb", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=cwd,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def examples_kb(tmp_path_factory):
    """The knowledge base of examples/. It is shared, so tests must not change it."""
    built = KnowledgeBase(tmp_path_factory.mktemp("examples") / "kb")
    built.build(ROOT / "examples")
    return built


@pytest.fixture
def notices():
    return []


@pytest.fixture
def kb(tmp_path, notices):
    return KnowledgeBase(tmp_path / "kb", notices.append)


@pytest.fixture(scope="session")
def rows():
    """A query's rows, as a sorted list of tuples of text."""
    return lambda kb, sparql: sorted(tuple(map(str, row)) for row in kb.query(sparql))
