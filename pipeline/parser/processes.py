"""Annotators in child processes, which do not wait for the interpreter's lock as threads do.

They are plain children on pipes. Those of `multiprocessing` would run the user's script again,
and outlive a parent that is killed.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from itertools import chain, islice, repeat
from pathlib import Path
from queue import SimpleQueue

from msgspec import msgpack

from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser.annotator import Annotation, Annotator, Job


class Child:
    """It starts with its first job, and ends when its input does."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def annotate(self, job: Job, roles_of: frozenset[str] | None) -> list[Annotation]:
        self._process = process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent alone.
        )
        assert process.stdin and process.stdout
        try:
            pickle.dump(msgpack.encode((job, roles_of)), process.stdin)
            process.stdin.flush()
            return msgpack.decode(pickle.load(process.stdout), type=list[Annotation])
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise FramekbError(
                f"a parsing process ended with status {process.wait()}; if memory ran out, "
                "give fewer --workers"
            ) from error

    def end(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()


class Crew:
    """This process's annotator and some children. Each job goes to one that is free."""

    def __init__(self, folder: Path, workers: int, roles_of: Collection[str] | None) -> None:
        from joblib import cpu_count

        # Each takes 250 MB, so a container gets only as many as its share of the cores can use.
        self._children = [Child(folder) for _ in range(min(workers, cpu_count()) - 1)]
        self._roles_of = None if roles_of is None else frozenset(roles_of)
        self._free: SimpleQueue[Child | None] = SimpleQueue()
        for member in islice(chain(self._children, repeat(None)), workers):
            self._free.put(member)

    def annotate(self, own: Annotator, job: Job) -> list[Annotation]:
        child = self._free.get()
        try:
            return (child or own).annotate(job, self._roles_of)
        finally:
            self._free.put(child)

    def close(self) -> None:
        for child in self._children:
            child.end()


def _serve(folder: Path) -> None:
    annotator = Annotator(folder)
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):  # The parent is gone.
        while True:
            request = pickle.load(sys.stdin.buffer)
            job, roles_of = msgpack.decode(request, type=tuple[Job, frozenset[str] | None])
            pickle.dump(msgpack.encode(annotator.annotate(job, roles_of)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
