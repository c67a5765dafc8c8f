"""The desk works, and decisions are kept, while a build runs."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from framekb.api import loading
from framekb.kb.store import open_store

pytestmark = pytest.mark.server

STORIES = [
    {
        "id": f"new-{number}",
        "lang": "en",
        "text": f"Tessoria hired Nora Whitcombe in {2000 + number}.",
    }
    for number in range(20)
]


@pytest.fixture(autouse=True)
def small_transactions(monkeypatch):
    monkeypatch.setattr(loading, "ARTICLES_A_TRANSACTION", 1)


def test_twenty_clients_read_and_decide(desk):
    facts = [own.id for own in desk.kb.facts()][:20]
    building_now, finished = threading.Event(), threading.Semaphore(0)

    def progress(done, total):
        building_now.set()
        if done == total:  # so that every request is made during the build
            assert all(finished.acquire(timeout=60) for _ in facts)

    def client(fact):
        try:
            assert building_now.wait(60)
            hit = http.get("/api/search", params={"text": "whitc"}).raise_for_status().json()[0]
            http.get(f"/entity/{hit['id']}").raise_for_status()
            return http.post("/api/reject", json={"fact": fact}).raise_for_status().json()["id"]
        finally:
            finished.release()

    with httpx.Client(base_url=desk.url, timeout=60) as http, ThreadPoolExecutor(20) as pool:
        decided = pool.map(client, facts)
        assert desk.kb.add(STORIES, progress=progress).added == len(STORIES)
        assert set(decided) == {own.id for own in desk.kb.decisions()}
    assert len(list(desk.kb.decisions())) == 20
    assert not {own.id for own in desk.kb.facts()} & set(facts)


def test_sparql_says_that_it_is_behind_until_the_build_catches_up(desk, monkeypatch):
    fact, seen = next(desk.kb.facts()).id, []

    def progress(done, total):
        if done == 1:
            httpx.post(f"{desk.url}/api/reject", json={"fact": fact}).raise_for_status()
        elif done == 2:
            monkeypatch.setattr(loading, "SECONDS_A_SNAPSHOT", 0)
        if done in (1, 3):
            response = httpx.get(
                f"{desk.url}/sparql", params={"query": f"ASK {{ id:{fact} ?p ?o }}"}
            )
            seen.append((response.json()["boolean"], response.headers["framekb-notice"]))

    desk.kb.add(STORIES[:3], progress=progress)
    assert [is_there for is_there, _ in seen] == [True, False]
    assert "a build is running" in seen[0][1]


def test_a_waiting_decision_goes_before_the_builds_next_transaction(desk):
    fact, transactions = next(desk.kb.facts()).id, 0
    with open_store(desk.kb.folder) as store, ThreadPoolExecutor() as pool:
        with store.transaction():
            decision = pool.submit(desk.kb.approve, fact)
            time.sleep(0.3)
        while not decision.done() and transactions < 20:
            with store.transaction():
                time.sleep(0.1)
            transactions += 1
    assert decision.result().kind == "approve"
    assert transactions < 10
