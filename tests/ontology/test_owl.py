"""The ontology, as rdflib, owlready2, the OWL API and HermiT read it."""

import io
import json
import shutil
import subprocess
from itertools import islice
from pathlib import Path

import owlready2
import pytest
from pyoxigraph import CanonicalizationAlgorithm, Dataset, RdfFormat, parse
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Namespace, URIRef
from xopen import xopen

import framekb
from framekb import FramekbError, KnowledgeBase
from framekb.ontology.annotation import Article, Element, FrameInstance, Original, Sentence
from framekb.ontology.inventory import framenet
from framekb.ontology.owl.triples import local_name, term
from framekb.ontology.vocabulary import BASE, ONTOLOGY_PREFIXES

KB, FRAME, FN, ELEMENT, UNIT, SEMTYPE, SCHEMA = (
    Namespace(ONTOLOGY_PREFIXES[prefix])
    for prefix in ("kb", "frame", "fn", "element", "unit", "semtype", "schema")
)
ADVISES = """
[advises]
subject = ["PER"]
object = ["ORG"]
says = "{subject} advises {object}"
schema = "^contributor"
single = true
ways = [{ words = { en = ["advise"] }, subject = ["subject"], object = ["object"] }]
"""
AWKWARD = 'Anna "Ace" Bērziņa \\n of <b>Bold</b> plc advises Norvel Ltd 😀.'
RECALL = "Norvel stáhl pračky."


@pytest.fixture(scope="module")
def desk(examples_kb, tmp_path_factory):
    """The examples, with a user's relation and frame, a translation and an approved fact."""
    folder = tmp_path_factory.mktemp("desk")
    (folder / "own.toml").write_text(ADVISES)
    kb = KnowledgeBase(shutil.copytree(examples_kb.folder, folder / "kb"))
    roles = (Element("Recaller", (0, 6)),)
    own = FrameInstance("Recall", ((7, 12),), "stáhnout.v", roles, "projected", original=((7, 15),))
    source = Original("Norvel recalled washers.", "en", "not stored")
    sentence = Sentence(RECALL, "cs", frames=(own,), original=source)
    texts = [
        {"id": "advice", "text": "Ada Moreno advises Halvard Marine Ltd.", "date": "2021-03"},
        {"id": "awkward", "text": AWKWARD, "lang": "en", "url": "https://example.org/a b"},
        Article("recall", RECALL, "cs", sentences=(sentence,)),
    ]
    kb.add(texts, relations=folder / "own.toml")
    kb.approve(next(kb.facts(relation="advises")).id)
    return kb


def written(source, *frames, format="turtle", **options):
    source.write_ontology(stream := io.BytesIO(), *frames, format=format, **options)
    return stream.getvalue()


def as_graph(source, *frames, **options):
    return Graph().parse(data=written(source, *frames, **options), format="turtle")


def plant(path, description):
    path.write_bytes(path.read_bytes().replace(b"</rdf:RDF>", f"{description}</rdf:RDF>".encode()))


def java(*arguments):
    """With owlready2's own HermiT and OWL API."""
    command = ["java", "-Xmx2000M", "-cp", owlready2.reasoning._HERMIT_CLASSPATH, *arguments]
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True).splitlines()


def unsatisfiable(path):
    # `sync_reasoner` would spend minutes more on listing each individual's classes.
    _, *classes = java("org.semanticweb.HermiT.cli.CommandLine", "-U", path.as_uri())
    return [name.strip() for name in classes]


def undeclared(kb):
    """The terms of a knowledge base's graph that its ontology lacks, or gives the wrong kind."""
    graph = kb.graph()
    typed = {
        (URIRef(quad.subject.value), URIRef(quad.object.value))
        for quad in parse(written(kb), RdfFormat.TURTLE)
        if quad.predicate == term("rdf:type") and not local_name(quad.subject, "id")
    }
    declared, missing = {name for name, _ in typed}, set()
    for _, predicate, value in graph:
        kind = OWL.ObjectProperty if isinstance(value, URIRef) else OWL.DatatypeProperty
        if not {(predicate, kind), (predicate, OWL.AnnotationProperty)} & typed:
            missing.add(predicate)
        if predicate == RDF.type and (value, OWL.Class) not in typed:
            missing.add(value)
        if isinstance(value, URIRef) and value.startswith(BASE) and value not in declared:
            missing.add(value)
    elsewhere = tuple(ONTOLOGY_PREFIXES[p] for p in ("rdf", "rdfs", "owl", "id", "authority"))
    return {name for name in missing if not str(name).startswith(elsewhere)}


