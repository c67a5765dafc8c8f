import pytest
from rdflib import Literal

from framekb import FramekbError


def test_all_four_forms_answer_with_predeclared_prefixes(examples_kb):
    pattern = '{ ?p a schema:Person ; rdfs:label "Nora Whitcombe" }'
    [row] = examples_kb.query(f"SELECT ?p ?unbound {pattern}")
    assert row.unbound is None
    assert examples_kb.query(f"ASK {pattern}").askAnswer is True
    assert len(examples_kb.query(f"CONSTRUCT WHERE {pattern}").graph) == 2
    assert (row.p, None, Literal("Nora Whitcombe")) in examples_kb.query(
        f"DESCRIBE <{row.p}>"
    ).graph


def test_a_runaway_query_is_stopped_and_the_next_one_works(examples_kb):
    with pytest.raises(FramekbError, match="time limit"):
        examples_kb.query("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }", timeout=1)
    assert examples_kb.query("ASK { ?s ?p ?o }")


@pytest.mark.parametrize(
    ("sparql", "message"),
    [
        ("SELEC * { ?s ?p ?o }", "line 1, column 1: expected SELECT"),
        ("SELECT * {\n  ?s ?p }", "line 2, column"),
        ("SELECT * { ?s ?p ?o } LIMT\n5", "line 1, column 23"),
        ("SELECT * { ?s a ?o ;\n  no:p 1 }", "line 2, column 3: unknown prefix"),
        ("SELECT * { ?s foaf:name ?o }", "unknown prefix"),
        ("SELECT ?p { ?s ?p ?o } GROUP BY ?s", "GROUP BY"),
        ("PREFIX a: <a:>\nDELETE WHERE { ?s ?p ?o }", "line 2, column 1.*cannot change"),
        ("", "expected SELECT"),
        ("ASK " + "{" * 100_000 + "}" * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_shown_with_its_position(examples_kb, sparql, message):
    with pytest.raises(FramekbError, match=message):
        examples_kb.query(sparql)


@pytest.mark.parametrize("keyword", ["SERVICE ", "service silent ", "SeRvIcE#\n", "SERVICE"])
def test_service_is_refused(examples_kb, keyword):
    with pytest.raises(FramekbError, match="SERVICE is refused"):
        examples_kb.query(f"ASK {{ {keyword}<urn:nowhere> {{ ?s ?p ?o }} }}")


def test_the_word_service_is_welcome_anywhere_else(examples_kb, rows):
    sparql = 'SELECT ?service { BIND("Secret Service" AS ?service) } # SERVICE <a:b> {}'
    assert rows(examples_kb, sparql) == [("Secret Service",)]
