"""A name of any kind as the last part of an IRI."""

import unicodedata
from urllib.parse import quote, unquote

_FIRST_IN_NAMES = "À"
"""The letters below it but ASCII's, such as µ, are allowed in no XML or Turtle name."""


def iri_part(name: str) -> str:
    """Letters and digits of every script stay, so that RDF/XML and queries can spell the name."""
    return "".join(c if _stays(c) else quote(c, safe="") for c in name)


def local_name(iri: str) -> str:
    """The name that `iri` ends in."""
    return unquote(iri.rpartition("/")[2])


def _stays(character: str) -> bool:
    kind = unicodedata.category(character)
    # Variation selectors of the last planes are marks, but no part of an IRI.
    return _FIRST_IN_NAMES <= character < "\U000e0000" and kind.startswith(("L", "Mn", "Mc", "Nd"))
