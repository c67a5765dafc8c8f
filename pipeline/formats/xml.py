"""Streaming XML, with entities and the network off.

Tags are matched in any namespace (`{*}`), since files made by other tools often declare none.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, BinaryIO, TypeAlias

from lxml import etree

from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.charset import decoded
from framekb.pipeline.formats.limits import MAX_DEPTH, MAX_ITEM, MAX_XML_TAGS
from framekb.pipeline.formats.reading import current
from framekb.pipeline.formats.records import language_if_any
from framekb.pipeline.formats.source import Source

Node: TypeAlias = etree._Element

DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

# The parser is given UTF-8, whatever the file declares. People paste blank lines before this, too.
_DECLARED = re.compile(r"<\?xml\s[^>]*>")


def elements(stream: BinaryIO, where: str, *names: str) -> Iterator[Node]:
    """Each element with one of `names` once it is complete, and last of all the root."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    size = tags = 0
    try:
        for number, text in enumerate(decoded(chunks(stream), where, current().encoding)):
            size, tags = size + len(text), tags + text.count("<")
            require_small(size, tags, where)
            parser.feed((text if number else _DECLARED.sub("", text, count=1)).encode())
            for _, node in parser.read_events():
                size = tags = 0
                if node.getparent() is not None:
                    yield node
        yield parser.close()
    except etree.XMLSyntaxError as error:
        place = f"{where}:{error.lineno or 1}"
        if "Excessive depth" in error.msg:
            raise FramekbError(f"{place}: the XML is nested over {MAX_DEPTH} deep") from error
        if "amplification" in error.msg or "entity reference loop" in error.msg:
            raise FramekbError(f"{place}: its entities expand too far; write their text") from error
        raise FramekbError(
            f"{place}: broken XML: {error.msg}. "
            "Mend the file, or copy it again if it was cut short."
        ) from error


def items(source: Source, *names: str) -> Iterator[tuple[str, Node]]:
    """Each element with one of `names`, the root too, and its place. It is then let go."""
    for node in elements(source.stream, source.name, *names):
        if tag(node) in names:
            parent = node.getparent()
            yield source.name if parent is None else f"{source.name}:{node.sourceline}", node
            node.clear()
            while parent is not None and node.getprevious() is not None:
                del parent[0]


def chunks(stream: IO[bytes], size: int = 1 << 16) -> Iterator[bytes]:
    return iter(lambda: stream.read(size), b"")


def require_small(size: int, tags: int, where: str) -> None:
    """For what must be held at once: an item, an entry or a sentence."""
    if size > MAX_ITEM or tags > MAX_XML_TAGS:
        raise FramekbError(
            f"{where}: one part of it has over {MAX_ITEM:,} characters or {MAX_XML_TAGS:,} tags; "
            "split it"
        )


def opening_tags(opening: str) -> list[str]:
    """The names of the elements that start in the first characters of a file, the root first."""
    parser = etree.XMLPullParser(("start",), resolve_entities=False, no_network=True, recover=True)
    with suppress(etree.XMLSyntaxError, UnicodeError):
        parser.feed(_DECLARED.sub("", opening, count=1).encode())
        return [tag(node) for _, node in parser.read_events()]
    return []


def tag(node: Node) -> str:
    """The element's name without its namespace."""
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def find(node: Node, path: str) -> Node | None:
    """The first element at a path such as `head//title`."""
    return node.find("/".join(step and f"{{*}}{step}" for step in path.split("/")))


def value_at(node: Node, path: str, name: str) -> str:
    """An attribute of the first element at `path`, or nothing."""
    found = find(node, path)
    return "" if found is None else found.get(name, "").strip()


def attribute(node: Node, name: str, where: str) -> str:
    """The value of an attribute that the format requires."""
    if value := node.get(name):
        return value
    raise FramekbError(f"{where}:{node.sourceline}: <{tag(node)}> needs a {name!r} attribute.")


def declared_language(node: Node) -> str | None:
    """The nearest declared language, without its region: `pt` for `pt-BR`."""
    for holder in (node, *node.iterancestors()):
        if declared := holder.get(XML_LANG) or holder.get("lang"):
            return language_if_any(declared)
    return None


def serialised(node: Node) -> bytes:
    return etree.tostring(node, encoding="utf-8", pretty_print=True)


def headed(opening: Callable[[], bytes], body: Iterable[bytes]) -> Iterator[bytes]:
    """A document whose opening lists what its body holds. The body waits on disk till then."""
    with TemporaryFile() as spool:
        spool.writelines(body)
        spool.seek(0)
        yield DECLARATION + opening()
        yield from chunks(spool)
