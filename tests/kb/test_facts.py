"""Merging, on statements given to the real store, so that each test says what it merges."""

import random
import shutil
from itertools import permutations

import msgspec
import pytest

from framekb import FramekbError, KnowledgeBase
from framekb.kb import articles
from framekb.kb.entities import resolve
from framekb.kb.facts.merging import merge
from framekb.kb.store import open_store
from framekb.ontology.annotation import Article, Element, FrameInstance, Sentence
from framekb.ontology.extraction import (
    Extraction,
    Filling,
    Mention,
    Period,
    Referent,
    Stance,
    Statement,
    Value,
)
from framekb.ontology.names import fold

ADA, LEO, ACME, BOLT, CHAIR = range(5)
CAST = [("Ada Moreno", "PER"), ("Leo Brandt", "PER"), ("Acme", "ORG"), ("Bolt", "ORG")]
REFERENTS = tuple(Referent(name, type_, fold(name)) for name, type_ in [*CAST, ("chair", "POST")])
MENTIONS = tuple(Mention(0, (n, n + 1), n) for n in range(len(REFERENTS)))


def words(seed, count=25):
    rng = random.Random(seed)
    return " ".join(f"w{rng.randrange(5000)}" for _ in range(count)) + "."


def says(subject=ADA, relation="works_for", object_=ACME, confidence=0.8, **more):
    return Statement(0, relation, subject, (30, 32), object_, (40, 42), confidence, **more)


def story(id_, *statements, date="", lead=None, body="", frames=(), fillings=()):
    lead = lead or words(id_)
    sentence = Sentence(lead, "en", 0, frames)
    article = Article(id_, f"{lead} {body}", "en", date=date, sentences=(sentence,))
    return article, Extraction(REFERENTS, MENTIONS, fillings, statements or (says(),))


def put(store, *stories):
    with store.transaction():
        for article, extraction in stories:
            articles.put(store, article, extraction, articles.Version("", "", ""))
        resolve(store)
        merge(store)


def add(kb, *stories):
    with open_store(kb.folder, create=True) as store:
        put(store, *stories)
    return list(kb.facts(ended=True))


def test_one_fact_has_all_the_evidence_and_only_independent_sources_add_confidence(kb):
    lead = words("lead")
    [fact] = add(
        kb,
        story("a", date="2021-03-01", lead=lead),
        story("b", date="2021-03-02", lead=f"LEEDS, March 2 (Wire) - {lead}", body=words(1, 200)),
    )
    assert (fact.sources, fact.confidence) == (1, 0.8)
    [fact] = add(kb, story("c", says(confidence=0.5), date="2022"))
    assert (fact.sources, fact.confidence) == (2, 0.9)
    assert [(e.article, e.source) for e in fact.evidence] == [("a", 1), ("b", 1), ("c", 2)]
    assert (fact.first_reported, fact.last_reported) == ("2021-03-01", "2022")


def test_a_reprint_that_ties_two_sources_is_undone_when_it_is_resent(kb):
    lead, body = words("lead"), words("body", 300)
    edited = body.replace(body.split()[100], "reportedly")
    assert add(kb, story("a", lead=lead), story("b", body=body))[0].sources == 2
    assert add(kb, story("c", lead=lead, body=edited))[0].sources == 1
    assert add(kb, story("c"))[0].sources == 3


def test_a_marriage_is_one_fact_in_either_order_and_spans_follow_their_ends(kb, rows):
    one, other = says(ADA, "spouse_of", LEO), says(LEO, "spouse_of", ADA)
    [fact] = add(kb, story("a", one), story("b", other))
    assert (fact.subject.name, fact.object.name) == ("Ada Moreno", "Leo Brandt")
    assert [e.subject_span for e in fact.evidence] == [(30, 32), (40, 42)]
    assert len(rows(kb, "SELECT * { ?a schema:spouse ?b }")) == 2


