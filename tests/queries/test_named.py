"""The named queries give the right rows, here and on servers."""

import json
from datetime import date

import pytest

from framekb import Endpoint, FramekbError, KnowledgeBase, library

STORIES = {
    "2012-05-02": "Oskar Lindqvist led Norvel Shipping from 2005 to 2011. Ada Moreno married Leo"
    " Brandt in 1999. Ada Moreno was born in Hull in 1970.",
    "2014-03-10": "Petra Holm, the chief executive of Norvel Shipping, said that orders doubled.",
    "2016-08-01": "Petra Holm is the chief executive of Norvel Shipping. Corvane Group owns Norvel"
    " Shipping. Tom Reed, the chairman of Corvane Group, thanked her.",
    "2017-02-03": "Tom Reed died in Leeds on 1 February 2017. Ivo Marsh died in 2016.",
    "2021-06-15": "Ada Moreno has led Norvel Shipping since 2018. Ada Moreno divorced Leo Brandt"
    " in 2020. Mia Moreno is the daughter of Ada Moreno.",
    "2022-01-20": "Corvane Group denied that it owns Norvel Shipping. Bolt Inc may buy Norvel"
    " Shipping. Bolt Inc did not hire Ada Moreno.",
    str(date.today()): "Bolt Inc hired Eva Strand. Eva Strand won the Turing Award.",
}
AWKWARD = [
    'Anna "Ace" Bērziņa',
    "} DROP ALL #",
    '\\u0022 \\\\u0022 \\U00000022 """',
    "two\nlines\r\n\t",
    "it's $text <a> \\",
    "SERVICE <urn:a> {} 🙂",
]
ECHO = "# @param text text\nSELECT ($text AS ?echo) ('$text' AS ?own) {} # $text"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    built = KnowledgeBase(tmp_path_factory.mktemp("desk") / "kb")
    built.add([{"id": day, "date": day, "text": text} for day, text in STORIES.items()], lang="en")
    return built


def cells(result, columns):
    return [tuple(str(row[name] or "") for name in columns.split()) for row in result]


@pytest.mark.parametrize(
    ("organisation", "year", "leaders"),
    [
        ("Norvel Shipping", 2004, []),
        ("Norvel Shipping", 2008, [("Oskar Lindqvist", "dated")]),
        ("Norvel Shipping", 2015, [("Petra Holm", "reported")]),
        ("Norvel Shipping", 2018, [("Ada Moreno", "dated"), ("Petra Holm", "perhaps")]),
        ("Corvane Group", 2016, [("Tom Reed", "reported")]),
        ("Corvane Group", 2018, []),
    ],
)
def test_who_led_lists_nobody_whom_the_dates_rule_out(desk, organisation, year, leaders):
    assert cells(desk.query("who-led", organisation, year=year), "leader basis") == leaders


def test_claims_are_kept_apart_from_facts(desk):
    assert cells(desk.query("owners", "Norvel Shipping"), "owner sources sentence article") == [
        ("Corvane Group", "1", "Corvane Group owns Norvel Shipping.", "2016-08-01")
    ]
    assert not desk.query("holdings", "Bolt Inc")
    assert cells(desk.query("career", person="Ada Moreno"), "object start") == [
        ("Norvel Shipping", "2018")
    ]
    assert cells(desk.query("claims-about", "Norvel Shipping"), "stance subject") == [
        ("hypothetical", "Bolt Inc"),
        ("denied", "Corvane Group"),
    ]
    assert cells(desk.query("disputed"), "subject object denied") == [
        ("Corvane Group", "Norvel Shipping", "2022-01-20")
    ]
    assert cells(desk.query("denials", 2022), "according_to") == [("Corvane Group",)]


