"""What a model folder holds. Nothing in it is code, so loading a stranger's model runs none."""

import lzma
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from framekb.ontology.errors import FramekbError

SHIPPED = Path(__file__).parent / "model"
FORMAT = 1

MANIFEST = "manifest.json"
LABELS = "labels.json.xz"
VOCABULARY = "vocabulary.json.xz"
TABLE = "pieces.npy"
REMAINDERS = "remainders.npy"
GRAPHS = {name: f"{name}.onnx" for name in ("encoder", "words", "relations", "roles")}
FILES = (LABELS, VOCABULARY, TABLE, REMAINDERS, *GRAPHS.values())
NAMES = "name"

Content = TypeVar("Content", bound=Struct)


class Architecture(Struct, frozen=True):
    """The sizes of the network. The defaults are those of the shipped model."""

    layers: int = 12
    width: int = 384
    heads: int = 12
    feed_width: int = 1536
    positions: int = 512
    role_layers: int = 2
    role_width: int = 256
    role_heads: int = 8
    epsilon: float = 1e-12
    """That of the encoder's layer norms."""


class Corpus(Struct, frozen=True):
    """A file that a model learned from."""

    name: str
    sentences: int
    digest: str
    """A hash of its sentences and their annotation."""
    complete: bool = False
    """Whether it was taken to mark every target."""


class Tuning(Struct, frozen=True):
    """How a model came from its parent."""

    parent: str
    data: list[Corpus]
    dev: list[Corpus]
    replay: list[Corpus]
    languages: list[str]
    new_frames: list[str]
    new_elements: dict[str, list[str]]
    new_units: dict[str, int]
    """How many lexical units each language gained."""
    settings: dict[str, int | float | str | None]
    steps: int
    """The number of updates that the weights had."""


class Manifest(Struct, frozen=True, omit_defaults=True):
    format: int
    name: str
    """The start of a hash of the other files."""
    encoder: str
    """The pretrained model that training started from."""
    architecture: Architecture
    sizes: dict[str, int]
    """The bytes in each of the other files."""
    tunings: tuple[Tuning, ...] = ()
    """Each fine-tuning that led to this model, the earliest first."""


class Unit(Struct, frozen=True, omit_defaults=True, gc=False):
    """A lexical unit, with the spellings of each of its lexemes."""

    lu: str
    frame: str
    forms: tuple[tuple[str, ...], ...]
    lang: str = "en"
    induced: bool = False
    """Whether it is from a corpus, which shows only some forms, so that its lemma matches too."""
    rate: float = 0.0
    """The share of its matches in a corpus that evoked its frame. No target is less likely."""


class Labels(Struct, frozen=True):
    """What the network's outputs stand for, in their order."""

    frames: list[str]
    roles: list[list[str]]
    """The elements of each frame."""
    tags: dict[str, list[str]]
    """The values of `name`, `upos`, each morphological feature, and any `own_names`."""
    relations: list[str]
    lexicon: list[Unit]

    def name_tags(self, lang: str) -> str:
        """The tag set that marks names in a language."""
        return own_names(lang) if own_names(lang) in self.tags else NAMES

    def word_tags(self) -> list[str]:
        """The tag sets that mark no names."""
        return [name for name in self.tags if not name.startswith(NAMES)]


def own_names(lang: str) -> str:
    """The tag set for one language's names, which can learn with no effect on any other."""
    return f"{NAMES}@{lang}"


class Vocabulary(Struct, frozen=True):
    """The word pieces in the order of the table's rows, and their log probabilities."""

    pieces: list[str]
    scores: list[float]


class _Versioned(Struct):
    format: int


def read_manifest(folder: Path) -> Manifest:
    """The manifest of `folder`, once it is known to be a whole model that this version reads."""

    def refusal(reason: str) -> FramekbError:
        return FramekbError(
            f"{folder} is not a framekb model: {reason}. Name a folder that "
            "`framekb train` or `framekb export-model` wrote, or name none to use the shipped one."
        )

    if not folder.is_dir():
        raise refusal("there is no such folder")
    try:
        content = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(content, type=_Versioned).format
        if version != FORMAT:
            raise refusal(f"it has format {version}, and this framekb reads format {FORMAT}")
        manifest = msgspec.json.decode(content, type=Manifest)
    except OSError as error:
        raise refusal(f"it has no readable {MANIFEST}") from error
    except msgspec.DecodeError as error:
        raise refusal(f"its {MANIFEST} is not a model's ({error})") from error
    for name in FILES:
        if not (folder / name).is_file():
            raise refusal(f"it has no {name}")
        if (folder / name).stat().st_size != manifest.sizes.get(name):
            raise refusal(f"its {name} is cut short or belongs to another model")
    return manifest


def damaged(file: Path, error: Exception) -> FramekbError:
    return FramekbError(f"{file} is damaged ({error}). Install or export the model again.")


def read_compressed(file: Path, shape: type[Content]) -> Content:
    try:
        return msgspec.json.decode(lzma.decompress(file.read_bytes()), type=shape)
    except (OSError, lzma.LZMAError, msgspec.DecodeError) as error:
        raise damaged(file, error) from error
