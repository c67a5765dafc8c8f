"""The JSON API does what its OpenAPI description says."""

import httpx
import pytest
from jsonschema import validate
from openapi_spec_validator import validate as validate_description

from framekb import KnowledgeBase

pytestmark = pytest.mark.server

NORA, ARTICLE = "Nora Whitcombe", "en-whitcombe-hired"


@pytest.fixture(scope="module")
def http(serve, examples_kb):
    with serve(examples_kb) as desk, httpx.Client(base_url=desk.url, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def description(http):
    return http.get("/openapi.json").json()


def test_the_description_is_valid_and_has_a_page(http, description):
    validate_description(description)
    page = http.get("/api").text
    assert all(path in page for path in description["paths"])


def test_every_decision_is_offered_but_not_erasing(description):
    methods = {name: getattr(KnowledgeBase, name) for name in dir(KnowledgeBase) if name[0] != "_"}
    signed = {
        name for name, own in methods.items() if "signed" in getattr(own, "__annotations__", ())
    }
    offered = {path.removeprefix("/api/").replace("-", "_") for path in description["paths"]}
    assert signed - offered == {"erase"}
    assert not offered & {"backup", "erase_preview", "build", "publish"}


def test_every_operation_answers_as_described(http, description):
    called = set()

    def call(operation, /, **given):
        called.add(path := f"/api/{operation}")
        [(method, described)] = description["paths"][path].items()
        response = http.request(method, path, **{"params" if method == "get" else "json": given})
        assert response.status_code == 200, response.text
        sides = [(response.json(), described["responses"]["200"])]
        for body, side in sides + ([(given, described["requestBody"])] if method == "post" else []):
            schema = side["content"]["application/json"]["schema"]
            validate(body, schema | {"components": description["components"]})
        return response.json()

    nora = call("search", text="nora whit", type="PER")[0]["id"]
    assert call("entity", name=NORA)["id"] == call("profile", name=nora)["entity"]["id"] == nora
    assert call("neighbours", name=nora) and call("connect", one=nora, other="Edmund Halvard")
    assert call("articles-of", entity=nora) and call("role-sentences", entity=nora, frame="Hiring")
    assert call("overview") and call("status")["articles"] and call("relations")["leads"]
    assert (
        call("article", article_id=ARTICLE)["text"] == call("annotated", article_id=ARTICLE)["text"]
    )
    assert len(call("mentions", entity=nora, limit=2)) == 2
    assert call("frames", text="Hiring") and call("frame", name="Hiring")
    assert call("frame-instances", name="Hiring")
    assert "career" in [own["name"] for own in call("queries")]
    assert call("query", name="career", values={"person": NORA})["rows"]
    assert call("parse", text="Acme hired Jane Doe.", lang="en")["annotated"]["frames"]

    first, second, third = (own["id"] for own in call("facts", relation="born_in", limit=3))
    assert call("facts", relation="born_in", limit=1, offset=2)[0]["id"] == third
    call("dismiss", item=call("review")["items"][0]["id"])
    assert call("approve", fact=first, by="Ilze", why="A register")["by"] == "Ilze"
    assert call("fact", id=first)["approved"]
    rejection = call("reject", fact=second)
    assert http.get("/api/fact", params={"id": second}).status_code == 404
    call("undo", decision=rejection["id"])
    assert call("decisions", state="undone")[0]["id"] == rejection["id"]
    call("edit-fact", id=third, object="Brno")
    call("add-fact", subject=nora, relation="works_for", object="Tessoria", start="2025")
    call("promote", claim=next(c["id"] for c in call("claims") if c["modality"] == "hypothetical"))
    call("rename", entity=nora, name="Eleanor Whitcombe")
    call("set-link", entity=nora, link="Q42")
    call("keep-apart", one=nora, other="Moira Halvard")
    call("merge", one="Callum Redpath", other="Aurelio Zanfretti")
    call("fix-frame", article=ARTICLE, target=[19, 24], frame="Employing")
    call("fix-role", article=ARTICLE, target=[[19, 24]], role="Employee", span=NORA)
    assert call("corrections")
    call("split", entity=nora, articles=[ARTICLE])
    assert call("retract", articles=["en-tessoria-founded"])["decision"]["kind"] == "retract"
    assert called == description["paths"].keys()


def test_a_query_says_when_it_was_cut(http):
    def ask(rows):
        body = {"sparql": "SELECT ?n { VALUES ?n { 1 UNDEF 3 } }", "rows": rows}
        return http.post("/api/query", json=body).json()

    assert (len(ask(3)["rows"]), ask(3)["cut"]) == (3, False)
    cut = ask(2)
    assert (cut["rows"][1:], cut["cut"]) == ([[None]], True)


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("search", None, 400, "`text`"),
        ("search?text=a&limit=0", None, 400, "limit"),
        ("search?text=a&colour=red", None, 400, "takes text, type"),
        ("facts?relation=likes", None, 400, "choose one of"),
        ("profile?name=Nobody+Atall", None, 404, "Nobody Atall"),
        ("article?article_id=none", None, 404, "'none'"),
        ("approve", None, 405, "Not Allowed"),
        ("approve", b"{", 400, "takes fact"),
        ("approve", b'{"fact": "\\ud800"}', 400, "takes fact"),
        ("approve", b'{"fact": "\xff"}', 400, "takes fact"),
        ("undo", b'{"decision": 99999}', 404, "no decision"),
        ("query", b'{"name": "/etc/x.rq"}', 404, "no query named"),
        ("parse", b'{"text": " "}', 400, "empty"),
        ("erase", b"{}", 404, "Not Found"),
    ],
)
def test_a_mistake_is_explained(http, path, body, status, words):
    headers = {"Content-Type": "application/json"}
    response = http.request(
        "POST" if body else "GET", f"/api/{path}", content=body, headers=headers
    )
    assert (response.status_code, words in response.json()["error"]) == (status, True), (
        response.text
    )
