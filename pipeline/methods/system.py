"""A classical method, trained, as a `System`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from framekb.ontology.annotation import FrameInstance, Sentence
from framekb.pipeline.methods.choosers import Question
from framekb.pipeline.methods.constructions import Constructions
from framekb.pipeline.methods.frames import Asker, FrameChooser
from framekb.pipeline.methods.lessons import Lessons, sites, trees_of
from framekb.pipeline.methods.phrases import Phrase
from framekb.pipeline.methods.roles import RoleChooser, Site
from framekb.pipeline.methods.table import Method
from framekb.pipeline.methods.targets import Target, WordVectors
from framekb.pipeline.methods.units import Units
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.frames import pieces
from framekb.pipeline.systems import SENTENCES_A_BATCH, Given
from framekb.pipeline.tree import Tree


class Model(Struct, frozen=True):
    """All that training learned, with the recipes that it followed."""

    method: Method
    units: dict[str, Units]
    frames: FrameChooser
    roles: RoleChooser | None
    constructions: Constructions | None

    def __post_init__(self) -> None:
        for recipe, candidate in (self.method.frames, Target), (self.method.roles, Phrase):
            if recipe and (unknown := recipe.properties() - set(candidate.__struct_fields__)):
                raise ValueError(f"there is no feature {min(unknown)!r}")


class Classical:
    """`parser` gives trees to the sentences that have none, and word vectors."""

    def __init__(self, model: Model, parser: Parser) -> None:
        self.model, self.parser = model, parser

    @classmethod
    def fit(cls, method: Method, lessons: Lessons, seed: int) -> Self:
        ask = Asker(
            method.frames, lessons.units, lessons.vectors if method.frames.context else None
        )
        roles, templates = None, method.frames.constructions
        if method.roles:
            phrases = lessons.phrases(method.roles.reach)
            roles = RoleChooser.fit(method.roles, lessons.sites, phrases, seed)
        model = Model(
            method,
            lessons.units,
            FrameChooser.fit(ask, lessons.targets, seed),
            roles,
            Constructions.fit(templates, lessons.sites) if templates else None,
        )
        return cls(model, lessons.parser)

    def annotate(
        self, sentences: Sequence[Sentence], given: Given = "nothing"
    ) -> Iterator[Sentence]:
        remaining = iter(sentences)
        while trees := trees_of(list(islice(remaining, SENTENCES_A_BATCH)), self.parser):
            method = self.model.method.frames
            vectors = WordVectors(self.parser, trees) if method.context else None
            ask = Asker(method, self.model.units, vectors)
            for tree in trees:
                if given == "nothing":
                    found = self._found(ask, tree)
                else:
                    found = self._completed(ask, tree, given)
                frames = tuple(map(self._with_elements, sites(ask.known(tree), tree, found)))
                yield replace(tree.sentence, frames=frames)

    def lines(self) -> Iterator[str]:
        """What was learned, for people: trees, rules, counts or the largest weights."""
        model = self.model
        yield "# Frames"
        yield from model.frames.chooser.lines()
        if model.constructions:
            yield "# Constructions"
            yield from model.constructions.lines()
        if model.roles:
            yield "# Roles"
            yield from model.roles.chooser.lines()

    def _found(self, ask: Asker, tree: Tree) -> Iterator[FrameInstance]:
        taken: set[int] = set()
        for words, unit in ask.known(tree).find(tree):
            if taken.isdisjoint(words):
                question = ask(tree, words, unit)
                if chance := self.model.frames.is_target(ask.method, question):
                    taken |= set(words)
                    frame, score = self._frame(question)
                    target = pieces(words, tree.words)
                    yield FrameInstance(frame, target, unit, confidence=round(chance * score, 3))

    def _completed(self, ask: Asker, tree: Tree, given: Given) -> Iterator[FrameInstance]:
        for site in sites(ask.known(tree), tree, tree.sentence.frames):
            instance = site.instance
            if given == "frames":
                yield replace(instance, confidence=None)
            elif site.unit in ask.known(tree).frames:
                frame, score = self._frame(ask(tree, site.words, site.unit))
                yield replace(instance, frame=frame, confidence=round(score, 3))

    def _frame(self, question: Question) -> tuple[str, float]:
        model = self.model
        assert isinstance(question.candidate, Target)
        ruled = model.constructions.frame(question.candidate) if model.constructions else None
        return ruled or model.frames.frame(model.method.frames, question)

    def _with_elements(self, site: Site) -> FrameInstance:
        model, own = self.model, site.instance
        if model.roles and model.method.roles:
            elements = model.roles.elements(model.method.roles, site)
        else:
            elements = model.constructions.elements(site) if model.constructions else ()
        return FrameInstance(own.frame, own.target, own.lu, elements, "predicted", own.confidence)
