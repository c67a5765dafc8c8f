import gzip
import io
import json
import shutil

import pytest
from rdflib import RDF, RDFS, Dataset, Graph, Literal, Namespace, URIRef

from framekb import FramekbError, KnowledgeBase
from framekb.kb.export import selection
from framekb.ontology.vocabulary import BASE, PREFIXES

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # from inside rdflib

KB, NIF, SCHEMA, FRAME, ROLE = (
    Namespace(PREFIXES[prefix]) for prefix in ("kb", "nif", "schema", "frame", "role")
)
ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")
SUFFIXES = ["ttl", "nt", "nq", "rdf", "jsonld"]
SLOW_BUT_TURTLE = ["ttl", *(pytest.param(own, marks=pytest.mark.slow) for own in SUFFIXES[1:])]
OWN = "https://žurnál.example/news/"


def read(path):
    if path.suffix == ".nq":
        return {quad[:3] for quad in Dataset().parse(path).quads()}
    return set(Graph().parse(path))


def exported(kb, format_="ntriples", **options):
    kb.export(stream := io.BytesIO(), format_, **options)
    return Graph().parse(data=stream.getvalue(), format="nt" if format_ == "ntriples" else "ttl")


def named(graph, name):
    return next(s for s in graph.subjects(RDFS.label, Literal(name)) if "/id/e-" in s)


@pytest.fixture(scope="module")
def whole(desk_folder):
    return set(KnowledgeBase(desk_folder).graph())


@pytest.mark.parametrize("suffix", SLOW_BUT_TURTLE)
def test_an_export_reads_back_to_the_same_graph(desk, whole, awkward, notices, tmp_path, suffix):
    desk.export(path := tmp_path / f"graph.{suffix}")
    found = read(path)
    assert found == whole
    entities = {s for s, p, o in found if o in (SCHEMA.Person, SCHEMA.Organization)}
    assert set(awkward) <= {str(o) for s, p, o in found if s in entities and p == RDFS.label}
    assert URIRef(PREFIXES["authority"] + "Norvel_Inc.") in {o for _, _, o in found}
    assert notices == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_base_moves_our_iris_and_no_text(desk, tmp_path, suffix):
    def moved(term):
        return URIRef(term.replace(BASE, OWN)) if isinstance(term, URIRef) else term

    desk.export(path := tmp_path / f"slice.{suffix}", base=OWN.rstrip("/"), article="2021-03")
    original = exported(desk, article="2021-03")
    assert any(BASE in o for o in original.objects() if isinstance(o, Literal))
    assert read(path) == {tuple(map(moved, triple)) for triple in original}


@pytest.mark.parametrize("base", ["news", "http://a b/", "http://x.example/#", "http://x/a/../b"])
def test_a_bad_base_is_refused(desk, base):
    with pytest.raises(FramekbError, match="the base cannot be"):
        desk.export(io.BytesIO(), base=base)


def test_nquads_are_in_the_graph_that_the_base_names(desk):
    desk.export(stream := io.BytesIO(), "nquads", base=OWN, article="007")
    quads = Dataset().parse(data=stream.getvalue(), format="nquads").quads()
    assert {quad[3] for quad in quads} == {URIRef(OWN)}


@pytest.mark.slow
@pytest.mark.parametrize("filters", [{}, {"since": "2020"}])
def test_the_same_export_is_the_same_file_with_each_triple_once(desk, tmp_path, filters):
    shutil.copytree(desk.folder, tmp_path / "kb", ignore=shutil.ignore_patterns("graph"))
    desk.export(tmp_path / "one.nt.gz", **filters)
    KnowledgeBase(tmp_path / "kb").export(tmp_path / "two.NT.GZ", **filters)
    packed = (tmp_path / "one.nt.gz").read_bytes()
    assert packed == (tmp_path / "two.NT.GZ").read_bytes()
    lines = gzip.decompress(packed).splitlines()
    assert len(lines) == len(set(lines)) > 100


def test_json_ld_is_compacted(desk):
    desk.export(stream := io.BytesIO(), "jsonld", article="007")
    nodes = json.loads(stream.getvalue())["@graph"]
    [fact] = (node for node in nodes if node.get("@type") == "kb:Fact")
    assert (fact["kb:relation"], fact["kb:sources"]) == ({"@id": "kb:works_for"}, 1)


