"""Replay analysed articles through linking, merging, the store and the RDF view, and time it.

Usage: python benchmarks/scale.py KB --source NEWS_KB... [--articles N] [--minutes M]
       python benchmarks/scale.py KB        # the tables again, for a finished folder

The sources are knowledge bases built with `--frames news`. The same command resumes a replay.
"""

import argparse
import resource
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median

from measuring import heading, row
from replay import Archive, analysed_in

import framekb
from framekb.api.analysis import Analysed
from framekb.api.linking import adopt_authority, finish_relinking
from framekb.api.loading import Loader, Summary
from framekb.api.rules import Rules
from framekb.kb.rdf.snapshots import published
from framekb.kb.store import DATABASE, Store, open_store
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, warn
from framekb.queries.library import library

COLUMNS = (
    *("Articles", "Entities", "Facts and claims", "Articles a second", "Processor ms an article"),
    *("Peak MB", "SQLite MB", "View MB", "Adding one, ms"),
)
ROWS = "replay.tsv"
"""The rows so far, kept in the folder for a replay that is resumed."""
FINISHING, ROOM = 0.8, 6
"""What the view needs after a step stops: a share of its time, and a multiple of SQLite's size."""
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
        self.lacking = ""
        """Why it stopped short, if it did."""
        with open_store(folder) as store:
            self.done = _count(store, f"articles WHERE id NOT LIKE '{ADDED}%'")

    def grow_to(self, size: int) -> list[str]:
        """Load articles until there are `size`, and give a row's cells, if any were loaded."""
        before, self._generating = self.done, 0.0
        started, used = time.perf_counter(), time.process_time()
        with open_store(self._folder) as store, store.writing():
            loader = Loader(store, Rules(None, None).adopt(store), Summary(), warn)
            for done in loader.load(self._work(size), size - before):
                self.done = before + done
            wall = time.perf_counter() - started - self._generating
            used = time.process_time() - used - self._generating
            rows = [_count(store, table) for table in ("entities WHERE mentioned", "assertions")]
            view = published(store)
        if not (loaded := self.done - before) or not view:
            return []
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        disk = [_bytes(self._folder / DATABASE) / 1e6, _bytes(*view.iterdir()) / 1e6]
        cells = [f"{figure:,.0f}" for figure in (self.done, *rows, loaded / wall)]
        return [*cells, f"{1000 * used / loaded:.1f}", *(f"{own:,.0f}" for own in (peak, *disk))]

    def _work(self, size: int) -> Iterator[tuple[Analysed, str]]:
        begun = time.monotonic()
        for number in range(self.done, size):
            if number % 500 == 0 and self._must_stop(begun):
                return
            started = time.thread_time()
            analysed = self._archive.article(number)
            self._generating += time.thread_time() - started
            yield analysed, digest(number)

    def _must_stop(self, begun: float) -> bool:
        now = time.monotonic()
        if now + FINISHING * (now - begun) > self._deadline:
            self.lacking = "time"
        elif shutil.disk_usage(self._folder).free < ROOM * _bytes(self._folder / DATABASE):
            self.lacking = "disk"
        return bool(self.lacking)


def _count(store: Store, rows: str) -> int:
    return int(store.db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])


def _bytes(*files: Path) -> int:
    return sum(path.stat().st_size for path in files)


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def adding(folder: Path) -> float:
    """The median time of five calls of `add`, after one that loads the model."""
    with open_store(folder) as store:
        # The sources' extractions stand, even if the rules have changed since they were made.
        store.set("extractor", Rules(None, None).adopt(store).name)
        first = _count(store, "articles")
    kb, times = framekb.KnowledgeBase(folder), []
    for number in range(first, first + 6):
        ending = "".join("aeioulmnrs"[int(digit)] for digit in str(number))
        article = {"id": f"{ADDED}{number}", "text": NEWS.format(ending), "date": "2020-01-01"}
        times.append(milliseconds(partial(kb.add, [article], lang="en", workers=1)))
    return median(times[1:])


def subjects(folder: Path) -> Iterator[tuple[str, str, int]]:
    """Of each type the most mentioned, and the one at the middle of all the type's mentions."""
    with open_store(folder) as store:
        for type_ in ("PER", "ORG", "LOC"):
            rows = store.db.execute(_USES, [type_]).fetchall()
            left = sum(own[2] for own in rows) / 2
            yield from rows[:1]
            for own in rows:
                if (left := left - own[2]) <= 0:
                    yield own
                    break


def questions(folder: Path) -> None:
    """Print the time of each question, when first asked about an entity in a running process."""
    kb, asked = framekb.KnowledgeBase(folder), list(subjects(folder))
    with open_store(folder) as store:
        query = "SELECT id, name FROM entities WHERE mentioned LIMIT 1"
        anyone = store.db.execute(query).fetchone()

    def rows(name: str, entity: str) -> None:
        values = {
            own.name: entity if own.type == "entity" else "2010"
            for own in library()[name].parameters
            if own.default is None
        }
        with kb.stream(name, timeout=30, queries=None, **values) as answer:
            list(answer)

    def cell(question: Callable[[str], object], value: str) -> str:
        try:
            return f"{milliseconds(partial(question, value)):,.0f}"
        except FramekbError as error:
            return str(error).partition(";")[0]

    def timed(label: str, question: Callable[[str], object], by_name: bool = False) -> None:
        _, *cells = (cell(question, own[by_name]) for own in (anyone, *asked))
        row([label, *cells])

    heading("ms", *(f"{name} ({uses:,})" for _, name, uses in asked))
    timed("search", kb.search, by_name=True)
    timed("profile", kb.profile)
    for name, named in library().items():
        if any(own.type == "entity" for own in named.parameters):
            timed(name, partial(rows, name))


def sizes(last: int) -> Iterator[int]:
    for size in (step * 10**power for power in count(3) for step in (1, 2, 5)):
        yield min(size, last)
        if size >= last:
            return


def earlier_rows(folder: Path) -> None:
    heading(*COLUMNS)
    for line in (folder / ROWS).read_text("utf-8").splitlines() if (folder / ROWS).exists() else ():
        row(line.split("\t"))


def replay(options: argparse.Namespace, apart: ProcessPoolExecutor) -> None:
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
    earlier_rows(options.kb)
    for size in sorted({*sizes(options.articles), *options.at}):
        if run.done < size <= options.articles and (cells := run.grow_to(size)):
            cells.append(f"{apart.submit(adding, options.kb).result():,.0f}")
            row(cells)
            with (options.kb / ROWS).open("a", encoding="utf-8") as kept:
                print(*cells, sep="\t", file=kept)
        if run.lacking:
            print(f"\nStopped for lack of {run.lacking}; the same command goes on")
            break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--source", type=Path, nargs="+", default=[])
    parser.add_argument("--articles", type=int, default=1_000_000)
    parser.add_argument("--at", type=int, nargs="+", default=[], help="further sizes to report")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="for the replay")
    parser.add_argument("--authority", type=Path, help="the records to link to")
    parser.add_argument("--questions", choices=["end", "never"], default="end")
    options = parser.parse_args()
    # In another process, so that the parser's memory is not counted as the loader's.
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        if options.source:
            replay(options, apart)
        else:
            earlier_rows(options.kb)
        if options.questions == "end":
            apart.submit(questions, options.kb).result()


if __name__ == "__main__":
    main()
