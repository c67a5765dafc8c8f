"""A knowledge base, as programs use it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from msgspec.structs import replace

from framekb.api.base.annotating import Annotating
from framekb.api.base.asking import Asking
from framekb.api.base.browsing import Browsing
from framekb.api.base.checking import Checking
from framekb.api.base.curating import Curating
from framekb.api.base.describing import Describing
from framekb.api.base.editing import Editing
from framekb.api.base.exporting import Exporting
from framekb.api.base.identifying import Identifying
from framekb.api.base.publishing import Publishing
from framekb.api.base.querying import Querying
from framekb.api.base.reviewing import Reviewing
from framekb.api.base.safekeeping import Safekeeping
from framekb.api.base.surveying import Surveying
from framekb.api.inputs import PathLike, Paths, Texts, as_paths
from framekb.kb import articles, listings
from framekb.kb.facts import listing
from framekb.kb.store import DATABASE, open_store
from framekb.ontology.annotation import Article, NameType
from framekb.ontology.errors import FramekbError
from framekb.ontology.extraction import FrameSet
from framekb.pipeline.formats.records import language_code

# Methods import the parser and rdflib themselves: no command should wait for what it does not use.
if TYPE_CHECKING:
    from framekb.api.building import Builder, Progress
    from framekb.api.gathering import Input
    from framekb.api.linking import Linked
    from framekb.api.loading import Summary


class BuildOptions(TypedDict, total=False):
    lang: str
    """The language of articles that give none. Without it, each one's is identified."""
    frames: FrameSet | None
    relations: PathLike | None
    """A TOML file of further relations. This and `frames` are remembered for later builds."""
    authority: PathLike | None
    """Names and ids to link to. Its index stays in the folder, and later builds use it."""
    model: PathLike | None
    """A model's folder, or "shipped". It is remembered for later builds."""
    reparse: bool
    """Whether to parse again the stored articles that another model parsed."""
    workers: int | None
    ray: str
    """The address of a Ray cluster to parse on."""
    progress: "Progress"


class KnowledgeBase(
    Editing,
    Identifying,
    Reviewing,
    Browsing,
    Surveying,
    Annotating,
    Asking,
    Querying,
    Exporting,
    Describing,
    Checking,
    Publishing,
    Curating,
    Safekeeping,
):
    """A folder of articles and the graph of what they say. It is made when first added to.

    Nothing is held open between calls, so there is nothing to close, and threads may share one.
    Problems with single articles go to `report`, and are warnings by default.
    """

    def add(self, texts: Texts, **options: Unpack[BuildOptions]) -> "Summary":
        """Add strings, dicts or articles. One with a known id replaces the old one."""
        from framekb.api.gathering import texts_input

        own = texts_input(texts, language_code(options.get("lang", "")))
        return self._build(self._builder(options), [own], options)

    def build(self, paths: Paths, **options: Unpack[BuildOptions]) -> "Summary":
        """Add the articles and annotated corpora in files and folders, if any are given."""
        from framekb.api.gathering import file_input
        from framekb.pipeline.formats.files import STANDARD_INPUT, find_files

        given, builder = as_paths(paths), self._builder(options)
        if not given and not (self.folder / DATABASE).is_file():
            raise FramekbError("name the files or folders to build a knowledge base from")
        if given and not any(path == STANDARD_INPUT or path.exists() for path in given):
            raise FramekbError(f"no such file or folder: {', '.join(map(str, given))}")
        files = find_files(given, builder.report, ignore=self.folder)
        lang = language_code(options.get("lang", ""))
        return self._build(builder, (file_input(path, lang) for path in files), options)

    def link(
        self,
        authority: PathLike | None = None,
        *,
        wikidata: bool = False,
        contact: str = "",
        endpoint: str = "",
        progress: "Progress" = lambda done, total: None,
    ) -> "Linked":
        """Link the stored articles again. With `wikidata`, their names are sent to Wikidata."""
        from framekb.api import linking

        with open_store(self.folder) as store, store.writing():
            if authority:
                file = linking.require_authority(Path(authority))
                linking.adopt_authority(store, file, self._report)
            if wikidata:
                linking.ask_wikidata(store, endpoint, contact, progress)
            return linking.relink(store, progress)

    def article(self, article_id: str, *, sentences: bool = True) -> Article:
        """A stored article. Its `sentences` are parsed for any roles that the build skipped."""
        from framekb.api.completing import whole

        with open_store(self.folder) as store:
            found, _ = articles.required(store, article_id)
            return whole(store, found) if sentences else replace(found, sentences=())

    def mentions(
        self,
        *,
        article: str = "",
        entity: str = "",
        type: NameType | None = None,
        names_only: bool = True,
    ) -> Iterator[listings.MentionRow]:
        """Every name in the text, with its entity. `entity` is an id, or words of a name.

        Without `names_only`, pronouns, descriptions and the like are listed too.
        """
        with self._settled() as store:
            yield from listings.mentions(
                store, article=article, entity=entity, type_=type, names_only=names_only
            )

    def facts(
        self, *, ended: bool = False, **filters: Unpack[listing.Filters]
    ) -> Iterator[listing.Fact]:
        """The facts, with their evidence. `ended` adds those such as a dissolved marriage."""
        with self._settled() as store, store.reading():
            yield from listing.facts(store, filters, ended=ended)

    def claims(self, **filters: Unpack[listing.Filters]) -> Iterator[listing.Claim]:
        """What is negated, hypothetical or only attributed, with its speaker and evidence."""
        with self._settled() as store, store.reading():
            yield from listing.claims(store, filters)

    def status(self) -> listings.Status:
        with open_store(self.folder) as store:
            return listings.status(store)

    def _builder(self, options: BuildOptions) -> "Builder":
        from framekb.api.building import Builder
        from framekb.api.cluster import Cluster
        from framekb.api.models import ModelChoice
        from framekb.api.rules import Rules

        if unknown := options.keys() - BuildOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
        model = ModelChoice(options.get("model"), options.get("workers"))
        rules = Rules(options.get("frames"), options.get("relations"))
        reparse = options.get("reparse", False)
        run = Cluster(address).analyse if (address := options.get("ray")) else None
        progress = options.get("progress")
        return Builder(model, rules, self._report, progress, reparse=reparse, run=run)

    def _build(
        self, builder: "Builder", inputs: Iterable["Input"], options: BuildOptions
    ) -> "Summary":
        from framekb.api.linking import require_authority

        authority = require_authority(Path(named)) if (named := options.get("authority")) else None
        with open_store(self.folder, create=True) as store:
            return builder.build(store, inputs, authority)
