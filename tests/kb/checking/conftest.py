"""Statements are given to the real store, so that each test says exactly what conflicts."""

import pytest

from framekb.kb import articles
from framekb.kb.deriving import derive
from framekb.kb.facts.relations import remember_relations
from framekb.kb.store import open_store
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.digest import digest
from framekb.ontology.extraction import Extraction, Mention, Referent, Stance, Statement
from framekb.ontology.names import fold

TYPES = {"@": "ORG", "#": "LOC", "*": "POST", "!": "PRIZE"}


def story(text, surname):
    """Statements such as `Ada works_for @Acme start=2020 ended negated`, between semicolons."""
    cast, statements = {}, []

    def number(word):
        type_ = TYPES.get(word[0], "PER")
        name = word.lstrip("".join(TYPES)).replace("_", " ")
        name = f"{name} {surname}".strip() if type_ in ("PER", "ORG") else name
        return cast.setdefault(Referent(name, type_, fold(name)), len(cast))

    for clause in text.split(";"):
        subject, relation, object_, *flags = clause.split()
        more = {flag.partition("=")[0]: flag.partition("=")[2] or True for flag in flags}
        more["stance"] = Stance(more.pop("negated", False), more.pop("modality", None))
        more["at"] = number(more["at"]) if "at" in more else None
        object_ = object_ if object_[0].isdigit() else number(object_)
        statements.append(
            Statement(0, relation, number(subject), (0, 1), object_, (2, 3), 0.9, **more)
        )
    text = f"{text} {surname}".strip()
    article = Article(digest(text), text, "en", sentences=(Sentence(text, "en", 0),))
    mentions = tuple(Mention(0, (n, n + 1), n) for n in cast.values())
    return article, Extraction(tuple(cast), mentions, (), tuple(statements))


@pytest.fixture(scope="session")
def tell():
    """Adds an article for each text. People and firms get the `surname`."""

    def add(kb, *texts, surname="Quill", relations=""):
        with open_store(kb.folder, create=True) as store, store.transaction():
            if relations:
                remember_relations(store, relations)
            for text in texts:
                articles.put(store, *story(text, surname), articles.Version("", "", ""))
            derive(store)

    return add
