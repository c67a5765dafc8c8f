"""Reading a build's input into the inbox, and deciding what work each article needs."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from framekb.api.inputs import Texts, as_articles, in_language
from framekb.api.numbering import kept_apart
from framekb.kb import articles as stored
from framekb.kb.decisions import fixes
from framekb.kb.decisions.retraction import retracted_by
from framekb.kb.erasure.screening import stored_id
from framekb.kb.inbox import Copy, Inbox, Item, Work
from framekb.kb.store import Store
from framekb.kb.versions import latest_version, note_version
from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError, Notice, Report, as_bug
from framekb.pipeline.formats.reading import current

ARTICLES_A_COUNT = 1000


class Input(Struct, frozen=True):
    """Articles that are taken together or not at all."""

    read: Callable[[Report], Iterable[Article]]
    name: str = ""
    """That of its file. Empty for a caller's own articles."""
    stamp: str | None = None
    """Equal only if reading it again would give the same."""
    path: str = ""
    """That of its file, resolved."""


def texts_input(texts: Texts, lang: str) -> Input:
    def read(report: Report) -> Iterator[Article]:
        for number, article in enumerate(as_articles(texts, report), 1):
            # Only a later version may take a story's text away.
            if article and (article.text.strip() or article.sentences or article.version):
                yield in_language(article, lang)
            elif article:
                report(Notice(f"item {number}", "the text is empty", skipped=True))

    return Input(read)


def file_input(path: Path, lang: str) -> Input:
    from framekb.pipeline.formats.files import STANDARD_INPUT, read_file

    name = "standard input" if path == STANDARD_INPUT else bytes(path).decode(errors="replace")

    def read(report: Report) -> Iterator[Article]:
        return (in_language(article, lang) for article in read_file(path, report))

    try:
        is_file, found = path != STANDARD_INPUT and path.is_file(), path.stat()
    except OSError:  # which reading will report
        return Input(read, name)
    state = bytes(path.resolve()), found.st_size, found.st_mtime_ns, found.st_ctime_ns
    if not is_file:
        return Input(read, name)
    stamp = digest(state, lang, current(), _release())
    return Input(read, name, stamp, state[0].decode(errors="backslashreplace"))


@cache
def _release() -> str:
    from importlib.metadata import version

    return version("framekb")


