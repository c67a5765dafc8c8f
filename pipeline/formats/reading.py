"""What a user says of their files that the files cannot say themselves.

It is held in the context, so that every command and call that opens a file obeys it alike.
"""

import codecs
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, get_args

from msgspec import Struct

from framekb.ontology.errors import FramekbError, require_choice

DateOrder = Literal["dmy", "mdy"]
FIELDS = ("text", "id", "title", "date", "source", "url", "lang")

# Files that are said to be in these are nearly always in Windows' wider set.
_WIDER = {"iso8859-1": "cp1252", "euc_kr": "cp949"}


class Reading(Struct, frozen=True):
    encoding: str = ""
    """Empty for UTF-8, or for the one that an XML or HTML file declares."""
    columns: tuple[tuple[str, str], ...] = ()
    """Fields of an article, each with the heading or JSON key that holds it."""
    date_order: DateOrder | None = None


_CURRENT = ContextVar("reading", default=Reading())  # noqa: B039


def current() -> Reading:
    return _CURRENT.get()


@contextmanager
def reading(
    *,
    encoding: str = "",
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
) -> Iterator[None]:
    """Say how to read files within the block. Results that stream must be consumed within it.

    `encoding` is one such as "cp1250". `columns` gives the heading or key of an article's
    fields: `{"text": "Body"}`. `date_order` settles whether 01/02/2024 is in February ("dmy").
    """
    for field in columns or ():
        require_choice("the field of a column", field, FIELDS)
    if date_order:
        require_choice("the date order", date_order, get_args(DateOrder))
    token = _CURRENT.set(Reading(_codec(encoding), tuple((columns or {}).items()), date_order))
    try:
        yield
    finally:
        _CURRENT.reset(token)


def _codec(encoding: str) -> str:
    try:
        name = encoding and codecs.lookup(io.TextIOWrapper(io.BytesIO(), encoding).encoding).name
    except (LookupError, ValueError) as error:
        raise FramekbError(
            f"{encoding!r} is no encoding; use one such as cp1252, cp1250, cp1257, cp949 or utf-16"
        ) from error
    return _WIDER.get(name, name)
