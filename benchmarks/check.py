"""Processor time of `check`: `python benchmarks/check.py KB [COPIES...]`.

For each number of copies, the entities and assertions are multiplied under other names in a
scratch database. Places are not copied, so that hubs grow as they do in a real archive.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from framekb import KnowledgeBase
from framekb.kb.store import DATABASE, Store, open_store

_COPIED = "SELECT id FROM entities WHERE type IN ('PER', 'ORG')"


def multiply(store: Store, copies: int) -> None:
    db = store.db
    db.execute(f"CREATE TEMP TABLE e AS SELECT * FROM entities WHERE id IN ({_COPIED})")
    db.execute("CREATE TEMP TABLE a AS SELECT * FROM assertions")
    db.execute("UPDATE a SET key = NULL")
    db.execute("UPDATE e SET links = '[]'")
    for _ in range(1, copies):
        for end in ("subject", "object", "at"):
            db.execute(f"UPDATE a SET {end} = {end} || 'x' WHERE {end} IN (SELECT id FROM e)")
        db.execute("UPDATE a SET id = id || 'x'")
        db.execute("UPDATE e SET id = id || 'x', name = name || 'x'")
        db.execute("INSERT INTO entities SELECT * FROM e")
        db.execute("INSERT INTO assertions SELECT * FROM a")


def timed(kb: KnowledgeBase, entity: str = "") -> str:
    start = time.process_time()
    kb.check(entity=entity)
    return f"{time.process_time() - start:.2f} s"


def main(folder: Path, sizes: list[int]) -> None:
    print("first call, with imports:", timed(KnowledgeBase(folder)))
    for copies in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copy(folder / DATABASE, scratch)
            kb = KnowledgeBase(scratch)
            with open_store(kb.folder) as store, store.transaction():
                busiest = "SELECT subject FROM assertions GROUP BY 1 ORDER BY count(*) DESC"
                [entity] = store.db.execute(busiest).fetchone()
                multiply(store, copies)
                [size] = store.db.execute("SELECT count(*) FROM assertions").fetchone()
            print(f"{size:,} facts and claims: all {timed(kb)}, one entity {timed(kb, entity)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:])) or [1, 10, 30])
