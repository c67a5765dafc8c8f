"""The formats of articles and corpora, and which of them a file is in."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, require_choice
from framekb.pipeline.formats import articles_table, jsonl, salsa, sesame, text, treex
from framekb.pipeline.formats.conllu.reader import read_conllu
from framekb.pipeline.formats.conllu.writer import write_conllu
from framekb.pipeline.formats.framenet.corpus import (
    FULL_TEXT,
    LEXICAL_UNIT,
    SEMEVAL,
    read_framenet_xml,
)
from framekb.pipeline.formats.framenet.writer import write_framenet, write_semeval
from framekb.pipeline.formats.losses import FIELDS, Loss, Writing
from framekb.pipeline.formats.news import feed, mhtml, newsml, nitf, page, warc
from framekb.pipeline.formats.source import Source
from framekb.pipeline.formats.webanno.reader import read_webanno
from framekb.pipeline.formats.webanno.syntax import SIGNATURE
from framekb.pipeline.formats.webanno.writer import write_webanno
from framekb.pipeline.formats.xml import opening_tags

COMPRESSION = (".gz", ".bz2", ".xz", ".zst")

Reader = Callable[[Source], Iterator[Article]]
Writer = Callable[[Iterable[Article], Writing], Iterator[bytes]]


class Format(Struct, frozen=True):
    suffixes: tuple[str, ...]
    opening: str
    """A pattern for how a file starts. XML is matched as its tags alone: `<corpus><head>`."""
    read: Reader
    write: Writer | None = None
    lacks: frozenset[Loss] = frozenset()
    """The fields that it has no place for."""
    wants_words: bool = False
    """Whether it has a place for lemmas or tags."""
    read_lines: Reader | None = None
    """Reads each line as an article, in a format whose lines may be sentences."""
    is_unmistakable: bool = False
    """Whether its opening alone tells it, in a file whose suffix is of no format."""


def _framenet(*roots: str) -> Reader:
    return lambda source: read_framenet_xml(source.stream, source.name, source.report, roots)


_FRAMENET_LACKS = FIELDS - {Loss.UNANN, Loss.LANGUAGES, Loss.GROUPING}

# A file is in the first format that has its suffix and its opening.
FORMATS = {
    "jsonl": Format(
        (".jsonl", ".ndjson", ".json"),
        r"\{|\[\s*[{\]]",
        jsonl.read_jsonl,
        jsonl.write_jsonl,
        read_lines=jsonl.read_jsonl_lines,
    ),
    "framenet": Format(
        (".xml",),
        f"<({FULL_TEXT}|{LEXICAL_UNIT})>",
        _framenet(FULL_TEXT, LEXICAL_UNIT),
        write_framenet,
        _FRAMENET_LACKS,
    ),
    "semeval": Format(
        (".xml",), f"<{SEMEVAL}><documents>", _framenet(SEMEVAL), write_semeval, _FRAMENET_LACKS
    ),
    "salsa": Format(
        (".xml", ".tig"),
        "<corpus><(head|body)>",
        salsa.read_salsa,
        salsa.write_salsa,
        FIELDS - {Loss.LANGUAGES},
        wants_words=True,
    ),
    "treex": Format((".treex", ".xml"), f"<{treex.ROOT_ELEMENT}>", treex.read_treex),
    "sesame": Format(
        (".conll",),
        r"[01](\t[^\t\n]+){14}\s*$",
        sesame.read_sesame,
        sesame.write_sesame,
        FIELDS,
        wants_words=True,
    ),
    "conllu": Format(
        (".conllu", ".conllup", ".conll"),
        r"# (global\.columns|newdoc|sent_id|text) .*=|(#.*\n)*1(-\d+)?(\t[^\t\n]+){9}\s*$",
        read_conllu,
        write_conllu,
        frozenset({Loss.OTHER_CONFIDENCES}),
        wants_words=True,
    ),
    "webanno": Format(
        (".tsv",),
        SIGNATURE,
        read_webanno,
        write_webanno,
        frozenset({Loss.FRAME_CONFIDENCES, Loss.OTHER_CONFIDENCES, Loss.ORIGINS, Loss.TREES}),
        wants_words=True,
    ),
    "newsml-g2": Format(
        (".xml", ".newsml"),
        f"<(newsMessage|{'|'.join(newsml.ITEMS)})>",
        newsml.read_newsml,
        is_unmistakable=True,
    ),
    "nitf": Format((".xml", ".nitf"), "(<[^<>]+>)?<nitf>", nitf.read_nitf, is_unmistakable=True),
    "feed": Format(
        (".xml", ".rss", ".atom", ".wxr"),
        "<(rss|feed|RDF><channel)>",
        feed.read_feed,
        is_unmistakable=True,
    ),
    "html": Format(
        (".html", ".htm", ".xhtml", ".xml"), "<html>", page.read_page, is_unmistakable=True
    ),
    "mhtml": Format((".mhtml", ".mht"), "From: <Saved by ", mhtml.read_mhtml),
    "warc": Format((".warc", ".wet"), warc.SIGNATURE, warc.read_warc, is_unmistakable=True),
    "table": Format(articles_table.SUFFIXES, articles_table.OPENING, articles_table.read_table),
    "text": Format((".txt", ".text"), "", text.read_text, read_lines=text.read_text_lines),
}

_UNREAD = {
    "<NewsML>": "NewsML 1",
    "\x16*\x01.*\x1f": "an ANPA 1312 wire message",
    "\x16*\x01[^\x02\x00]{1,300}\x02": "an IPTC 7901 wire message",
}
_REMEDIES = {
    (".zip", ".tar", ".tgz", ".7z", ".rar"): "unpack it, and give the folder",
    (".xlsx", ".xls", ".ods"): "save it as CSV in UTF-8",
}
_HTML = re.compile(
    r"(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:!doctype html|html\b)",
    re.IGNORECASE | re.DOTALL,
)


def bare_path(path: Path) -> Path:
    """`path` without the suffix that tells its compression."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSION else path


