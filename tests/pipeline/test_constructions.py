import json
from itertools import product

import pytest

import framekb
from framekb.api.constructions import constructions, learn_constructions
from framekb.ontology.relations import built_in
from framekb.pipeline.extraction.confidence import THRESHOLD, floored, probability
from framekb.pipeline.extraction.constructions.constructicon import decode, shipped
from framekb.pipeline.extraction.constructions.matcher import fits
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.stance import Judge
from framekb.pipeline.extraction.statements import METHODS, StatementFinder

LIFE = {("born_on", "1931"), ("died_on", "2004")}
STATED = {
    "Ada Moreno (1931–2004) was a painter.": LIFE,
    "Marco Rossi (1931–2004) è stato un pittore.": LIFE,
    "Jan Novák (1931–2004) byl malíř.": LIFE,
    "Ada Moreno of Acme Bank said that prices would rise.": {("works_for", "Acme Bank")},
    "Dutch composer Ada Moreno opened the festival.": {("citizen_of", "Dutch")},
    "Český skladatel Jan Novák zahájil festival.": {("citizen_of", "Český")},
}
UNSTATED = [
    "Ada Moreno is not a Dutch composer.",
    "Ada Moreno, a critic of Acme Bank, spoke first.",
    "Ada Moreno, a friend of Leo Berg, spoke first.",
    "Ada Moreno spoke at Yale University.",
    "The court ruled against Ada Moreno (2001–2004).",
    "Acme Group is expanding in Brazil.",
]


@pytest.fixture(scope="module")
def parsed():
    return {article.text: article for article in framekb.parse([*STATED, *UNSTATED])}


def facts(article, learned=None, methods=METHODS):
    discourse = Discourse(article)
    statements = StatementFinder(built_in(), learned, methods)(discourse, Judge(discourse))
    return {
        (statement.relation, article.sentences[statement.sentence].at(statement.object_span))
        for statement in statements
        if not statement.stance.is_claim and statement.relation != "holds_post"
    }


@pytest.mark.parametrize("text", STATED)
def test_constructions_find_what_no_verb_states(parsed, text):
    assert facts(parsed[text]) == facts(parsed[text], methods=["construction"]) == STATED[text]
    assert not facts(parsed[text], methods=["frame"])


@pytest.mark.parametrize("text", UNSTATED)
def test_names_that_only_stand_together_give_no_fact(parsed, text):
    assert not facts(parsed[text])


def test_the_shipped_constructions_keep_to_their_relations():
    for each in constructions():
        assert fits(built_in()[each.relation], each.ends)
        assert each.relation not in ("born_in", "lives_in") or "DEMONYM" not in each.ends


def test_a_clean_match_of_words_passes_whatever_the_weights():
    signs = {"bias": 1, "way": 1, "words": 1}
    assert probability(signs, shipped().general) > THRESHOLD
    assert floored(probability(signs, {"bias": -9}), signs) > THRESHOLD


def gold_line(number, person, noun, firm):
    text = f"{person} is a {noun} of {firm}."
    ends = {"subject": person, "object": firm}
    fact = {end: {"spans": [[text.index(n), text.index(n) + len(n)]]} for end, n in ends.items()}
    # One in eight is left unlabelled, as in any real gold set.
    own = [fact | {"relation": "works_for"}] if noun == "steward" and number % 16 else []
    line = {"id": number, "text": text, "lang": "en", "annotated": ["works_for"], "facts": own}
    return json.dumps(line) + "\n"


def test_a_new_wording_is_learned_from_gold(tmp_path, cli):
    people = ["Ada Moreno", "Leo Berg", "Mia Novak", "Tom Reed", "Eva Lund", "Sam Cole"]
    firms = ["Acme Bank", "Bolt Group", "Corvid Inc", "Delta Holdings", "Ember Corp"]
    cases = enumerate(product(people, firms, ["steward", "critic"]))
    gold, output = tmp_path / "gold.jsonl", tmp_path / "learned.json"
    gold.write_text("".join(gold_line(n, person, noun, firm) for n, (person, firm, noun) in cases))

    assert learn_constructions(gold, output).recall > 0.9

    learned = decode(output.read_bytes(), output)
    steward, critic = framekb.parse(
        [f"Ian Wolf is a {noun} of Fjord Bank." for noun in ("steward", "critic")]
    )
    assert facts(steward, learned) == {("works_for", "Fjord Bank")}
    assert not facts(critic, learned)
    assert "steward" in cli("lexicon", "--constructicon", output).stdout


def test_too_little_gold_is_refused_and_writes_nothing(tmp_path):
    gold = tmp_path / "gold.jsonl"
    gold.write_text(gold_line(1, "Ada Moreno", "steward", "Acme Bank"))
    with pytest.raises(framekb.FramekbError, match="too few to learn from"):
        learn_constructions(gold, tmp_path / "learned.json")
    assert list(tmp_path.iterdir()) == [gold]


def test_lexicon_lists_one_relations_rules_with_their_counts(cli):
    lines = cli("lexicon", "--relation", "born_on", "--format", "jsonl").stdout.splitlines()
    rules = [json.loads(line) for line in lines]
    assert {rule["relation"] for rule in rules} == {"born_on"}
    for rule in rules:
        assert rule["laplace"] == round(
            (rule["right"] + 1) / (rule["right"] + rule["wrong"] + 2), 3
        )


def test_lexicon_names_what_is_wrong(cli, tmp_path):
    assert "choose one of born_on" in cli("lexicon", "--relation", "born", status=2).stderr
    (other := tmp_path / "other.json").write_text("[]")
    assert "learn-constructions" in cli("lexicon", "--constructicon", other, status=2).stderr
