"""A function of a knowledge base as an HTTP operation. Its signature is its schema."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import cached_property
from itertools import islice
from types import GenericAlias, UnionType
from typing import Annotated, Any, Literal, Union, Unpack, get_args, get_origin, get_type_hints

import msgspec
from fastapi import HTTPException
from msgspec import NODEFAULT, UNSET, Meta, Struct

from framekb.api.pointing import Words
from framekb.ontology.annotation import Span
from framekb.ontology.errors import FramekbError
from framekb.web.desk import Desk

PAGE, LARGEST_PAGE = 100, 1_000

Method = Literal["GET", "POST"]
Function = Callable[..., Any]
"""Its first argument is the knowledge base."""

# A union of two kinds of array cannot be decoded, so one kind stands for both.
_WORDS = str | Annotated[list[int | Span], Meta(description="[start, end], or a list of those")]
_BY_NAME: dict[str, object] = {
    "limit": Annotated[int, Meta(ge=1, le=LARGEST_PAGE)],
    "offset": Annotated[int, Meta(ge=0, le=10**9)],
    "by": Annotated[str, Meta(max_length=200, description="Who decides. A login overrides it.")],
    "why": Annotated[str, Meta(max_length=5_000, description="The reason, for the record.")],
}
_BY_TYPE: dict[object, object] = {
    int: Annotated[int, Meta(ge=0, le=2**53)],  # what both SQLite and JavaScript can hold
    str | Iterable[str]: str | list[str],
    Words: _WORDS,
    Words | None: _WORDS | None,
}


class Operation:
    def __init__(
        self, method: Method, function: Function, topic: str, types: Mapping[str, object]
    ) -> None:
        """`types` has the names that `function`'s module imports only for a type checker."""
        self.method, self.topic, self._function, self._types = method, topic, function, types
        self.name = function.__name__
        self.path = f"/api/{self.name.replace('_', '-')}"
        self.description = inspect.getdoc(function) or ""

    @cached_property
    def arguments(self) -> type[Struct]:
        fields = list(self._fields())
        if self._is_listing:
            fields = [own for own in fields if own[0] not in ("limit", "offset")]
            fields += [("limit", int, PAGE), ("offset", int, 0)]
        return msgspec.defstruct(
            f"{self.name.title().replace('_', '')}Arguments",
            [(name, _narrowed(name, hint), default) for name, hint, default in fields],
            kw_only=True,
            forbid_unknown_fields=True,
        )

    @cached_property
    def results(self) -> tuple[object, ...]:
        """The types that its answer may have."""
        hint = self._hints["return"]
        if self._is_listing:
            return (GenericAlias(list, get_args(hint)),)
        return get_args(hint) if get_origin(hint) in (UnionType, Union) else (hint,)

    @property
    def is_decision(self) -> bool:
        return "by" in self.arguments.__struct_fields__

    def from_json(self, body: bytes) -> Struct:
        try:
            return msgspec.json.decode(body, type=self.arguments)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self._refusal(error) from None

    def from_query(self, given: Mapping[str, str]) -> Struct:
        """An empty value stands for the default, as it does in a form."""
        optional = {own.name for own in msgspec.structs.fields(self.arguments) if not own.required}
        filled = {name: value for name, value in given.items() if value or name not in optional}
        try:
            return msgspec.convert(filled, self.arguments, strict=False)
        except msgspec.ValidationError as error:
            raise self._refusal(error) from None

    def __call__(self, desk: Desk, arguments: Struct) -> object:
        given = {k: v for k, v in msgspec.structs.asdict(arguments).items() if v is not UNSET}
        if self.is_decision and desk.read_only:
            raise HTTPException(403, "this desk is read-only; decide on one that is not")
        if self.is_decision and desk.editor:
            given["by"] = desk.editor
        if not self._is_listing:
            return self._function(desk.kb, **given)
        limit, offset = given.pop("limit"), given.pop("offset")
        with closing(self._function(desk.kb, **given)) as listed:
            return list(islice(listed, offset, offset + limit))

    @cached_property
    def _hints(self) -> dict[str, Any]:
        names = {**self._types, **self._function.__globals__}
        return get_type_hints(self._function, names, include_extras=True)

    @property
    def _is_listing(self) -> bool:
        return get_origin(self._hints["return"]) is Iterator

    def _fields(self) -> Iterator[tuple[str, object, object]]:
        for own in list(inspect.signature(self._function).parameters.values())[1:]:
            hint = self._hints[own.name]
            if get_origin(hint) is Unpack:
                yield from ((*item, UNSET) for item in get_type_hints(get_args(hint)[0]).items())
            else:
                yield own.name, hint, NODEFAULT if own.default is own.empty else own.default

    def _refusal(self, error: Exception) -> FramekbError:
        takes = ", ".join(self.arguments.__struct_fields__) or "nothing"
        return FramekbError(f"{error}; {self.method} {self.path} takes {takes}")


def _narrowed(name: str, hint: object) -> Any:  # noqa: ANN401
    return _BY_NAME.get(name) or next((to for own, to in _BY_TYPE.items() if own == hint), hint)
