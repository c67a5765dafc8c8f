"""Linking an article's referents. It depends on that article and the authorities alone."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

from framekb.kb.linking.context import Context
from framekb.kb.linking.gazetteer import locate, main_country
from framekb.kb.linking.index import AUTHORITY, WIKIDATA, Index, index_key, open_index
from framekb.kb.linking.links import Links, kind_of, one_of_each_kind
from framekb.kb.linking.ranking import choose, choose_place
from framekb.kb.linking.spellings import is_national
from framekb.kb.sightings import Sighting
from framekb.ontology.annotation import Article
from framekb.ontology.places import Place, country_name

_OPEN: ContextVar[tuple[Path, list[Index]] | None] = ContextVar("authorities", default=None)


@contextmanager
def authorities(folder: Path) -> Iterator[list[Index]]:
    """The indexes in `folder`. Hold them around many articles, to open them once for all."""
    if (held := _OPEN.get()) and held[0] == folder:
        yield held[1]
        return
    with ExitStack() as stack:
        paths = (folder / name for name in (AUTHORITY, WIKIDATA))
        indexes = [stack.enter_context(open_index(path)) for path in paths if path.exists()]
        stack.callback(_OPEN.reset, _OPEN.set((folder, indexes)))
        yield indexes


def link_all(folder: Path, article: Article, seen: list[Sighting]) -> list[Links]:
    """The links of each referent, from the gazetteer and from the indexes in `folder`."""
    places = locate(seen, article.lang)
    context = Context(article, filter(None, places), main_country(seen, places))
    with authorities(folder) as indexes:
        return [_link(own, p, indexes, context) for own, p in zip(seen, places, strict=True)]


def _link(own: Sighting, place: Place | None, indexes: list[Index], context: Context) -> Links:
    referent = own.referent
    if referent.type not in ("PER", "ORG", "LOC"):
        return Links()
    found = [place.id] if place else []
    refuted: list[str] = []
    is_generic = referent.type == "ORG" and is_national(referent.name, context.lang)
    country = context.country if is_generic else ""
    name = f"{country_name(country)} {referent.name}" if country else referent.name
    for index in indexes if country or not is_generic else ():
        if place:
            called = (place.name, f"{place.name} {place.region[3:]}", referent.name)
            names = dict.fromkeys(index_key(each, False) for each in called)
            chosen = (choose_place(place, index.find(key)) for key in names)
            found += [record.link for record in chosen if record]
        else:
            records = index.find(index_key(name, referent.type == "PER"))
            links = choose(own, records, context)
            found += links.found
            refuted += links.refuted
    # The gazetteer's link comes before the agency's, and that before Wikidata's.
    kept, kinds = one_of_each_kind(reversed(found)), set(map(kind_of, found))
    unlike = {link for link in refuted if kind_of(link) not in kinds}
    return Links(tuple(kept), tuple(sorted(unlike)), country)
