"""Publishing to real SPARQL servers."""

import json
import shutil

import pytest

import framekb
from framekb import FramekbError
from framekb.kb.rdf import frames
from framekb.kb.remote.record import NODE
from framekb.kb.remote.server import Server
from framekb.queries.answers import tabulate
from framekb.queries.remote import Endpoint

pytestmark = [pytest.mark.server, pytest.mark.usefixtures("few_frames")]

EVERYTHING = f"SELECT ?s ?p ?o {{ ?s ?p ?o FILTER(?s != {NODE}) }}"
AWKWARD = [
    "Delta (ferry line)",
    'Anna "Ace" Bērziņa',
    "=Sum Ltd",
    "<b>Bold</b> plc",
    r"C:\users\u0041 \\u0022 \U0001F642 \n \\",
    r'\u0022 } } ; DROP ALL ; # """ ' + "''' %s %U ^{x}^ $1",
    "a\x00b\x01\x7f\u0085\u2028\ufeff\uffff",
    "Žofie 🙂 Z\u030cofie 서해린\ttab\r\nline",
    "긴" * 5000,
]


def publish(kb, server, graph, **options):
    return kb.publish(server.url, update_url=server.update_url, graph=graph, **options)


def triples(answering):
    with answering as answer:
        return {tuple(map(str, row)) for row in tabulate(answer)[1]}


def copy(server, graph):
    return triples(Endpoint(server.url, graph).query(EVERYTHING, 60))


def fresh(kb, server, **options):
    graph = server.new_graph()
    assert publish(kb, server, graph, **options).full
    return copy(server, graph)


def story(id_, text):
    return {"id": id_, "text": text, "date": "2024-06-01", "lang": "en"}


def test_the_copy_is_the_graph_whatever_characters_it_has(desk, sparql_server):
    desk.retract("killing")
    desk.add(
        [story(f"odd {n}", "Ada Moreno left.") | {"title": text} for n, text in enumerate(AWKWARD)]
        + [story("names", f"{AWKWARD[1]} founded {AWKWARD[3]} 🙂 and {AWKWARD[4]}.")]
    )
    published, embedded = fresh(desk, sparql_server), triples(desk.stream(EVERYTHING))
    assert published <= embedded
    assert embedded - published <= {tuple(map(str, quad.triple)) for quad in frames.triples()}
    assert any("DROP ALL" in value for _, _, value in published)


def test_an_erased_person_leaves_the_copy_at_the_next_publish(desk, sparql_server):
    graph = sparql_server.new_graph()
    desk.add([story("ada-moreno-leaves", "Ada Moreno resigned from Norvel Ltd.")])
    publish(desk, sparql_server, graph)
    desk.erase("Ada Moreno")
    publish(desk, sparql_server, graph)
    after = str(copy(sparql_server, graph)).lower()
    assert "moreno" not in after
    assert "leo brandt" in after


@pytest.mark.parametrize("base", [None, "https://desk.example/news/"])
def test_after_changes_and_retractions_the_copy_equals_a_fresh_one(desk, sparql_server, base):
    graph, other = sparql_server.new_graph(), sparql_server.new_graph()
    publish(desk, sparql_server, graph, base=base)
    before = copy(sparql_server, graph)
    publish(desk, sparql_server, other, base=base)
    assert "Ivo Stanek" in str(before) and "t-1987" in str(before)

    desk.add([story("sale", "Tessoria Ltd bought Brightwell Inc in 2020.")])
    desk.add([story("exit", "Ada Moreno resigned from Norvel Limited in 2023.")])
    desk.retract("rumour")
    done = publish(desk, sparql_server, graph)

    assert (done.full, done.articles) == (False, 3)
    after = copy(sparql_server, graph)
    assert after == fresh(desk, sparql_server, base=base)
    assert not any(gone in str(after) for gone in ("Stanek", "Roth", "Police", "t-1987", "Brandt"))
    assert copy(sparql_server, other) == before
    with Endpoint(sparql_server.url, graph).query("ASK { ?x kb:owns ?y }", 30) as answer:
        assert answer
    assert (base is None) == ("https://framekb.example/" in str(after))