def test_posts_differ_by_where_they_are_held_and_share_a_shortcut(kb):
    posts = [says(ADA, "holds_post", CHAIR, at=at) for at in (ACME, BOLT)]
    assert {f.at.name for f in add(kb, story("a", posts[0]), story("b", posts[1]))} == {
        "Acme",
        "Bolt",
    }
    assert kb.query("ASK { ?p schema:hasOccupation [ a kb:Post ] }")
    add(kb, story("b"))
    assert kb.query("ASK { ?p schema:hasOccupation [ a kb:Post ] }")


def test_a_coarser_date_joins_the_one_finer_date_that_it_contains(kb):
    def born(id_, day):
        facts = add(kb, story(id_, says(ADA, "born_on", day)))
        return {fact.object.name: [e.date for e in fact.evidence] for fact in facts}

    assert born("a", "1970") == {"1970": ["1970"]}
    assert born("b", "1970-03-02") == {"1970-03-02": ["1970", "1970-03-02"]}
    assert born("c", "1970-05").keys() == {"1970", "1970-03-02", "1970-05"}
    assert born("c", "1970-03") == {"1970-03-02": ["1970", "1970-03-02", "1970-03"]}


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        ([("2010", {"start": "1990"}), ("2012", {"ended": True})], ("1990", None, True)),
        ([("2020", {"start": "1990"}), ("2012", {"ended": True})], ("1990", None, True)),
        ([("2020", {}), ("2020", {"ended": True, "end": "2005"})], (None, "2005", True)),
        ([("2020", {}), ("2012", {"ended": True, "end": "2005"})], (None, None, False)),
        ([("", {"start": "2010"}), ("", {"ended": True, "end": "2005"})], ("2010", None, False)),
        (
            [("", {"start": "2005-06"}), ("", {"ended": True, "end": "2005"})],
            ("2005-06", "2005", True),
        ),
        ([("2020", {}), ("", {"ended": True})], (None, None, True)),
        ([("", {"start": "2001"}), ("", {"start": "2001-04"})], ("2001-04", None, False)),
    ],
)  # fmt: skip
def test_an_end_stands_unless_something_later_shows_that_it_holds_again(kb, reports, expected):
    [fact] = add(
        kb,
        *(
            story(str(n), says(ADA, "spouse_of", LEO, **more), date=date)
            for n, (date, more) in enumerate(reports)
        ),
    )
    assert (fact.start, fact.end, fact.ended) == expected
    assert bool(list(kb.facts())) == bool(kb.query("ASK { ?a schema:spouse ?b }")) != fact.ended


def test_a_past_job_is_listed_but_has_no_shortcut(kb):
    add(kb, story("a", says(ended=True)))
    assert [fact.ended for fact in kb.facts()] == [True]
    assert not kb.query("ASK { ?a schema:worksFor|kb:works_for ?b }")


def test_claims_merge_by_stance_and_speaker_and_never_feed_a_fact(kb, rows):
    said, denied = Stance(modality="said", speaker=BOLT), Stance(True, speaker_span=(0, 3))
    stories = [story(str(n), says(stance=said)) for n in range(5)]
    assert not add(kb, *stories, story("d", says(stance=denied), lead=f"Spy {words(0)}"))
    found = {(c.polarity, c.modality, c.speaker.name, c.sources) for c in kb.claims()}
    assert found == {("positive", "said", "Bolt", 5), ("negative", None, "spy", 1)}
    assert not kb.query("ASK { ?x kb:subject|kb:relation|kb:object|schema:worksFor ?y }")
    speakers = "SELECT ?n { [ a kb:Claim ; claimed:subject [] ] kb:accordingTo/rdfs:label ?n }"
    assert rows(kb, speakers) == [("Bolt",), ("spy",)]


FRAMES = (
    FrameInstance("Statement", ((0, 1),), "say.v", (Element("Message", (4, 14)),)),
    FrameInstance(
        "Hiring", ((5, 6),), "hire.v", (Element("Employee", (6, 8)), Element("Time", (9, 12)))
    ),
)
SAYING = Filling(0, 0, (Value(instance=1),))
HIRING = (Value((ADA,)), Value(period=Period("2020-02", "2020-02")))


