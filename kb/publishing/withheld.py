"""What is not published: a harmful fact, such as a killing, that rests on one source.

Until it has a second source or is approved, the fact is held back with its evidence, its shortcuts
and the frame instances that say the same. Claims are published, since they assert nothing.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import msgpack
from msgspec.structs import replace

from framekb.kb import journal
from framekb.kb.entities import entities_of
from framekb.kb.facts.records import Stated
from framekb.kb.facts.relations import relations_of
from framekb.kb.store import Kind, Store
from framekb.ontology.annotation import Article, FrameInstance
from framekb.ontology.extraction import Extraction, Filling
from framekb.ontology.inventory import framenet
from framekb.ontology.relations import Relations

ENOUGH_SOURCES = 2

_HARMFUL = "NOT a.is_claim AND a.relation IN (SELECT value FROM json_each(:harmful))"


class Withheld:
    """The decisions for one state of the store. Make and use it inside `store.reading()`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._relations = {name: r for name, r in relations_of(store).items() if r.harmful}
        self._harmful = {"harmful": json.dumps(list(self._relations))}
        self._roles = _roles(self._relations)
        query = (
            f"SELECT id FROM assertions a WHERE {_HARMFUL}"
            f" AND NOT approved AND sources < {ENOUGH_SOURCES}"
        )
        self.facts = frozenset(own for (own,) in store.db.execute(query, self._harmful))
        """The ids of the facts that are held back. Evidence for them is held back too."""
        self.instances = 0
        """How many frame instances `released` has taken out."""

    def changed(self, kind: Kind, since: int) -> list[str]:
        """As `journal.changed`, with what a fact's release or withdrawal changes besides."""
        touched = (
            "FROM changes c CROSS JOIN assertions a ON a.id = c.id {}"
            f" WHERE c.serial > :since AND +c.kind = 'assertion' AND {_HARMFUL}"
        )
        query = {
            "article": "SELECT e.article "
            + touched.format(
                "CROSS JOIN sources s ON s.assertion = a.key"
                " CROSS JOIN evidence e ON e.source = s.key"
            ),
            "pair": "SELECT min(subject, object) || ' ' || max(subject, object) "
            + touched.format(""),
        }.get(kind)
        rows = self._store.db.execute(query, self._harmful | {"since": since}) if query else ()
        ids = [*journal.changed(self._store, kind, since), *(own for (own,) in rows)]
        return list(dict.fromkeys(ids))

    def released(self, article: Article, extraction: Extraction) -> Extraction:
        """`extraction` without the frame instances that are held back.

        An instance that names a killer needs a released fact for each victim, with evidence in
        this article. So one stays held back if its fact was rejected, or it yielded none.
        """
        vouched, expressing = set(), set()
        rows = self._store.db.execute(
            "SELECT a.id, a.subject, a.relation, a.object, e.stated FROM evidence e CROSS JOIN"
            f" assertions a ON a.id = e.supports WHERE e.article = :article AND {_HARMFUL}",
            self._harmful | {"article": article.id},
        )
        for fact, subject, relation, object_, packed in rows:
            if fact in self.facts:
                evidence = msgpack.decode(packed, type=Stated).evidence
                expressing.add((evidence.sentence_start, evidence.instance))
            else:
                vouched.add((subject, relation, object_))

        def is_released(filling: Filling) -> bool:
            sentence = article.sentences[filling.sentence]
            if (sentence.start, filling.instance) in expressing:
                return False
            instance = sentence.frames[filling.instance]
            if filling.stance.is_claim or instance.frame not in self._roles:
                return True
            entities = entities_of(self._store, article.id)
            return vouched.issuperset(self._accusations(instance, filling, extraction, entities))

        kept = tuple(filter(is_released, extraction.fillings))
        self.instances += len(extraction.fillings) - len(kept)
        return replace(extraction, fillings=kept)

    def _accusations(
        self,
        instance: FrameInstance,
        filling: Filling,
        extraction: Extraction,
        entities: Sequence[str],
    ) -> Iterator[tuple[str, str, str]]:
        """Each subject, relation and object that an instance asserts. An unnamed object is ""."""
        for relation, roles in self._roles[instance.frame].items():
            subjects, objects = (
                [
                    referent
                    for element, value in zip(instance.elements, filling.values, strict=True)
                    for referent in value.referents
                    if element.name in names
                ]
                for names in roles
            )
            for subject in subjects:
                if extraction.referents[subject].type in self._relations[relation].subject:
                    for object_ in [entities[o] for o in objects] or [""]:
                        yield entities[subject], relation, object_


def _roles(relations: Relations) -> dict[str, dict[str, tuple[set[str], set[str]]]]:
    """By frame and relation, the roles of the two ends, down the line of Inheritance."""
    inventory = framenet()
    found: dict[str, dict[str, tuple[set[str], set[str]]]] = defaultdict(dict)
    for name, relation in relations.items():
        for way, frame in ((w, frame) for w in relation.ways for frame in w.frames):
            known = inventory.frames.get(frame)
            for heir in {frame, *(inventory.descendants(frame) if known else ())}:
                ends = found[heir].setdefault(name, (set(), set()))
                for roles, places in zip(ends, (way.subject, way.object), strict=True):
                    roles.update(places)
                    for role in known.elements.keys() & places if known else ():
                        roles.update(inventory.map_role(frame, role, heir))
    return dict(found)
