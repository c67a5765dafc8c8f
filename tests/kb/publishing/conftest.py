"""A real PostgreSQL, on loopback and in a temporary folder, and copies in it or in SQLite."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from importlib.util import find_spec
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, inspect, make_url

from framekb import KnowledgeBase

PASSWORD = "tr0ub4dor&3"

STORIES = {
    "hired": "Norvel Ltd hired Ada Moreno in 2021. Ada Moreno was born in Lisbon on 2 March 1970.",
    "denied": "Bolt Ltd did not hire Leo Brandt. Leo Brandt married Ines Quillfeather in 2001.",
    "killing": "Viktor Hale killed Oskar Lindqvist in Oslo on 3 May 2019.",
    "unnamed": "Rupert Gaskin murdered a waiter.",
    "storm": "The storm killed three people.",
}


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        # It refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.url = f"postgresql://desk@127.0.0.1:{self.port}/postgres"
        (folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(folder, self._user)
            shutil.chown(folder / "password", self._user)
        self._run(
            *("initdb", "--username=desk", "--pwfile=password", "--auth=scram-sha-256"),
            *("--encoding=UTF8", "--no-locale", "--no-sync"),
        )

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True)
        assert not done.returncode, done.stderr


class Copy:
    """A database as its user sees it."""

    def __init__(self, url):
        self.url = url
        own = make_url(url.replace("postgresql:", "postgresql+psycopg:"))
        own = own if url.startswith("sqlite") else own.set(password=PASSWORD)
        self.engine = create_engine(own, poolclass=NullPool, isolation_level="AUTOCOMMIT")

    def sql(self, statement):
        with self.engine.connect() as connection:
            result = connection.exec_driver_sql(statement)
            return sorted(map(tuple, result), key=repr) if result.returns_rows else None

    def column(self, statement):
        return [value for (value,) in self.sql(statement)]

    def contents(self):
        with self.engine.connect() as connection:
            names = set(inspect(connection).get_table_names()) - {"framekb_publication"}
            return {
                name: set(map(tuple, connection.exec_driver_sql(f"SELECT * FROM {name}")))
                for name in names
            }


@pytest.fixture(scope="session")
def postgres_server():
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    initdb = shutil.which("initdb") or max(debian, default=None)
    if not initdb or not find_spec("psycopg"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs PostgreSQL: apt-get install postgresql; pip install '.[postgresql]'"
        )
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(initdb).resolve().parent, Path(folder))
        server.start()
        yield server
        server.crash()


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    return postgres_server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.server)])
def new_copy(request, tmp_path):
    def new():
        name = f"news_{uuid.uuid4().hex}"
        if request.param == "sqlite":
            return Copy(f"sqlite:///{tmp_path / name}")
        server = request.getfixturevalue("postgres")
        Copy(server.url).sql(f"CREATE SCHEMA {name}")
        return Copy(f"{server.url}?options=-csearch_path={name}")

    return new


@pytest.fixture
def copy(new_copy):
    return new_copy()


@pytest.fixture(scope="session")
def built_desk(tmp_path_factory):
    built = KnowledgeBase(tmp_path_factory.mktemp("desk") / "kb")
    stories = [{"id": own, "text": text, "date": "2022-01-05"} for own, text in STORIES.items()]
    built.add(stories, lang="en", frames="all", workers=1)
    return built.folder


@pytest.fixture
def desk(built_desk, tmp_path):
    """A knowledge base of `STORIES`, which a test may change."""
    return KnowledgeBase(shutil.copytree(built_desk, tmp_path / "desk"))
