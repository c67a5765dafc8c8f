"""The outcome of linking a referent, and the rule for being sure."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

Candidate = TypeVar("Candidate")


class Links(Struct, frozen=True, gc=False):
    """Prefixed names, such as `wd:Q213`."""

    found: tuple[str, ...] = ()
    refuted: tuple[str, ...] = ()
    """Namesakes whom the article shows the referent not to be."""
    country: str = ""
    """For a name such as "Senate", the code of the country that the article is about."""


def kind_of(link: str) -> str:
    return link.partition(":")[0]


def one_of_each_kind(links: Iterable[str]) -> list[str]:
    """The last of each kind, in order of their names."""
    return sorted({kind_of(link): link for link in links}.values())


def clear_best(scored: Sequence[tuple[float, Candidate]], lead: float) -> Candidate | None:
    """The candidate with the best score, if that is `lead` times any other's."""
    ranked = sorted(scored, key=lambda pair: -pair[0])
    if not ranked or (len(ranked) > 1 and ranked[0][0] < lead * ranked[1][0]):
        return None
    return ranked[0][1]
