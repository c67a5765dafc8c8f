"""Marking the referents that decisions on entities are anchored to.

A mark is part of an identity, so a marked referent has a row of its own, and all that one decision
marks share a block.
"""

from collections import defaultdict
from functools import lru_cache

from msgspec import json

from framekb.kb.decisions.passages import anchors_in, locate
from framekb.kb.decisions.records import EntityAction, KeepApart, OnEntities, SetLink, Split
from framekb.kb.identity.records import Mark
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.extraction import Extraction

IS_FOUND = (
    "iif(p.article = '', EXISTS (SELECT 1 FROM newcomers n WHERE n.decision = p.referent),"
    " p.referent IS NOT NULL AND EXISTS (SELECT 1 FROM articles WHERE id = p.article))"
)
"""Whether the pin `p` holds. One with no article is on a name that an editor's fact brought in."""


def pin(store: Store, article: Article, extraction: Extraction) -> dict[int, set[Mark]]:
    """Find the anchors in an article, and give the marks of its referents."""
    query = "SELECT decision, party, anchor FROM pins WHERE article = ?"
    marks: defaultdict[int, set[Mark]] = defaultdict(set)
    if not (rows := store.db.execute(query, [article.id]).fetchall()):
        return marks
    now = anchors_in(article, extraction, [str(n) for n in range(len(extraction.referents))])
    for decision, party, anchor in rows:
        action = action_of(store, decision)
        if found := locate(action.parties[party].anchors[anchor], now):
            marks[int(found)].add(_mark(decision, action, party))
        store.db.execute(
            "UPDATE pins SET referent = ? WHERE decision = ? AND party = ? AND anchor = ?",
            [found, decision, party, anchor],
        )
    return marks


def newcomer_marks(store: Store, placeholder: str) -> set[Mark]:
    """The same for an editor's newcomer, whose anchors have its placeholder for their sentence."""
    marks = set()
    query = "SELECT decision, party, anchor FROM pins WHERE article = ''"
    for decision, party, anchor in store.db.execute(query).fetchall():
        action = action_of(store, decision)
        if action.parties[party].anchors[anchor].sentence == placeholder:
            marks.add(_mark(decision, action, party))
            store.db.execute(
                "UPDATE pins SET referent = (SELECT min(decision) FROM newcomers"
                " WHERE placeholder = ?) WHERE decision = ? AND party = ? AND anchor = ?",
                [placeholder, decision, party, anchor],
            )
    return marks


def action_of(store: Store, decision: int) -> OnEntities:
    [text] = store.db.execute("SELECT action FROM decisions WHERE id = ?", [decision]).fetchone()
    return _decoded(text)


@lru_cache(maxsize=256)
def _decoded(text: str) -> OnEntities:
    action: OnEntities = json.decode(text, type=EntityAction)
    return action


def _mark(decision: int, action: OnEntities, party: int) -> Mark:
    match action:
        case Split() | KeepApart() if party:
            return Mark(decision, "other")
        case Split(by_name=False):
            return Mark(decision, "taken")
        case Split() | KeepApart():
            return Mark(decision, "one")
        case SetLink(link=str(link)):
            return Mark(decision, "whole", link)
    return Mark(decision, "whole")
