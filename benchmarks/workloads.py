"""A knowledge base of some size, what to ask it about, and input files in proportion."""

import csv
import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from measuring import command
from msgspec.structs import replace
from xopen import xopen

import framekb
from framekb.kb.store import open_store

_BY_USE = """SELECT e.id FROM entities e JOIN identities i ON i.entity = e.id
    WHERE e.type = ? AND e.mentioned AND NOT e.bare GROUP BY e.id ORDER BY sum(i.uses) DESC, 1"""
_FIELDS = ("id", "title", "date", "lang", "text")


@dataclass(frozen=True)
class Workload:
    size: int
    folder: Path
    articles: Path
    bitext: Path | None
    scratch: Path

    @cached_property
    def kb(self) -> framekb.KnowledgeBase:
        return framekb.KnowledgeBase(self.folder, lambda notice: None)

    def column(self, query: str, *values: object) -> list[str]:
        with open_store(self.folder) as store:
            return [own for (own,) in store.db.execute(query, values)]

    def hub(self, type_: str) -> str:
        """The most mentioned entity, which costs the most to ask about."""
        return self.column(_BY_USE, type_)[0]

    def plain(self, count: int, suffix: str = ".jsonl") -> Path:
        """So many articles as a newsroom would bring them."""
        path, given = self.scratch / f"{count}{suffix}", cycle(framekb.read_corpus(self.articles))
        records = (
            {field: getattr(own, field) for field in _FIELDS} | {"id": str(number)}
            for number, own in enumerate(islice(given, count))
        )
        with path.open("w", encoding="utf-8", newline="") as file:
            if suffix == ".csv":
                (table := csv.DictWriter(file, _FIELDS)).writeheader()
                table.writerows(records)
            elif suffix == ".rss":
                file.writelines(_feed(records))
            else:
                file.writelines(f"{json.dumps(record)}\n" for record in records)
        return path

    def annotated(self, count: int, format_: str, suffix: str) -> Path:
        ids = self.column("SELECT id FROM articles ORDER BY key LIMIT ?", count)
        path = self.scratch / f"{count}-{format_}{suffix}"
        articles = (replace(self.kb.article(own), id=str(n)) for n, own in enumerate(ids))
        framekb.write_corpus(articles, path, format=format_, report=lambda notice: None)
        return path

    def parallel(self, count: int) -> tuple[Path, Path]:
        assert self.bitext
        with xopen(self.bitext, encoding="utf-8") as lines:
            pairs = [line.rstrip("\n").split("\t") for line in islice(lines, count)]
        paths = self.scratch / "source.txt", self.scratch / "target.txt"
        for side, path in enumerate(paths):
            path.write_text("".join(f"{pair[side]}\n" for pair in pairs), "utf-8")
        return paths


def prepare(
    articles: Path, sizes: list[int], bitext: Path | None, home: Path, scratch: Path
) -> list[Workload]:
    """The first size is parsed, with the news frames. Each other is a replay of that one."""
    first, *others = loads = [
        Workload(size, home / f"kb-{size}", articles, bitext, scratch / str(size)) for size in sizes
    ]
    for load in loads:
        load.scratch.mkdir()
    command("build", first.plain(first.size), "--kb", first.folder, "--frames", "news")
    for load in others:
        replay = [sys.executable, Path(__file__).with_name("scale.py"), load.folder]
        replay += ["--source", first.folder, "--articles", str(load.size), "--questions", "never"]
        subprocess.run(replay, check=True, stdout=sys.stderr)
    return loads


def _feed(records: Iterable[dict[str, str]]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>News</title>'
    for own in records:
        yield (
            f'<item><guid isPermaLink="false">{own["id"]}</guid><title>{escape(own["title"])}'
            f"</title><description>{escape(escape(own['text']))}</description></item>\n"
        )
    yield "</channel></rss>"
