"""What one article adds to what is known."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from framekb.kb.entities import entities_of
from framekb.kb.facts.around import IMPLIED_BY_POST, POST
from framekb.kb.facts.hindsight import Hindsight, Known, summed_up
from framekb.kb.facts.listing import Claim, Fact
from framekb.kb.facts.records import Assertion, Named, Stated
from framekb.kb.facts.relations import relations_of
from framekb.kb.saying.tense import is_of_the_dead
from framekb.kb.search.index import Names, any_of, wholes_of
from framekb.kb.search.lookup import by_id
from framekb.kb.store import Store
from framekb.ontology.annotation import Article
from framekb.ontology.extraction import Extraction, Referent
from framekb.queries.bearings import Kind, claim_against, fact_against, is_fact, same_object
from framekb.queries.verbalising import Said, verbalise

_NAMESAKES, _COMPARED = 5, 20


class Finding(Struct, frozen=True):
    kind: Kind
    said: Said
    """What the article says, with its sentence as the evidence."""
    known: tuple[Said, ...] = ()
    """What it was compared with, as that stood."""
    note: str = ""


class NewEntity(Struct, frozen=True):
    entity: Named
    """It has no id unless the article is stored."""
    namesakes: tuple[Named, ...]
    """Known entities of that name, which it was not taken to be."""


class Novelty(Struct, frozen=True, kw_only=True):
    article: str
    title: str
    date: str
    is_stored: bool
    new_entities: tuple[NewEntity, ...]
    findings: tuple[Finding, ...]
    """The most newsworthy kinds first."""


def novelty(store: Store, article: Article, extraction: Extraction, *, is_stored: bool) -> Novelty:
    # These bring in numpy and the gazetteer, which no other question needs.
    from framekb.kb.facts.statements import statements_of
    from framekb.kb.identity.foresight import foresee

    entities = entities_of(store, article.id) if is_stored else foresee(store, article, extraction)
    ids = [entity or f"new {number}" for number, entity in enumerate(entities)]
    hindsight = Hindsight(store, article, is_stored=is_stored)
    comparison = _Comparison(store, hindsight, dict(zip(ids, extraction.referents, strict=True)))
    stating = defaultdict(list)
    for stated in statements_of(store, article, extraction, ids, relations_of(store))[0]:
        stating[stated.assertion].append(stated)
    comparison.note_deaths(stating)
    findings = {own: comparison.finding(own, stating[own]) for own in stating}
    told = (findings[own] for own in findings if not _goes_without_saying(own, findings))
    return Novelty(
        article=article.id,
        title=article.title,
        date=article.date,
        is_stored=is_stored,
        new_entities=tuple(comparison.new_entities()),
        findings=tuple(sorted(told, key=lambda finding: get_args(Kind).index(finding.kind))),
    )


class _Comparison:
    def __init__(self, store: Store, hindsight: Hindsight, referents: dict[str, Referent]) -> None:
        self._store, self._hindsight, self._referents = store, hindsight, referents
        self._relations = relations_of(store)
        self._dead: set[Named] = set()

    def note_deaths(self, assertions: Iterable[Assertion]) -> None:
        """A story that is not stored may be the only one to tell of them."""
        deaths = (own for own in assertions if own.relation in ("died_on", "died_in"))
        self._dead = {self._named(own.subject) for own in deaths if not own.is_claim}

    def new_entities(self) -> Iterator[NewEntity]:
        for entity, referent in self._referents.items():
            named = self._named(entity)
            if referent.type != "POST" and not (named.id and self._hindsight.knows(entity)):
                others = filter(self._hindsight.knows, self._namesakes(entity))
                yield NewEntity(named, tuple(map(self._named, others)))

    def finding(self, assertion: Assertion, stating: list[Stated]) -> Finding:
        own = self._as_listed(assertion, stating)
        marks = {mark for stated in stating for mark in stated.marks}
        known = self._known(assertion.subject, assertion, marks)
        is_single = self._relations[assertion.relation].single
        known = [k for k in known if is_single or same_object(own, k.assertion)]
        if isinstance(own, Claim):
            kind, compared, note = claim_against(own, known)
        else:
            kind, compared, note = fact_against(own, known)
        # A date of birth that differs is what makes a namesake of someone.
        if kind == "new_fact" and is_single:
            others = self._namesakes(assertion.subject)
            rivals = (k for other in others for k in self._known(other, assertion, marks))
            if rival := [k for k in rivals if is_fact(k) and not same_object(own, k.assertion)]:
                kind, compared, note = "contradiction", rival, "unless this is a namesake"
        return Finding(
            kind, self._said(own), tuple(self._said(k.assertion) for k in compared), note
        )

    def _said(self, found: Fact | Claim) -> Said:
        if self._relations[found.relation].symmetric and found.object.name < found.subject.name:
            evidence = tuple(piece.reversed() for piece in found.evidence)
            found = replace(found, subject=found.object, object=found.subject, evidence=evidence)
        dies_here = not self._dead.isdisjoint((found.subject, found.object))
        past = dies_here or is_of_the_dead(self._store, found)
        return verbalise(found, self._relations, past=past)

    def _known(self, subject: str, assertion: Assertion, marks: set[int]) -> list[Known]:
        """The assertions of its relation with the same ends, or any if there can be only one."""
        is_single = self._relations[assertion.relation].single
        # Dates and titles can be one though they are written differently.
        is_loose = is_single or assertion.is_dated or assertion.at
        index = "assertions_by_subject" if is_loose else "assertions_by_ends"
        rows = self._store.db.execute(
            f"SELECT key FROM assertions INDEXED BY {index}"
            " WHERE subject = :subject AND relation = :relation AND at = :at AND is_claim IN (0, 1)"
            f"{'' if is_loose else ' AND object = :object'}"
            f" ORDER BY is_claim, sources DESC LIMIT {_COMPARED}",
            asdict(assertion) | {"subject": subject},
        )
        return list(filter(None, (self._hindsight.known(key, marks) for (key,) in rows.fetchall())))

    def _namesakes(self, entity: str) -> list[str]:
        referent = self._referents[entity]
        terms = f"wholes:{any_of(wholes_of(referent.name, referent.type))}"
        rows = Names(self._store, _NAMESAKES, referent.type).matching(terms)
        return list(dict.fromkeys(r.entity for r in rows if r.entity != entity and not r.bare))

    def _named(self, entity: str) -> Named:
        if named := by_id(self._store, entity):
            return named
        return Named(name=self._referents[entity].name, type=self._referents[entity].type)

    def _as_listed(self, own: Assertion, stating: list[Stated]) -> Fact | Claim:
        shared: dict[str, Any] = {
            **dict.fromkeys(Fact.__struct_fields__),
            "id": own.id,
            "subject": self._named(own.subject),
            "relation": own.relation,
            "object": None if own.is_dated else self._named(own.object),
            "at": self._named(own.at) if own.at else None,
        }
        del shared["approved"], shared["added"]
        evidence = [stated.evidence for stated in stating]
        if not own.is_claim:
            return summed_up(Fact(**shared), evidence, 1)
        speaker = self._named(own.speaker) if own.speaker else evidence[0].speaker
        polarity: Literal["positive", "negative"] = "negative" if own.negated else "positive"
        claim = Claim(**shared, polarity=polarity, modality=own.modality, speaker=speaker)
        return summed_up(claim, evidence, 1)


def _goes_without_saying(own: Assertion, findings: dict[Assertion, Finding]) -> bool:
    """Whether another finding of its kind says it too: a post, or the same with a finer date."""
    for other, finding in findings.items():
        if (other.subject, other.is_claim, finding.kind) != (
            own.subject,
            own.is_claim,
            findings[own].kind,
        ):
            continue
        if own.relation in IMPLIED_BY_POST and (other.relation, other.at) == (POST, own.object):
            return True
        is_finer = own.is_dated and other.object.startswith(f"{own.object}-")
        if is_finer and other.relation == own.relation:
            return True
    return False
