"""IPTC's NewsML-G2: a news item, or a news message of items and packages."""

from collections import Counter
from collections.abc import Iterator

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice
from framekb.pipeline.formats.news import nitf
from framekb.pipeline.formats.news.paragraphs import line_of, of_either, of_node
from framekb.pipeline.formats.news.story import Story, article_of, skipping, wire_date
from framekb.pipeline.formats.source import Source
from framekb.pipeline.formats.xml import Node, declared_language, find, items, tag, value_at

ITEMS = ("newsItem", "packageItem", "conceptItem", "knowledgeItem", "planningItem", "catalogItem")
_MEDIA = ("picture", "graphic", "video", "audio", "animation", "interactive")


def read_newsml(source: Source) -> Iterator[Article]:
    texts, others = 0, Counter[str]()
    for where, item in items(source, *ITEMS):
        if (kind := _kind(item)) == "text":
            texts += 1
            with skipping(source, where):
                yield article_of(_story(item), source, where)
        else:
            others[kind] += 1
    listed = ", ".join(f"{count} {kind}" for kind, count in others.items())
    if not texts:
        remedy = "; a package only refers to its stories, so give their files"
        raise FramekbError(
            f"{source.name}: this NewsML-G2 holds no text item"
            + (f", only: {listed}" if others else "")
            + (remedy if "package" in others else "")
        )
    if others:
        source.report(Notice(source.name, f"items that are not text are left out: {listed}"))


def _kind(item: Node) -> str:
    if tag(item) != "newsItem":
        return tag(item).removesuffix("Item")
    named = _code(item, "itemMeta/itemClass").lower()
    return named if named in _MEDIA else "text"


def _story(item: Node) -> Story:
    def line(path: str) -> str:
        return line_of(find(item, path))

    inner, revised = _content(item), line("itemMeta/versionCreated")
    first = line("contentMeta/contentCreated") or line("itemMeta/firstCreated")
    embargo = find(item, "itemMeta/embargoed")
    return Story(
        id=item.get("guid", ""),
        title=_headline(item) or inner.title or line("itemMeta/title"),
        paragraphs=inner.paragraphs,
        date=wire_date(first, revised) or inner.date,
        source=line("itemMeta/provider/name")
        or value_at(item, "itemMeta/provider", "literal")
        or value_at(item, "itemMeta/provider", "qcode").rpartition(":")[2]
        or line("rightsInfo/copyrightHolder/name")
        or value_at(item, "itemMeta/provider", "uri"),
        lang=value_at(item, "contentMeta/language", "tag") or declared_language(item) or "",
        number=item.get("version", "1").strip(),
        revised=revised,
        status=_code(item, "itemMeta/pubStatus"),
        embargo=None if embargo is None else line_of(embargo),
    )


def _code(item: Node, path: str) -> str:
    """A concept's name, whether it is given as `ninat:text` or as a URI."""
    given = value_at(item, path, "qcode") or value_at(item, path, "uri")
    return given.rpartition(":")[2].rpartition("/")[2]


def _headline(item: Node) -> str:
    def is_lesser(node: Node) -> bool:
        return not node.get("role", "main").lower().endswith(("main", ":headline"))

    return line_of(min(item.iterfind("{*}contentMeta/{*}headline"), key=is_lesser, default=None))


def _content(item: Node) -> Story:
    """The first rendition that has any text."""
    for content in item.iterfind("{*}contentSet/*"):
        story = Story()
        if (document := find(content, "nitf")) is not None:
            story = nitf.story_in(document)
        elif tag(content) == "inlineXML":
            story = Story(title=line_of(find(content, "html//h1")), paragraphs=of_node(content))
        elif tag(content) == "inlineData" and "base64" not in content.get("encoding", "").lower():
            story = Story(paragraphs=of_either(content.text or ""))
        if story.paragraphs:
            return story
    return Story()
