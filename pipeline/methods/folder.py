"""A classical model's folder: two JSON files, so loading a stranger's model runs no code."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from framekb.ontology.annotation import Sentence
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.pipeline.methods.system import Model

FORMAT = 1
CARD = "method.json"
CLASSIFIERS = "classifiers.json"


class Versioned(Struct, frozen=True):
    format: int


class Data(Struct, frozen=True):
    files: list[str]
    languages: list[str]
    sentences: int
    instances: int


class Card(Versioned, frozen=True):
    name: str
    """A hash of the classifiers."""
    method: str
    seed: int
    data: Data
    labels: dict[str, tuple[str, ...]]
    """The frames of the data, each with its roles."""


def is_classical(folder: Path) -> bool:
    return (folder / CARD).is_file()


def may_replace(folder: Path) -> bool:
    return {path.name for path in folder.iterdir()} <= {CARD, CLASSIFIERS}


def contents(
    model: "Model", files: list[str], sentences: Sequence[Sentence], seed: int
) -> dict[str, bytes]:
    """The folder's files. The card is last, so that a folder that has it is whole."""
    from framekb.pipeline.methods.roles import roles_by_frame

    instances = [instance for sentence in sentences for instance in sentence.frames]
    data = Data(files, list(model.units), sum(bool(s.frames) for s in sentences), len(instances))
    learned = msgspec.json.encode(model)
    card = Card(FORMAT, digest(learned), model.method.name, seed, data, roles_by_frame(instances))
    return {CLASSIFIERS: learned, CARD: msgspec.json.format(msgspec.json.encode(card)) + b"\n"}


def read_card(folder: Path) -> Card:
    try:
        content = (folder / CARD).read_bytes()
        if (version := msgspec.json.decode(content, type=Versioned).format) != FORMAT:
            raise _refusal(folder, f"it has format {version}, and this framekb reads {FORMAT}")
        return msgspec.json.decode(content, type=Card)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise _refusal(folder, f"its {CARD} cannot be read ({error})") from error


def read_model(folder: Path) -> "Model":
    from framekb.pipeline.methods.system import Model

    try:
        content = (folder / CLASSIFIERS).read_bytes()
        if digest(content) != read_card(folder).name:
            raise _refusal(folder, f"its {CLASSIFIERS} is damaged or belongs to another model")
        return msgspec.json.decode(content, type=Model)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise _refusal(folder, f"its {CLASSIFIERS} cannot be read ({error})") from error


def _refusal(folder: Path, reason: str) -> FramekbError:
    return FramekbError(f"{folder} is not a usable model: {reason}. Run `framekb train` again.")
