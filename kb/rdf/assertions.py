"""The triples of a fact or a claim. Those of its evidence come and go with their article."""

from collections.abc import Iterator

from msgspec import msgpack
from pyoxigraph import NamedNode, Quad
from pyoxigraph import Store as Graph

from framekb.kb.facts.listing import added_by
from framekb.kb.facts.records import Stated
from framekb.kb.rdf.periods import dated
from framekb.kb.rdf.terms import (
    about,
    date_literal,
    decimal,
    evidence_node,
    node,
    own_quads,
    quads_with,
    term,
)
from framekb.kb.store import Store
from framekb.ontology.extraction import Modality

_decode = msgpack.Decoder(Stated).decode


def triples(store: Store, assertion: str) -> Iterator[Quad]:
    if not (row := store.row("SELECT * FROM assertions WHERE id = ?", assertion)):
        return
    subject, added = node(assertion), added_by(store, row["decision"])
    # A claim has properties of its own, so that a query for facts need not think of it.
    voice = "claimed" if row["is_claim"] else "kb"
    yield from about(
        subject,
        ("rdf:type", None if row["is_claim"] else term("kb:Fact")),
        (f"{voice}:subject", node(row["subject"])),
        (f"{voice}:relation", term(f"kb:{row['relation']}")),
        (f"{voice}:object", None if row["is_dated"] else node(row["object"])),
        (f"{voice}:at", node(row["at"]) if row["at"] else None),
        (f"{voice}:ended", bool(row["ended"])),
        ("kb:approved", True if row["approved"] else None),
        ("kb:statedBy", added.by if added else None),
        ("kb:sources", row["sources"]),
        ("kb:confidence", decimal(row["confidence"])),
        ("kb:firstReported", date_literal(row["first_reported"])),
        ("kb:lastReported", date_literal(row["last_reported"])),
        ("kb:bestEvidence", _best_evidence(store, row["key"])),
    )
    yield from dated(subject, f"{voice}:object", row["object"] if row["is_dated"] else "")
    yield from dated(subject, f"{voice}:start", row["start"])
    yield from dated(subject, f"{voice}:end", row["end"])
    if row["is_claim"]:
        yield from as_claim(subject, row["negated"], row["modality"])
        yield from according_to(subject, row["speaker"], row["speaker_words"])


def _best_evidence(store: Store, key: int) -> NamedNode | None:
    """The most confident, and of several, the first to be reported."""
    rows = store.db.execute(
        "SELECT e.stated FROM sources s JOIN evidence e ON e.source = s.key"
        " WHERE s.assertion = :key"
        " AND s.confidence = (SELECT max(confidence) FROM sources WHERE assertion = :key)"
        " ORDER BY e.stated",  # so that a full tie does not go by the order of arrival
        {"key": key},
    )
    pieces = (_decode(packed) for (packed,) in rows)
    best = min(pieces, key=lambda own: (-own.evidence.confidence, own.evidence.order), default=None)
    return evidence_node(best) if best else None


def written(graph: Graph, assertion: str) -> Iterator[Quad]:
    """What `triples` gave. The links to evidence are passed over without being read."""
    subject = node(assertion)
    if types := list(graph.quads_for_pattern(subject, term("rdf:type"), None)):
        yield from types
        voice = "kb" if types[0].object == term("kb:Fact") else "claimed"
        yield from quads_with(graph, subject, _PREDICATES[voice])
        yield from own_quads(graph, speaker_node(subject))


def as_claim(subject: NamedNode, negated: bool, modality: Modality | None) -> Iterator[Quad]:
    return about(
        subject,
        ("rdf:type", term("kb:Claim")),
        ("kb:polarity", term("kb:Negative" if negated else "kb:Positive")),
        ("kb:modality", term(f"kb:{modality.title()}") if modality else None),
    )


def according_to(subject: NamedNode, entity: str | None, words: str) -> Iterator[Quad]:
    """The speaker, if any: an entity, or else a node that is labelled with the words."""
    if entity:
        yield from about(subject, ("kb:accordingTo", node(entity)))
    elif words:
        yield from about(subject, ("kb:accordingTo", speaker_node(subject)))
        yield from about(speaker_node(subject), ("rdfs:label", words))


def speaker_node(subject: NamedNode) -> NamedNode:
    return NamedNode(f"{subject.value}-speaker")


_VOICED = ("subject", "relation", "object", "at", "ended", "start", "end")
_PLAIN = (
    "approved",
    "statedBy",
    "sources",
    "confidence",
    "firstReported",
    "lastReported",
    "bestEvidence",
)
_STANCE = ("polarity", "modality", "accordingTo")
_PREDICATES = {
    "kb": [f"kb:{name}" for name in (*_VOICED, *_PLAIN)],
    "claimed": [*(f"claimed:{name}" for name in _VOICED), *(f"kb:{n}" for n in _PLAIN + _STANCE)],
}
