"""Servers that fail, and credentials."""

import time

import pytest

from framekb import FramekbError
from framekb.queries.remote import Endpoint

from ..sparql_servers import free_port


def failure(url, sparql="ASK {}", timeout=5):
    with pytest.raises(FramekbError) as raised, Endpoint(url).query(sparql, timeout):
        pass
    return str(raised.value)


def test_a_server_that_is_down_is_named():
    url = f"http://127.0.0.1:{free_port()}/sparql"
    assert f"{url} cannot be reached" in failure(url)


@pytest.mark.parametrize(
    ("behave", "expected"),
    [
        (lambda exchange: None, "broke off"),
        (lambda exchange: exchange.reply(200, b'{"res', Content_Length=90), "broke off"),
        (lambda exchange: exchange.reply(200, b'{"results": {"bindings": ['), "cut short"),
        (lambda exchange: exchange.reply(200, b"<html>Sign in</html>"), "not SPARQL results"),
        (lambda exchange: exchange.reply(200, X_SQL_State="S1TAT"), "its own time limit"),
        (lambda exchange: exchange.reply(403), "FRAMEKB_SPARQL_USER"),
        (lambda exchange: exchange.reply(404), "/sparql or /query"),
        (lambda exchange: exchange.reply(500, b"disk\x1b full"), "500: disk full"),
        (lambda exchange: time.sleep(0.6), "did not answer within 0.5 s"),
    ],
)
def test_a_failure_is_put_in_words(stand_in, behave, expected):
    assert expected in failure(stand_in(behave).url, timeout=0.5)


@pytest.mark.parametrize(
    "sparql", ["DROP ALL", "ASK {} ; DROP ALL", "# SELECT\nINSERT DATA { <a:a> <a:a> 1 }"]
)
def test_an_update_is_never_sent_as_a_query(stand_in, sparql):
    server = stand_in(lambda exchange: exchange.reply(200))
    assert "SPARQL error" in failure(server.url, sparql)
    assert not server.seen


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"USER": "desk", "PASSWORD": "s3cret"}, "Basic ZGVzazpzM2NyZXQ="),
        ({"TOKEN": "s3cret"}, "Bearer s3cret"),
    ],
)
def test_credentials_are_sent_and_never_shown(stand_in, monkeypatch, variables, header):
    for name, value in variables.items():
        monkeypatch.setenv(f"FRAMEKB_SPARQL_{name}", value)
    server = stand_in(lambda e: e.reply(500, f"s3cret {e.headers['Authorization']}".encode()))
    message = failure(server.url)
    assert server.seen[0].headers["Authorization"] == header
    assert "s3cret" not in message and header.split()[1] not in message


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_no_redirect_is_followed(stand_in, status):
    elsewhere = stand_in(lambda exchange: exchange.reply(200))
    server = stand_in(lambda exchange: exchange.reply(status, Location=f"{elsewhere.url}?key=1"))
    assert f"redirects to '{elsewhere.url}'" in failure(server.url)


@pytest.mark.parametrize(
    "form", ["desk:s3cret@{}", "desk:s3cret/x#@{}", "{}?password=s3cret", "desk:s3cret/{}"]
)
def test_a_password_in_the_address_is_refused_unseen(stand_in, form):
    server = stand_in(lambda exchange: exchange.reply(200))
    message = failure("http://" + form.format(server.url.removeprefix("http://")))
    assert "address must" in message and "s3cret" not in message
    assert not server.seen