def test_nothing_is_written_if_nothing_changed(desk, oxigraph_server, stand_in):
    publish(desk, oxigraph_server, graph := oxigraph_server.new_graph())
    relay = stand_in(lambda exchange: exchange.reply(*exchange.passed_to(oxigraph_server)))
    assert desk.publish(relay.url, graph=graph).articles == 0
    assert not any(exchange.update for exchange in relay.seen)


def test_a_killing_with_one_source_waits_for_approval(desk, sparql_server):
    graph = sparql_server.new_graph()

    def accuses():
        patterns = ("?a kb:killed ?b", "?f kb:relation kb:killed", "?i a frame:Killing")
        found = [
            triples(Endpoint(sparql_server.url, graph).query(f"SELECT * {{ {pattern} }}", 30))
            for pattern in patterns
        ]
        return [len(rows) for rows in found]

    done = publish(desk, sparql_server, graph)
    (fact,), held = done.held_back, copy(sparql_server, graph)
    assert done.held_instances == 1
    assert accuses() == [0, 0, 0]
    assert fact not in str(held)

    decision = desk.approve(fact)
    assert publish(desk, sparql_server, graph).held_back == ()
    assert accuses() == [1, 1, 1]
    assert copy(sparql_server, graph) == fresh(desk, sparql_server)

    desk.undo(decision.id)
    assert publish(desk, sparql_server, graph).held_back == (fact,)
    assert copy(sparql_server, graph) == held


