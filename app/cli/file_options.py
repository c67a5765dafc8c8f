"""The options that say how files are read, which every command that reads some takes."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, Literal

from typer import BadParameter, Option

Command = Callable[..., None]

_ENCODING = Annotated[
    str, Option(metavar="NAME", help="That of text files, such as cp1250. [default: UTF-8]")
]
_COLUMN = Annotated[
    list[str] | None,
    Option(
        metavar="FIELD=NAME",
        help="The column or JSON key with the articles' text, id, title, date, source, url or "
        "lang, if it has no usual name. It can be repeated.",
    ),
]
_DATE_ORDER = Annotated[
    Literal["dmy", "mdy"] | None, Option(help="How to read a date such as 01/02/2024.")
]


def reads_text(command: Command) -> Command:
    """`command` with --encoding."""
    return _extended(command, encoding=(_ENCODING, ""))


def reads_articles(command: Command) -> Command:
    """`command` with --encoding, --column and --date-order."""
    return _extended(
        command, encoding=(_ENCODING, ""), column=(_COLUMN, None), date_order=(_DATE_ORDER, None)
    )


def _extended(command: Command, **options: tuple[object, object]) -> Command:
    @wraps(command)
    def run(**given: Any) -> None:  # noqa: ANN401
        from framekb.pipeline.formats.reading import reading

        columns = dict(map(_field_and_name, given.pop("column", None) or ()))
        order = given.pop("date_order", None)
        with reading(encoding=given.pop("encoding"), columns=columns, date_order=order):
            command(**given)

    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=default)
        for name, (kind, default) in options.items()
    ]
    own = signature(command)
    vars(run)["__signature__"] = own.replace(parameters=[*own.parameters.values(), *added])
    return run


def _field_and_name(given: str) -> tuple[str, str]:
    field, _, name = given.partition("=")
    if not name.strip():
        raise BadParameter(f"write it as text=Body, not {given!r}", param_hint="--column")
    return field.strip().lower(), name
