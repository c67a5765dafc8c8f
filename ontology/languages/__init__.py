"""What framekb knows of each language: a folder a language, and a TOML file a topic."""

from functools import cache
from importlib.resources import files
from typing import TypeVar, cast

import msgspec

from framekb.ontology.errors import FramekbError

LANGUAGES = {"en": "English", "cs": "Czech", "it": "Italian", "ko": "Korean", "lv": "Latvian"}

Topic = TypeVar("Topic", bound=msgspec.Struct)


def knowledge(lang: str, topic: str, shape: type[Topic]) -> Topic:
    """`<lang>/<topic>.toml` as a `shape`, whose defaults stand for what a language lacks."""
    return cast(Topic, _load(lang, topic, shape))


@cache
def _load(lang: str, topic: str, shape: type[msgspec.Struct]) -> msgspec.Struct:
    file = files(__name__) / lang / f"{topic}.toml"
    if lang in LANGUAGES and file.is_file():
        try:
            return msgspec.toml.decode(file.read_bytes(), type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise FramekbError(f"{file}: {error}; `{shape.__name__}` has the keys") from error
    return shape()