def test_no_path_reads_a_claimed_frame_as_asserted(kb, rows):
    denied = Filling(0, 1, HIRING, Stance(True, "denied", BOLT))
    add(kb, story("a", frames=FRAMES, fillings=(SAYING, denied)))
    assert not kb.query("ASK { ?i a frame:Hiring }")
    assert not kb.query("ASK { ?i role:Employee|kb:value [ a schema:Person ] }")
    assert not kb.query("ASK { ?e kb:role role:Employee }")
    assert kb.query(
        """ASK { [] role:Message [ a kb:Claim ; rdfs:label [] ; kb:frame frame:Hiring ;
        claimed:Employee [ rdfs:label "Ada Moreno" ] ; kb:polarity kb:Negative ;
        kb:modality kb:Denied ; kb:accordingTo [ rdfs:label "Bolt" ] ] }"""
    )


def test_evidence_reaches_its_frame_and_a_period_has_bounds(kb, rows):
    add(kb, story("a", says(instance=1), frames=FRAMES, fillings=(Filling(0, 1, HIRING),)))
    time = """SELECT ?label ?year ?from ?to { [ a kb:Fact ] kb:evidence/kb:instance/role:Time
        [ rdfs:label ?label ; kb:year ?year ; kb:from ?from ; kb:to ?to ] }"""
    assert rows(kb, time) == [("2020-02", "2020", "2020-02-01T00:00:00", "2020-02-29T23:59:59")]


def test_a_nested_instance_that_was_not_kept_leaves_its_words(kb, rows):
    add(kb, story("a", frames=FRAMES, fillings=(SAYING,)))
    assert rows(kb, "SELECT ?w { [] role:Message/rdfs:label ?w }") == [(words("a")[4:14].strip(),)]


def test_filters(kb):
    add(kb, story("a", date="2020-05-01"), story("b", date="2022-05-01"), story("c", says(LEO)))

    def found(**filters):
        return [fact.subject.name[0] for fact in kb.facts(**filters)]

    assert found(entity="acme") == found(relation="works_for") == ["A", "L"]
    assert found(entity="brandt") == found(article="c") == ["L"]
    assert found(min_sources=2) == found(min_confidence=0.9) == ["A"]
    assert found(until="2020") == found(since="2022-05") == ["A"]
    assert found(since="2021", until="2021") == found(entity="' OR 1 --") == []
    for bad in ({"relation": "work_for"}, {"since": "May 2020"}):
        with pytest.raises(FramekbError, match="cannot be"):
            found(**bad)


def random_story(rng):
    def statement():
        subject, relation, object_ = rng.choice(
            [(ADA, "works_for", ACME), (ADA, "born_on", rng.choice(DAYS))]
            + [(one, "spouse_of", other) for one, other in permutations((ADA, LEO))]
        )
        start, end = rng.choice(["", *DAYS]), rng.choice(["", "", *DAYS])
        stance = rng.choice([Stance(), Stance(), Stance(True), Stance(False, "said", None, (0, 3))])
        score = rng.choice([0.5, 0.7])
        return says(
            subject, relation, object_, score, stance=stance, start=start, end=end, ended=bool(end)
        )

    return story(
        str(rng.randrange(12)),
        *(statement() for _ in range(rng.randint(1, 2))),
        date=rng.choice(["", *DAYS]),
        lead=words(rng.randrange(10)),
        body=words(rng.randrange(100, 110), 200),
        frames=FRAMES,
        fillings=rng.choice(
            [(), (SAYING, Filling(0, 1, HIRING, Stance(True, None, None, (0, 3))))]
        ),
    )


DAYS = ["1970", "1970-03", "1970-03-02", "1970-05-01", "1985"]


