"""Real SPARQL servers, on loopback and in a temporary folder. Tests that use them are `server`."""

import os
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from shutil import which

import pytest

VIRTUOSO_INI = """
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
CheckpointInterval = 0
NumberOfBuffers = 20000
MaxDirtyBuffers = 15000
CaseMode = 2
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {max_rows}
"""


@dataclass(frozen=True)
class SparqlServer:
    url: str
    update_url: str

    def new_graph(self):
        """The name of a graph that no other test uses."""
        return f"https://news.example/{uuid.uuid4().hex}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name, remedy):
    found = which(name, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}: {remedy}")
    return found


@contextmanager
def running(command, folder, ready):
    log = folder / "output.txt"
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 180
        while ready not in log.read_text(errors="replace"):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield
    finally:
        process.kill()
        process.wait()


@contextmanager
def run_virtuoso(folder, max_rows):
    """Anyone may update at /sparql. So may `desk`, by digest and `s3cret`, at /sparql-auth."""
    server = program("virtuoso-t", "apt-get install virtuoso-opensource-7-bin")
    sql, http = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=sql, http=http, max_rows=max_rows))
    with running([server, "+foreground"], folder, "Server online"):
        grants = (
            "GRANT SPARQL_UPDATE TO \"SPARQL\"; DB.DBA.USER_CREATE('desk', 's3cret');"
            ' GRANT SPARQL_UPDATE TO "desk";'
        )
        client = ["isql-vt", f"127.0.0.1:{sql}", "dba", "dba", f"EXEC={grants}"]
        subprocess.run(client, check=True, capture_output=True)
        yield SparqlServer(f"http://127.0.0.1:{http}/sparql", f"http://127.0.0.1:{http}/sparql")


@contextmanager
def run_oxigraph(folder):
    server, address = program("oxigraph", "pip install oxigraph"), f"127.0.0.1:{free_port()}"
    with running([server, "serve", "--bind", address], folder, "Listening"):
        yield SparqlServer(f"http://{address}/query", f"http://{address}/update")


@pytest.fixture(scope="module")
def virtuoso(tmp_path_factory):
    """Its cap is low, so that every test meets it."""
    with run_virtuoso(tmp_path_factory.mktemp("virtuoso"), max_rows=1000) as server:
        yield server


@pytest.fixture(scope="session")
def oxigraph_server(tmp_path_factory):
    with run_oxigraph(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(scope="module", params=["virtuoso", "oxigraph_server"])
def sparql_server(request):
    """Each of the two in turn."""
    return request.getfixturevalue(request.param)