def test_family_says_which_way_a_tie_runs_and_whether_it_ended(desk):
    assert cells(desk.query("family", "Ada Moreno"), "tie relative") == [
        ("former spouse", "Leo Brandt"),
        ("child", "Mia Moreno"),
    ]
    assert cells(desk.query("family", "Mia Moreno"), "tie") == [("parent",)]


def test_a_period_includes_its_end_and_admits_a_vague_date(desk):
    assert cells(desk.query("deaths", "2016-06", "2017-02"), "person in_period place") == [
        ("Ivo Marsh", "perhaps", ""),
        ("Tom Reed", "yes", "Leeds"),
    ]
    assert not desk.query("deaths", since=date(2017, 2, 2))
    assert set(cells(desk.query("new"), "subject")) == {("Eva Strand",)}


def test_a_fact_has_one_row_however_many_sentences_state_it(desk):
    staff = cells(desk.query("staff", "Norvel Shipping"), "person relation sources")
    assert [row for row in staff if row[:2] == ("Petra Holm", "leads")] == [
        ("Petra Holm", "leads", "2")
    ]


def test_a_much_reported_entity_is_read_from_its_latest_articles(desk):
    notices = []
    asked = KnowledgeBase(desk.folder, notices.append)
    everything = cells(asked.query("coverage", "Norvel Shipping"), "article")
    assert (len(everything), notices) == (5, [])
    assert cells(asked.query("coverage", "Norvel Shipping", latest=2), "article") == everything[:2]
    assert "latest 2 articles" in str(notices.pop())
    assert ("Petra Holm",) in cells(asked.query("named-with", "Norvel Shipping"), "name")
    assert ("Petra Holm",) not in cells(
        asked.query("named-with", "Norvel Shipping", latest=2), "name"
    )


def test_an_entity_with_many_facts_gives_the_best_sourced(desk):
    notices = []
    asked = KnowledgeBase(desk.folder, notices.append)
    sources = [int(row.sources) for row in asked.query("facts-about", "Norvel Shipping")]
    assert max(sources) > min(sources) and not notices
    [best] = asked.query("facts-about", "Norvel Shipping", best=1)
    assert int(best.sources) == max(sources)
    assert "best 1 facts" in str(notices.pop())


def test_an_inherited_role_is_found_under_its_ancestors_name(desk):
    agents = cells(desk.query("instances", "Intentionally_act", "Agent"), "word own_role value")
    assert [row for row in agents if "hire" in row[0]] == [("hired", "Employer", "Bolt Inc")]
    assert cells(desk.query("word-frames", "hire"), "frame asserted claimed") == [
        ("Hiring", "1", "1")
    ]


@pytest.mark.parametrize("name", sorted(library().keys() - {"disputed"}))
def test_each_query_is_documented_and_its_example_finds_something(examples_kb, root, name):
    query = library()[name]
    assert f"`{name}" in (root / "docs" / "queries.md").read_text("utf-8")
    assert query.summary
    assert examples_kb.query(name, **query.example)


def test_an_entity_is_named_by_any_form_of_its_id(desk):
    [[iri]] = desk.query('SELECT ?p { ?p a schema:Person ; rdfs:label "Ada Moreno" }')
    own = iri.rpartition("/")[2]
    texts = {desk.sparql("career", given) for given in ("ada moreno", iri, own, f"id:{own}")}
    assert len(texts) == 1


@pytest.mark.parametrize("text", AWKWARD)
def test_a_value_stays_text(desk, text):
    assert cells(desk.query(ECHO, text), "echo own") == [(text, "$text")]


def test_a_value_stays_text_for_a_parser_that_expands_escapes_first(desk):
    assert cells(desk.graph().query(desk.sparql(ECHO, AWKWARD[2])), "echo") == [(AWKWARD[2],)]


