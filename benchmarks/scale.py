"""Replay analysed articles through linking, merging, the store and the RDF view, and time it.

Usage: python benchmarks/scale.py KB --source NEWS_KB... --articles N [--minutes M]
       python benchmarks/scale.py KB        # only the questions, on a finished folder

The sources are knowledge bases built with `--frames news`. The same command resumes a replay.
"""

import argparse
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median

from replay import Archive, analysed_in

import framekb
from framekb.api.analysis import Analysed
from framekb.api.linking import adopt_authority, finish_relinking
from framekb.api.loading import Loader, Summary
from framekb.api.rules import Rules
from framekb.kb.store import Store, open_store
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, warn
from framekb.queries.library import library

COLUMNS = (
    "Articles | Entities | Facts and claims | Articles a second | Processor ms an article"
    " | Generator ms | Peak MB | SQLite MB | View MB | Adding one, ms"
)
ADDED = "added-"
NEWS = (
    "Nora Whitcombe{0}, the chief executive of Tessoria{0} Ltd, was born in Leeds in 1961."
    " She met Barack Obama, the former president of the United States, in London on Monday."
)
_USES = """SELECT e.id, e.name, sum(i.uses) FROM entities e JOIN identities i ON i.entity = e.id
    WHERE e.type = ? AND e.mentioned AND NOT e.bare GROUP BY e.id ORDER BY 3 DESC, 1"""


class Replay:
    def __init__(self, folder: Path, archive: Archive, deadline: float) -> None:
        self._folder, self._archive, self._deadline = folder, archive, deadline
        self._generating = 0.0
        with open_store(folder) as store:
            self.done = _count(store, f"articles WHERE id NOT LIKE '{ADDED}%'")

    def grow_to(self, size: int) -> str:
        """Load articles until there are `size` or time is up, and give the cells of a row."""
        before, self._generating = self.done, 0.0
        started, used = time.perf_counter(), time.process_time()
        with open_store(self._folder) as store, store.writing():
            loader = Loader(store, Rules(None, None).adopt(store), Summary(), warn)
            for done in loader.load(self._work(size)):
                self.done = before + done
            wall = time.perf_counter() - started - self._generating
            used = time.process_time() - used - self._generating
            rows = [_count(store, table) for table in ("entities WHERE mentioned", "assertions")]
        loaded = max(self.done - before, 1)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        disk = [_megabytes(self._folder, files) for files in ("framekb.sqlite*", "graph/**/*")]
        cells = [f"{figure:,.0f}" for figure in (self.done, *rows, loaded / wall)]
        cells += [f"{1000 * seconds / loaded:.1f}" for seconds in (used, self._generating)]
        return " | ".join([*cells, *(f"{figure:,.0f}" for figure in (peak, *disk))])

    def _work(self, size: int) -> Iterator[tuple[Analysed, str]]:
        for number in range(self.done, size):
            if time.monotonic() > self._deadline:
                return
            started = time.thread_time()
            analysed = self._archive.article(number)
            self._generating += time.thread_time() - started
            yield analysed, digest(number)


def _count(store: Store, rows: str) -> int:
    return int(store.db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])


def _megabytes(folder: Path, pattern: str) -> float:
    """Snapshots share files by hard links, which count once."""
    stats = (path.stat() for path in folder.glob(pattern))
    return sum({stat.st_ino: stat.st_size for stat in stats}.values()) / 1e6


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def adding(folder: Path) -> float:
    """The median time of three calls of `add`, after one that loads the model."""
    with open_store(folder) as store:
        # The sources' extractions stand, even if the rules have changed since they were made.
        store.set("extractor", Rules(None, None).adopt(store).name)
        first = _count(store, "articles")
    kb, times = framekb.KnowledgeBase(folder), []
    for number in range(first, first + 4):
        ending = "".join("aeioulmnrs"[int(digit)] for digit in str(number))
        article = {"id": f"{ADDED}{number}", "text": NEWS.format(ending), "date": "2020-01-01"}
        times.append(seconds(partial(kb.add, [article], lang="en", workers=1)))
    return median(times[1:])


def subjects(folder: Path) -> Iterator[tuple[str, str, int]]:
    """Of each type the most mentioned, and the one at the middle of all the type's mentions."""
    with open_store(folder) as store:
        for type_ in ("PER", "ORG", "LOC"):
            rows = store.db.execute(_USES, [type_]).fetchall()
            left = sum(row[2] for row in rows) / 2
            yield from rows[:1]
            for row in rows:
                if (left := left - row[2]) <= 0:
                    yield row
                    break


def questions(folder: Path) -> None:
    """Print the milliseconds of each question about one entity: the second time it is asked."""
    kb, asked = framekb.KnowledgeBase(folder), list(subjects(folder))

    def rows(name: str, entity: str) -> None:
        values = {
            own.name: entity if own.type == "entity" else "2010"
            for own in library()[name].parameters
            if own.default is None
        }
        with kb.stream(name, timeout=30, queries=None, **values) as answer:
            list(answer)

    def cell(question: Callable[[], object]) -> str:
        try:
            first = seconds(question)
            return f"{1000 * (first if first > 3 else seconds(question)):,.0f}"
        except FramekbError as error:
            return str(error).partition(";")[0]

    _heading(" | ".join(["ms", *(f"{name} ({uses:,} articles)" for _, name, uses in asked)]))
    _row("search", *(cell(partial(kb.search, name)) for _, name, _ in asked))
    _row("profile", *(cell(partial(kb.profile, entity)) for entity, _, _ in asked))
    for name, query in library().items():
        if any(own.type == "entity" for own in query.parameters):
            _row(name, *(cell(partial(rows, name, entity)) for entity, _, _ in asked))


def _row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _heading(columns: str) -> None:
    print()
    _row(columns)
    _row(*["---"] * len(columns.split("|")))


def sizes(last: int) -> Iterator[int]:
    for size in (step * 10**power for power in count(3) for step in (1, 2, 5)):
        yield min(size, last)
        if size >= last:
            return


def replay(options: argparse.Namespace) -> None:
    deadline = time.monotonic() + 60 * options.minutes
    sources = [own for folder in options.source for own in analysed_in(folder)]
    sentences = mean(len(own.article.sentences) for own in sources)
    print(f"A replay of {len(sources):,} articles, with a mean of {sentences:.1f} sentences")
    with open_store(options.kb, create=True) as store, store.writing():
        Rules("news", None).adopt(store)
        if options.authority:
            adopt_authority(store, options.authority, warn)
        finish_relinking(store, lambda done, total: None)
    run = Replay(options.kb, Archive(sources), deadline)
    _heading(COLUMNS)
    # In another process, so that the parser's memory is not counted as the loader's.
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        for size in sorted({*sizes(options.articles), *options.at}):
            if run.done < size <= options.articles and time.monotonic() < deadline:
                cells = run.grow_to(size)
                _row(cells, f"{1000 * apart.submit(adding, options.kb).result():,.0f}")
                if options.questions == "each":
                    apart.submit(questions, options.kb).result()
                    _heading(COLUMNS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--source", type=Path, nargs="+", default=[])
    parser.add_argument("--articles", type=int, default=1_000_000)
    parser.add_argument("--at", type=int, nargs="+", default=[], help="further sizes to report")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="when to stop")
    parser.add_argument("--authority", type=Path)
    parser.add_argument("--questions", choices=["end", "each", "never"], default="end")
    options = parser.parse_args()
    if options.source:
        replay(options)
    if options.questions == "end":
        questions(options.kb)


if __name__ == "__main__":
    main()
