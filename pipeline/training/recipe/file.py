"""What a recipe file says, and all that can be checked of it without reading a corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from framekb.ontology.errors import FramekbError, require_choice
from framekb.ontology.utf8 import read_utf8
from framekb.pipeline.formats.records import language_code
from framekb.pipeline.transfer.projector import METHODS

Role = Literal["complete", "partial", "trees", "names", "parallel", "text"]
ROLES: tuple[Role, ...] = get_args(Role)
GOLD: tuple[Role, ...] = ("complete", "partial", "trees", "names")

Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(gt=0, le=1)]
Text = Annotated[str, Meta(min_length=1)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, or hours of training would go by without it."""


class Model(_Table, frozen=True):
    encoder: Text
    """A folder, or else the name of a model on the Hugging Face hub."""
    layers: Count | None = None
    """How many of its layers to keep. By default all."""
    role_width: Count = 256
    role_layers: Count = 2
    role_heads: Count = 8


class Stage(_Table, frozen=True):
    epochs: Annotated[float, Meta(gt=0, le=10_000)]
    encoder_rate: Rate
    head_rate: Rate
    batch_size: Count = 128
    weight_decay: Annotated[float, Meta(ge=0, le=1)] = 0.01
    mix: dict[str, Annotated[float, Meta(ge=0, le=1000)]] = {}
    """How many times an epoch has the sentences of each role. By default once."""


class Projecting(Stage, frozen=True):
    method: str = "combined"
    aligner: Text | None = None
    """An encoder for word links, in place of the shipped model's."""


class Recipe(_Table, frozen=True):
    teacher: Model
    student: Model
    corpora: dict[str, dict[str, list[Text]]]
    """The files of each role, by language."""
    teaching: Stage
    distilling: Stage
    projection: Projecting | None = None
    finishing: Stage | None = None
    held_out: list[Text] = []
    """Files whose sentences are kept out of every corpus."""
    respell: dict[str, dict[Text, Text]] = {}
    """By language: a sentence with frames is learned a second time with these replacements."""
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    def files(self) -> Iterator[tuple[Role, str, str]]:
        """Each corpus's role, language and path."""
        for role in ROLES:
            for lang, paths in self.corpora.get(role, {}).items():
                yield from ((role, lang, path) for path in paths)


def roles_of(stage: str) -> tuple[Role, ...]:
    """What a stage can learn from. Plain text teaches nothing until there is a teacher."""
    with_no_teacher: dict[str, tuple[Role, ...]] = {
        "teaching": GOLD,
        "projection": (*GOLD, "parallel"),
    }
    return with_no_teacher.get(stage, ROLES)


def read_recipe(path: Path) -> Recipe:
    text = read_utf8(path)
    try:
        recipe = msgspec.toml.decode(text, type=Recipe)
        _check(recipe, path.parent)
    except (RecursionError, msgspec.DecodeError) as error:
        raise FramekbError(f"{path}: {error}; docs/recipe.md has the format") from error
    except FramekbError as error:
        raise FramekbError(f"{path}: {error}") from error
    return recipe


def _check(recipe: Recipe, home: Path) -> None:
    for role in recipe.corpora:
        require_choice("the role of a corpus", role, ROLES)
    for lang in (*recipe.respell, *(lang for _, lang, _ in recipe.files())):
        if language_code(lang) != lang or not lang:
            raise FramekbError(f"{lang!r} is no language code; write one such as en or cs")
    given = {role for role, _, _ in recipe.files()}
    if "complete" not in given:
        raise FramekbError("nothing teaches where targets are; name a file in [corpora.complete]")
    if ("parallel" in given) != bool(recipe.projection):
        raise FramekbError("give both [corpora.parallel] and [projection], or neither")
    if recipe.projection:
        require_choice("projection.method", recipe.projection.method, METHODS)
    for name, model in (("teacher", recipe.teacher), ("student", recipe.student)):
        if model.role_width % model.role_heads:
            raise FramekbError(
                f"{name}.role_width is {model.role_width}; "
                f"give a multiple of its role_heads, {model.role_heads}"
            )
    for name in ("teaching", "projection", "distilling", "finishing"):
        if stage := getattr(recipe, name):
            for role in stage.mix:
                require_choice(f"a role in {name}.mix", role, roles_of(name))
            if not any(stage.mix.get(role, 1) for role in given.intersection(roles_of(name))):
                raise FramekbError(f"{name}.mix leaves nothing to learn from; raise a number in it")
    paths = [*(path for _, _, path in recipe.files()), *recipe.held_out]
    if missing := [path for path in paths if not (home / path).exists()]:
        raise FramekbError(
            f"these files are missing; paths start from {home.resolve()}, "
            "and docs/recipe.md says where to get the corpora:\n  " + "\n  ".join(missing)
        )
