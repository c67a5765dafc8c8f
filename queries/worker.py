"""The child process that answers one query: Oxigraph cannot be interrupted, but this can be killed.

It reads a JSON request from standard input, and writes the answer to standard output. It imports
as little as it can, since every query pays for that.
"""

import faulthandler
import json
import os
import re
import sys

import pyoxigraph as ox

ANSWERED, TRIPLES, SYNTAX_ERROR, SERVICE, FAILED, TOO_LARGE = 0, 10, 11, 12, 13, 14
ROWS_CUT, TRIPLES_CUT, OUT_OF_MEMORY = 15, 16, 17

_SERVICE = re.compile("(servic)(e)", re.IGNORECASE)


class _LimitedOutput:
    """Ends the process when there is one line, or one byte, too many. A row is a line."""

    def __init__(self, lines: int, size: int, status_if_cut: int) -> None:
        self._lines, self._size, self._status_if_cut = lines, size, status_if_cut

    def write(self, data: bytes) -> int:
        self._size -= len(data)
        if self._size < 0:
            os._exit(TOO_LARGE)
        *allowed, rest = data.split(b"\n", self._lines)
        if len(allowed) == self._lines and rest:
            sys.stdout.buffer.write(data[: -len(rest)])
            self.flush()
            os._exit(self._status_if_cut)
        self._lines -= len(allowed)
        return sys.stdout.buffer.write(data)

    def flush(self) -> None:
        sys.stdout.buffer.flush()


def calls_service(sparql: str, prefixes: dict[str, str]) -> bool:
    """Whether Oxigraph's own parser takes some "service" in `sparql` for the keyword.

    Oxigraph cannot turn SERVICE off and shows no parse tree, and another parser might read the
    text differently. Misspelt, the word is as good as before in a string, a name or a comment,
    and a syntax error only where it was the keyword.
    """
    if not _SERVICE.search(sparql):
        return False
    misspelt = _SERVICE.sub(lambda word: word[1] + ("q" if word[2] == "e" else "Q"), sparql)
    try:
        ox.Store().query(misspelt, prefixes=prefixes)
    except SyntaxError as error:
        try:
            as_graph = re.sub(r"service(\s+silent)?", "GRAPH", sparql, flags=re.IGNORECASE)
            ox.Store().query(as_graph, prefixes=prefixes)
        except SyntaxError:
            raise error from None
        return True
    return False


def _limit_memory(size: int) -> None:
    """Let the process take `size` more bytes. Only Linux holds a process to such a limit."""
    if sys.platform == "linux":
        import resource

        # Opening the store starts threads, whose stacks count although they are never touched.
        with open("/proc/self/statm") as statistics:  # noqa: PTH123
            size += int(statistics.read().split()[5]) * resource.getpagesize()
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        size = size if hard == resource.RLIM_INFINITY else min(size, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (size, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> int:
    request = json.load(sys.stdin)
    # Should the parent be killed first, nobody else would stop a runaway query.
    faulthandler.dump_traceback_later(request["seconds"] + 5, exit=True)
    sparql, prefixes = request["sparql"], request["prefixes"]
    rows, size = request["rows"], request["answer_bytes"]
    try:
        store = ox.Store.read_only(request["snapshot"])
        _limit_memory(request["memory_bytes"])
        if calls_service(sparql, prefixes):
            return SERVICE
        dataset = {
            part: [ox.NamedNode(iri) for iri in graphs]
            for part, graphs in request["dataset"].items()
        }
        answer = store.query(sparql, prefixes=prefixes, **dataset)  # type: ignore[arg-type]
        if isinstance(answer, ox.QueryTriples):
            output = _LimitedOutput(rows, size, TRIPLES_CUT)
            answer.serialize(output, ox.RdfFormat.N_TRIPLES)  # type: ignore[arg-type]
            return TRIPLES
        output = _LimitedOutput(rows + 1, size, ROWS_CUT)
        answer.serialize(output, ox.QueryResultsFormat.TSV)  # type: ignore[arg-type]
    except MemoryError:
        return OUT_OF_MEMORY
    except (SyntaxError, OSError, RuntimeError, ValueError) as error:
        sys.stderr.buffer.write(str(error).encode(errors="replace"))
        return SYNTAX_ERROR if isinstance(error, SyntaxError) else FAILED
    return ANSWERED


if __name__ == "__main__":
    sys.exit(main())
