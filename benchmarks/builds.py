"""Parsing and building whole corpora."""

import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

from measuring import Cost, apart, command, figure, heading, row

from framekb import KnowledgeBase, reading
from framekb.kb import articles as stored
from framekb.kb.store import open_store
from framekb.ontology.extraction import FrameSet


def headline(articles: Path, peer: Path | None, scratch: Path) -> None:
    parse = command("parse", articles, "--format", "jsonl", output=scratch / "parsed")
    with (scratch / "parsed").open("rb") as lines:
        sentences = sum(1 for _ in lines)
    theirs = float(subprocess.check_output([sys.executable, peer])) if peer else None

    def report(label: str, cost: Cost) -> None:
        rate = sentences / cost.seconds
        ratios = f"{parse.seconds / cost.seconds:.2f}", figure(rate / theirs) if theirs else ""
        row([f"`{label}`", *map(figure, (cost.seconds, rate, cost.megabytes)), *ratios])

    print(f"{sentences:,} sentences")
    heading("Command", "Seconds", "Sentences a second", "Peak MB", "× `parse`", "× the peer")
    if peer and theirs:
        row([peer.name, "", f"{theirs:.3f}", "", "", 1])
    report("parse", parse)
    for frames in ("news", "all"):
        cost = command("build", articles, "--kb", scratch / frames, "--frames", frames)
        report(f"build --frames {frames}", cost)


def archive(inputs: list[Path], folder: Path, frames: FrameSet, lang: str, encoding: str) -> None:
    """A tenth runs from one commit to another, so start-up and the last projection are in none."""

    def build() -> Cost:
        started, commits = time.perf_counter(), {}

        def progress(done: int, _: int) -> None:
            commits.setdefault(done, time.perf_counter() - started)

        with reading(encoding=encoding):
            KnowledgeBase(folder).build(inputs, frames=frames, lang=lang, progress=progress)
        commits.pop(0, None)
        return Cost(time.perf_counter() - started, result=commits)

    seconds, megabytes, commits = apart(build)
    with open_store(folder) as store:
        ids = store.db.execute("SELECT id FROM articles ORDER BY key").fetchall()
        found = (own[0] for (id_,) in ids if (own := stored.get(store, id_)))
        sizes = [(1, len(own.sentences), len(own.text)) for own in found]
    ends = sorted({min(commits, key=lambda n: abs(n - len(ids) * t / 10)) for t in range(11)})
    heading("Articles", "Seconds", "Articles a second", "Sentences a second", "Characters a second")
    rates = []
    for start, end in pairwise(ends):
        took = commits[end] - commits[start]
        rates.append([sum(column) / took for column in zip(*sizes[start:end], strict=True)])
        row([f"{start + 1:,} to {end:,}", *(f"{own:,.1f}" for own in (took, *rates[-1]))])
    if rates:
        shares = (f"{last / first:.0%}" for first, last in zip(rates[0], rates[-1], strict=True))
        row(["The last, of the first", "", *shares])
    print(
        f"\n{len(ids):,} articles and {sum(own[1] for own in sizes):,} sentences in"
        f" {figure(seconds)} s, with a peak of {megabytes:,.0f} MB. In no tenth are"
        f" {figure(commits[ends[0]])} s to start, read the input and store {ends[0]} articles, and"
        f" {figure(seconds - commits[ends[-1]])} s to finish the RDF view after the last commit."
    )
