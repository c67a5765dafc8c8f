"""Finding the person who is meant, showing what would go, and erasing them."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from framekb.kb import articles, journal
from framekb.kb.decisions import log
from framekb.kb.decisions.records import Decision, Erase, Signature
from framekb.kb.deriving import catch_up, derive
from framekb.kb.erasure import decisions, files, tables
from framekb.kb.erasure.marks import IsCommon
from framekb.kb.erasure.plan import Plan, Touched, retracted
from framekb.kb.erasure.screening import screened
from framekb.kb.erasure.subject import AlreadyErasedError, asked, find_person
from framekb.kb.erasure.tombstones import save
from framekb.kb.facts import listing
from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.records import Named
from framekb.kb.packing import pack
from framekb.kb.search.index import purge
from framekb.kb.search.lookup import by_id
from framekb.kb.store import ERASING, Store

_WAIT = 5
"""Seconds: a query takes the lock for a moment after a decision, and is worth waiting for."""
WARNING = (
    "An erasure cannot be undone. Backups, exports and input files are untouched."
    " Published copies keep the person until the next `publish`."
)

Uphold = Callable[[Store, list[Decision], set[str], Signature], None]
"""Keeps out what the decisions that go kept out, about others than the entities that go."""


class Preview(Struct, frozen=True):
    person: Named
    names: list[str]
    articles: list[Touched]
    facts: list[Fact]
    claims: list[Claim]
    """Those about the person, and those that the person made."""
    decisions: list[Decision]
    """Those that are undone and emptied."""
    along: list[Named]
    """Entities that go too: other forms of the name, and what is named after the person."""
    others: list[Named]
    """Those who bear the name or the surname, and stay."""
    warning: str = WARNING


class Erasure(Struct, frozen=True):
    decision: Decision
    erased: Preview | None
    """What went. None if the person was erased before."""
    warning: str = WARNING


def preview(store: Store, person: str, is_common: IsCommon) -> Preview:
    with store.reading():
        return _preview(store, Plan(store, find_person(store, person), is_common))


def erase(
    store: Store, person: str, signature: Signature, is_common: IsCommon, uphold: Uphold
) -> Erasure:
    with store.writing(_WAIT):
        catch_up(store)
        try:
            # The long search is outside the transaction, so that editors can go on deciding.
            with store.reading():
                plan = Plan(store, find_person(store, person), is_common)
                seen = journal.latest(store)
        except AlreadyErasedError as error:
            return Erasure(error.decision, None)
        plan.marks |= {asked(person), asked(plan.person.id or "")}
        with store.transaction():
            known = {own.id for own in plan.articles if not own.retracted}
            for article_id in set(journal.changed(store, "article", seen)) - known:
                plan.look_at(article_id)
            shown = _preview(store, plan)
            erasure = _take_out(store, plan, shown, signature, uphold)
        files.finish(store)
        return Erasure(log.get(store, erasure), shown)


def _preview(store: Store, plan: Plan) -> Preview:
    rows = store.db.execute("SELECT id, subject, object, at, speaker FROM assertions ORDER BY key")
    ids = [own for own, *ends in rows if plan.vanishing.intersection(ends)]
    found = [listing.by_id(store, own) for own in ids]

    def named(entities: set[str]) -> list[Named]:
        return sorted(filter(None, (by_id(store, own) for own in entities)), key=lambda n: n.name)

    return Preview(
        plan.person,
        plan.names,
        plan.articles,
        [own for own in found if isinstance(own, Fact)],
        [own for own in found if isinstance(own, Claim)],
        [log.get(store, own) for own in decisions.about_person(store, plan)],
        named(plan.vanishing - {plan.person.id}),
        named(plan.others),
    )


def _take_out(
    store: Store, plan: Plan, shown: Preview, signature: Signature, uphold: Uphold
) -> int:
    ids = plan.all_ids()
    erasure = log.record(store, Erase(), "a person", signature)
    undoing = replace(signature, why=f"part of erasure {erasure}")
    uphold(store, shown.decisions, ids, undoing)
    decisions.void(store, [own.id for own in shown.decisions], undoing)
    decisions.rewrite(store, plan)
    tables.rename_articles(store, plan)
    save(store, plan.marks, plan.stone.among, erasure)

    for touched in plan.articles:
        if version := articles.version_of(store, touched.id):
            stored = articles.as_extracted(store, touched.id)
            assert stored
            articles.put(store, *stored, version)
    for row, article, extraction in retracted(store):
        if (kept := screened(store, article, extraction))[0] != article:
            query = "UPDATE OR REPLACE retracted SET (id, parsed, extraction) = (?, ?, ?)"
            store.db.execute(f"{query} WHERE rowid = ?", [kept[0].id, *map(pack, kept), row])
    derive(store)
    tables.sweep(store, plan, ids)
    purge(store)
    store.set(ERASING, "files")
    return erasure
