"""Articles and what is marked in them.

Offsets count code points and ends are exclusive. A sentence's `start` is an offset into its
article's text, and every span inside a sentence is an offset into that sentence's text.
"""

from typing import Literal

from msgspec import Struct, field

Span = tuple[int, int]
Origin = Literal["predicted", "projected", "annotated"]
NameType = Literal["PER", "ORG", "LOC"]

ROOT = -1


class Word(Struct, frozen=True, omit_defaults=True, gc=False):
    """A node of the dependency tree, with the tags of Universal Dependencies."""

    span: Span
    lemma: str
    upos: str
    head: int
    """The index of the governing word in the sentence, or `ROOT`."""
    relation: str
    features: str = ""
    """As in CoNLL-U: `Case=Nom|Polarity=Neg`."""


class Element(Struct, frozen=True, omit_defaults=True, gc=False):
    """The words that fill one role of a frame instance."""

    name: str
    span: Span
    confidence: float | None = None


class FrameInstance(Struct, frozen=True, omit_defaults=True, gc=False):
    """A frame, the words that evoke it, and its elements."""

    frame: str
    target: tuple[Span, ...]
    lu: str = ""
    """The lexical unit, as FrameNet writes it: `call off.v`."""
    elements: tuple[Element, ...] = ()
    origin: Origin = "annotated"
    confidence: float | None = None
    unann: bool = False
    """Whether its elements were never marked, so that their absence says nothing."""
    original: tuple[Span, ...] = ()
    """For a projected instance, the target of its source in the sentence's `original`."""

    @property
    def is_sketch(self) -> bool:
        """Whether the parser stopped at the frame and the first word of the target."""
        return self.unann and self.origin == "predicted"


class Name(Struct, frozen=True, omit_defaults=True, gc=False):
    """The name of a person, an organisation or a place."""

    span: Span
    type: NameType
    confidence: float | None = None
    supplied: bool = False
    """Whether a build's parser added it to a corpus's sentence, so that another may replace it."""


class Original(Struct, frozen=True, omit_defaults=True, gc=False):
    """The sentence that another translates."""

    text: str
    lang: str
    article: str = ""
    """The id of its article, if it has one, and its offset there."""
    start: int = 0


class Sentence(Struct, frozen=True, gc=False):
    text: str
    lang: str = ""
    start: int = 0
    frames: tuple[FrameInstance, ...] = ()
    names: tuple[Name, ...] = field(default=(), name="entities")
    words: tuple[Word, ...] = ()
    original: Original | None = None

    def at(self, span: Span) -> str:
        """The text that `span` covers."""
        return self.text[span[0] : span[1]]

    def in_article(self, span: Span) -> Span:
        """The offsets of `span` in the article's text."""
        return self.start + span[0], self.start + span[1]


class Article(Struct, frozen=True, omit_defaults=True, gc=False):
    """A text and where it came from. It has `sentences` once it is parsed or annotated."""

    id: str
    text: str
    lang: str = ""
    """An ISO 639-1 code, or empty until the language is identified."""
    title: str = ""
    date: str = ""
    """An ISO 8601 day, month or year, or empty."""
    source: str = ""
    url: str = ""
    exemplar: bool = False
    """Whether the text is a dictionary's examples, which report nothing about the world."""
    sentences: tuple[Sentence, ...] = ()
    names_only: bool = False
    """Whether its sentences came marked with names alone, so that the parser finds the frames."""
    version: str = ""
    """Orders the copies of one id: the greater is the later. Empty if the format does not say."""
