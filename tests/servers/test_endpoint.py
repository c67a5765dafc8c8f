"""Queries on real servers give the rows that the embedded store gives."""

import json
import shutil

import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.queries.answers import tabulate
from framekb.queries.library import library
from framekb.queries.names import GraphNames
from framekb.queries.remote import Endpoint

pytestmark = pytest.mark.server

# More rows than the cap of the Virtuoso that the tests start.
MANY = "SELECT ?frame ?label { ?frame a owl:Class ; rdfs:label ?label } ORDER BY STR(?frame)"


@pytest.fixture(scope="module")
def news(examples_kb, tmp_path_factory):
    news = KnowledgeBase(
        shutil.copytree(examples_kb.folder, tmp_path_factory.mktemp("news") / "kb")
    )
    news.add(
        ["Ada Moreno works for Norvel Ltd.", "Ada Moreno does not work for Norvel Ltd."], lang="en"
    )
    return news


@pytest.fixture(scope="module")
def graph(news, sparql_server):
    graph = sparql_server.new_graph()
    done = news.publish(sparql_server.url, update_url=sparql_server.update_url, graph=graph)
    assert not done.held_back and not done.held_instances
    return graph


@pytest.fixture
def endpoint(sparql_server, graph):
    return Endpoint(sparql_server.url, graph)


def table(answering):
    with answering as answer:
        columns, rows = tabulate(answer)
        return columns, [tuple(map(str, row)) for row in rows]


@pytest.mark.parametrize("name", library())
def test_every_named_query_gives_the_same_rows(news, endpoint, name):
    query = library()[name]
    sparql = query.bound(GraphNames(lambda text: endpoint.query(text, 60)), [], query.example)
    embedded = table(news.stream(name, **query.example))
    assert embedded[1]
    assert table(endpoint.query(sparql, 60)) == embedded


@pytest.mark.parametrize(
    "sparql",
    [
        "SELECT * { ?f kb:ended ?ended ; kb:confidence ?c ; kb:firstReported ?day }",
        "SELECT ?f (?n > 1 AS ?several) (?n + 0 AS ?m) { ?f kb:sources ?n }",
        "SELECT ?from ?year { ?p kb:from ?from OPTIONAL { ?p kb:year ?year } }",
        "SELECT ?kind { ?frame a ?kind FILTER(?kind IN (owl:Class, kb:Fact)) }",
        "# INSERT {\nPREFIX kb: <https://schema.org/> SELECT ?service { ?service a kb:Person }",
        "SELECT ?x { ?x rdfs:label '} # FROM <a>' }",
        "ASK { ?f a kb:Fact }",
        "ASK { ?f a kb:Nothing }",
        "CONSTRUCT WHERE { ?frame a owl:Class ; rdfs:label ?label }",
        "CONSTRUCT { ?o kb:had ?s } WHERE { ?s kb:works_for ?o }",
        "DESCRIBE frame:Hiring ?x WHERE { ?x a schema:Person }",
    ],
)
def test_any_query_gives_the_same_rows(news, endpoint, sparql):
    (columns, rows), embedded = table(endpoint.query(sparql, 60)), table(news.stream(sparql))
    assert (columns, sorted(rows)) == (embedded[0], sorted(embedded[1]))


def test_a_cap_with_no_header_is_paged_past_in_order(news, sparql_server, graph, stand_in):
    def capping(exchange):
        answer = json.loads(exchange.passed_to(sparql_server)[1])
        del answer["results"]["bindings"][300:]
        exchange.reply(200, json.dumps(answer).encode())

    embedded = table(news.stream(MANY))
    assert len(embedded[1]) > 1000
    assert table(Endpoint(sparql_server.url, graph).query(MANY, 60)) == embedded
    assert table(Endpoint(stand_in(capping).url, graph).query(MANY, 60)) == embedded


@pytest.mark.parametrize("order", ["", "ORDER BY ?kind LIMIT 5000"])
def test_pages_that_overlap_are_asked_for_again_in_one_order(
    news, sparql_server, graph, stand_in, order
):
    def unsteady(exchange):
        if "?frame ?kind " not in exchange.query.partition("ORDER BY")[2]:
            exchange.body = exchange.body.replace(b"OFFSET+700", b"OFFSET+699")
        answer = json.loads(exchange.passed_to(sparql_server)[1])
        del answer["results"]["bindings"][700:]
        exchange.reply(200, json.dumps(answer).encode())

    sparql = f"SELECT ?frame ?kind {{ ?frame a ?kind FILTER(?kind = owl:Class) }} {order}"
    _, rows = table(Endpoint(stand_in(unsteady).url, graph).query(sparql, 60))
    assert sorted(rows) == sorted(table(news.stream(sparql))[1])


def test_pages_that_do_not_add_up_are_an_error(sparql_server, graph, stand_in):
    def unsteady(exchange):
        exchange.body = exchange.body.replace(b"OFFSET+700", b"OFFSET+699")
        answer = json.loads(exchange.passed_to(sparql_server)[1])
        del answer["results"]["bindings"][700:]
        exchange.reply(200, json.dumps(answer).encode())

    with pytest.raises(FramekbError, match="caps its answers"):
        table(Endpoint(stand_in(unsteady).url, graph).query(f"{MANY} LIMIT 1100", 60))


def test_an_anytime_answer_is_an_error_with_or_without_its_header(virtuoso, stand_in):
    def hurried(exchange):
        exchange.body += b"&timeout=1000"
        exchange.reply(*exchange.passed_to(virtuoso))

    endless = (
        "SELECT (COUNT(*) AS ?n)"
        " { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i FILTER(CONCAT(STR(?c), STR(?f)) != STR(?i)) }"
    )
    for url in (f"{virtuoso.url}?timeout=1000", stand_in(hurried).url):
        with pytest.raises(FramekbError, match="time limit"):
            table(Endpoint(url).query(endless, 60))
