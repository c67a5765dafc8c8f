"""Made-up articles, stored without a parser, for tests of who is who."""

from itertools import accumulate, pairwise
from uuid import uuid4

from framekb import KnowledgeBase
from framekb.kb import articles
from framekb.kb.deriving import derive
from framekb.kb.entities import entities_of
from framekb.kb.store import open_store
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.extraction import Extraction, Mention, Referent, Statement
from framekb.ontology.name_keys import name_key


def named(name, type_="PER", *, aliases=(), gender="", born="", employer=None):
    return Referent(name, type_, name_key(name, type_, "en"), aliases, gender), born, employer


def org(name, *aliases):
    return named(name, "ORG", aliases=aliases)


def put(store, article_id, cast):
    """Stores a one-sentence article about `cast`, so that no rule of extraction is in the way."""
    text = " ".join(referent.name for referent, _, _ in cast)
    ends = list(accumulate(len(referent.name) + 1 for referent, _, _ in cast))
    spans = [(start, end - 1) for start, end in pairwise([0, *ends])]
    statements = [
        Statement(0, relation, number, (0, 1), object_, (0, 1), 0.9)
        for number, (_, born, employer) in enumerate(cast)
        for relation, object_ in (("born_on", born), ("works_for", employer))
        if object_
    ]
    extraction = Extraction(
        tuple(referent for referent, _, _ in cast),
        tuple(Mention(0, span, n) for n, span in enumerate(spans)),
        (),
        tuple(statements),
    )
    article = Article(article_id, text, "en", sentences=(Sentence(text, "en"),))
    articles.put(store, article, extraction, articles.Version(uuid4().hex, "", ""))


QUILLON, TESSERA = org("Quillon Foods"), org("Tessera Rail")
CASES = {
    "legal forms": ([org("Norvel Ltd"), org("Norvel Limited"), org("Norvel")], [0, 0, 0]),
    "initials and middle names": (
        [named("T. R. Askwold"), named("Tilda Rose Askwold"), named("Tilda Askwold")],
        [0, 0, 0],
    ),
    "a short name that fits two": (
        [named("Ivo P. Brandl"), named("Ivo K. Brandl"), named("Ivo Brandl")],
        [0, 1, 2],
    ),
    "an acronym": ([org("NHB"), org("Northern Harbour Board", "NHB")], [0, 0]),
    "an acronym of two": (
        [org("NHB"), org("Northern Harbour Board", "NHB"), org("New Homes Bank", "NHB")],
        [0, 1, 2],
    ),
    "a shared link": ([named(n, "LOC") for n in ("Praha", "Prague", "US", "미국")], [0, 0, 1, 1]),
    "namesakes, and one who could be either": (
        [named("Oto Lind", born=born) for born in ("1941", "1999", "1941-03-02", "")],
        [0, 1, 0, 2],
    ),
    "a namesake told by his employer": (
        [
            [named("Oto Lind", born="1941", employer=1), QUILLON],
            [named("Oto Lind", born="1999", employer=1), TESSERA],
            [named("Oto Lind", employer=1), TESSERA],
        ],
        [0, 1, 1],
    ),
    "genders": ([named("Sasha Rook", gender=g) for g in ("feminine", "masculine")], [0, 1]),
    "a person and a city": ([named("Santa Clara"), named("Santa Clara", "LOC")], [0, 1]),
    "a mistaken type": ([org("Vantor Mills"), named("Vantor Mills", "LOC")], [0, 0]),
    "bare surnames": ([[named("Smith"), QUILLON], [named("Smith"), QUILLON]], [0, 1]),
    "a surname in the same company": (
        [
            [named("Askwold"), QUILLON],
            [named("Tilda Askwold"), QUILLON],
            [named("Askwold"), TESSERA],
        ],
        [0, 0, 1],
    ),
    "a surname in the same country": (
        [[named(name), named("France", "LOC")] for name in ("Askwold", "Tilda Askwold")],
        [0, 1],
    ),
    "each country's senate": (
        [[org("Senate"), named(land, "LOC")] for land in ("France", "US")] + [org("U.S. Senate")],
        [0, 1, 1],
    ),
}


def state(store, ids):
    """All that is said of who is who, but for the entities' ids."""
    members = {}
    for article_id in ids:
        for number, entity in enumerate(entities_of(store, article_id)):
            members.setdefault(entity, set()).add((article_id, number))
    rows = store.db.execute("SELECT id, name, type, aliases, links FROM entities WHERE mentioned")
    return {(frozenset(members[entity]), *rest) for entity, *rest in rows}


class Desk:
    """A knowledge base whose articles are numbered from 0, and known by their first referents."""

    def __init__(self, folder):
        self.kb, self.count = KnowledgeBase(folder), 0

    def add(self, *casts):
        for cast in casts:
            self.send(self.count, cast)
            self.count += 1
        return self.ids()

    def send(self, number, cast):
        with open_store(self.kb.folder, create=True) as store, store.transaction():
            put(store, str(number), cast if isinstance(cast, list) else [cast])
            derive(store)

    def ids(self):
        with open_store(self.kb.folder) as store:
            return [own for n in range(self.count) for own in entities_of(store, str(n))[:1]]

    def groups(self):
        ids = self.ids()
        return [list(dict.fromkeys(ids)).index(own) for own in ids]