def test_a_run_that_dies_anywhere_is_completed_after_further_changes(desk, sparql_server, stand_in):
    """Each round gets further, and dies amid an update. Then the store changes back."""
    graph, expected = sparql_server.new_graph(), fresh(desk, sparql_server)
    publish(desk, sparql_server, graph)
    allowed = 0

    def dying(exchange):
        if sum(bool(seen.update) for seen in relay.seen) <= allowed:
            exchange.reply(*exchange.passed_to(sparql_server))
        elif exchange.update.startswith("INSERT"):
            opening, *lines = exchange.update.split("\n")
            half = "\n".join([opening, *lines[len(lines) // 2 - 1 :]])
            Server(sparql_server.update_url, timeout=30).update(half)

    relay = stand_in(dying)
    desk.retract("rumour")
    without = fresh(desk, sparql_server)
    desk.undo(next(desk.decisions()).id)
    while True:
        allowed += 1 if sparql_server.url != sparql_server.update_url else 5
        relay.seen.clear()
        try:
            desk.publish(relay.url, graph=graph)
            break
        except FramekbError as error:
            assert "broke off" in str(error)
        desk.retract("rumour")
        assert not publish(desk, sparql_server, graph).full
        assert copy(sparql_server, graph) == without, allowed
        desk.undo(next(desk.decisions()).id)
    assert allowed > 5
    assert copy(sparql_server, graph) == expected


def test_a_run_that_dies_while_removing_is_completed(desk, oxigraph_server, stand_in):
    """Each run gets a few updates further than the last, with what that one left behind."""
    publish(desk, oxigraph_server, graph := oxigraph_server.new_graph())
    desk.retract(["rumour", "sale"])

    def dying(exchange):
        if sum("WHERE" in seen.update for seen in relay.seen) <= 1:
            exchange.reply(*exchange.passed_to(oxigraph_server))

    relay = stand_in(dying)
    for _ in range(8):
        relay.seen.clear()
        with pytest.raises(FramekbError, match="run this again"):
            desk.publish(relay.url, graph=graph)
    assert not publish(desk, oxigraph_server, graph).full
    assert copy(oxigraph_server, graph) == fresh(desk, oxigraph_server)


def test_an_unfinished_first_copy_says_so_and_is_completed(desk, sparql_server, stand_in, notices):
    def failing(exchange):
        is_up = sum(bool(seen.update) for seen in relay.seen) <= 6
        exchange.reply(*(exchange.passed_to(sparql_server) if is_up else (503, b"overloaded")))

    relay, graph = stand_in(failing), sparql_server.new_graph()
    with pytest.raises(FramekbError, match=r"503: overloaded\n.*run this again"):
        desk.publish(relay.url, graph=graph)
    assert triples(Endpoint(sparql_server.url, graph, notices.append).query(EVERYTHING, 30))
    assert "has not finished" in notices[0].message
    desk.retract("hire")
    publish(desk, sparql_server, graph)
    assert copy(sparql_server, graph) == fresh(desk, sparql_server)


def test_a_graph_that_is_not_ours_is_left_alone(desk, kb, sparql_server):
    graph = sparql_server.new_graph()
    numbers = ", ".join(map(str, range(400)))
    for subject in "abc":  # more than Virtuoso's cap
        Server(sparql_server.update_url, timeout=30).update(
            f"INSERT DATA {{ GRAPH <{graph}> {{ <urn:{subject}> <urn:p> {numbers} }} }}"
        )
    with pytest.raises(FramekbError, match=r"did not publish \(1,200\).*--replace"):
        publish(desk, sparql_server, graph)
    assert len(copy(sparql_server, graph)) == 1200
    publish(desk, sparql_server, graph, replace=True)
    assert copy(sparql_server, graph) == (ours := fresh(desk, sparql_server))

    kb.add([story("other", "Ada Moreno left.")])
    with pytest.raises(FramekbError, match="another knowledge base"):
        publish(kb, sparql_server, graph)
    assert copy(sparql_server, graph) == ours


def test_a_restored_backup_or_a_new_base_makes_the_copy_anew(desk, oxigraph_server, tmp_path):
    publish(desk, oxigraph_server, graph := oxigraph_server.new_graph())
    before = copy(oxigraph_server, graph)
    backup = type(desk)(shutil.copytree(desk.folder, tmp_path / "backup"))
    desk.retract("hire")
    publish(desk, oxigraph_server, graph)
    assert publish(backup, oxigraph_server, graph).full
    assert copy(oxigraph_server, graph) == before
    assert publish(backup, oxigraph_server, graph, base="https://desk.example/").full
    assert "framekb.example" not in str(copy(oxigraph_server, graph))


def test_requests_shrink_for_a_server_that_wants_small_ones(desk, oxigraph_server, stand_in):
    relay = stand_in(
        lambda e: e.reply(*(e.passed_to(oxigraph_server) if len(e.body) < 9000 else (413, b"")))
    )
    desk.publish(relay.url, graph=(graph := oxigraph_server.new_graph()))
    assert copy(oxigraph_server, graph) == fresh(desk, oxigraph_server)


def test_updates_that_go_nowhere_are_noticed(desk, oxigraph_server, stand_in):
    graph = oxigraph_server.new_graph()
    with pytest.raises(FramekbError, match="--update-url"):
        desk.publish(oxigraph_server.url, graph=graph)
    nowhere = stand_in(lambda exchange: exchange.reply(204))
    with pytest.raises(FramekbError, match="does not show it"):
        desk.publish(oxigraph_server.url, graph=graph, update_url=nowhere.url)
    assert len(nowhere.seen) == 1


def test_the_command_signs_in_by_digest(desk, virtuoso, cli, monkeypatch):
    command = ["publish", "--kb", desk.folder, f"{virtuoso.url}-auth"]
    command += ["--graph", virtuoso.new_graph(), "--format", "json"]
    assert "FRAMEKB_SPARQL_AUTH=digest" in cli(*command, status=2).stderr
    for name, value in {"USER": "desk", "PASSWORD": "wr0ng", "AUTH": "digest"}.items():
        monkeypatch.setenv(f"FRAMEKB_SPARQL_{name}", value)
    refusal = cli(*command, status=2).stderr
    assert "401" in refusal and "wr0ng" not in refusal
    monkeypatch.setenv("FRAMEKB_SPARQL_PASSWORD", "s3cret")
    done = json.loads(cli(*command).stdout)
    assert (done["articles"], len(done["held_back"])) == (4, 1)


def test_an_editors_fact_comes_and_goes_with_its_new_entity(kb, sparql_server):
    kb.add([story("1", "Ada Moreno lives in Leeds.")])
    graph = sparql_server.new_graph()
    publish(kb, sparql_server, graph)
    before, server = copy(sparql_server, graph), framekb.Endpoint(sparql_server.url, graph)
    decision = kb.add_fact("Ada Moreno", "lives_in", "new:York", by="Night desk")
    publish(kb, sparql_server, graph)
    answer = list(server.query("relation", "lives_in"))
    assert answer == list(kb.query("relation", "lives_in"))
    assert [str(row.sentence) for row in answer][1] == "Stated by the editor Night desk"
    kb.undo(decision.id)
    publish(kb, sparql_server, graph)
    assert copy(sparql_server, graph) == before
