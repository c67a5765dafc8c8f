import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs

import pyoxigraph
import pytest

from framekb import FramekbError
from framekb.kb.linking.wikidata import Wikidata
from framekb.ontology.authority import Record
from framekb.ontology.places import country_of_demonym, is_place
from framekb.pipeline.formats.authority import read_authority

STORY = {"id": "1", "text": "The pianist Ada Moreno joined Quillon Foods in Prague."}
RECORDS = [
    {"id": "Q901", "name": "Ada Moreno", "type": "PER", "description": "singer", "popularity": 30},
    {"id": "Q902", "name": "Ada Moreno", "type": "PER", "description": "golfer", "popularity": 90},
    {"id": "Q903", "name": "Quillon Foods Inc.", "type": "ORG"},
]


def links(kb, article="1"):
    return {mention.text: mention.links for mention in kb.mentions(article=article)}


@pytest.fixture
def authority(tmp_path):
    path = tmp_path / "authority.jsonl"
    path.write_text("\n".join(map(json.dumps, RECORDS)))
    return path


def test_the_gazetteer_speaks_five_languages():
    assert all(map(is_place, ["U.S.", "Londýn", "Lombardia", "부산", "Cēsis"]))
    assert not is_place("Askwold")
    words = [
        ("Danish", "en"),
        ("německého", "cs"),
        ("greche", "it"),
        ("일본인", "ko"),
        ("vācu", "lv"),
    ]
    found = [country_of_demonym(*word) for word in words]
    assert found == ["Denmark", "Německo", "Grecia", "일본", "Vācija"]


def test_places_link_with_no_set_up(kb, rows):
    kb.add({"id": "1", "text": "She flew from Latvia to Paris."})
    kb.add({"id": "2", "text": "He was born in Paris, Texas."})
    assert links(kb) == {"Latvia": ("wd:Q211",), "Paris": ("geonames:2988507",)}
    assert links(kb, "2")["Paris"] == ("geonames:4717560",)
    matches = rows(kb, 'SELECT ?m { ?e rdfs:label "Latvia" ; skos:closeMatch ?m }')
    assert matches == [("http://www.wikidata.org/entity/Q211",)]


def test_context_beats_popularity_and_spares_a_namesake(kb, authority):
    kb.add(STORY, authority=authority)
    authority.unlink()
    kb.add({"id": "2", "text": "The plumber Ada Moreno left Quillon Foods."})
    assert links(kb)["Ada Moreno"] == ("wd:Q901",)
    assert links(kb, "2") == {"Ada Moreno": (), "Quillon Foods": ("wd:Q903",)}


def test_linking_later_keeps_ids_and_a_bad_file_keeps_the_links(kb, cli, authority):
    kb.add(STORY)
    ids = [mention.entity for mention in kb.mentions()]
    assert "3 of 3" in cli("link", "--kb", kb.folder, "--authority", authority).stderr
    assert [mention.entity for mention in kb.mentions()] == ids
    authority.write_text("Dear colleagues,\n")
    with pytest.raises(FramekbError, match=r"line 1: .* `id` and `name`"):
        kb.link(authority)
    assert kb.link().linked == 3


def test_indexing_a_large_authority_says_how_far_it_is(kb, notices, authority, monkeypatch):
    monkeypatch.setattr("framekb.api.linking.RECORDS_A_NOTE", 2)
    kb.add([], authority=authority)
    assert "2 records indexed so far" in str(notices[0])


def test_a_table_as_a_spreadsheet_saves_it(tmp_path, notices):
    path = tmp_path / "names.csv"
    table = (
        'Our names\r\n\r\nName;ID;Type;Other names\r\nŽofie Malá;007;person;"Ž. Malá; Žofka"\r\n'
    )
    path.write_text(table + ";;;\r\nAcme;8;boat;\r\n", "utf-8-sig", newline="")
    [record] = read_authority(path, notices.append)
    assert record == Record("007", "Žofie Malá", ("Ž. Malá", "Žofka"), "PER")
    assert "line 6: the type cannot be 'boat'" in str(notices[0])


def test_a_wikidata_dump(tmp_path, notices):
    def claim(value):
        return [{"mainsnak": {"datavalue": {"value": value}}}]

    claims = {"P31": claim({"numeric-id": 5}), "P569": claim({"time": "+1931-02-01T00:00:00Z"})}
    items = [
        {"id": "Q901", "labels": {"mul": {"value": "Ada Moreno"}}, "aliases": [], "claims": claims},
        {"id": "Q902", "labels": {"en": {"value": "happiness"}}, "claims": {}},
    ]
    path = tmp_path / "dump.json.gz"
    path.write_bytes(gzip.compress(("[\n" + ",\n".join(map(json.dumps, items)) + "\n]").encode()))
    [record] = read_authority(path, notices.append)
    assert (record.id, record.type, record.born, notices) == ("Q901", "PER", "1931", [])


ITEMS = r"""
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix wb: <http://wikiba.se/ontology#> .
wd:Q901 rdfs:label "Ada Moreno"@en ; wdt:P31 wd:Q5 ; wb:sitelinks 12 ;
    <http://schema.org/description> "Spanish pianist"@en .
wd:Q903 rdfs:label "Quillon Foods"@mul, "Q \"} \\ Foods"@cs ; wdt:P159 wd:Q1 ; wb:sitelinks 4 .
wd:Q904 rdfs:label "Ada Moreno"@en ; wdt:P31 wd:Q11424 ; wb:sitelinks 80 .
"""


@pytest.fixture
def service():
    """A SPARQL endpoint on loopback, which first gives the refusals that a test lines up."""
    graph, seen = pyoxigraph.Store(), SimpleNamespace(agents=[], refusals=[])
    graph.load(ITEMS, pyoxigraph.RdfFormat.TURTLE)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            [query] = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())[
                "query"
            ]
            seen.agents.append(self.headers["User-Agent"])
            status, pause = seen.refusals.pop() if seen.refusals else (200, "")
            self.send_response(status)
            self.send_header("Retry-After", pause)
            self.end_headers()
            if status == 200:
                graph.query(query).serialize(self.wfile, pyoxigraph.QueryResultsFormat.JSON)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        seen.url = f"http://127.0.0.1:{server.server_port}/sparql"
        yield seen
        server.shutdown()


def test_wikidata_is_asked_once_and_politely(kb, service, monkeypatch):
    kb.add(STORY)
    with pytest.raises(FramekbError, match="--contact"):
        kb.link(wikidata=True, endpoint=service.url)
    pauses = []
    monkeypatch.setattr("framekb.kb.linking.wikidata.time", SimpleNamespace(sleep=pauses.append))
    service.refusals.append((429, "7"))
    kb.link(wikidata=True, endpoint=service.url, contact="desk@news.example")
    kb.link(wikidata=True, endpoint=service.url)
    assert [mention.wikidata for mention in kb.mentions()] == ["Q901", "Q903", None]
    assert pauses == [7]
    assert len(service.agents) == 2
    assert "desk@news.example" in service.agents[0]


def test_a_name_stays_a_literal_and_a_refusal_is_a_message(service):
    wikidata = Wikidata(service.url, "desk@news.example")
    assert [record.id for record in wikidata.records(['Q "} \\ Foods'])] == ["Q903"]
    service.refusals.append((403, ""))
    with pytest.raises(FramekbError, match="403"):
        wikidata.records(["Ada Moreno"])
