"""The features that are timed. Adding one is adding an entry."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import quote

import numpy as np
import peers
from measuring import Cost
from workloads import Workload

import framekb
from framekb.kb.export.formats import FORMATS as EXPORTS
from framekb.pipeline.formats.registry import FORMATS as INPUTS

STORY = "Halvard Marine hired Ada Moreno in 2021. She was born in Leeds in 1961."
SPARQL = "SELECT * { ?i a frame:Killing } LIMIT 30"
_RDFLIB = {"turtle": "turtle", "ntriples": "nt", "rdfxml": "xml", "jsonld": "json-ld"}
_SHORT_EXPORTS = ("turtle", "dbpedia", "graphml", "csv")
_FEATURE_VALUES = (2, 3, 5, 8, 17, 17, 40, 40, 300, 1_000, 5_000, 20_000)


@dataclass(frozen=True)
class Feature:
    name: str
    command: Sequence[object] = ()
    call: Callable[[], object] | None = None
    """An iterator that it gives is read to its end."""
    path: str = ""
    body: Callable[[], object] | None = None
    """JSON to post to `path`."""
    peer: tuple[str, Callable[[], Cost]] | None = None
    prepare: Callable[[], object] | None = None
    """Makes its input, only if it is chosen."""
    statuses: str = "0"
    is_long: bool = False
    """Whether a large size is left out unless asked for."""


def catalogue(load: Workload, paths: list[Path], urls: list[str]) -> Iterator[Feature]:
    yield Feature("`--help`", ["--help"])
    yield from _reading(load, paths)
    yield from _parsing(load)
    yield from _asking(load)
    yield from _querying(load)
    yield from _pages(load)
    yield from _copying(load, urls)
    yield from _changing(load)
    yield _learning(load)


def _reading(load: Workload, paths: list[Path]) -> Iterator[Feature]:
    def read(name: str, make: Callable[[], Path]) -> Feature:
        made = cache(make)
        return Feature(f"read {name}", call=lambda: framekb.read_corpus(made()), prepare=made)

    for suffix in (".jsonl", ".csv", ".rss"):
        yield read(suffix[1:], partial(load.plain, load.size, suffix))
    for name, format_ in INPUTS.items():
        if format_.write:
            make = partial(load.annotated, _share(load, 100), name, format_.suffixes[0])
            yield read(f"annotated {name}, 1%", make)
    for path in paths:
        yield read(f"{path.name}, as it is", partial(Path, path))


def _parsing(load: Workload) -> Iterator[Feature]:
    texts = load.plain(_share(load, 100))
    yield Feature("parse 1%", ["parse", texts], partial(framekb.parse_files, texts))
    yield Feature(
        "build 1%",
        ["build", texts, "--kb", _new(load)],
        lambda: framekb.KnowledgeBase(_new(load)).build(texts),
    )
    if load.bitext:
        sides = load.parallel(_share(load, 20))
        yield Feature("align, pairs 5%", ["align", *sides], partial(framekb.align_files, *sides))
        project = partial(framekb.project, *sides, lang="cs")
        yield Feature("project, pairs 5%", ["project", *sides, "--lang", "cs"], project)


def _asking(load: Workload) -> Iterator[Feature]:
    kb, on = load.kb, ["--kb", load.folder]
    person, body, place = map(load.hub, ("PER", "ORG", "LOC"))
    name, article = kb.entity(person).name, _latest(load)

    def method(label: str, verb: str, *flags: str, **given: str) -> Feature:
        """A method that has a command and an operation of the same name."""
        words = [word for flag in flags for word in (f"--{flag}", given[flag])] or given.values()
        query = "&".join(f"{key}={quote(value)}" for key, value in given.items())
        call = partial(getattr(kb, verb), **given)
        return Feature(label, [verb, *on, *words], call, f"/api/{verb}?{query}")

    yield method("status", "status")
    yield method("search", "search", text=name)
    yield method("profile, person", "profile", name=person)
    yield method("profile, place", "profile", name=place)
    yield method("connect", "connect", one=person, other=body)
    yield method("facts, one entity's", "facts", "entity", entity=person)
    yield Feature("facts, all", ["facts", *on, "--format", "jsonl"], kb.facts)
    yield Feature("novel, stored", ["novel", *on, article], partial(kb.novel, article))
    yield Feature(
        "novel, a draft",
        ["novel", *on, "--text", STORY],
        partial(kb.novel_text, STORY),
        "/api/parse",
        lambda: {"text": STORY},
    )
    whole = "pySHACL", partial(peers.pyshacl_whole, kb)
    yield Feature("check", ["check", *on], kb.check, peer=whole, statuses="01")
    one = partial(kb.check, entity=person)
    yield Feature("check, one entity", ["check", *on, "--entity", person], one, statuses="01")
    yield Feature("queue", ["queue", *on], kb.review, "/api/review", prepare=kb.review)


def _querying(load: Workload) -> Iterator[Feature]:
    known = {
        **dict.fromkeys(("person", "speaker", "entity"), load.hub("PER")),
        **dict.fromkeys(("organisation", "owner"), load.hub("ORG")),
        "year": "2010",
        "since": "2010",
        "frame": "Intentionally_act",
        "relation": "works_for",
        "word": "say",
    }

    def query(label: str, text: str, field: str, values: dict[str, str]) -> Feature:
        return Feature(
            f"query {label}",
            ["query", "--kb", load.folder, text, *map("=".join, values.items())],
            lambda: len(load.kb.query(text, **values)),
            "/api/query",
            lambda: {field: text, "values": values},
            ("rdflib", partial(peers.rdflib_query, load.kb, text, values)),
        )

    yield query("in SPARQL, 30 rows", SPARQL, "sparql", {})
    for name, named in framekb.library().items():
        needed = (own.name for own in named.parameters if own.default is None)
        yield query(f"`{name}`", name, "name", {own: known[own] for own in needed})


def _pages(load: Workload) -> Iterator[Feature]:
    person, place = load.hub("PER"), load.hub("LOC")
    paths = {
        "home": "/",
        "search": f"/?q={quote(load.kb.entity(person).name)}",
        "person": f"/entity/{person}",
        "place": f"/entity/{place}",
        "article": f"/article?id={quote(_latest(load))}",
        "frames": "/frames",
        "frame": "/frames/Statement",
        "review": "/review",
        "decisions": "/decisions",
    }
    return (Feature(f"page: {name}", path=path) for name, path in paths.items())


def _copying(load: Workload, urls: list[str]) -> Iterator[Feature]:
    kb, on, file = load.kb, ["--kb", load.folder], load.scratch / "export"
    for name in EXPORTS:
        theirs = _RDFLIB.get(name)
        yield Feature(
            f"export {name}",
            ["export", *on, "--format", name, "--output", file],
            partial(kb.export, file, name),
            peer=("rdflib", partial(peers.rdflib_export, kb, theirs)) if theirs else None,
            is_long=name not in _SHORT_EXPORTS,
        )
    for url in (f"sqlite:///{load.scratch}/copy.db", *urls):
        name, again = f"publish to {url.partition(':')[0]}", ["publish", *on, url]
        yield Feature(name, [*again, "--replace"], partial(kb.publish, url, replace=True))
        yield Feature(f"{name}, nothing new", again, partial(kb.publish, url))
    yield Feature("backup", ["backup", *on, _new(load)], lambda: kb.backup(_new(load)))


def _changing(load: Workload) -> Iterator[Feature]:
    """These come last, since they leave the RDF view behind."""
    kb, on, person = load.kb, ["--kb", load.folder], load.hub("PER")
    (story := _new(load).with_suffix(".txt")).write_text(STORY, "utf-8")
    yield Feature(
        "add one",
        ["build", *on, story],
        lambda: kb.add([{"id": _new(load).name, "text": STORY}]),
    )
    unapproved = "SELECT id FROM assertions WHERE NOT is_claim AND NOT approved"
    facts = deque(load.column(f"{unapproved} ORDER BY sources DESC LIMIT 7"))
    # The calls run in a fork, so they and the requests take facts from opposite ends.
    yield Feature(
        "decide: approve",
        ["approve", *on, facts.pop()],
        lambda: kb.approve(facts.popleft()),
        "/api/approve",
        lambda: {"fact": facts.pop()},
    )
    yield Feature(
        "decide: rename",
        ["rename", *on, person, _new(load).name],
        lambda: kb.rename(person, _new(load).name),
        "/api/rename",
        lambda: {"entity": person, "name": _new(load).name},
    )


def _learning(load: Workload) -> Feature:
    """Values follow Zipf's law. Three rules are planted, and 5% of the labels are flipped."""
    random, count = np.random.default_rng(0), 10 * load.size
    x = np.column_stack([(random.zipf(1.3, count) - 1) % size for size in _FEATURE_VALUES])
    planted = (
        ((x[:, 0] == 1) & (x[:, 4] == 2))
        | ((x[:, 2] == 0) & (x[:, 6] == 1) & (x[:, 1] == 0))
        | (x[:, 9] == 3)
    )
    y = planted ^ (random.random(count) < 0.05)

    learner = partial(resolve_name, "framekb.pipeline.learners:C60")  # slow to import
    return Feature(
        "C6.0, ten examples an article",
        call=lambda: learner()().fit(x.tolist(), y.tolist()),
        peer=("scikit-learn", lambda: peers.decision_tree(x.tolist(), y.tolist())),
        prepare=learner,
    )


def _share(load: Workload, one_in: int) -> int:
    return max(1, round(load.size / one_in))


def _latest(load: Workload) -> str:
    return load.column("SELECT id FROM articles ORDER BY sentences > 5 DESC, key DESC")[0]


def _new(load: Workload) -> Path:
    return load.scratch / f"N{time.time_ns()}"
