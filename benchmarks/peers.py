"""What one would do without framekb. Each gives the cost of its work, without its preparation."""

import io
import os
from functools import cache, partial
from pathlib import Path

import pyshacl
import rdflib
from measuring import Cost, quickest

from framekb import KnowledgeBase
from framekb.ontology.vocabulary import PREFIXES

NEED_THE_GRAPH = ("rdflib", "pySHACL")


@cache
def in_memory(kb: KnowledgeBase) -> rdflib.Graph:
    kb.export(triples := io.BytesIO(), "ntriples")
    return rdflib.Graph().parse(data=triples.getvalue(), format="nt")


def rdflib_query(kb: KnowledgeBase, query: str, values: dict[str, str]) -> Cost:
    sparql = kb.sparql(query, **values)
    return quickest(lambda: len(in_memory(kb).query(sparql, initNs=PREFIXES)))


def rdflib_export(kb: KnowledgeBase, format_: str) -> Cost:
    with Path(os.devnull).open("wb") as nowhere:
        write = partial(in_memory(kb).serialize, nowhere, format_, encoding="utf-8")
        return quickest(write)


def pyshacl_whole(kb: KnowledgeBase) -> Cost:
    shapes = rdflib.Graph().parse(data=kb.shapes(), format="turtle")
    validate = partial(pyshacl.validate, in_memory(kb), shacl_graph=shapes, advanced=True)
    return quickest(partial(validate, inplace=True))


def decision_tree(x: list[list[int]], y: list[bool]) -> Cost:
    from sklearn.preprocessing import OneHotEncoder
    from sklearn.tree import DecisionTreeClassifier

    return quickest(lambda: DecisionTreeClassifier().fit(OneHotEncoder().fit_transform(x), y))
