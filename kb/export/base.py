"""The user's own base IRI, in place of the one that the graph is stored with."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from framekb.ontology.errors import FramekbError
from framekb.ontology.vocabulary import BASE, PREFIXES

# NIF puts a fragment after the base, and parsers resolve dot segments away.
_UNFIT = re.compile(r"[#?]|/\.\.?/")
_BATCH = 1000


def checked_base(base: str) -> str:
    """`base` with its closing slash, or the default if it is empty."""
    whole = base if base.endswith(("/", ":")) else f"{base}/" if base else BASE
    try:
        NamedNode(whole)
    except ValueError as error:
        problem = str(error)
    else:
        if not (unfit := _UNFIT.search(whole)):
            return whole
        problem = f"it has {unfit[0]!r}"
    raise FramekbError(
        f"the base cannot be {base!r} ({problem}); give an IRI such as https://example.org/news/"
    )


def rebased_iri(iri: str, base: str) -> str:
    return base + iri.removeprefix(BASE) if iri.startswith(BASE) else iri


def prefixes(base: str) -> dict[str, str]:
    return {prefix: rebased_iri(namespace, base) for prefix, namespace in PREFIXES.items()}


def prefixed(iri: str, namespaces: Mapping[str, str]) -> str | None:
    for prefix, namespace in namespaces.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return None


def rebased(quads: Iterable[Quad], base: str) -> Iterator[Quad]:
    """Triples with framekb's IRIs under a checked `base`. Literals stay as they are."""
    if base == BASE:
        return iter(quads)
    # Parsing a triple takes a third of the time that making it in Python does.
    batches = (parse(text, RdfFormat.N_QUADS, lenient=True) for text in rebased_text(quads, base))
    return chain.from_iterable(batches)


def rebased_text(quads: Iterable[Quad], base: str, graph: str = "") -> Iterator[bytes]:
    """The same as N-Triples, or as N-Quads if they are to be in a `graph`, a batch at a time."""
    old, new, end = f"<{BASE}", f"<{base}", f" <{graph}> .\n" if graph else " .\n"

    def moved(line: str) -> str:
        iris, quote, literal = line.partition('"')
        return iris.replace(old, new) + quote + literal

    lines = map(str, quads) if base == BASE else map(moved, map(str, quads))
    while batch := list(islice(lines, _BATCH)):
        yield (end.join(batch) + end).encode()
