"""The desk under load during a build.

Each client searches for the start of a name, opens a hit's profile, and every fifth time approves
or rejects one of its facts. It asks for the most mentioned entities, whose profiles are slowest.
"""

import asyncio
import json
import random
import re
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import quantiles
from typing import Any

import httpx
from measuring import FRAMEKB, heading, row, served

from framekb import KnowledgeBase, read_corpus

NAMES = 300


class Load:
    def __init__(self, url: str, names: list[str], pages: bool) -> None:
        self.url, self.names, self.pages = url, names, pages
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.decided: dict[int, tuple[str, str]] = {}
        self._judged: set[str] = set()

    async def run(self, clients: int, goes_on: Callable[[], bool]) -> None:
        await asyncio.gather(*(self._client(number, goes_on) for number in range(clients)))

    async def _client(self, number: int, goes_on: Callable[[], bool]) -> None:
        chance = random.Random(number)
        async with httpx.AsyncClient(base_url=self.url, timeout=120, verify=False) as http:
            ask = partial(self._timed, http)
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
        self,
        http: httpx.AsyncClient,
        what: str,
        path: str,
        **given: Any,  # noqa: ANN401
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


def measure(
    folder: Path, articles: Path, scratch: Path, *, clients: int, seconds: float, pages: bool
) -> None:
    kb = KnowledgeBase(shutil.copytree(folder, scratch / "kb"))
    names = [name for name, _ in Counter(own.name for own in kb.mentions()).most_common(NAMES)]
    with (scratch / "new.jsonl").open("w") as new:
        for own in read_corpus(articles):
            record = {"id": f"new-{own.id}", "text": own.text, "date": own.date, "lang": own.lang}
            print(json.dumps(record), file=new)
    before, line = kb.status().articles, [*FRAMEKB, "build", new.name, "--kb", kb.folder]
    with served(kb.folder) as (url, _), subprocess.Popen(line) as build:
        load, start = Load(url, names, pages), time.monotonic()

        def goes_on() -> bool:
            return build.poll() is None and time.monotonic() < start + seconds

        try:
            asyncio.run(load.run(clients, goes_on))
        finally:
            failed = build.poll() not in (None, 0)
            build.terminate()
    print(f"{time.monotonic() - start:.0f} s, {kb.status().articles - before:,} articles built")
    heading("Request", "Count", "Median ms", "95th percentile", "Slowest")
    for what, times in load.seconds.items():
        cuts = quantiles(times * 2, n=100, method="inclusive")
        milliseconds = (1000 * own for own in (cuts[49], cuts[94], max(times)))
        row([what, *(f"{own:,.0f}" for own in (len(times), *milliseconds))])
    print(f"\nErrors: {len(load.errors) + failed}", *load.errors[:5], sep="\n  ")
    print(f"Lost decisions: {lost(kb, load.decided)} of {len(load.decided)}")