def test_a_named_frame_comes_with_its_ancestors_elements_and_words():
    owl = as_graph(framekb, "Commerce_buy")
    frames = {c.removeprefix(FRAME) for c in owl.subjects(RDF.type, OWL.Class) if c in FRAME}
    assert frames == {"Commerce_buy", *framenet().ancestors("Commerce_buy")}
    assert KB.FrameInstance in owl.transitive_objects(FRAME.Commerce_buy, RDFS.subClassOf)
    buyer = ELEMENT["Commerce_buy.Buyer"]
    assert owl.value(buyer, FN.coreType) == FN.Core
    assert owl.value(buyer, FN.inheritsElement) == ELEMENT["Getting.Recipient"]
    assert owl.value(ELEMENT["Commerce_buy.Time"], FN.semanticType) == SEMTYPE.Time
    assert owl.value(UNIT["Commerce_buy.purchase%20%5Bact%5D.n"], FN.evokesFrame) in FRAME
    assert (KB.works_for, RDFS.subPropertyOf, SCHEMA.worksFor) in owl
    assert len(set(owl.objects(KB.works_for, SKOS.closeMatch))) == 3
    assert (None, SKOS.definition, None) not in owl


def test_other_frame_relations_are_links_and_not_subclasses():
    owl = as_graph(framekb, ["Killing", "Death"])
    assert (FRAME.Death, FN.hasCausative, FRAME.Killing) in owl
    assert (FRAME.Death, RDFS.subClassOf, FRAME.Killing) not in owl
    victim = owl.value(ELEMENT["Death.Protagonist"], FN.hasCausativeElement)
    assert victim == ELEMENT["Killing.Victim"]


def test_definitions_come_from_a_framenet_folder(root, notices):
    release = root / "tests/pipeline/data/framenet"
    owl = as_graph(framekb, "Travel", framenet=release, report=notices.append)
    assert owl.value(FRAME.Travel, SKOS.definition)
    assert owl.value(UNIT["Travel.travel.v"], SKOS.definition)
    assert "get no definition" in notices[-1].message


def test_the_three_syntaxes_hold_the_same_triples_every_time(desk):
    found = []
    syntaxes = {
        "rdfxml": RdfFormat.RDF_XML,
        "turtle": RdfFormat.TURTLE,
        "jsonld": RdfFormat.JSON_LD,
    }
    for name, syntax in syntaxes.items():
        text = written(desk, "Hiring", format=name)
        assert text == written(desk, "Hiring", format=name)
        found.append(Dataset(parse(text, syntax)))
        found[-1].canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    assert len(found[0]) > 1000
    assert found[0] == found[1] == found[2]


def test_owlready2_reads_a_slice_under_the_users_base(desk, capfd):
    base = "https://example.org/news/"
    onto = desk.ontology("news", base=base, article="awkward")
    kb = onto.get_namespace(f"{base}kb/")
    assert onto.base_iri.startswith(base)
    assert [text for s in kb.Sentence.instances() for text in s.text] == [AWKWARD]
    assert not onto.search(iri=f"{BASE}*")
    assert capfd.readouterr().err == ""


def test_owlready2_never_takes_a_claims_role_for_a_facts(desk):
    onto = desk.ontology("Hiring")
    kb, frame = onto.get_namespace(str(KB)), onto.get_namespace(str(FRAME))
    assert any(hiring.Employer for hiring in frame.Hiring.instances())
    assert not any(claim.Employer or claim.subject for claim in kb.Claim.instances())
    assert kb.Claim.instances()
    properties = list(onto.properties())
    assert len({each.python_name for each in properties}) == len(properties)
    assert set(properties) <= set(onto.world._props.values())


def test_a_bad_option_is_explained_and_nothing_is_written(tmp_path):
    for options, problem in [
        ({"frames": "Hireing"}, "Did you mean Hiring"),
        ({"format": "csv"}, "rdfxml, turtle, jsonld"),
        ({"base": "not an IRI"}, "the base cannot be"),
        ({"framenet": tmp_path}, "not a FrameNet release"),
    ]:
        with pytest.raises(FramekbError, match=problem):
            framekb.write_ontology(tmp_path / "out.owl", **options)
    assert not list(tmp_path.iterdir())


def test_a_relation_cannot_take_a_name_that_the_graph_uses(kb, tmp_path):
    (tmp_path / "own.toml").write_text(ADVISES.replace("[advises]", "[approved]"))
    with pytest.raises(FramekbError, match="the graph uses the name 'approved'"):
        kb.add("It rained.", relations=tmp_path / "own.toml")