def suffix_of(path: Path) -> str:
    """The suffix that tells the format."""
    return bare_path(path).suffix.lower()


def format_of(path: Path, source: Source) -> Format:
    suffix = suffix_of(path)
    opening = _opening(source)
    for pattern, name in _UNREAD.items():
        if re.match(pattern, opening):
            raise FramekbError(
                f"{source.name}: this is {name}, which framekb does not read; "
                "ask the agency for NewsML-G2, NITF or ninjs"
            )
    # Excel saves "Unicode text" and "Text (tab delimited)" as .txt.
    if suffix in ("", ".txt") and articles_table.has_header(opening):
        return FORMATS["table"]
    named = [one for one in FORMATS.values() if not suffix or suffix in one.suffixes]
    if len(named) == 1:
        return named[0]
    # Agencies' and sites' names have dots anywhere: tag_reuters.com_2014_KBN0, story.php.
    for format_ in named or [one for one in FORMATS.values() if one.is_unmistakable]:
        is_catch_all = not format_.opening and source.opening_text().lstrip().startswith("<?xml")
        if not is_catch_all and re.match(format_.opening, opening, re.MULTILINE):
            return format_
    if not named:
        raise FramekbError(f"{source.name}: cannot read {suffix} files; {_remedy(suffix)}")
    if suffix in ("", ".xml") and (start := re.match("(<[^<>]+>){1,2}", opening)):
        known = ", ".join(name for name, one in FORMATS.items() if ".xml" in one.suffixes)
        raise FramekbError(f"{source.name}: XML that starts {start[0]} is none of: {known}")
    # Its reader can say best what is wrong with it.
    return named[-1] if suffix == ".tsv" else named[0]


def _opening(source: Source) -> str:
    """How the file starts; for markup, its tags alone."""
    text = source.opening_text().lstrip()
    if _HTML.match(text):
        return "<html>"
    tags = opening_tags(text) if text.startswith("<") else []
    return "".join(f"<{tag}>" for tag in tags) or text


def _remedy(suffix: str) -> str:
    suffixes = dict.fromkeys(s for format_ in FORMATS.values() for s in format_.suffixes)
    formats = f"the formats are {', '.join(suffixes)}, plain or as {', '.join(COMPRESSION)}"
    return next((remedy for own, remedy in _REMEDIES.items() if suffix in own), formats)


def format_to_write(name: str, path: Path | None) -> str:
    """`name` if it is given, or else the first format with the suffix of `path`."""
    writable = {name: format_ for name, format_ in FORMATS.items() if format_.write}
    suffix = suffix_of(path) if path else ""
    fitting = [name for name, one in writable.items() if not suffix or suffix in one.suffixes]
    if not name and not fitting:
        raise FramekbError(f"{path}: name a format for {suffix} files: {', '.join(writable)}")
    require_choice("the format", name := name or fitting[0], writable)
    if fitting and name not in fitting:
        right = writable[name].suffixes[0]
        raise FramekbError(
            f"{path}: a {suffix} file is not read as {name}; end its name in {right}"
        )
    return name