@pytest.mark.slow
def test_what_xml_cannot_hold_is_reported(kb, hiring, notices, tmp_path):
    bell = hiring("a", "Bell\x07 Ltd", "Oto Vale", "Own frame", "1st/Žena", title="form\x0cfeed")
    kb.add([bell, hiring("b", "Norvel Ltd", "Mia Holt", "2020", "12")])
    notices.clear()
    kb.export(tmp_path / "all.ttl", frames=["Own frame", "2020"])
    assert notices == []
    kb.export(tmp_path / "all.rdf", frames=["Own frame", "2020"])
    full, found = read(tmp_path / "all.ttl"), read(tmp_path / "all.rdf")
    assert {"Bell\ufffd Ltd", "form\ufffdfeed"} <= {str(o) for _, _, o in found - full}
    lost = {(p, o) for _, p, o in full - found if isinstance(o, URIRef)}
    assert {o if p == RDF.type else p for p, o in lost} == {FRAME["2020"], ROLE["12"]}
    assert {n.where for n in notices if n.skipped} == {f"<{FRAME['2020']}>", f"<{ROLE['12']}>"}
    assert len([n for n in notices if "U+FFFD" in n.message]) == len(found - full)
    kb.export(tmp_path / "all.graphml")
    assert "Bell\ufffd Ltd" in (tmp_path / "all.graphml").read_text("utf-8")


def test_a_name_in_any_script_is_in_rdfxml_and_the_ontology(kb, hiring, notices, tmp_path):
    kb.add([hiring("a", "Norvel Ltd", "Oto Vale", "고용", "피고용인")])
    kb.export(tmp_path / "all.rdf")
    assert read(tmp_path / "all.rdf") == set(kb.graph())
    assert kb.query("ASK { [] a frame:고용 ; role:피고용인 [] }")
    assert "피고용인" in {str(row.role) for row in kb.query("instances", "고용")}
    kb.write_ontology(tmp_path / "own.rdf", "고용")
    assert (None, RDF.type, FRAME["고용"]) in Graph().parse(tmp_path / "own.rdf")
    assert notices == []


def test_a_letter_that_xml_parsers_refuse_does_not_spoil_the_file(kb, hiring, notices, tmp_path):
    kb.add([hiring("a", "Norvel Ltd", "Oto Vale", role="Părți")])
    kb.export(tmp_path / "all.rdf")
    assert {p for _, p, _ in set(kb.graph()) - read(tmp_path / "all.rdf")} == {ROLE["Părți"]}
    assert [notice.where for notice in notices] == [f"<{ROLE['Părți']}>"]


FILTERS = [
    {"entity": "Oto Vale"},
    {"entity": "holt", "since": "2022"},
    {"since": "2020-01", "until": "2021"},
    {"until": "2020"},
    {"min_confidence": 0.95},
    {"min_sources": 2},
    {"relation": "works_for"},
    {"article": "undated"},
]


@pytest.mark.parametrize("filters", FILTERS, ids=str)
def test_a_slice_has_the_listed_facts_and_nothing_dangles(desk, whole, filters):
    graph = exported(desk, **filters)
    assert set() < set(graph) < whole
    facts = list(desk.facts(ended=True, **filters))
    listed = {URIRef(PREFIXES["id"] + found.id) for found in (*facts, *desk.claims(**filters))}
    assert set(graph.subjects(KB.sources)) == listed
    shortcuts = {o for _, p, o in whole if p == KB.shortcut}
    reached = {*graph.subjects(), *graph.objects()}
    assert {t for t in whole if t[0] in reached and t[1] not in shortcuts} <= set(graph)
    current = {
        frozenset((graph.value(fact, KB.subject), graph.value(fact, KB.object)))
        for fact in graph.subjects(KB.ended, Literal(False))
    }
    assert {frozenset((s, o)) for s, p, o in graph if p in shortcuts} == current


def test_a_shortcut_stays_behind_with_its_fact(desk):
    graph = exported(desk, relation="works_for")
    oto = named(graph, "Oto Vale")
    assert (oto, SCHEMA.worksFor, named(graph, "Norvel Ltd")) in graph
    assert (oto, SCHEMA.spouse, None) in desk.graph()
    assert (oto, SCHEMA.spouse, None) not in graph


def test_a_date_selects_articles_and_a_fact_brings_all_its_evidence(desk):
    def articles(**filters):
        return set(map(str, exported(desk, **filters).objects(None, SCHEMA.identifier)))

    assert articles(until="2020") == {"007", "=1+1", "bold"}
    assert articles(since="2020-02", until="2020-02-01") == {"bold"}
    assert articles(since="2022") == {"1E5", "2021-03"}


