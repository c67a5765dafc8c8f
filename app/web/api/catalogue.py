"""What is offered over HTTP. Erasing, backing up, building and publishing are not."""

from framekb.api.frame_catalogue import FrameDescription, FrameList
from framekb.api.knowledge_base import KnowledgeBase as Kb
from framekb.kb.coverage import Coverage
from framekb.kb.facts.records import Named
from framekb.kb.review.records import ItemKind, Queue
from framekb.kb.search.lookup import Hit
from framekb.queries.connections import Chain, Neighbour
from framekb.queries.frame_uses import FrameUse
from framekb.queries.overview import Overview
from framekb.queries.profiles import Profile
from framekb.queries.reading import Annotated
from framekb.queries.role_sentences import RoleSentence
from framekb.web.api.asking import parse, queries, query
from framekb.web.api.operations import Function, Method, Operation

_OFFERED: list[tuple[str, Method, list[Function]]] = [
    ("Entities", "GET", [Kb.search, Kb.entity, Kb.profile, Kb.neighbours, Kb.connect]),
    ("Entities", "GET", [Kb.articles_of, Kb.role_sentences, Kb.overview]),
    ("Facts", "GET", [Kb.facts, Kb.claims, Kb.fact, Kb.relations]),
    ("Articles", "GET", [Kb.article, Kb.annotated, Kb.mentions, Kb.status]),
    ("Frames", "GET", [Kb.frames, Kb.frame, Kb.frame_instances]),
    ("Queries and parsing", "GET", [queries]),
    ("Queries and parsing", "POST", [query, parse]),
    ("Review", "GET", [Kb.review, Kb.decisions, Kb.corrections]),
    ("Decisions", "POST", [Kb.approve, Kb.reject, Kb.add_fact, Kb.edit_fact, Kb.promote]),
    ("Decisions", "POST", [Kb.merge, Kb.split, Kb.keep_apart, Kb.rename, Kb.set_link]),
    ("Decisions", "POST", [Kb.fix_frame, Kb.fix_role, Kb.dismiss, Kb.retract, Kb.undo]),
]

# `KnowledgeBase` names these without importing them, so that commands start quickly.
_RESULTS = (
    *(Annotated, Chain, Coverage, FrameDescription, FrameList, FrameUse, Hit, Named, Neighbour),
    *(Overview, Profile, Queue, RoleSentence),
)
_TYPES: dict[str, object] = {"ItemKind": ItemKind, **{own.__name__: own for own in _RESULTS}}

OPERATIONS = [
    Operation(method, function, topic, _TYPES)
    for topic, method, functions in _OFFERED
    for function in functions
]
