"""What linking knows of each language."""

from msgspec import Struct

from framekb.ontology.languages import knowledge


class LinkingWords(Struct, frozen=True, forbid_unknown_fields=True):
    empty: frozenset[str] = frozenset()
    """Words of descriptions that any article might have."""
    optional_ends: frozenset[str] = frozenset()
    """Words that end a long name of an organisation in some articles and not in others."""
    turning_heads: frozenset[str] = frozenset()
    """Heads that may stand at either end: "Ministry of Trade", "Trade Ministry"."""
    national: frozenset[str] = frozenset()
    """Names of bodies that every country has, in lower case."""
    plural: str = ""
    """An ending that writers add to the last word of such a name, or drop."""
    spellings: dict[str, str] = {}
    kinds: dict[str, frozenset[str]] = {}
    """The words that describe a `city`, a `region` and a `company`."""
    fields: dict[str, str] = {}
    """The callings in each walk of life, with spaces between. All languages use the same keys."""


def linking_words(lang: str) -> LinkingWords:
    return knowledge(lang, "linking", LinkingWords)
