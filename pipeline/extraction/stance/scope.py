"""What the words above a clause do to it."""

from msgspec import Struct

from framekb.ontology.extraction import Modality
from framekb.pipeline.extraction.stance.cues import Effect

_STRONGEST_FIRST: tuple[Modality, ...] = (
    "denied",
    "asked",
    "conditional",
    "alleged",
    "hypothetical",
    "planned",
)


class Voice(Struct, frozen=True, gc=False):
    """Someone's saying, by its verb or noun, or by the words that name who says it."""

    sentence: int
    verb: int | None = None
    source: int | None = None


class Scope(Struct, frozen=True, gc=False):
    negated: bool = False
    modality: Modality | None = None
    """Never `said`, which depends on who the voices are."""
    voices: tuple[Voice, ...] = ()
    """The innermost first."""
    presupposed: bool = False
    """Whether it stands outside what its sentence asserts, and so outside a quotation."""

    def under(self, outer: "Scope") -> "Scope":
        """Two negations leave it open: "did not refuse to sell" does not say that anyone sold."""
        if outer is PLAIN or self is PLAIN:
            return outer if self is PLAIN else self
        both = "hypothetical" if self.negated and outer.negated else None
        given = (self.modality, outer.modality, both)
        return Scope(
            self.negated != outer.negated,
            next((modality for modality in _STRONGEST_FIRST if modality in given), None),
            self.voices + tuple(voice for voice in outer.voices if voice not in self.voices),
            self.presupposed or outer.presupposed,
        )

    def beside(self, other: "Scope") -> "Scope":
        """Two signs of the same thing, as in "nikdy nepracovala", count once."""
        return self.under(other.affirmed() if self.negated else other)

    def affirmed(self) -> "Scope":
        return Scope(False, self.modality, self.voices, self.presupposed) if self.negated else self

    def hearsay(self) -> "Scope":
        """Only whose word it is, which also covers the reasons and asides of a clause."""
        if self is PLAIN:
            return self
        modality: Modality | None = "alleged" if self.modality in ("alleged", "denied") else None
        return Scope(False, modality, self.voices, self.presupposed)


PLAIN = Scope()
NEGATED = Scope(negated=True)
PRESUPPOSED = Scope(presupposed=True)
_MODAL: dict[Effect | None, Scope] = {own: Scope(modality=own) for own in _STRONGEST_FIRST}


def scope_of(effect: Effect | None, voice: Voice | None = None) -> Scope:
    """What an effect does by itself. Only saying, alleging and denying have a voice."""
    if effect == "negated":
        return NEGATED
    if effect == "said":
        return Scope(voices=(voice,)) if voice else Scope(modality="alleged")
    if effect in ("alleged", "denied") and voice:
        return Scope(modality="alleged" if effect == "alleged" else "denied", voices=(voice,))
    if effect == "future_in_past":
        return Scope(modality="hypothetical")
    return _MODAL.get(effect, PLAIN)
