"""How a language's own FrameNet marks frames, which the parser and projection follow."""

from msgspec import Struct

from framekb.ontology.languages import knowledge


class Conventions(Struct, frozen=True):
    """What `<lang>/projection.toml` says. The defaults are Berkeley FrameNet's."""

    spaced_words: bool = False
    incorporated_elements: bool = True


def conventions(lang: str) -> Conventions:
    return knowledge(lang, "projection", Conventions)