@pytest.mark.slow
def test_the_command_writes_what_owlready2_loads(cli, desk, tmp_path):
    path = tmp_path / "news.owl"
    cli("ontology", "--frames", "Hiring,Death", "--kb", desk.folder, "--output", path)
    onto = owlready2.World().get_ontology(path.as_uri()).load()
    assert onto.world[f"{FRAME}Hiring"].instances()
    assert "name one with --kb" in cli("ontology", "--since", "2020", status=2).stderr


@pytest.mark.slow
def test_every_term_of_the_examples_is_declared(desk):
    used = set(desk.graph().predicates())
    assert {KB.advises, KB.projectedFrom, KB.modality, KB.approved} <= used
    assert undeclared(desk) == set()


@pytest.mark.slow
def test_the_whole_ontology_has_all_of_framenet():
    quads = list(parse(written(framekb), RdfFormat.TURTLE))
    typed = [q for q in quads if q.predicate == term("rdf:type")]
    frames = [q for q in quads if local_name(q.subject, "frame")]
    elements = [q for q in quads if local_name(q.subject, "element")]
    assert {
        "frames": sum(q.object == term("owl:Class") for q in frames),
        "elements": sum(q.object == term("fn:FrameElement") for q in typed),
        "lexical units": sum(q.object == term("fn:LexicalUnit") for q in typed),
        "frame relations": sum(bool(local_name(q.object, "frame")) for q in frames),
        "element mappings": sum(
            local_name(q.predicate, "fn") not in ("requiresElement", "excludesElement", "hasMember")
            for q in elements
            if local_name(q.object, "element")
        ),
        "semantic types": sum(q.object == term("fn:SemanticType") for q in typed),
    } == framenet().counts()


@pytest.mark.java
def test_the_owl_api_finds_it_within_owl_2_dl(desk, tmp_path):
    good, bad = tmp_path / "good.owl", tmp_path / "bad.owl"
    desk.write_ontology(good)
    framekb.write_ontology(bad, "Hiring")
    plant(bad, f'<owl:DatatypeProperty rdf:about="{KB.born_on}"/>')
    axioms, next_file, *violations = java(Path(__file__).with_name("Profile.java"), good, bad)
    assert int(axioms) > 50_000
    assert next_file.isdigit(), [next_file, *violations[:5]]
    assert any("born_on" in violation for violation in violations)


@pytest.mark.java
def test_hermit_keeps_facts_apart_from_claims(desk):
    onto = desk.ontology("Hiring")
    owlready2.sync_reasoner(onto.world, debug=0)
    [claim, *_] = onto.world[f"{KB}Claim"].instances()
    claim.is_a.append(onto.world[f"{FRAME}Hiring"])
    with pytest.raises(owlready2.OwlReadyInconsistentOntologyError):
        owlready2.sync_reasoner(onto.world, debug=0)


@pytest.fixture(scope="module")
def wikinews_kb(shared, tmp_path_factory):
    """A quarter of the Wikinews articles, with the `news` frames."""
    built = KnowledgeBase(tmp_path_factory.mktemp("wikinews") / "kb", lambda notice: None)
    with xopen(shared / "data/news/wikinews.jsonl.xz", encoding="utf-8") as lines:
        built.add(map(json.loads, islice(lines, 0, None, 4)), frames="news")
    return built


@pytest.mark.shared
def test_every_term_of_wikinews_is_declared(wikinews_kb):
    assert undeclared(wikinews_kb) == set()


@pytest.mark.shared
@pytest.mark.java
def test_wikinews_is_consistent_until_a_second_death_is_planted(wikinews_kb, tmp_path):
    kb = wikinews_kb
    kb.write_ontology(path := tmp_path / "wikinews.owl")
    world = owlready2.World()
    world.get_ontology(path.as_uri()).load()
    assert len(world[f"{KB}Fact"].instances()) == kb.status().facts > 250
    assert unsatisfiable(path) == ["owl:Nothing"]

    person, died = next(world[f"{KB}died_on"].get_relations())
    later = next(p for p in world[f"{KB}Period"].instances() if p.year and p.year > died.year)
    again = f'<kb:died_on rdf:resource="{later.iri}"/>'
    plant(path, f'<rdf:Description rdf:about="{person.iri}">{again}</rdf:Description>')
    with pytest.raises(subprocess.CalledProcessError) as failure:
        unsatisfiable(path)
    assert "Inconsistent ontology" in failure.value.output
