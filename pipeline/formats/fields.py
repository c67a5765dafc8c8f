"""Which column of a table, or key of a JSON record, holds which field of an article."""

from collections.abc import Mapping
from datetime import date
from functools import cache, lru_cache

from msgspec import Struct

from framekb.ontology.errors import FramekbError
from framekb.ontology.languages import LANGUAGES, knowledge
from framekb.ontology.names import fold
from framekb.pipeline.formats.reading import FIELDS, current


class _Headings(Struct, frozen=True):
    headings: dict[str, tuple[str, ...]] = {}


def holders(headings: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """For each field that any of `headings` holds, those that do, the likeliest first."""
    return _holders(headings, current().columns)


def fields_of(record: Mapping[str, object]) -> dict[str, object]:
    """The fields of an article in `record`, whose objects are looked into: `source.name`."""
    flat = flattened(record)
    fields: dict[str, object] = {}
    for field, keys in holders(tuple(flat)).items():
        # `"published": true` is passed over, but a `text` that is no text is an error.
        if plain := [own for key in keys if (own := _plain(flat[key])) is not None]:
            fields[field] = next((value for value in plain if value != ""), "")
        elif field == "text" and (paragraphs := _paragraphs(flat[keys[0]], record)):
            fields[field] = paragraphs
        elif keys[0] == field and (field == "text" or not isinstance(flat[field], Mapping | list)):
            fields[field] = flat[field]
        elif field == "text" and flat[keys[0]] is None:
            fields[field] = ""
        elif field == "text":
            raise FramekbError(
                f"{keys[0]!r} is no text; give each article a record of its own, or name a key "
                f"within it with --column text={keys[0]}.KEY"
            )
    if "text" not in fields:
        raise no_text("field", tuple(map(str, record)))
    return fields


def flattened(record: Mapping[str, object]) -> dict[str, object]:
    flat = dict(record)
    for key, value in record.items():
        if isinstance(value, Mapping):
            flat |= {f"{key}.{inner}": own for inner, own in value.items()}
    return flat


def _plain(value: object) -> str | int | None:
    if isinstance(value, float | date):
        # pandas' NaN and NaT equal nothing, and beside them its whole numbers are floats.
        return str(value).removesuffix(".0") if value == value else ""
    return value if isinstance(value, str | int) and not isinstance(value, bool) else None


def _paragraphs(value: object, record: Mapping[str, object]) -> str:
    """A list of strings as one text, unless all the record is lists, and so a table's columns."""
    if not isinstance(value, list) or all(isinstance(own, list) for own in record.values()):
        return ""
    return "\n\n".join(value) if all(isinstance(own, str) for own in value) else ""


def no_text(noun: str, headings: tuple[str, ...]) -> FramekbError:
    wanted = dict(current().columns).get("text", "text")
    return FramekbError(
        f'there is no "{wanted}" {noun}, only: {", ".join(headings):.300}; '
        "name the one with the article's text with --column text=NAME"
    )


@lru_cache(maxsize=64)
def _holders(
    headings: tuple[str, ...], columns: tuple[tuple[str, str], ...]
) -> dict[str, tuple[str, ...]]:
    spelled: dict[str, list[str]] = {}
    for heading in headings:
        spelled.setdefault(_key(heading), []).append(heading)
    named = {field: _key(heading) for field, heading in columns}
    found = {}
    for field, usual in _usual().items():
        keys = [named[field]] if field in named else [k for k in usual if k not in named.values()]
        if own := [heading for key in keys for heading in spelled.get(key, ())]:
            found[field] = tuple(sorted(own, key=lambda h: h != field or field in named))
    return found


@cache
def _usual() -> dict[str, tuple[str, ...]]:
    known = [knowledge(lang, "columns", _Headings).headings for lang in LANGUAGES]
    return {
        field: tuple(dict.fromkeys(_key(h) for own in known for h in own.get(field, ())))
        for field in FIELDS
    }


def _key(heading: object) -> str:
    """The same for `Published At`, `published_at` and `publishedAt`."""
    return fold(str(heading)[:200]).replace("_", "").replace(" ", "")
