"""Editors' decisions."""

import getpass
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypedDict, Unpack, get_args

from msgspec import Struct
from msgspec.structs import replace

from framekb.api.base.folder import Folder
from framekb.kb.decisions import fixes, log
from framekb.kb.decisions.records import (
    Action,
    Approve,
    Decision,
    Reject,
    Retract,
    Signature,
    State,
    Undo,
)
from framekb.kb.facts import listing
from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.relations import relations_of
from framekb.kb.store import Store, open_store
from framekb.ontology.errors import FramekbError, require_choice


class Signed(TypedDict, total=False):
    by: str
    """Who decides. By default, the name under which the program runs."""
    why: str


class Retraction(Struct, frozen=True):
    decision: Decision
    gone: list[Fact]
    """The facts that rested on those articles alone."""
    weakened: list[Fact]
    """Those that lost evidence, as they are now."""
    claims_gone: list[Claim]


class Curating(Folder):
    def approve(self, fact: str, **signed: Unpack[Signed]) -> Decision:
        """Vouch for the fact with this id."""
        with self._deciding() as store:
            if isinstance(listing.by_id(store, fact), Claim):
                raise FramekbError(f"{fact} is a claim; only a fact can be approved")
            return _judge(store, Approve, fact, signed)

    def reject(self, fact: str, **signed: Unpack[Signed]) -> Decision:
        """Remove the fact or claim with this id, whichever article states it, now or later."""
        with self._deciding() as store:
            return _judge(store, Reject, fact, signed)

    def retract(self, articles: str | Iterable[str], **signed: Unpack[Signed]) -> Retraction:
        """Take articles out by id. The same text stays out of later builds; a new one comes in."""
        ids = tuple(dict.fromkeys([articles] if isinstance(articles, str) else articles))
        if not ids:
            raise FramekbError("name the articles to retract, by their ids")
        with self._deciding() as store:
            facts = {f.id: f for a in ids for f in listing.facts(store, {"article": a}, ended=True)}
            claims = {c.id: c for a in ids for c in listing.claims(store, {"article": a})}
            decision = sign(store, Retract(ids), ", ".join(ids), signed)
            now = {own: listing.by_id(store, own) for own in (*facts, *claims)}
            return Retraction(
                decision,
                [fact for fact in facts.values() if not now[fact.id]],
                [fact for fact in now.values() if isinstance(fact, Fact)],
                [claim for claim in claims.values() if not now[claim.id]],
            )

    def undo(self, decision: int, **signed: Unpack[Signed]) -> Decision:
        """Take a decision back. It stays in the list, as undone."""
        with self._deciding() as store:
            undone = log.get(store, decision)
            undoing = sign(store, Undo(decision), f"{undone.kind} {decision}", signed)
            for article in fixes.outdated_by_undoing(store, decision):
                from framekb.api.fixing import extract_again

                extract_again(store, article)
            return undoing

    def decisions(
        self, state: State | None = None, *, limit: int | None = None, offset: int = 0
    ) -> Iterator[Decision]:
        """The latest first."""
        if min(limit or 0, offset) < 0:
            raise FramekbError("neither the limit nor the offset can be negative")
        if state:
            require_choice("state", state, get_args(State))
        with open_store(self.folder) as store:
            yield from log.listed(store, state or "", -1 if limit is None else limit, offset)

    @contextmanager
    def _deciding(self) -> Iterator[Store]:
        with open_store(self.folder) as store, store.transaction():
            yield store


def _judge(store: Store, verdict: type[Approve | Reject], id_: str, signed: Signed) -> Decision:
    from framekb.kb.decisions.wordings import wordings_of

    summary = logged(store, id_)
    return sign(store, verdict(wordings_of(store, id_)), summary, signed)


def logged(store: Store, id_: str) -> str:
    """A fact or a claim as the log names it: without the caveat of an unapproved fact."""
    from framekb.queries.verbalising import sentence

    found = listing.required(store, id_)
    plain = replace(found, approved=True) if isinstance(found, Fact) else found
    return sentence(plain, relations_of(store))


def sign(store: Store, action: Action, summary: str, signed: Signed) -> Decision:
    """Make a decision in the signer's name. It needs a transaction."""
    from framekb.kb.decisions.deciding import decide

    return decide(store, action, summary, signature_of(signed))


def signature_of(signed: Signed) -> Signature:
    return Signature(signed.get("by") or getpass.getuser(), signed.get("why", ""))
