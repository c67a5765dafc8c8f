"""Who may ask the desk, and from where."""

import asyncio
import re
import signal
import subprocess
import sys

import httpx
import pytest
from SPARQLWrapper import JSON, SPARQLWrapper

from framekb import FramekbError, serving
from framekb.web import lanes, login
from framekb.web.users import user_line

pytestmark = pytest.mark.server

ILZE = ("Ilze Bērziņa", "correct hörse")
LINK = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}


@pytest.fixture(scope="module")
def http(serve, examples_kb):
    with serve(examples_kb, read_only=True) as desk, httpx.Client(base_url=desk.url) as client:
        yield client


@pytest.fixture(scope="module")
def users(tmp_path_factory):
    path = tmp_path_factory.mktemp("users") / "users.txt"
    path.write_text(f"# The archive\r\n{user_line(*ILZE)}\r\n", "utf-8-sig")
    return path


@pytest.mark.parametrize(
    "options", [{"host": "0.0.0.0"}, {"host": ""}, {"allow_hosts": ["a.test"]}]
)
def test_beyond_loopback_it_needs_a_login_to_start(examples_kb, options):
    with pytest.raises(FramekbError, match="needs a login"), serving(examples_kb, **options):
        pass


@pytest.mark.parametrize(
    ("text", "words"), [("ilze:hunter22", "line 1: not NAME:HASH"), ("# none", "names no user")]
)
def test_a_bad_list_of_users_opens_nothing(examples_kb, monkeypatch, text, words):
    monkeypatch.setenv("FRAMEKB_USERS", text)
    with pytest.raises(FramekbError, match=words) as caught, serving(examples_kb):
        pass
    assert "hunter22" not in str(caught.value)


def test_a_login_guards_everything_and_signs_decisions(serve, examples_kb, users):
    with (
        serve(examples_kb, users=users, allow_hosts=["Desk.test"]) as desk,
        httpx.Client(base_url=desk.url, headers={"Host": "desk.test:443"}) as http,
    ):
        for path in ("/", "/api/status", "/sparql", "/static/api.js", "/openapi.json"):
            assert http.get(path).headers["www-authenticate"].startswith("Basic")
            assert http.get(path, auth=ILZE).status_code == 200
        assert http.get("/", auth=(ILZE[0], "wrong")).status_code == 401
        assert http.get("/", auth=("someone", ILZE[1])).status_code == 401
        assert http.get("/", headers={"Authorization": "Basic /w"}).status_code == 401
        body = {"fact": next(desk.kb.facts()).id, "by": "someone else"}
        assert http.post("/api/approve", json=body, auth=ILZE).json()["by"] == ILZE[0]
        client = SPARQLWrapper(f"{desk.url}/sparql", returnFormat=JSON)
        client.setCredentials(*ILZE)
        client.setQuery("ASK {}")
        assert client.queryAndConvert()["boolean"]


def test_guessing_is_throttled_by_address_and_by_name(serve, examples_kb, users, monkeypatch):
    monkeypatch.setattr(login, "FAILURES", 2)
    with serve(examples_kb, users=users) as desk, httpx.Client(base_url=desk.url) as http:

        def status(address, password):
            as_proxy = {"X-Forwarded-For": address}
            return http.get("/api/queries", auth=(ILZE[0], password), headers=as_proxy).status_code

        assert status("127.0.0.2", ILZE[1]) == 200
        assert [status("127.0.0.3", guess) for guess in ("a", "b", ILZE[1])] == [401, 401, 429]
        assert status("127.0.0.4", "c") == 429
        assert status("127.0.0.2", ILZE[1]) == 200


def test_read_only_refuses_decisions_and_answers_queries(http):
    response = http.post("/api/approve", json={"fact": "f-0"})
    assert (response.status_code, "read-only" in response.json()["error"]) == (403, True)
    assert http.post("/api/query", json={"sparql": "ASK {}"}).status_code == 200


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/api/status", {"Host": "localhost:1"}, 200),
        ("/api/status", {"Host": "[::1]"}, 200),
        ("/api/status", {"Host": "rebound.test"}, 421),
        ("/api/status", {"Host": "localhost.rebound.test"}, 421),
        ("/api/status", {"Host": "0.0.0.0"}, 421),
        ("/api/status", {"X-Forwarded-For": "192.0.2.1"}, 403),
        ("/api/status", {"Origin": "http://other.test"}, 403),
        ("/api/status", {"Origin": "http://127.0.0.1:1"}, 403),
        ("/api/status", {"Origin": "null"}, 403),
        ("/api/status", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}, 403),
        ("/", LINK, 200),
        ("/", LINK | {"Sec-Fetch-Dest": "iframe"}, 403),
        ("/query?name=founders", LINK, 403),
        ("/query/answer.csv", LINK, 403),
        ("/sparql?query=ASK{}", LINK, 403),
        ("/sparql?query=ASK{}", {"User-Agent": "Mozilla/5.0"}, 403),
        ("/sparql?query=ASK{}", {"Sec-Fetch-Site": "none", "User-Agent": "Mozilla/5.0"}, 200),
    ],
)
def test_other_sites_may_only_link_to_cheap_pages(http, path, headers, status):
    response = http.get(path, headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert response.headers["x-content-type-options"] == "nosniff"
    assert not any(name.startswith("access-control") for name in response.headers)


def test_a_body_must_be_json_and_small(http):
    as_a_form = {"content": '{"sparql": "ASK {}"}', "headers": {"Content-Type": "text/plain"}}
    assert http.post("/api/query", **as_a_form).status_code == 415
    assert http.post("/api/query", content=(b" " * 2**16 for _ in range(17))).status_code == 413


def test_a_full_lane_turns_requests_away(monkeypatch):
    monkeypatch.setattr(lanes, "MOST_WAITING", 1)

    async def crowd():
        lane = lanes.Lane(1)
        await lane.enter()
        second = asyncio.create_task(lane.enter())
        await asyncio.sleep(0)
        with pytest.raises(Exception, match="503"):
            await lane.enter()
        assert not second.done()
        lane.leave()
        await second

    asyncio.run(crowd())


def test_the_commands(cli, examples_kb, tmp_path):
    (users := tmp_path / "users.txt").write_text(
        cli("password", "ana", stdin="long enough\n").stdout
    )
    command = [sys.executable, "-P", "-m", "framekb", "serve", "--kb", examples_kb.folder]
    with subprocess.Popen(
        [*command, "--port", "0", "--users", users], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url, port = re.search(r"(http://127.0.0.1:(\d+))", server.stderr.readline()).groups()
            assert httpx.get(url, auth=("ana", "long enough"), timeout=30).status_code == 200
            with pytest.raises(FramekbError, match="--port"), serving(examples_kb, port=int(port)):
                pass
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(), server.stderr.read()) == (0, "")
