"""Parsing on a Ray cluster, with the results in the order in which one machine would give them."""

import logging
import os
import re
import socket
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from itertools import chain, islice

from framekb.api.analysis import Analysed, Analyst
from framekb.api.cluster_worker import Outcome, describe, work
from framekb.kb.packing import pack, unpack
from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice, Report
from framekb.pipeline.parser.intake import UNTRAINED

ARTICLES_A_BATCH = 25
BATCHES_A_CORE = 8
MOST_BATCHES = 400
"""These size a window, so that it keeps the cluster busy and yet has a bound."""
SECONDS_TO_ANSWER = 5

_ENVIRONMENT = {
    # Else Ray Data describes the job to the head node, which may pass that on.
    "RAY_USAGE_STATS_ENABLED": "0",
    # One attempt to connect, where Ray would make twenty.
    "RAY_gcs_server_port_wait_time_s": "1",
}


class Cluster:
    def __init__(self, address: str) -> None:
        """Check what can be checked before anything is written. It connects only to parse."""
        found = re.fullmatch(r"\[?([\w.:-]+?)\]?:(\d{1,5})", address)
        if address != "auto" and not (found and int(found[2]) < 2**16):
            raise FramekbError(
                f"--ray cannot be {address!r}; give the head node's HOST:PORT, as `ray start` "
                "prints it, or auto, and build on one of the cluster's machines"
            )
        if not (find_spec("ray") and find_spec("pyarrow")):
            raise FramekbError("--ray needs Ray Data. Run: pip install 'framekb[ray]'")
        self._address = address
        self._head = (found[1], int(found[2])) if found else None

    def analyse(
        self, analyst: Analyst, articles: Iterable[Article], report: Report
    ) -> Iterator[Analysed]:
        """As `Analyst.analyse`. Only the caller's thread touches `articles` and `report`."""
        batches = _batches(iter(articles))
        if not (first := next(batches, None)):
            return
        said: set[str] = set()
        with self._connected(), closing(_outcomes(analyst, chain([first], batches))) as outcomes:
            if not _cores():
                report(
                    Notice(self._address, "the cluster has no cores; waiting for a node to join")
                )
            for outcome in outcomes:
                if outcome.refusal:
                    raise FramekbError(outcome.refusal)
                for notice in outcome.notices:
                    if notice.message not in said:
                        report(notice)
                    if notice.message.startswith(UNTRAINED):  # Every batch would say it anew.
                        said.add(notice.message)
                yield from outcome.analysed

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """A program that is connected already keeps its connection, and its settings."""
        with ExitStack() as undo:
            for name, value in _ENVIRONMENT.items():
                undo.enter_context(_variable(name, value))
            import ray

            if not ray.is_initialized():
                self._connect()
                # Ray has no public way to keep a dead worker's report off standard output.
                undo.callback(setattr, ray._private.worker, "_worker_logs_enabled", True)
                ray._private.worker._worker_logs_enabled = False
                undo.callback(ray.shutdown)
            import ray.data  # It takes seconds, and sets up its log.

            log = logging.getLogger("ray.data")
            undo.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
            yield

    def _connect(self) -> None:
        import ray

        try:
            if self._head:  # Ray takes many seconds to notice a closed port.
                socket.create_connection(self._head, SECONDS_TO_ANSWER).close()
            ray.init(self._address, logging_level=logging.CRITICAL, log_to_driver=False)
        except (OSError, RuntimeError, ray.exceptions.RayError) as error:
            raise FramekbError(
                f"cannot join the Ray cluster at {self._address} ({_cause(error)}); check that "
                "it runs, and that this machine is one of its nodes, with `ray status`"
            ) from error


def _batches(articles: Iterator[Article]) -> Iterator[bytes]:
    while batch := list(islice(articles, ARTICLES_A_BATCH)):
        yield pack(batch)


def _outcomes(analyst: Analyst, batches: Iterator[bytes]) -> Generator[Outcome]:
    """Ray Data cannot read from an iterator, so each window of batches is a dataset.

    The cluster works on the next window while the caller takes the results of this one.
    """
    import ray

    task = describe(analyst)
    started: deque[tuple[Outcome, Generator[Outcome]]] = deque()

    def oldest() -> Iterator[Outcome]:
        yield started[0][0]
        yield from started[0][1]
        started.popleft()

    try:
        while window := list(islice(batches, min(BATCHES_A_CORE * (_cores() or 1), MOST_BATCHES))):
            outcomes = _run(task, window)
            started.append((next(outcomes), outcomes))  # It runs from its first reading on.
            if len(started) > 1:
                yield from oldest()
        yield from oldest()
    except ray.exceptions.RayError as error:
        raise FramekbError(
            f"the Ray cluster failed ({_cause(error)}); check that every node has framekb and "
            "memory to spare, and run the same command to finish the build"
        ) from error
    finally:
        for _, outcomes in started:
            outcomes.close()


def _cores() -> int:
    """It is asked for each window, since nodes come and go."""
    import ray

    return int(ray.cluster_resources().get("CPU", 0))


def _run(task: tuple[str, bytes], window: list[bytes]) -> Generator[Outcome]:
    import ray.data

    dataset = ray.data.from_items(window, override_num_blocks=len(window))
    # Which entity a name joins can depend on the order in which articles are loaded.
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    # Tasks, and not actors: a worker's process outlives the dataset, with its model loaded.
    done = dataset.map(lambda row: {"item": work(*task, row["item"])})
    # `iter_rows` has threads that outlive it if it is cut short, and they would connect anew.
    for bundle in done.iter_internal_ref_bundles():
        for block in ray.get(bundle.block_refs):
            yield from (unpack(item, Outcome) for item in block["item"].to_pylist())


def _cause(error: Exception) -> str:
    """An error from a worker has its whole traceback as its text."""
    return str(error).strip().rpartition("\n")[2]


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    before, os.environ[name] = os.environ.get(name), value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
