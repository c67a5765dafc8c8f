"""The user's own base IRI, in place of the one that the graph is stored with."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from pyoxigraph import NamedNode, Quad

from framekb.ontology.errors import FramekbError
from framekb.ontology.vocabulary import BASE, PREFIXES

# NIF puts a fragment after the base, and parsers resolve dot segments away.
_UNFIT = re.compile(r"[#?]|/\.\.?/")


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


def rebased(quads: Iterable[Quad], base: str) -> Iterator[Quad]:
    """`quads` with framekb's IRIs under a checked `base`. Literals and graph names stay."""
    if base == BASE:
        yield from quads
        return

    @lru_cache(maxsize=4096)
    def moved(node: NamedNode) -> NamedNode:
        return NamedNode(rebased_iri(node.value, base))

    for quad in quads:
        subject, value = quad.subject, quad.object
        yield Quad(
            moved(subject) if isinstance(subject, NamedNode) else subject,
            moved(quad.predicate),
            moved(value) if isinstance(value, NamedNode) else value,
            quad.graph_name,
        )
