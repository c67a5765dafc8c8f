"""Reading articles as a build would, to compare them with a knowledge base that is left alone."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from framekb.api.inputs import in_language
from framekb.api.models import remembered_parser
from framekb.kb.facts.relations import relations_of
from framekb.kb.store import open_store
from framekb.ontology.annotation import Article
from framekb.ontology.errors import Report
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.formats.records import language_code
from framekb.queries.novelty import Novelty, novelty


def preview(
    folder: Path, articles: Iterable[Article], lang: str, report: Report
) -> Iterator[Novelty]:
    lang = language_code(lang)
    with open_store(folder) as store:
        parser, extractor = remembered_parser(store, None), Extractor("news", relations_of(store))
        for parsed in parser.pipe((in_language(article, lang) for article in articles), report):
            extraction = extractor(parsed)
            with store.reading():
                found = novelty(store, parsed, extraction, is_stored=False)
            yield found
