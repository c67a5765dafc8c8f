import pytest

from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.records import Named
from framekb.kb.saying.sentences import Part, parts_of
from framekb.ontology.relations import built_in, with_own
from framekb.queries.verbalising import sentence

ADA = Named(id="e-1", name="Ada Moreno", type="PER")
ACME = Named(id="e-2", name="Acme", type="ORG")
BEN = Named(id="e-3", name="Ben Oduya", type="PER")
UNIVERSITY = Named(id="e-4", name="University of Leeds", type="ORG")


def made(kind, relation, object_, **given):
    blank = dict.fromkeys(["at", "start", "end", "first_reported", "last_reported"])
    stance = {"polarity": "positive", "modality": None, "speaker": None} if kind is Claim else {}
    rest = {"id": "", "subject": ADA, "confidence": 0.9, "sources": 1, "ended": False}
    return kind(relation=relation, object=object_, evidence=(), **blank | stance | rest | given)


def post(name):
    return Named(id="e-5", name=name, type="POST")


@pytest.mark.parametrize(
    ("relation", "object_", "given", "said"),
    [
        ("born_on", Named(name="1970-03-02"), {}, "was born on 2 March 1970"),
        ("born_on", Named(name="1970-03"), {}, "was born in March 1970"),
        ("born_on", Named(name="1970"), {}, "was born in 1970"),
        ("works_for", ACME, {"start": "2021"}, "has worked for Acme since 2021"),
        ("works_for", ACME, {"ended": True, "end": "2021"}, "worked for Acme until 2021"),
        ("leads", ACME, {"ended": True, "start": "2019", "end": "2019"}, "led Acme in 2019"),
        ("educated_at", UNIVERSITY, {}, "studied at the University of Leeds"),
        ("holds_post", post("engineer"), {"at": ACME}, "is an engineer at Acme"),
        ("holds_post", post("spokeswoman"), {"at": ACME}, "is a spokeswoman for Acme"),
        (
            "holds_post",
            post("director"),
            {"at": ACME, "ended": True, "start": "2019", "end": "2021-03"},
            "was director of Acme from 2019 to March 2021",
        ),
        ("killed", BEN, {"sources": 2}, "killed Ben Oduya"),
    ],
)
def test_facts(relation, object_, given, said):
    assert sentence(made(Fact, relation, object_, **given), built_in()) == f"Ada Moreno {said}."


def test_a_killing_with_one_source_is_said_as_a_report_until_it_is_approved():
    assert sentence(made(Fact, "killed", BEN), built_in()).startswith("One source, unconfirmed,")
    assert sentence(made(Fact, "killed", BEN, approved=True), built_in()).startswith("Ada")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"polarity": "negative"}, "It was reported that Ada Moreno does not own Acme."),
        ({"modality": "denied", "speaker": BEN}, "It was denied by Ben Oduya that Ada Moreno owns"),
        (
            {"modality": "said", "speaker": Named(name="police")},
            "It was claimed by “police”, but is not established, that Ada Moreno owns Acme.",
        ),
        ({"modality": "planned"}, "It was only planned or expected that Ada Moreno would own"),
        (
            {"modality": "hypothetical", "ended": True},
            "It was only thought possible that Ada Moreno might cease to own Acme.",
        ),
    ],
)
def test_claims_open_with_their_stance(given, said):
    assert sentence(made(Claim, "owns", ACME, **given), built_in()).startswith(said)


def test_a_users_relation_is_negated_though_its_verb_is_unknown():
    own = '[sues]\nsubject = ["PER"]\nobject = ["ORG"]\nsays = "{subject} sues {object}"'
    said = sentence(made(Claim, "sues", ACME, polarity="negative"), with_own(own))
    assert said == "It was reported that it is not so that Ada Moreno sues Acme."


def test_parts_carry_ids_and_names_stay_text():
    odd = Named(id="e-9", name="{subject} \\1 Inc.", type="ORG")
    assert parts_of(made(Fact, "owns", odd), built_in()) == (
        Part("Ada Moreno", "e-1"),
        Part(" owns "),
        Part(odd.name, "e-9"),
    )
