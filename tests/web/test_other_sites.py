"""Another site's page, in a real browser, can neither read the desk nor write to it."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

pytestmark = pytest.mark.server

ATTEMPTS = """async ([desk, body]) => {
  const outcome = (path, options) =>
    fetch(desk + path, options).then(() => "answered", () => "refused");
  const headers = { "Content-Type": "application/json" };
  return Promise.all([
    outcome("/api/search?text=nora"),
    outcome("/sparql?query=ASK{}", { mode: "no-cors" }),
    outcome("/api/reject", { method: "POST", body, headers }),
    outcome("/api/reject", { method: "POST", body, mode: "no-cors" }),
  ]);
}"""


@pytest.fixture
def other_site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_it_gets_nothing_and_its_link_runs_no_query_unasked(browser, desk, other_site):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(other_site)
        body = json.dumps({"fact": next(desk.kb.facts()).id})
        assert tab.evaluate(ATTEMPTS, [desk.url, body]) == ["refused"] * 4
        assert not list(desk.kb.decisions())
        with tab.expect_navigation() as link:
            tab.evaluate("address => { location = address }", f"{desk.url}/query?name=founders")
        assert link.value.status == 403
        tab.get_by_role("link", name="Go on").click()
        tab.get_by_role("cell", name="Tessoria").first.wait_for()
