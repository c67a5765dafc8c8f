import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import parse_qs
from urllib.request import Request, urlopen

import pytest

from framekb import KnowledgeBase
from framekb.kb.publishing.graph import publisher
from framekb.kb.rdf import frames

STORIES = {
    "hire": "Norvel Ltd hired Ada Moreno in March 2021. Ada Moreno was born on 2 May 1970.",
    "sale": "Norvel Ltd bought Brightwell Inc in 2019. Leo Brandt founded Brightwell Inc.",
    "rumour": "Police said that Ivo Stanek may buy Kestrel Ltd. Stanek married Mia Roth in 1987.",
    "killing": "Karl Dressler killed Otto Lindqvist in Oslo in 1993.",
}


@pytest.fixture(scope="session")
def _desk(tmp_path_factory):
    built = KnowledgeBase(tmp_path_factory.mktemp("desk") / "kb")
    built.add(
        [{"id": i, "text": text, "date": "2024-05-02"} for i, text in STORIES.items()], lang="en"
    )
    return built


@pytest.fixture
def desk(_desk, tmp_path):
    """Four stories, in a knowledge base that the test may change."""
    return KnowledgeBase(shutil.copytree(_desk.folder, tmp_path / "desk"))


@pytest.fixture
def few_frames(monkeypatch):
    """FrameNet's own triples are most of a small graph, and most of the time to send it."""
    monkeypatch.setattr(
        publisher, "frames", SimpleNamespace(triples=lambda: islice(frames.triples(), 20))
    )


class Exchange(BaseHTTPRequestHandler):
    """One request to a stand-in server. The test's `behave` decides what becomes of it."""

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        form = parse_qs(self.body.decode())
        self.query, self.update = (form.get(name, [""])[0] for name in ("query", "update"))
        self.server.seen.append(self)
        self.server.behave(self)

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def passed_to(self, server):
        """The real server's status and body, with none of its headers."""
        url = server.update_url if self.update else server.url
        try:
            with urlopen(Request(url, self.body, {"Accept": self.headers["Accept"]})) as response:
                return response.status, response.read()
        except HTTPError as error:
            return error.code, error.read()

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in():
    """Starts a server that does `behave(exchange)`. It has a `url`, and the exchanges `seen`."""
    started = []

    def start(behave):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Exchange)
        server.behave, server.seen = behave, []
        server.url = f"http://127.0.0.1:{server.server_port}/sparql"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        started.append(server)
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()
