"""An article's frames, roles and entities, and editors' fixes of them."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import asdict

from framekb.api.base.curating import Curating, Signed, sign
from framekb.api.inputs import Text
from framekb.api.pointing import Words
from framekb.kb import articles
from framekb.kb.decisions import fixes, log
from framekb.kb.decisions.records import Decision, FixFrame, FixRole
from framekb.kb.store import Store, open_store
from framekb.ontology.annotation import Article
from framekb.ontology.digest import digest
from framekb.queries.verbalising import Said

if TYPE_CHECKING:
    from framekb.queries.reading import Annotated


class Fixed(Decision, frozen=True, kw_only=True):
    """A fix, and what it did to the facts and claims that its sentence gives."""

    gone: tuple[Said, ...]
    """Those that the sentence gives no longer, and that nothing else does."""
    elsewhere: tuple[Said, ...]
    """Those that it gives no longer, but that stay in the graph on other evidence."""
    added: tuple[Said, ...]
    standing: tuple[Said, ...]
    """Those that it gives as before. `reject` removes one that is wrong."""


class Annotating(Curating):
    """Words are given as they are written, or by their offsets in the article's text."""

    def annotated(self, article_id: str) -> "Annotated":
        """A stored article's text, with its frames, roles and mentions, and the facts it gives."""
        from framekb.kb.entities import entities_of
        from framekb.queries.reading import annotated

        with open_store(self.folder) as store, store.reading():
            found = articles.required(store, article_id)
            return annotated(store, *found, entities_of(store, article_id), is_stored=True)

    def annotated_text(self, text: Text, *, lang: str = "") -> "Annotated":
        """The same for a string, a dict or an article, which is parsed and not stored."""
        from framekb.api.previewing import one_text, preview_annotation

        article, report = one_text(text, self._report)
        return preview_annotation(self.folder, article, lang, report)

    def fix_frame(
        self,
        article: str,
        target: Words,
        frame: str | None,
        *,
        with_roles: bool = False,
        **signed: Unpack[Signed],
    ) -> Fixed:
        """Give words a frame, in place of any that they have, or with None take theirs off.

        To name the frame that they have confirms it and, `with_roles`, its roles as they stand.
        """
        from framekb.api.fixing import frame_fix

        def fix(_: Store, stored: Article) -> tuple[FixFrame, str]:
            return frame_fix(stored, target, frame, with_roles=with_roles)

        return self._fix(article, fix, signed)

    def fix_role(
        self, article: str, target: Words, role: str, span: Words | None, **signed: Unpack[Signed]
    ) -> Fixed:
        """Say which words fill a role of the frame at `target`, or with None that none do."""
        from framekb.api.fixing import role_fix

        def fix(store: Store, stored: Article) -> tuple[FixRole, str]:
            return role_fix(stored, fixes.as_parsed(store, article) or stored, target, role, span)

        return self._fix(article, fix, signed)

    def corrections(self) -> Iterator[Article]:
        """The fixed sentences, with only what editors fixed or confirmed, for `write_corpus`."""
        with open_store(self.folder) as store, store.reading():
            yield from fixes.training_data(store)

    def _fix(
        self,
        article_id: str,
        make: Callable[[Store, Article], tuple[FixFrame | FixRole, str]],
        signed: Signed,
    ) -> Fixed:
        from framekb.api.fixing import extract_again, make_fixable

        with self._deciding() as store:
            make_fixable(store, article_id)
            fix, summary = make(store, articles.required(store, article_id)[0])
            before = _given(store, fix)
            decision = sign(store, fix, summary, signed).id
            extract_again(store, article_id)
            after = _given(store, fix)
            lost = [said for said in before.values() if said.id not in after]
            query = "SELECT 1 FROM assertions WHERE id = ?"
            return Fixed(
                **asdict(log.get(store, decision)),
                gone=tuple(said for said in lost if not store.row(query, said.id)),
                elsewhere=tuple(said for said in lost if store.row(query, said.id)),
                added=tuple(said for said in after.values() if said.id not in before),
                standing=tuple(said for said in after.values() if said.id in before),
            )


def _given(store: Store, fix: FixFrame | FixRole) -> dict[str, Said]:
    """By id, what the fix's sentence gives."""
    from framekb.queries.reading import said_in

    return {
        said.id: said
        for said in said_in(store, fix.article)
        if said.evidence and digest(said.evidence.sentence) == fix.sentence
    }
