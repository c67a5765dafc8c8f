"""Time `publish` to each URL: the first time, with nothing new, after a retraction, and in full.

Example: python benchmarks/publish.py wikinews-kb sqlite:///empty.db postgresql://localhost/empty
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from framekb import KnowledgeBase

RETRACTED = 10


def timed(label: str, kb: KnowledgeBase, url: str, *, replace: bool = False) -> None:
    wall, processor = time.perf_counter(), time.process_time()
    done = kb.publish(url, replace=replace)
    print(
        f"{done.target}  {label:12}{done.articles:6} articles"
        f"{time.perf_counter() - wall:7.2f} s{time.process_time() - processor:7.2f} s of processor"
    )


def main(folder: str, *urls: str) -> None:
    for url in urls:
        with tempfile.TemporaryDirectory() as scratch:
            kb = KnowledgeBase(shutil.copytree(folder, Path(scratch) / "kb"))
            timed("first", kb, url)
            timed("nothing new", kb, url)
            kb.retract(sorted({fact.evidence[0].article for fact in kb.facts()})[:RETRACTED])
            timed("retraction", kb, url)
            timed("--replace", kb, url, replace=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