def without_ids(kb):
    def plain(value):
        if isinstance(value, dict):
            return [(key, plain(own)) for key, own in value.items() if key != "id"]
        return sorted(map(repr, map(plain, value))) if isinstance(value, list | tuple) else value

    return plain(msgspec.to_builtins([*kb.facts(ended=True), *kb.claims()]))


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 5))]
)
def test_adding_and_resending_in_any_order_equals_one_build(kb, tmp_path, seed):
    rng, latest = random.Random(seed), {}
    for step in range(40):
        batch = [random_story(rng) for _ in range(rng.randint(1, 3))]
        latest |= {article.id: (article, extraction) for article, extraction in batch}
        add(kb, *batch)
        if step % 10 == 9:
            incremental = set(kb.graph())
            whole = KnowledgeBase(tmp_path / str(step))
            add(whole, *rng.sample(list(latest.values()), len(latest)))
            assert without_ids(kb) == without_ids(whole)
    shutil.rmtree(kb.folder / "graph")
    assert set(kb.graph()) == incremental


def test_one_more_article_costs_the_same_however_much_evidence_there_is(kb):
    def steps(store, id_):
        ticks = []
        with store.transaction():
            articles.put(store, *report(id_), articles.Version("", "", ""))
            resolve(store)
            store.db.set_progress_handler(lambda: ticks.append(1), 10)
            merge(store)
            store.db.set_progress_handler(None, 0)
        return len(ticks)

    def report(id_, lead=None):
        return story(id_, says(), says(ADA, "born_on", "1970"), date="2020-01-01", lead=lead)

    with open_store(kb.folder, create=True) as store:
        put(store, report("first"))
        small = steps(store, "second")
        put(store, *(report(str(n), words(0) if n % 2 else None) for n in range(400)))
        assert steps(store, "last") < 1.5 * small


def test_a_day_in_a_quotation_is_not_counted_from_the_article(kb):
    text = '"We mourn Ada Moreno, who died this evening," a dean wrote. Leo Brandt died yesterday.'
    kb.add([{"id": "1", "text": text, "date": "2024-03-14"}])
    assert [(f.subject.name, f.object.name) for f in kb.facts()] == [("Leo Brandt", "2024-03-13")]


def test_a_firms_name_can_end_a_sentence(kb):
    first = "Ben Oduya founded Tessoria Marine Ltd. Carla Winsett is the chief executive of Norvel."
    kb.add([first, "Corvane Inc. Chairman Leo Brandt spoke."])
    leaders = {(fact.subject.name, fact.object.name[:6]) for fact in kb.facts(relation="leads")}
    assert leaders == {("Carla Winsett", "Norvel"), ("Leo Brandt", "Corvan")}


def test_a_post_keeps_its_deputy_and_goes_to_nobody_that_it_was_held_under(kb):
    kb.add(
        [
            "Ada Moreno served as the US ambassador to Peru under former president Leo W. Brandt.",
            "After Deputy Prime Minister for Finance Ivo Marsh failed to buy kits, he apologised.",
        ]
    )
    posts = {(fact.subject.name, fact.object.name) for fact in kb.facts(relation="holds_post")}
    assert posts == {("Ada Moreno", "ambassador"), ("Ivo Marsh", "deputy prime minister")}


def test_part_of_a_title_is_neither_led_nor_an_employer(kb):
    kb.add(
        [
            '"Prices will fall," said Norvel\'s chief economist Ada Moreno.',
            "Leo Brandt, Corvane Group's CEO for Central Europe, explained the plan.",
            "Ivo Marsh, the Defence Secretary, described it.",
            "Tessoria Marine's chief executive Carla Winsett agreed.",
        ]
    )
    assert [fact.subject.name for fact in kb.facts(relation="leads")] == ["Carla Winsett"]
    employers = {fact.object.name for fact in kb.facts(relation="works_for")}
    assert employers == {"Norvel", "Corvane Group", "Tessoria Marine"}


def test_an_emoji_before_a_name_costs_no_fact(kb):
    kb.add(["🎉 Ada Moreno was born in York."])
    assert [(f.subject.name, f.object.name) for f in kb.facts()] == [("Ada Moreno", "York")]
