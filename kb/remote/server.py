"""One request to a SPARQL server, and all that can go wrong with it."""

import re
import time
from http.client import HTTPException, HTTPResponse, IncompleteRead
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

from SPARQLWrapper import JSON, POST, SPARQLWrapper

from framekb.kb.remote import credentials
from framekb.ontology.errors import FramekbError

MAX_ANSWER_BYTES, MAX_TIMEOUT = 2**30, 86_400

_SECRET = re.compile(r"@|[?&;](password|passwd|pwd|(access_)?token|api_?key)=", re.IGNORECASE)


class RefusedError(FramekbError):
    """The server answered, with an error."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Server:
    """A server's addresses. Each request has `timeout` seconds, and ends by `deadline`."""

    def __init__(self, url: str, update_url: str | None = None, *, timeout: float) -> None:
        if not 0 < timeout <= MAX_TIMEOUT:
            raise FramekbError(f"the time limit must be above 0 and at most {MAX_TIMEOUT} seconds")
        self._url, self._update_url = checked(url), checked(update_url or url)
        self._credentials = credentials.from_environment()
        self.name, self._timeout = _shown(url), timeout
        self.deadline = float("inf")

    def query(self, sparql: str, graph: str | None = None) -> bytes:
        """The answer to a SELECT or an ASK, as JSON. `graph` stands for the default graph."""
        client = _Client(self._url, "SELECT", self._credentials)
        if graph:
            client.addParameter("default-graph-uri", graph)
            client.addParameter("named-graph-uri", graph)
        return self._send(client, sparql)

    def update(self, sparql: str) -> None:
        self._send(_Client(self._update_url, "INSERT", self._credentials), sparql)

    def _send(self, client: "_Client", sparql: str) -> bytes:
        name = _shown(client.endpoint)
        deadline = min(self.deadline, time.monotonic() + self._timeout)
        client.setQuery(sparql)
        try:
            client.seconds = _left_until(deadline)
            try:
                response = client.query().response
            except HTTPError as refusal:
                with refusal:
                    raise self._refused(name, refusal, client.isSparqlUpdateRequest()) from None
            with response:
                return _whole_body(name, response, deadline)
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, TimeoutError):
                problem = f"did not answer within {self._timeout:g} s; raise that with --timeout"
            elif isinstance(cause, HTTPException | ConnectionResetError | BrokenPipeError):
                problem = "broke off before it had answered; check that it is running"
            else:
                words = self._credentials.hidden_in(str(cause))
                problem = f"cannot be reached ({words}); check the address, and that it is running"
            raise FramekbError(f"the server at {name} {problem}") from None

    def _refused(self, name: str, error: HTTPError, is_update: bool) -> RefusedError:
        headers = error.headers
        body = error.read(4000).decode(errors="replace") if error.fp else ""
        # Virtuoso goes on to quote the whole request.
        said = self._credentials.hidden_in(body).partition("SPARQL query:")[0]
        said = "" if "html" in headers.get("Content-Type", "") else " ".join(said.split())
        said = "".join(filter(str.isprintable, said))[:300]
        if 300 <= error.code < 400:
            target = self._credentials.hidden_in(_shown(headers.get("Location", "")))
            said = f"it redirects to {target!r}, and no redirect is followed; give that address"
        elif error.code in (401, 403):
            said = f"{credentials.REMEDY}, for an account that may do this"
            if headers.get("WWW-Authenticate", "").lower().startswith("digest"):
                said += f"; this server wants {credentials.SCHEME}=digest"
        elif is_update and error.code in (400, 404, 405, 415):
            said += " (if it takes updates at another address, give that with --update-url)"
        elif error.code in (404, 405):
            said = "give the address of its query service, which often ends in /sparql or /query"
        what = "an update" if is_update else "the query"
        message = f"the server at {name} refused {what} with status {error.code}: {said.strip()}"
        return RefusedError(message.removesuffix(": "), error.code)


def checked(url: str) -> str:
    """`url`, if it is a server's address. A wrong one is not quoted, since it may hold a secret."""
    if _SECRET.search(url):
        raise FramekbError(f"the server's address must hold no credentials; {credentials.REMEDY}")
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not re.fullmatch("[!-~]+", url):
        raise FramekbError(
            "the server's address must be like http://localhost:8890/sparql, with spaces and "
            "accents percent-encoded"
        )
    return url


def _shown(url: str) -> str:
    return re.sub(r"(?<=//).*@|[?#].*", "", url)


def _left_until(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _whole_body(name: str, response: HTTPResponse, deadline: float) -> bytes:
    headers = response.headers
    if response.status == 206 or headers["X-SQL-State"] == "S1TAT" or headers["X-SPARQL-Anytime"]:
        raise FramekbError(
            f"the server at {name} stopped at its own time limit, with only a part of the answer; "
            "narrow the query, or raise the server's limit"
        )
    body = bytearray()
    while chunk := response.read1(2**16):
        body += chunk
        _left_until(deadline)
        if len(body) > MAX_ANSWER_BYTES:
            raise FramekbError("the answer is over 1 GB; add a LIMIT")
    if response.length:
        raise IncompleteRead(b"")
    return bytes(body)


class _NoRedirects(request.HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class _Client(SPARQLWrapper):
    """SPARQLWrapper with an opener of its own.

    The process-wide one, which it would use and replace, takes credentials along on a redirect.
    """

    seconds: float

    def __init__(self, url: str, form: str, who: credentials.Credentials) -> None:
        self._form = form
        super().__init__(url, returnFormat=JSON, agent="framekb")
        self.setMethod(POST)
        self.setOnlyConneg(True)
        self._handlers: list[request.BaseHandler] = [_NoRedirects()]
        if who.token:
            self.addCustomHttpHeader("Authorization", f"Bearer {who.token}")
        elif who.user and who.is_digest:
            passwords = request.HTTPPasswordMgrWithDefaultRealm()
            passwords.add_password(None, url, who.user, who.password)
            self._handlers.append(request.HTTPDigestAuthHandler(passwords))
        elif who.user:
            self.setCredentials(who.user, who.password)

    def _parseQueryType(self, query: str) -> str:
        # SPARQLWrapper would take the first keyword that it sees, even inside a comment.
        return self._form

    def _query(self) -> tuple[HTTPResponse, str]:
        opener = request.build_opener(*self._handlers)
        return opener.open(self._createRequest(), timeout=self.seconds), self.returnFormat
