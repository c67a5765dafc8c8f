import io
import lzma

import pyoxigraph as ox
import pytest
import rdflib
from rdflib.namespace import OWL, RDF, RDFS

from framekb import KnowledgeBase
from framekb.kb.rdf.graph import to_rdflib
from framekb.ontology.relations import built_in

DBO = rdflib.Namespace("http://dbpedia.org/ontology/")

EVERY_RELATION = """Ada born_on 1950-03-02; Ada born_in #Prague; Ada lives_in #Leeds;
    Ada citizen_of #France; Ada educated_at @Tarn_College ended; Ada member_of @Guild;
    Ada works_for @Acme start=2001-05-01; Ada leads @Acme; Ada spouse_of Leo; Ada won !Cup;
    Ada holds_post *mayor at=#Leeds start=1990 end=1994-06-30 ended; Ada child_of Mia;
    Ada holds_post *chair at=@Acme; Ada owns @Bolt; Mia died_on 1999-04; Mia died_in #Prague;
    Max died_on 2001-01-09; Max born_on 1960; @Acme founded_by Ada; @Acme founded_on 1980-01-02;
    @Acme based_in #Leeds; Tom killed Max"""


def exported(kb, **filters):
    output = io.BytesIO()
    kb.export(output, "dbpedia", **filters)
    return rdflib.Graph().parse(data=output.getvalue(), format="turtle")


def told(graph):
    """The triples of `dbo:` properties, with labels in place of nodes."""

    def name(node):
        return str(graph.value(node, RDFS.label) or node).replace(" Quill", "")

    return {(name(s), p.removeprefix(DBO), name(o)) for s, p, o in graph if p.startswith(DBO)}


@pytest.fixture(scope="module")
def graph(tmp_path_factory, tell):
    kb = KnowledgeBase(tmp_path_factory.mktemp("dbpedia") / "kb")
    tell(kb, EVERY_RELATION)
    assert {fact.relation for fact in kb.facts(ended=True)} == set(built_in())
    kb.approve(next(kb.facts(relation="killed")).id)
    return exported(kb, base="https://desk.example/")


def test_facts_become_binary_properties_in_dbpedias_direction(graph):
    assert told(graph) >= {
        ("Acme", "leader", "Ada"),
        ("Bolt", "owner", "Ada"),
        ("Ada", "spouse", "Leo"),
        ("Leo", "spouse", "Ada"),
        ("Ada", "parent", "Mia"),
        ("Ada", "almaMater", "Tarn College"),
        ("Max", "killedBy", "Tom"),
    }
    assert all(subject.startswith("https://desk.example/id/") for subject in graph.subjects())
    assert rdflib.URIRef("http://www.wikidata.org/entity/Q142") in graph.objects(None, OWL.sameAs)


def test_a_date_is_given_no_finer_than_it_is_known(graph):
    dates = {own for own in told(graph) if own[0] in ("Ada", "Mia") and own[2][0].isdigit()}
    assert dates == {
        ("Ada", "birthDate", "1950-03-02"),
        ("Ada", "birthYear", "1950"),
        ("Mia", "deathYear", "1999"),
    }
    assert {year.datatype for year in graph.objects(None, DBO.birthYear)} == {rdflib.XSD.gYear}


def test_a_past_post_is_only_a_career_station(graph):
    station = "Ada was mayor of Leeds from 1990 to 30 June 1994"
    assert ("Ada", "careerStation", station) in told(graph)
    assert ("Ada", "occupation", "mayor") not in told(graph)
    assert {(p, o) for s, p, o in told(graph) if s == station} == {
        ("occupation", "mayor"),
        ("place", "Leeds"),
        ("startYear", "1990"),
        ("end", "1994-06-30"),
        ("endYear", "1994"),
    }


def test_neither_claims_nor_ended_facts_nor_a_dead_leader_are_asserted(kb, tell, notices):
    tell(
        kb, "Ada spouse_of Leo ended; Ada owns @Bolt modality=planned; Ada lives_in #Leeds negated"
    )
    tell(kb, "Mia leads @Acme; Mia died_on 1999")
    assert {p for s, p, _ in told(exported(kb)) if s != "Mia led Acme"} == {
        "deathYear",
        "careerStation",
    }
    assert ["that have ended" in notice.message for notice in notices] == [True]


def test_conflicts_are_held_back_and_listed_until_an_editor_decides(kb, tell, notices):
    tell(kb, "Ada born_on 1970; Ada born_on 1971; Ada born_in #Leeds; Tom killed Max")
    assert told(exported(kb)) == {("Ada", "birthPlace", "Leeds")}
    right, wrong = kb.facts(relation="born_on")
    assert {n.where for n in notices} == {right.id, wrong.id, next(kb.facts(relation="killed")).id}
    assert told(exported(kb, id=wrong.id)) == told(exported(kb, entity="Max")) == set()
    kb.approve(right.id)
    assert told(exported(kb, relation="born_on")) == {("Ada", "birthYear", "1970")}
    kb.approve(wrong.id)
    assert told(exported(kb, relation="born_on")) == set()


@pytest.mark.shared
def test_every_term_domain_and_range_is_dbpedias(graph, shared):
    text = lzma.decompress((shared / "data/linking/dbo-snapshots.ttl.xz").read_bytes())
    dbo = rdflib.Graph()
    for quad in ox.parse(text, ox.RdfFormat.TURTLE, lenient=True):
        if isinstance(quad.object, ox.NamedNode):
            dbo.add(tuple(map(to_rdflib, quad.triple)))

    def above(class_):
        return set(dbo.transitive_objects(class_, RDFS.subClassOf))

    def classes(node):
        return set().union(*map(above, graph.objects(node, RDF.type)))

    # An alma mater is a school and a seat is inhabited, which is more than our types say.
    implied = {DBO.EducationalInstitution: DBO.Organisation, DBO.PopulatedPlace: DBO.Place}
    assert all(wide in above(narrow) for narrow, wide in implied.items())
    for subject, predicate, value in graph:
        if predicate == RDF.type:
            assert (value, RDF.type, OWL.Class) in dbo
            assert not set(dbo.objects(value, OWL.disjointWith)) & classes(subject)
        elif predicate not in (RDFS.label, OWL.sameAs):
            is_text = isinstance(value, rdflib.Literal)
            kind = OWL.DatatypeProperty if is_text else OWL.ObjectProperty
            assert (predicate, RDF.type, kind) in dbo, predicate
            assert set(dbo.objects(predicate, RDFS.domain)) <= classes(subject), predicate
            ranges = {implied.get(own, own) for own in dbo.objects(predicate, RDFS.range)}
            assert ranges <= ({value.datatype or rdflib.XSD.string} if is_text else classes(value))
            if (predicate, RDF.type, OWL.FunctionalProperty) in dbo:
                assert len(set(graph.objects(subject, predicate))) == 1
