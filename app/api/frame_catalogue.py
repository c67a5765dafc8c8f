"""The frames that a knowledge base can hold: FrameNet's and its model's, with their words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import get_args

from msgspec import Struct

from framekb.ontology.errors import FramekbError, NotFoundError
from framekb.ontology.inventory import INHERITANCE, CoreType, framenet
from framekb.ontology.vocabulary import vocabulary
from framekb.pipeline.parser.folder import LABELS, Labels, read_compressed
from framekb.queries.frame_uses import FrameUses

_SAMPLE = 6


class FrameSummary(Struct, frozen=True):
    name: str
    core: tuple[str, ...]
    units: tuple[str, ...]
    """A few of its lexical units: those that were searched for, if any."""
    instances: int
    claims: int


class FrameList(Struct, frozen=True):
    total: int
    frames: list[FrameSummary]


class Role(Struct, frozen=True):
    name: str
    core_type: CoreType | None
    """None where FrameNet does not have the element."""
    semantic_types: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    filled: int = 0
    """By how many instances that are not claims."""


class Word(Struct, frozen=True):
    lemma: str
    pos: tuple[str, ...]
    """Those of its lexical units. None is listed for a word that only the articles have."""
    instances: int
    claims: int


class FrameDescription(Struct, frozen=True, kw_only=True):
    name: str
    in_framenet: bool
    lineages: list[list[str]]
    """Each line of Inheritance down to it, from the top, less the frame itself."""
    related: dict[str, list[str]]
    """Frames, by how this one stands to them: "inherits from", "is used by"."""
    roles: list[Role]
    words: dict[str, list[Word]]
    """By language, the commonest in the articles first."""
    instances: int
    claims: int


class Catalogue:
    def __init__(self, labels: Labels) -> None:
        self._inventory = framenet()
        self._roles = dict(zip(labels.frames, labels.roles, strict=True))
        self._units: defaultdict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        for frame in self._inventory.frames.values():
            self._units[frame.name] = dict.fromkeys(("en", unit) for unit in frame.units)
        for unit in labels.lexicon:
            self._units[unit.frame][unit.lang, unit.lu] = None

    def search(self, text: str, uses: FrameUses, *, used: bool) -> list[FrameSummary]:
        """By how well the name, a word or a role fits, and then by use."""
        asserted, claimed = uses.counts(claims=False), uses.counts(claims=True)
        counts, wanted, ranked = asserted + claimed, _folded(text), []
        for name in counts.keys() if used else {*self._units, *self._roles, *counts}:
            units = [unit for _, unit in self._units.get(name, ())]
            own = _folded(name)
            words = [u for u in units if wanted and _folded(_lemma(u)).startswith(wanted)]
            words.sort(key=len)
            roles = self._own_roles(name)
            fits = (
                own == wanted,
                any(_folded(_lemma(unit)) == wanted for unit in words),
                wanted in own,
                bool(words),
                any(_folded(role.name) == wanted for role in roles),
            )
            if any(fits):
                core = tuple(r.name for r in roles if (r.core_type or "").startswith("Core"))
                sample = tuple(dict.fromkeys(words or units))[:_SAMPLE]
                summary = FrameSummary(name, core, sample, asserted[name], claimed[name])
                ranked.append(((fits.index(True), -counts[name], name), summary))
        return [summary for _, summary in sorted(ranked, key=lambda pair: pair[0])]

    def require(self, name: str, uses: FrameUses) -> None:
        """An annotated corpus may bring a frame that neither FrameNet nor the model has."""
        known = name in self._roles or name in self._inventory.frames
        if not known and name not in uses.counts(claims=False) + uses.counts(claims=True):
            try:
                self._inventory.frame(name)
            except FramekbError as error:
                raise NotFoundError(str(error)) from None

    def describe(self, name: str, uses: FrameUses) -> FrameDescription:
        asserted, claimed = uses.words(name, claims=False), uses.words(name, claims=True)
        return FrameDescription(
            name=name,
            in_framenet=name in self._inventory.frames,
            lineages=[line for line in self._lineages(name) if line],
            related=self._related(name),
            roles=self._own_roles(name, uses.roles(name)),
            words=self._words(name, asserted, claimed),
            instances=asserted.total(),
            claims=claimed.total(),
        )

    def _own_roles(self, name: str, filled: Counter[str] | None = None) -> list[Role]:
        frame, filled = self._inventory.frames.get(name), filled or Counter()
        elements = frame.elements if frame else {}
        roles = [
            Role(e.name, e.core_type, e.semantic_types, e.requires, e.excludes, filled[e.name])
            for e in sorted(elements.values(), key=lambda e: get_args(CoreType).index(e.core_type))
        ]
        others = dict.fromkeys([*self._roles.get(name, ()), *filled])
        return roles + [
            Role(own, None, filled=filled[own]) for own in others if own not in elements
        ]

    def _words(
        self, name: str, asserted: Counter[tuple[str, str]], claimed: Counter[tuple[str, str]]
    ) -> dict[str, list[Word]]:
        listed = defaultdict(list)
        for lang, unit in self._units.get(name, ()):
            listed[lang, _lemma(unit)].append(unit.rpartition(".")[2])
        counts, words = asserted + claimed, defaultdict(list)
        for key in sorted({*listed, *counts}, key=lambda key: (-counts[key], key[0] != "en", key)):
            if key[1]:
                words[key[0]].append(Word(key[1], tuple(listed[key]), asserted[key], claimed[key]))
        return dict(words)

    def _lineages(self, name: str) -> Iterator[list[str]]:
        links = self._inventory.relations
        parents = [link.parent for link in links if (link.child, link.kind) == (name, INHERITANCE)]
        if not parents:
            yield []
        for parent in parents:
            yield from ([*line, parent] for line in self._lineages(parent))

    def _related(self, name: str) -> dict[str, list[str]]:
        related = {}
        for kind, verbs in vocabulary().frame_relations.items():
            links = [link for link in self._inventory.relations if link.kind == kind]
            related[verbs.up] = sorted(link.parent for link in links if link.child == name)
            related[verbs.down] = sorted(link.child for link in links if link.parent == name)
        return {verb: frames for verb, frames in related.items() if frames}


@lru_cache(maxsize=2)
def catalogue(model: Path, name: str) -> Catalogue:
    """`name` changes with the model's files, so a folder that is written again is read again."""
    return Catalogue(read_compressed(model / LABELS, Labels))


def _lemma(unit: str) -> str:
    return unit.rpartition(".")[0] or unit


def _folded(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())
