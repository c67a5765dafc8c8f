"""Decoding JSON within the limits."""

import re
from typing import TypeVar

import msgspec

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.limits import MAX_DEPTH, MAX_VALUES

Shape = TypeVar("Shape")

STRING = r'"(?:[^"\\]++|\\.)*+"'

_STRING = re.compile(f"{STRING}?", re.DOTALL)  # one that is not closed ends the search
_NAN = re.compile(f"({STRING}?)|NaN", re.DOTALL)
_BRACKET = re.compile(r"[][{}]")


def decode_json(text: str, shape: type[Shape]) -> Shape:
    """One record. What is broken, or is past a limit, raises `FramekbError`."""
    if text.count("[") + text.count("{") > MAX_DEPTH or len(text) > 2 * MAX_VALUES:
        _require_within_limits(text)
    if "NaN" in text:  # as Python writes pandas' empty cells
        text = _NAN.sub(lambda found: found[1] or "null", text)
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise FramekbError(str(error)) from error


def too_deep() -> FramekbError:
    return FramekbError(f"the JSON is nested over {MAX_DEPTH} levels deep")


def _require_within_limits(text: str) -> None:
    bare, strings = _STRING.subn("", text, MAX_VALUES)
    if max(strings, bare.count(","), bare.count("[") + bare.count("{")) >= MAX_VALUES:
        raise FramekbError(f"the record has over {MAX_VALUES:,} values; split it")
    depth = 0
    for bracket in _BRACKET.finditer(bare):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_DEPTH:
            raise too_deep()
        if depth < 0:
            return