def test_a_frame_selects_those_below_it_and_the_facts_they_express(desk):
    graph = exported(desk, frames="Hiring")
    assert set(graph.subjects(RDF.type, FRAME.Hiring)) == set(
        desk.graph().subjects(RDF.type, FRAME.Hiring)
    )
    assert set(graph.objects(None, KB.relation)) == {KB.works_for}
    assert (None, KB.frame, FRAME.Hiring) in graph
    assert (None, RDF.type, FRAME.Being_born) not in graph
    assert set(graph) < set(exported(desk, frames=["Intentionally_act", "Being_born"]))


def test_a_filter_that_finds_nothing_says_so(desk, notices):
    assert len(exported(desk, entity="Nobody")) == 0
    assert list(map(str, notices)) == ["nothing matches the filters"]


@pytest.mark.parametrize("filters", [{}, {"frames": "Hiring", "until": "2021"}])
def test_nif_offsets_slice_the_articles_text(desk, filters):
    graph = exported(desk, "nif", **filters)
    texts = {context: str(text) for context, text in graph.subject_objects(NIF.isString)}
    assert desk.article("2021-03").text in texts.values()
    for string, context in graph.subject_objects(NIF.referenceContext):
        [start], [end] = graph.objects(string, NIF.beginIndex), graph.objects(string, NIF.endIndex)
        assert string.endswith(f"#char={start},{end}")
        assert texts[context][int(start) : int(end)] == str(graph.value(string, NIF.anchorOf))
    described = set(graph.subjects())
    assert {o for o in graph.objects() if o.startswith(PREFIXES["id"])} <= described
    assert ("Oto Vale left Paris." in map(str, graph.objects(None, NIF.anchorOf))) != bool(filters)


def test_nif_links_words_to_entities_and_frames(desk, awkward):
    graph = exported(desk, "nif")
    rows = graph.query(
        """SELECT ?words ?name ?target { ?instance a frame:Hiring ; kb:element ?element .
        ?element kb:role role:Employer .
        [ nif:annotationUnit ?element ; nif:anchorOf ?words ; its:taIdentRef/rdfs:label ?name ;
          its:taClassRef schema:Organization ; nif:superString [ a nif:Sentence ] ] .
        [ nif:annotationUnit ?instance ; nif:anchorOf ?target ] }""",
        initNs={**PREFIXES, "its": ITS},
    )
    employers = {awkward[0], awkward[2], awkward[3], "Norvel Ltd"}
    assert {tuple(map(str, row)) for row in rows} == {(own, own, "hired") for own in employers}
    assert (None, KB.polarity, KB.Negative) in graph
    assert (None, ROLE.Employee, named(graph, "Ivo Stark")) not in graph
    assert set(graph.objects(None, NIF.sourceUrl)) == {URIRef("https://news.example/1")}


def test_an_export_that_is_stopped_leaves_the_old_file(desk, tmp_path, monkeypatch):
    def stopped(store, whole=selection.whole):
        yield from whole(store)
        raise KeyboardInterrupt

    monkeypatch.setattr(selection, "whole", stopped)
    (path := tmp_path / "graph.ttl").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        desk.export(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("x.doc", {}, "gives no format"),
        ("x.ttl", {"format": "n3"}, "choose one of turtle"),
        ("x.ttl", {"table": "claims"}, "has no tables"),
        ("x.csv", {"table": "people"}, "choose one of facts"),
        ("x.ttl", {"frames": "hireing"}, "Did you mean Hiring"),
        ("x.ttl", {"since": "March"}, "since cannot be"),
        ("x.csv", {"relation": "likes"}, "relation cannot be"),
        ("nowhere/x.ttl", {}, "cannot write"),
    ],
)
def test_bad_options_write_nothing(desk, tmp_path, name, options, message):
    with pytest.raises(FramekbError, match=message):
        desk.export(tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_the_command_filters_and_rebases(cli, desk, tmp_path):
    path, filters = tmp_path / "slice.nif.ttl", ("--entity", "Sum", "--until", "2020")
    cli("export", "--kb", desk.folder, *filters, "--base", OWN, "--output", path)
    [(context, text)] = Graph().parse(path).subject_objects(NIF.isString)
    assert (context.startswith(OWN), str(text)) == (True, "=Sum Ltd hired Ada Moreno.")
