"""Desks that serve a copy of a knowledge base, on a free port of loopback."""

import shutil
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from framekb import KnowledgeBase
from framekb.web.serving import serving

from .browser import browser, console_errors, page  # noqa: F401


class Served(NamedTuple):
    url: str
    kb: KnowledgeBase


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """`with serve(kb, read_only=True) as desk:` gives `desk.url`, and the copy as `desk.kb`."""

    @contextmanager
    def serve_copy(original, **options):
        folder = shutil.copytree(original.folder, tmp_path_factory.mktemp("desk") / "kb")
        copy = KnowledgeBase(folder, lambda notice: None)
        with serving(copy, **options) as url:
            yield Served(url, copy)

    return serve_copy


@pytest.fixture(scope="module")
def stories(examples_kb):
    """What `desk` and `room` serve. A module with articles of its own overrides it."""
    return examples_kb


@pytest.fixture
def desk(serve, stories):
    """A desk for one test to change."""
    with serve(stories) as served:
        yield served


@pytest.fixture(scope="module")
def room(serve, stories):
    """A read-only desk, which a module's tests share."""
    with serve(stories, read_only=True) as served:
        yield served
