"""However a build is stopped, the knowledge base is sound and the same command finishes the job.

FRAMEKB_KILLS=50 kills more builds than CI does. With `-s`, each kill is listed.
"""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import product

import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.api.loading import ARTICLES_A_TRANSACTION
from framekb.kb.store import open_store

from ..kb.graphs import exported

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("FRAMEKB_KILLS", "6"))
ARTICLES = 130
SURNAMES = ("Moreno", "Brandt", "Marsh", "Orlov")
PEOPLE = [*map(" ".join, product(("Ada", "Ada Rose", "Ivo", "Leo", "Eva"), SURNAMES)), *SURNAMES]
FIRMS = ("Norvel Ltd", "Norvel Limited", "Quillon Foods", "Tessera Rail")
PATTERNS = ("{2} hired {0}.", "{0} married {1}.", "{0} was born in {3}.", "{0} denied suing {2}.")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Stories whose names merge, in three files, and an authority that takes a moment to index."""
    folder, draw = tmp_path_factory.mktemp("archive"), random.Random(0)
    (folder / "news").mkdir()
    for number in range(ARTICLES):
        words = (*draw.sample(PEOPLE, 2), draw.choice(FIRMS), draw.randrange(1970, 1973))
        story = {"id": f"s-{number}", "text": draw.choice(PATTERNS).format(*words), "lang": "en"}
        with (folder / "news" / f"{number % 3}.jsonl").open("a") as file:
            print(json.dumps(story), file=file)
    records = (f"{n},Tessera Rail{f' {n}' if n else ''},organisation\n" for n in range(1000))
    (folder / "authority.csv").write_text("id,name,type\n" + "".join(records))
    return folder


def build(kb, archive):
    return kb.build(archive / "news", authority=archive / "authority.csv", frames="news", workers=1)


def command(kb, archive):
    options = ["--authority", archive / "authority.csv", "--frames", "news", "--workers", "1"]
    return ["build", archive / "news", "--kb", kb.folder, *options]


@contextmanager
def running(kb, archive):
    arguments = [sys.executable, "-P", "-m", "framekb", *command(kb, archive)]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(has_happened, process):
    while process.poll() is None and not has_happened():
        time.sleep(0.001)


def stored(kb):
    with suppress(FramekbError), open_store(kb.folder) as store:
        return store.row("SELECT count(*) FROM articles")[0]
    return 0


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def check_soundness(kb):
    with open_store(kb.folder) as store:
        assert store.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert store.db.execute("PRAGMA foreign_key_check").fetchall() == []
    assert all(own.entity for own in kb.mentions())


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, archive):
    kb = KnowledgeBase(tmp_path_factory.mktemp("unbroken") / "kb")
    assert build(kb, archive).added == ARTICLES
    return kb


def check_that_it_finishes(kb, archive, unbroken):
    finished = stored(kb)
    summary = build(kb, archive)
    assert (summary.unchanged, summary.added) == (finished, ARTICLES - finished)
    assert exported(kb) == exported(unbroken)
    assert names_in(kb.folder) == names_in(unbroken.folder)
    assert len(names_in(kb.folder / "graph")) <= 2


def phases(kb, draw):
    """For each phase of a build, the sign that it has begun, and roughly its length in seconds."""

    def has(pattern):
        before = set(kb.folder.glob(pattern))
        return lambda: set(kb.folder.glob(pattern)) - before

    yield "making the folder", kb.folder.exists, 0.01
    yield "indexing", has("*.partial"), 0.05
    yield "reading", has("authority.sqlite"), 0.03
    inbox, journal = (kb.folder / f"inbox.sqlite{end}" for end in ("", "-journal"))
    yield "parsing", lambda: inbox.exists() and inbox.stat().st_size and not journal.exists(), 0.4
    count = draw.randrange(ARTICLES - ARTICLES_A_TRANSACTION)
    yield "storing", lambda: stored(kb) > count, 0.1
    yield "projecting", has("graph/*"), 0.3
    yield "publishing", has("graph/*/*.sst"), 0.03


def test_killed_at_any_moment(tmp_path, archive, unbroken):
    draw, kills = random.Random(KILLS), 0
    for turn in range(KILLS):
        kb = KnowledgeBase(tmp_path / str(turn))
        for phase, has_begun, seconds in phases(kb, draw):
            with running(kb, archive) as process:
                wait_until(has_begun, process)
                time.sleep(draw.uniform(0, seconds))
            if process.returncode == 0:
                break
            assert process.returncode == -signal.SIGKILL
            kills += 1
            # Looking would repair it, and that is for the next build to manage.
            copy = KnowledgeBase(shutil.copytree(kb.folder, tmp_path / f"kill-{kills}"))
            left = names_in(copy.folder)
            try:
                check_soundness(copy)
            except FramekbError as error:
                if phase != "making the folder" or "no knowledge base" not in str(error):
                    raise
            print(f"kill {kills}, {phase}: {stored(copy)} articles in", *left)
            if phase == "storing" and turn % 2:  # The next projection then starts from a snapshot.
                assert len(list(kb.query("SELECT ?a { ?a a schema:Article }"))) == stored(kb)
        check_that_it_finishes(kb, archive, unbroken)
        if kills >= KILLS:
            return
    pytest.fail(f"only {kills} builds were caught in time")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopped_by_a_signal(kb, archive, unbroken, stop):
    if signal.getsignal(stop) == signal.SIG_IGN:  # as in a shell's background job
        signal.signal(stop, lambda *_: None)  # A child inherits only the ignoring.
    with running(kb, archive) as process:
        wait_until(lambda: stored(kb), process)
        process.send_signal(stop)
        message = process.communicate()[1]
    assert process.returncode == 128 + stop
    assert "the same command finishes the job" in message
    assert "Traceback" not in message
    check_soundness(kb)
    check_that_it_finishes(kb, archive, unbroken)


def test_a_second_build_is_turned_away_and_the_first_is_unharmed(kb, archive, unbroken, cli):
    def start_another(done, total):
        if not done:
            assert "another process is writing" in cli(*command(kb, archive), status=2).stderr

    authority = archive / "authority.csv"
    kb.build(archive / "news", authority=authority, frames="news", progress=start_another)
    assert exported(kb) == exported(unbroken)


@contextmanager
def files_of_at_most(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_disk_that_fills_up_at_one_point_after_another(kb, archive, unbroken):
    reached = set()
    for kilobytes in (1, 40, 150, 300, 450, 600, 900):
        with pytest.raises(FramekbError, match="make room"), files_of_at_most(kilobytes << 10):
            build(kb, archive)
        reached.add(stored(kb))
        assert not list(kb.folder.glob("inbox*"))
    assert len(reached) > 1
    check_soundness(kb)
    check_that_it_finishes(kb, archive, unbroken)


def test_a_disk_that_fills_up_with_the_view(kb, archive, unbroken):
    shutil.copytree(unbroken.folder, kb.folder, ignore=shutil.ignore_patterns("graph"))
    with pytest.raises(FramekbError, match="make room"), files_of_at_most(100 << 10):
        build(kb, archive)
    assert not list(kb.folder.glob("graph/*"))
    check_that_it_finishes(kb, archive, unbroken)
