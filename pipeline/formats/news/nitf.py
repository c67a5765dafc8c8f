"""IPTC's News Industry Text Format: a document, or several under any root."""

from collections.abc import Iterator

from msgspec.structs import replace

from framekb.ontology.annotation import Article
from framekb.pipeline.formats.news.paragraphs import line_of, of_node
from framekb.pipeline.formats.news.story import Story, article_of, is_global, skipping
from framekb.pipeline.formats.source import Source
from framekb.pipeline.formats.xml import Node, declared_language, find, items, value_at


def read_nitf(source: Source) -> Iterator[Article]:
    for where, node in items(source, "nitf"):
        with skipping(source, where):
            story = story_in(node)
            if not story.id and node.getparent() is None:
                story = replace(story, id=source.scope)
            if withdrawn := _withdrawn_by(node, story):
                # The notice itself often repeats what was false.
                yield article_of(withdrawn, source, where)
            else:
                yield article_of(story, source, where)


def story_in(nitf: Node) -> Story:
    body, issued = find(nitf, "body"), value_at(nitf, "head/docdata/date.issue", "norm")
    return Story(
        id=_id(nitf, _own_id(nitf)),
        title=line_of(find(nitf, "body/body.head//hl1")) or line_of(find(nitf, "head/title")),
        paragraphs=[] if body is None else of_node(body),
        date=value_at(nitf, "head/pubdata", "date.publication")
        or issued
        or value_at(nitf, "body/body.head//story.date", "norm")
        or value_at(nitf, "head/docdata/date.release", "norm"),
        source=_provider(nitf),
        lang=nitf.get("baselang") or declared_language(nitf if body is None else body) or "",
        url=value_at(nitf, "head/pubdata", "ex-ref"),
        number=value_at(nitf, "head/docdata/du-key", "version"),
        revised=issued,
        status=value_at(nitf, "head/docdata", "management-status"),
        embargo=value_at(nitf, "head/docdata/date.release", "norm") or None,
    )


def _withdrawn_by(nitf: Node, notice: Story) -> Story | None:
    """The other document that this one cancels or withholds."""
    other = value_at(nitf, "head/docdata", "management-doc-idref")
    status = value_at(nitf, "head/docdata", "management-idref-status")
    if other and status.lower().startswith(("cancel", "withh")):
        return Story(id=_id(nitf, other), status=status, revised=notice.revised)
    return None


def _own_id(nitf: Node) -> str:
    """Where each version's id is the story's key and a number, the key."""
    given = value_at(nitf, "head/docdata/doc-id", "id-string")
    key = value_at(nitf, "head/docdata/du-key", "key")
    is_versioned = key and value_at(nitf, "head/docdata/du-key", "version")
    return key if is_versioned and given.startswith((f"{key}_", f"{key}-", f"{key}:")) else given


def _id(nitf: Node, given: str) -> str:
    """Most ids are unique only within their agency."""
    if not given or is_global(given):
        return given
    return f"nitf:{value_at(nitf, 'head/docdata/doc-id', 'regsrc') or _provider(nitf)}:{given}"


def _provider(nitf: Node) -> str:
    return (
        line_of(find(nitf, "body/body.head/distributor"))
        or value_at(nitf, "head/docdata/doc.copyright", "holder")
        or value_at(nitf, "head/pubdata", "name")
        or value_at(nitf, "head/docdata/doc-id", "regsrc")
    )