class Gatherer:
    """`model` is named only if the articles that another parsed are to be parsed again."""

    def __init__(
        self,
        store: Store,
        inbox: Inbox,
        extractor: str,
        model: str | None,
        report: Report,
        progress: Callable[[int], None],
    ) -> None:
        self._store, self._inbox, self._extractor, self._model = store, inbox, extractor, model
        self._report, self._progress, self._count = report, progress, 0

    def gather(self, inputs: Iterable[Input]) -> None:
        """Queue the inputs' articles, and then the stored ones that need work too."""
        for own in inputs:
            try:
                file = self._recalled(own) or self._inbox.take(own.stamp, self._items(own))
            except FramekbError as error:
                self._report(Notice("", f"{error}; nothing is taken from it", skipped=True))
                continue
            self._enqueue(file, own.name)
        self._enqueue(self._inbox.take(None, self._stored()), "")
        self._inbox.seal()

    def _recalled(self, own: Input) -> range | None:
        """What a stopped build read, unless it left out an article that is needed by now."""
        file = self._inbox.recall(own.stamp)
        if not file or any(
            self._work(c) == "parse" for _, c in self._inbox.copies(file, bare=True)
        ):
            return None
        for notice in self._inbox.notices(file):
            self._report(notice)
        for _ in self._inbox.copies(file):
            self._count_one()
        return file

    def _items(self, own: Input) -> Iterator[Item]:
        def report(notice: Notice) -> None:
            self._report(notice)
            if own.stamp:
                self._inbox.note(notice)

        articles = (
            kept_apart(_blaming_the_file(own, report), own.path, self._rival, report)
            if own.name
            else own.read(report)
        )
        for article in articles:
            copy = Copy(stored_id(self._store, article.id), _content(article), article.version)
            yield copy, replace(article, id=copy.id) if self._work(copy) == "parse" else None
            self._count_one()

    def _rival(self, article: Article) -> Article | None:
        """The waiting or stored article that has its id."""
        article_id = stored_id(self._store, article.id)
        if waiting := self._inbox.waiting(article_id):
            return waiting
        if not (old := stored.version_of(self._store, article_id)):
            return None
        if old.digest == _content(article):
            return article
        return fixes.as_parsed(self._store, article_id)

    def _stored(self) -> Iterator[Item]:
        """The articles of another model or of other rules, unless there are known to be none."""
        if self._model or self._store.setting("extractor") != self._extractor:
            query = "SELECT id, digest FROM articles WHERE model != ? OR extractor != ?"
            for row in self._store.db.execute(query, [self._model, self._extractor]):
                if self._inbox.queued((copy := Copy(*row)).id):
                    continue
                found = self._work(copy) == "parse" and fixes.as_parsed(self._store, copy.id)
                yield copy, _as_given(found, copy.digest) if found else None
                self._count_one()

    def _count_one(self) -> None:
        self._count += 1
        if self._count % ARTICLES_A_COUNT == 0:
            self._progress(self._count)

    def _enqueue(self, file: range, name: str) -> None:
        for key, copy in self._inbox.copies(file):
            work, where = self._work(copy), f"article {copy.id}"
            if work is None:
                self._report(Notice(where, "a later version is stored or retracted; it stays out"))
            elif self._beats_others(copy, name):
                self._inbox.enqueue(key, copy, name, work)
                if copy.version and work in ("none", "extract"):
                    note_version(self._store, copy.id, copy.version)

    def _beats_others(self, copy: Copy, name: str) -> bool:
        if not (queued := self._inbox.queued(copy.id)):
            return True
        other, file = queued
        if copy.version and other.version and copy.version != other.version:
            return copy.version > other.version
        if copy.digest != other.digest:
            files = " and ".join(dict.fromkeys(filter(None, (file, name))))
            message = (
                f"it comes twice{files and f' in {files}'}, and the copies differ; the last is"
                " kept, so give them ids of their own if they are two stories"
            )
            self._report(Notice(f"article {copy.id}", message))
        return True

    def _work(self, copy: Copy) -> Work | None:
        """None if a later version came before."""
        store = self._store
        if retracted_by(store, copy.id, copy.digest):
            return "retracted"
        old = stored.version_of(store, copy.id)
        if not old or old.digest != copy.digest:
            is_outdated = copy.version and copy.version < latest_version(store, copy.id)
            return None if is_outdated else "parse"
        if self._model and old.model != self._model:
            return "parse"
        return "none" if old.extractor == self._extractor else "extract"


def _blaming_the_file(file: Input, report: Report) -> Iterator[Article]:
    """Whatever a reader raises costs only its file. What `report` raises ends the build."""
    is_reporting = False

    def told(notice: Notice) -> None:
        nonlocal is_reporting
        is_reporting = True
        report(notice)
        is_reporting = False

    try:
        yield from file.read(told)
    except Exception as error:
        if is_reporting or isinstance(error, FramekbError):
            raise
        cause = error.strerror if isinstance(error, OSError) else None
        raise FramekbError(f"{file.name}: {cause or as_bug('reading', error)}") from error


def _content(article: Article) -> str:
    """A page that is fetched again is unchanged, and stays retracted."""
    return digest(replace(article, version=""))


def _as_given(article: Article, content: str) -> Article:
    """A stored article without the parser's frames and names. `content` is its given digest."""
    # The digest tells plain text from a corpus, which may have no frames, or predicted ones.
    bare = replace(article, sentences=())
    if content in (_content(bare), _content(replace(bare, lang=""))):
        return bare
    sentences = (
        replace(
            own,
            frames=() if article.names_only else own.frames,
            names=tuple(name for name in own.names if not name.supplied),
        )
        for own in article.sentences
    )
    return replace(article, sentences=tuple(sentences))
