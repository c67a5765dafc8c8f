"""Asking Wikidata's query service about names, as Wikimedia asks to be asked.

That is: one request at a time, a User-Agent with a contact, and no request before Retry-After.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from http.client import HTTPException
from importlib.metadata import version
from urllib.error import HTTPError

import msgspec
from pyoxigraph import Literal
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from framekb.ontology import authority
from framekb.ontology.authority import Record
from framekb.ontology.errors import FramekbError

ENDPOINT = "https://query.wikidata.org/sparql"
NAMES_A_REQUEST = 40
TRIES, PAUSE, LONGEST_PAUSE = 4, 60, 600
TIMEOUT = 70
"""Seconds: the service stops a query after 60."""
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)

_QUERY = """\
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX schema: <http://schema.org/>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX wikibase: <http://wikiba.se/ontology#>
SELECT DISTINCT ?item ?name ?label ?description ?popularity ?human ?born ?property WHERE {{
  VALUES ?name {{ {names} }}
  ?item rdfs:label|skos:altLabel ?name ; wikibase:sitelinks ?popularity .
  BIND (EXISTS {{ ?item wdt:P31 wd:{human} }} AS ?human)
  OPTIONAL {{ ?item rdfs:label ?label FILTER (lang(?label) = "en") }}
  OPTIONAL {{ ?item schema:description ?description FILTER (lang(?description) = "en") }}
  OPTIONAL {{ ?item wdt:P569 ?born }}
  OPTIONAL {{ ?item ?property [] FILTER (?property IN ({properties})) }}
}}"""


class _Cell(msgspec.Struct):
    value: str = ""


class _Row(msgspec.Struct):
    item: _Cell
    name: _Cell
    popularity: _Cell
    label: _Cell = msgspec.field(default_factory=_Cell)
    description: _Cell = msgspec.field(default_factory=_Cell)
    human: _Cell = msgspec.field(default_factory=_Cell)
    born: _Cell = msgspec.field(default_factory=_Cell)
    property: _Cell = msgspec.field(default_factory=_Cell)


class _Results(msgspec.Struct):
    bindings: list[_Row]


class _Answer(msgspec.Struct):
    results: _Results


class Wikidata:
    def __init__(self, endpoint: str, contact: str) -> None:
        if not endpoint.startswith(("http://", "https://")):
            raise FramekbError(
                f"the endpoint cannot be {endpoint!r}; give an http or https address"
            )
        if not (contact.strip() and contact.isascii() and contact.isprintable()):
            raise FramekbError(
                "Wikimedia asks programs to say who runs them; give your e-mail or web address, "
                "in ASCII, with --contact (it is remembered)"
            )
        self._endpoint = endpoint
        self._agent = f"framekb/{version('framekb')} ({contact}) SPARQLWrapper"

    def records(self, names: Sequence[str]) -> list[Record]:
        """The people, organisations and places that bear any of `names`, in one request."""
        literals = (Literal(n, language=a) for n in names for a in authority.LABEL_LANGUAGES)
        properties = (*sum(authority.TYPICAL.values(), ()), authority.COORDINATES)
        query = _QUERY.format(
            names=" ".join(map(str, literals)),
            human=authority.HUMAN,
            properties=", ".join(f"wdt:{property_}" for property_ in properties),
        )
        try:
            answer = msgspec.json.decode(self._ask(query), type=_Answer)
            return list(_records(answer.results.bindings))
        except (
            OSError,
            HTTPException,
            SPARQLWrapperException,
            ValueError,
            msgspec.DecodeError,
        ) as error:
            raise FramekbError(
                f"{self._endpoint} gave no usable answer ({str(error).strip():.200}); "
                "earlier answers are kept, so run this again later"
            ) from error

    def _ask(self, query: str) -> bytes:
        service = SPARQLWrapper(self._endpoint, agent=self._agent, returnFormat=JSON)
        service.setMethod(POST)
        service.setTimeout(TIMEOUT)
        service.setQuery(query)
        tries = TRIES
        while True:
            try:
                with service.query().response as response:
                    return bytes(response.read())
            except HTTPError as error:
                asked, tries = error.headers.get("Retry-After", ""), tries - 1
                pause = int(asked) if asked.isdecimal() else PAUSE
                is_busy = error.code in _BUSY
                # A date in place of seconds may be any time off, so it is not guessed at.
                if not (is_busy and tries) or pause > LONGEST_PAUSE or asked[:1].isalpha():
                    raise
                time.sleep(pause)


def _records(rows: list[_Row]) -> Iterator[Record]:
    items = defaultdict(list)
    for row in rows:
        items[row.item.value.rpartition("/")[2]].append(row)
    for id_, own in items.items():
        first, properties = own[0], {row.property.value.rpartition("/")[2] for row in own}
        if type_ := authority.wikidata_type(first.human.value == "true", properties):
            yield Record(
                id=id_,
                name=first.label.value or first.name.value,
                aliases=tuple(sorted({row.name.value for row in own})),
                type=type_,
                description=first.description.value,
                popularity=float(first.popularity.value),
                born=first.born.value[:4] if first.born.value[:4].isdecimal() else "",
            )
