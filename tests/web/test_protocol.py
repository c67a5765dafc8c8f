"""The SPARQL endpoint, as other people's clients use it."""

import csv
import io
import socket

import httpx
import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, XML, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed

from framekb.ontology.vocabulary import PREFIXES

pytestmark = pytest.mark.server

NORA = 'SELECT ?name { ?who a schema:Person ; rdfs:label ?name FILTER (?name = "Nora Whitcombe") }'
GRAPH = 'CONSTRUCT WHERE { ?who a schema:Organization ; rdfs:label "Tessoria" }'
OBJECTS = {rdflib.URIRef(PREFIXES["schema"] + "Organization"), rdflib.Literal("Tessoria")}
PAIRS = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


@pytest.fixture(scope="module")
def url(serve, examples_kb):
    with serve(examples_kb, max_rows=50, max_memory=32) as desk:
        yield f"{desk.url}/sparql"


@pytest.fixture(scope="module")
def http():
    with httpx.Client(timeout=30) as client:
        yield client


@pytest.fixture(scope="module")
def ask(url, http):
    return lambda query, accept="*/*", **more: http.get(
        url, params={"query": query} | more, headers={"Accept": accept}
    )


def test_sparqlwrapper_in_each_way_of_sending(url):
    client = SPARQLWrapper(url, returnFormat=JSON)
    client.setQuery(NORA)
    answers = [client.queryAndConvert()]
    client.setMethod(POST)
    answers.append(client.queryAndConvert())
    client.setRequestMethod(POSTDIRECTLY)
    answers.append(client.queryAndConvert())
    for answer in answers:
        assert [row["name"]["value"] for row in answer["results"]["bindings"]] == ["Nora Whitcombe"]
    client.setReturnFormat(XML)
    client.setQuery(GRAPH)
    assert set(client.queryAndConvert().objects()) == OBJECTS
    client.setQuery("SELECT ?x {")
    with pytest.raises(QueryBadFormed, match="line 1"):
        client.query()


@pytest.mark.parametrize("options", [{}, {"returnFormat": "json", "method": "POST"}])
def test_rdflib_as_a_store(url, examples_kb, options):
    graph = rdflib.Graph(SPARQLStore(url, **options))
    people = set(graph.subjects(rdflib.RDF.type, rdflib.URIRef(PREFIXES["schema"] + "Person")))
    [who] = people & set(graph.subjects(rdflib.RDFS.label, rdflib.Literal("Tereza Vondrušková")))
    assert who.endswith(examples_kb.entity("Tereza Vondrušková").id)
    assert len(graph) == len(examples_kb.graph())
    assert graph.query("ASK { ?s ?p ?o }").askAnswer


@pytest.mark.parametrize(
    ("accept", "given", "syntax"),
    [
        ("*/*", "application/sparql-results+json", "json"),
        ("text/csv;q=0.2, application/sparql-results+xml", "application/sparql-results+xml", "xml"),
        ("text/*, text/csv;q=0", "text/tab-separated-values", "tsv"),
        ("text/turtle, TEXT/CSV;q=0.1", "text/csv", "csv"),
    ],
)
def test_rows_in_the_preferred_format(ask, accept, given, syntax):
    response = ask(NORA, accept)
    assert response.headers["content-type"].startswith(given)
    [row] = rdflib.query.Result.parse(io.BytesIO(response.content), format=syntax)
    assert str(row.name) == "Nora Whitcombe"


@pytest.mark.parametrize(
    "accept", ["text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"]
)
def test_a_graph_in_each_syntax(ask, accept):
    response = ask(GRAPH, accept)
    assert response.headers["content-type"].startswith(accept)
    assert set(rdflib.Graph().parse(response.content, format=accept).objects()) == OBJECTS


def test_text_stays_text_in_csv_and_xml(ask):
    query = r'SELECT ?x { VALUES ?x { "=1+1" "a\u0001<b>\r" } }'
    assert list(csv.reader(io.StringIO(ask(query, "text/csv").text, newline="")))[1] == ["'=1+1"]
    response = ask(query, "application/sparql-results+xml")
    rows = rdflib.query.Result.parse(io.BytesIO(response.content), format="xml")
    assert [str(row.x) for row in rows] == ["=1+1", "a\ufffd<b>\r"]
    assert "U+0001" in response.headers["framekb-notice"]


def test_with_no_query_it_describes_itself_or_leads_to_the_editor(url, http):
    described = rdflib.Graph().parse(http.get(url).content, format="turtle")
    endpoint = rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#endpoint")
    assert list(described.objects(None, endpoint)) == [rdflib.URIRef(url)]
    browser = {"Accept": "text/html,application/xml;q=0.9,*/*;q=0.8"}
    assert http.get(url, headers=browser).headers["location"] == "/query"


def test_a_named_dataset_takes_the_place_of_the_graph(ask):
    response = ask("ASK { ?s ?p ?o }", **{"default-graph-uri": "urn:other"})
    assert response.json()["boolean"] is False
    assert "empty" in response.headers["framekb-notice"]
    assert ask("ASK {}", **{"named-graph-uri": "no iri"}).status_code == 400


def test_requests_that_the_protocol_forbids(url, http, ask):
    update = {"content": "DROP ALL", "headers": {"Content-Type": "application/sparql-update"}}
    assert http.post(url, **update).status_code == 403
    assert http.post(url, data={"update": "DROP ALL"}).status_code == 403
    assert http.post(url, json={"query": NORA}).status_code == 415
    assert http.post(url, data={"other": ""}).status_code == 400
    assert http.put(url, data={"query": NORA}).status_code == 405
    assert http.get(f"{url}?query=%FF").status_code == 400
    assert ask([NORA, NORA]).status_code == 400
    assert ask(NORA, "image/png").status_code == 406
    assert ask(NORA, "a/b/c").status_code == 400
    assert "cannot change" in ask("DELETE WHERE { ?s ?p ?o }").text


def test_a_query_reaches_neither_the_network_nor_a_file(ask, root):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"<http://127.0.0.1:{listener.getsockname()[1]}/>"
        assert ask(f"ASK {{ SERVICE {address} {{ ?s ?p ?o }} }}").status_code == 400
        assert ask(f"LOAD {address}").status_code == 400
        assert ask(f"ASK FROM {address} {{ ?s ?p ?o }}").json()["boolean"] is False
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert ask(str(root / "queries/named/founders.rq")).status_code == 400


def test_an_answer_is_whole_or_an_error(ask):
    assert len(ask("SELECT * { ?s ?p ?o } LIMIT 50").json()["results"]["bindings"]) == 50
    for query, limit in [
        ("SELECT * { ?s ?p ?o } LIMIT 51", "limit of 50 rows"),
        ("CONSTRUCT WHERE { ?s ?p ?o }", "limit of 50 rows"),
        (f"SELECT * {PAIRS} ORDER BY ?c", "memory limit of 32 MB"),
    ]:
        response = ask(query)
        assert (response.status_code, limit in response.text) == (422, True), response.text


def test_the_time_limit(serve, examples_kb, http):
    with serve(examples_kb, timeout=0.3) as desk:
        response = http.post(
            f"{desk.url}/sparql", data={"query": f"SELECT (MAX(?i) AS ?n) {PAIRS}"}
        )
    assert (response.status_code, "time limit of 0.3 s" in response.text) == (422, True)
