"""Time `search`, `profile`, `connect` and `novel` on the Wikinews knowledge base.

Usage: python benchmarks/asking.py KB
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from framekb import KnowledgeBase

STORY = "Barack Obama, the former president of the United States, lives in Washington."
RUNS = 5


def median_ms(call: Callable[[], object]) -> float:
    call()
    seconds = []
    for _ in range(RUNS):
        started = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def main(folder: str) -> None:
    kb = KnowledgeBase(folder)
    article = next(kb.facts(entity="Donald Trump")).evidence[-1].article
    questions = [
        (kb.search, "search", "united"),
        (kb.search, "search", "barak obma"),
        (kb.profile, "profile", "United States"),
        (kb.connect, "connect", "Barack Obama", "Donald Trump"),
        (kb.novel, "novel", article),
        (kb.novel_text, "novel --text", STORY),
    ]
    print("| Command | Whole process | Warm call |\n| --- | --- | --- |")
    for method, command, *given in questions:
        line = [sys.executable, "-P", "-m", "framekb", *command.split(), *given, "--kb", folder]
        whole = median_ms(partial(subprocess.run, line, check=True, capture_output=True))
        warm = median_ms(partial(method, *given))
        shown = " ".join(f"{text:.20}" for text in given)
        print(f"| `{command} {shown}` | {whole:.0f} ms | {warm:.0f} ms |")


if __name__ == "__main__":
    main(sys.argv[1])
