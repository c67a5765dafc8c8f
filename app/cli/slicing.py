"""The filters that `facts`, `claims`, `export` and `ontology` share."""

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Annotated

from typer import Option

from framekb.cli.options import Entity


def _filters(
    *,
    entity: Entity = "",
    relation: Annotated[
        str, Option(metavar="NAME", help="Only this relation, such as works_for.")
    ] = "",
    article: Annotated[
        str, Option(metavar="ID", help="Only those with evidence in this article.")
    ] = "",
    min_confidence: Annotated[
        float, Option(min=0, max=1, metavar="P", help="The least confidence.")
    ] = 0,
    min_sources: Annotated[
        int, Option(min=1, max=10**9, metavar="N", help="The fewest independent sources.")
    ] = 1,
    since: Annotated[
        str, Option(metavar="DATE", help="Reported in or after this year, month or day.")
    ] = "",
    until: Annotated[str, Option(metavar="DATE", help="Reported in or before it.")] = "",
) -> None:
    """Only its signature is used."""


_FILTERS = signature(_filters).parameters


def takes_filters(command: Callable[..., None]) -> Callable[..., None]:
    """`command`, with an option for each filter in place of its `**filters`."""
    own = signature(command)
    *others, rest = own.parameters.values()
    del command.__annotations__[rest.name]  # which typer would evaluate, and so import the store
    vars(command)["__signature__"] = own.replace(parameters=[*others, *_FILTERS.values()])
    return command


def any_given(filters: Mapping[str, object]) -> bool:
    return any(value != _FILTERS[name].default for name, value in filters.items())
