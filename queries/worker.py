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
MAX_ANSWER_BYTES = 2**30

_SERVICE = re.compile("(servic)(e)", re.IGNORECASE)


class _LimitedOutput:
    written = 0

    def write(self, data: bytes) -> int:
        self.written += len(data)
        if self.written > MAX_ANSWER_BYTES:
            os._exit(TOO_LARGE)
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


def main() -> int:
    request = json.load(sys.stdin)
    # Should the parent be killed first, nobody else would stop a runaway query.
    faulthandler.dump_traceback_later(request["timeout"] + 5, exit=True)
    sparql, prefixes = request["sparql"], request["prefixes"]
    try:
        if calls_service(sparql, prefixes):
            return SERVICE
        answer = ox.Store.read_only(request["snapshot"]).query(sparql, prefixes=prefixes)
        if isinstance(answer, ox.QueryTriples):
            answer.serialize(_LimitedOutput(), ox.RdfFormat.N_TRIPLES)  # type: ignore[arg-type]
            return TRIPLES
        answer.serialize(_LimitedOutput(), ox.QueryResultsFormat.JSON)  # type: ignore[arg-type]
    except (SyntaxError, OSError, RuntimeError, ValueError) as error:
        sys.stderr.buffer.write(str(error).encode(errors="replace"))
        return SYNTAX_ERROR if isinstance(error, SyntaxError) else FAILED
    return ANSWERED


if __name__ == "__main__":
    sys.exit(main())