@pytest.mark.parametrize(
    ("arguments", "named", "message"),
    [
        (["carreer"], {}, "did you mean career"),
        (["career"], {}, "person is missing; the usage is: career PERSON"),
        (["career", "Ada", "Moreno"], {}, "no parameter for 'Moreno'"),
        (["career"], {"who": "Ada"}, "no parameter 'who'"),
        (["career", "Moreno"], {}, "(?s)person: .* several.*Ada Moreno"),
        (["who-led", "Norvel Shipping", "2015 }"], {}, "year: .* not a year"),
        (["deaths", "2021-02-30"], {}, "since: .* not a date"),
        (["instances", "hireing"], {}, "Did you mean Hiring"),
        (["relation", "likes"], {}, "choose one of"),
        (["coverage", "Ada Moreno", 0], {}, "latest: .* give 1 or more"),
        (["# @param n articles\nASK { VALUES ?a { $n } }"], {}, "declare an entity before it"),
        (["winners", "\udc80"], {}, "not UTF-8"),
        (["\n# @param a colour\nASK { $a ?p ?o }"], {}, "line 2: there is no type 'colour'"),
        (["# @param a text\nASK { ?a ?p '$a' }"], {}, r"never uses \$a"),
        (["# @param timeout integer\nASK { ?s ?p $timeout }"], {}, "is taken"),
    ],
)
def test_a_mistake_is_explained(desk, arguments, named, message):
    with pytest.raises(FramekbError, match=message):
        desk.query(*arguments, **named)


def test_users_own_queries_are_listed_and_take_parameters(cli, desk, tmp_path):
    (tmp_path / "born.rq").write_text(
        '\ufeff# Who was born somewhere.\r\n# @param place entity = "Hull" -- A town\r\n'
        "SELECT ?name { ?who kb:born_in $place; rdfs:label ?name }"
    )
    listed = json.loads(cli("query", "--queries", tmp_path, "--format", "json").stdout)
    assert {"born", "career"} <= {query["name"] for query in listed}
    assert "place (entity): A town" in cli("query", "--list", tmp_path / "born.rq").stdout
    asked = cli("query", "--kb", desk.folder, "--queries", tmp_path, "born", "place=Leeds")
    assert "Ada Moreno" not in asked.stdout
    assert cells(desk.query(tmp_path / "born.rq"), "name") == [("Ada Moreno",)]


@pytest.mark.server
def test_a_server_gives_the_same_rows_under_its_own_base(cli, desk, sparql_server):
    graph, base = sparql_server.new_graph(), "https://desk.example/news/"
    desk.publish(sparql_server.url, graph=graph, base=base, update_url=sparql_server.update_url)
    server = Endpoint(sparql_server.url, graph)
    asked = [
        *(("who-led", "Norvel Shipping", year) for year in (2004, 2008, 2015, 2018)),
        ("who-led", "Corvane Group", 2018),
        ("family", "ada moreno"),
        ("said", "Petra Holm"),
        ("events", "Norvel Shipping"),
        ("staff", "Norvel Shipping"),
        ("claims-about", "Norvel Shipping"),
        ("instances", "Event"),
        ("relation", "leads"),
        *((name,) for name in ("disputed", "deaths", "moves", "new", "winners")),
        *((ECHO, text) for text in AWKWARD),
    ]
    for arguments in asked:
        assert list(server.query(*arguments)) == list(desk.query(*arguments)), arguments
    notices = []
    latest = Endpoint(sparql_server.url, graph, report=notices.append).query(
        "coverage", "Norvel Shipping", 2
    )
    assert (cells(latest, "article"), len(notices)) == ([("2022-01-20",), ("2021-06-15",)], 1)
    with pytest.warns(match="best 3 facts"):
        best = [list(own.query("facts-about", "Norvel Shipping", 3)) for own in (server, desk)]
    assert best[0] == best[1]
    options = "--endpoint", sparql_server.url, "--graph", graph, "--base", base
    assert "Leo Brandt" in cli("query", *options, "family", "Ada Moreno").stdout
    assert "no entity there" in cli("query", *options, "family", "Nobody", status=2).stderr
