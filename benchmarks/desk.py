"""The desk under load during a build: `python benchmarks/desk.py KB ARTICLES`.

A copy of KB is served on loopback while `framekb build` adds ARTICLES to it, under new ids. Each
client searches for the start of a name, opens a hit's profile, and every fifth time approves or
rejects one of its facts. It asks for the most mentioned entities, whose profiles are the slowest.
"""

import argparse
import asyncio
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import quantiles
from typing import Any

import httpx

from framekb import KnowledgeBase
from framekb.ontology.errors import warn
from framekb.pipeline.formats.files import read_file

FRAMEKB = (sys.executable, "-P", "-m", "framekb")
NAMES = 300


class Load:
    def __init__(self, url: str, names: list[str], pause: float, pages: bool) -> None:
        self.url, self.names, self.pause, self.pages = url, names, pause, pages
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.decided: dict[int, tuple[str, str]] = {}
        self._judged: set[str] = set()

    async def run(self, clients: int, goes_on: Callable[[], bool]) -> None:
        await asyncio.gather(*(self._client(number, goes_on) for number in range(clients)))

    async def _client(self, number: int, goes_on: Callable[[], bool]) -> None:
        chance = random.Random(number)
        async with httpx.AsyncClient(base_url=self.url, timeout=120, verify=False) as http:

            async def ask(what: str, path: str, **given: Any) -> httpx.Response | None:  # noqa: ANN401
                await asyncio.sleep(chance.uniform(0, 2 * self.pause))
                return await self._timed(http, what, path, given)

            while goes_on():
                name = chance.choice(self.names)
                text = name[: chance.randint(min(3, len(name)), len(name))]
                found = await ask("search", "/api/search", params={"text": text})
                if not found or not found.json():
                    continue
                entity = found.json()[0]["id"]
                if self.pages:
                    profile = await ask("profile", f"/entity/{entity}")
                else:
                    profile = await ask("profile", "/api/profile", params={"name": entity})
                shown = set(re.findall(r"\bf-[0-9a-f]{20}", profile.text if profile else ""))
                if (facts := sorted(shown - self._judged)) and chance.random() < 0.2:
                    fact, verdict = chance.choice(facts), chance.choice(["approve", "reject"])
                    self._judged.add(fact)
                    body = {"fact": fact, "by": f"client {number}"}
                    if made := await ask("decision", f"/api/{verdict}", json=body):
                        self.decided[made.json()["id"]] = verdict, fact

    async def _timed(
        self, http: httpx.AsyncClient, what: str, path: str, given: dict[str, Any]
    ) -> httpx.Response | None:
        start = time.perf_counter()
        try:
            response = await http.request("POST" if "json" in given else "GET", path, **given)
        except httpx.HTTPError as error:
            self.errors.append(f"{what}: {error!r}")
            return None
        self.seconds[what].append(time.perf_counter() - start)
        if response.is_error:
            self.errors.append(f"{what}: {response.status_code} {response.text[:200]}")
        return None if response.is_error else response


def lost(kb: KnowledgeBase, decided: dict[int, tuple[str, str]]) -> int:
    """Decisions that were acknowledged, and are not on record or do not hold.

    A fact whose id the build changed, by joining two entities, would be counted too.
    """
    recorded = {own.id for own in kb.decisions()}
    approved = {own.id: own.approved for own in kb.facts(ended=True)}
    expected = {"approve": True, "reject": None}
    return sum(
        number not in recorded or approved.get(fact) is not expected[verdict]
        for number, (verdict, fact) in decided.items()
    )


def measure(given: argparse.Namespace, scratch: Path) -> None:
    kb = KnowledgeBase(shutil.copytree(given.kb, scratch / "kb"))
    names = [name for name, _ in Counter(own.name for own in kb.mentions()).most_common(NAMES)]
    with (scratch / "new.jsonl").open("w") as new:
        for own in read_file(given.articles, warn):
            record = {"id": f"new-{own.id}", "text": own.text, "date": own.date, "lang": own.lang}
            print(json.dumps(record), file=new)
    serve = [*FRAMEKB, "serve", "--kb", kb.folder, "--port", "0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        if not (url := re.search(r"http://[\d.:]+", line := server.stderr.readline())):
            sys.exit(line + server.stderr.read())
        load, start = Load(url[0], names, given.pause, given.pages), time.monotonic()
        before = kb.status().articles
        command = ["nice", "-n", str(given.nice), *FRAMEKB, "build", new.name, "--kb", kb.folder]
        with subprocess.Popen(command) as build:
            try:
                end = start + given.seconds
                asyncio.run(
                    load.run(given.clients, lambda: build.poll() is None and time.monotonic() < end)
                )
            finally:
                failed = build.poll() not in (None, 0)
                build.terminate()
                server.terminate()
        print(server.stderr.read(), end="")
    print(f"{time.monotonic() - start:.0f} s, {kb.status().articles - before:,} articles built")
    for what, seconds in load.seconds.items():
        cuts = quantiles(seconds * 2, n=100, method="inclusive")
        print(
            f"{what}: {len(seconds):,} requests, p50 {cuts[49] * 1000:.0f} ms,"
            f" p95 {cuts[94] * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms"
        )
    print(f"errors: {len(load.errors) + failed}", *load.errors[:5], sep="\n  ")
    print(f"lost decisions: {lost(kb, load.decided)} of {len(load.decided)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=120, help="when to stop the build")
    parser.add_argument("--pause", type=float, default=0, help="mean seconds before a request")
    parser.add_argument("--nice", type=int, default=0, help="how far the build gives way")
    parser.add_argument("--pages", action="store_true", help="open profiles as pages, not JSON")
    with tempfile.TemporaryDirectory() as folder:
        measure(parser.parse_args(), Path(folder))
