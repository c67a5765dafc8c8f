"""The graph's namespaces and terms. They are names, not addresses: nothing is served there."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

BASE = "https://framekb.example/"

PREFIXES = {
    "kb": f"{BASE}kb/",
    "id": f"{BASE}id/",
    "frame": f"{BASE}frame/",
    "role": f"{BASE}role/",
    "claimed": f"{BASE}claimed/",
    "dbo": "http://dbpedia.org/ontology/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "wd": "http://www.wikidata.org/entity/",
    "geonames": "https://sws.geonames.org/",
    "iso": "urn:iso:std:iso:3166:-2:",
    "authority": f"{BASE}authority/",
    "schema": "https://schema.org/",
    "prov": "http://www.w3.org/ns/prov#",
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
    "premon": "http://premon.fbk.eu/resource/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

ONTOLOGY_PREFIXES = PREFIXES | {
    "fn": f"{BASE}framenet/",
    "element": f"{BASE}element/",
    "unit": f"{BASE}unit/",
    "semtype": f"{BASE}semtype/",
    "moment": f"{BASE}moment/",
    "owlready": "http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl#",
}
"""With those that only the OWL ontology uses."""

ENTITY_CLASSES = {
    "PER": "schema:Person",
    "ORG": "schema:Organization",
    "LOC": "schema:Place",
    "PRIZE": "kb:Prize",
    "POST": "kb:Post",
}

END_CLASSES = ENTITY_CLASSES | {"DATE": "kb:Period"}


class Class(Struct, frozen=True, forbid_unknown_fields=True):
    comment: str
    parent: str = ""


class Property(Struct, frozen=True, forbid_unknown_fields=True):
    comment: str
    domain: str = ""
    range: str = ""
    single: bool = False
    claimed: bool = False
    """Whether claims have a twin of it in `claimed:`."""


class FrameLink(Struct, frozen=True, forbid_unknown_fields=True):
    """How one of FrameNet's frame relations is written."""

    frames: str
    elements: str
    down: str
    up: str
    """What the super-frame does to the sub-frame, and the reverse, in words."""


class Vocabulary(Struct, frozen=True, forbid_unknown_fields=True):
    """What vocabulary.toml declares, by prefixed name."""

    classes: dict[str, Class]
    disjoint: tuple[tuple[str, ...], ...]
    asymmetric: frozenset[str]
    individuals: dict[str, tuple[str, ...]]
    """By class."""
    objects: dict[str, Property]
    data: dict[str, Property]
    annotations: dict[str, Property]
    frame_relations: dict[str, FrameLink]

    @property
    def properties(self) -> dict[str, Property]:
        return self.objects | self.data | self.annotations

    @property
    def reserved(self) -> frozenset[str]:
        """Properties of `kb:` that a user's relation, named there too, would collide with."""
        return frozenset(n.removeprefix("kb:") for n in self.properties if n.startswith("kb:"))


@cache
def vocabulary() -> Vocabulary:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=Vocabulary)
