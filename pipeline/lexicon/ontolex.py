"""A lexicon as OntoLex-Lemon (https://www.w3.org/2016/05/ontolex/), in Turtle.

A lemma with its part of speech is an entry, a unit is one of its senses, and a valence pattern is
a syntactic frame. What the model has no term for, such as counts, is said in `lex:`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

import msgspec
from rdflib import RDF, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from framekb.ontology.digest import digest
from framekb.ontology.errors import FramekbError
from framekb.ontology.iris import iri_part
from framekb.ontology.vocabulary import BASE, PREFIXES
from framekb.pipeline.formats.source import Source
from framekb.pipeline.lexicon.units import Unit

ONTOLEX = Namespace("http://www.w3.org/ns/lemon/ontolex#")
LIME = Namespace("http://www.w3.org/ns/lemon/lime#")
SYNSEM = Namespace("http://www.w3.org/ns/lemon/synsem#")
LEXINFO = Namespace("http://www.lexinfo.net/ontology/3.0/lexinfo#")
LEX = Namespace(f"{BASE}lexicon/")

# The specification spells the class one way, and its OWL file the other.
_MULTIWORD = [ONTOLEX.MultiwordExpression, ONTOLEX.MultiWordExpression]
_PARTS_OF_SPEECH = {
    "n": "noun", "v": "verb", "a": "adjective", "adv": "adverb", "prep": "preposition",
    "num": "numeral", "c": "coordinatingConjunction", "scon": "subordinatingConjunction",
    "art": "determiner", "pron": "pronoun", "intj": "interjection",
}  # fmt: skip

Property = tuple[URIRef, Node | str | float | None]


def to_turtle(units: Iterable[Unit]) -> bytes:
    graph = Graph()
    own = {"ontolex": ONTOLEX, "lime": LIME, "synsem": SYNSEM, "lexinfo": LEXINFO, "lex": LEX}
    for prefix, namespace in (own | {p: Namespace(PREFIXES[p]) for p in ("frame", "role")}).items():
        graph.bind(prefix, namespace)
    for unit in units:
        _add_sense(graph, _add_entry(graph, unit), unit)
    for lexicon, entries in Counter(graph.subjects(LIME.entry)).items():
        graph.add((lexicon, LIME.lexicalEntries, Literal(entries)))
    return graph.serialize(format="turtle", encoding="utf-8")


def _add_entry(graph: Graph, unit: Unit) -> URIRef:
    entry = LEX[f"entry-{digest(unit.lang, unit.lemma, unit.pos)}"]
    form, pos = URIRef(f"{entry}-form"), _PARTS_OF_SPEECH.get(unit.pos)
    lexicon = (RDF.type, LIME.Lexicon), (LIME.language, unit.lang), (LIME.entry, entry)
    _say(graph, LEX[f"lexicon-{unit.lang}"], *lexicon)
    _say(
        graph,
        entry,
        (RDF.type, ONTOLEX.LexicalEntry),
        *((RDF.type, kind) for kind in (_MULTIWORD if " " in unit.lemma else [ONTOLEX.Word])),
        (LIME.language, unit.lang),
        (ONTOLEX.canonicalForm, form),
        (LEXINFO.partOfSpeech, pos and LEXINFO[pos]),
        (LEX.pos, unit.pos),
    )
    written = Literal(unit.lemma, lang=unit.lang)
    _say(graph, form, (RDF.type, ONTOLEX.Form), (ONTOLEX.writtenRep, written))
    return entry


def _add_sense(graph: Graph, entry: URIRef, unit: Unit) -> None:
    sense, frame = LEX[f"sense-{digest(*unit.key)}"], _iri("frame", unit.frame)
    _say(graph, entry, (ONTOLEX.sense, sense), (ONTOLEX.denotes, frame))
    _say(
        graph,
        sense,
        (RDF.type, ONTOLEX.LexicalSense),
        (ONTOLEX.isSenseOf, entry),
        (ONTOLEX.reference, frame),
        (LEX["count"], unit.count),
        (LEX.origin, unit.origin),
        (LEX.via, unit.via),
        (LEX.score, unit.score),
    )
    for number, pattern in enumerate(unit.patterns, 1):
        behaviour = URIRef(f"{sense}-{number}")
        _say(graph, entry, (SYNSEM.synBehavior, behaviour))
        _say(graph, sense, (LEX.pattern, behaviour))
        _say(graph, behaviour, (RDF.type, SYNSEM.SyntacticFrame), (LEX["count"], pattern.count))
        for place, valent in enumerate(pattern.valents, 1):
            argument = URIRef(f"{behaviour}-{place}")
            _say(graph, behaviour, (SYNSEM.synArg, argument))
            _say(
                graph,
                argument,
                (RDF.type, SYNSEM.SyntacticArgument),
                (LEX.role, _iri("role", valent.role)),
                (LEX.phrase, valent.phrase),
                (LEX.relation, valent.relation),
                (LEX.marker, valent.marker),
                (LEX.case, valent.case),
            )


def _iri(prefix: str, name: str) -> URIRef:
    return URIRef(PREFIXES[prefix] + iri_part(name))


def _say(graph: Graph, subject: URIRef, *properties: Property) -> None:
    for predicate, value in properties:
        if value is not None and value != "":
            graph.add((subject, predicate, value if isinstance(value, Node) else Literal(value)))


def read_turtle(source: Source) -> Iterator[Unit]:
    """The units that `to_turtle` wrote."""
    content = source.content()
    try:
        graph = Graph().parse(data=content.decode("utf-8-sig"), format="turtle")
    except Exception as error:  # rdflib's parser raises many kinds
        raise FramekbError(f"{source.name}: not Turtle ({error}); export it again") from error
    for entry, sense in graph.subject_objects(ONTOLEX.sense):
        try:
            yield msgspec.convert(_record(graph, entry, sense), Unit, strict=False)
        except msgspec.ValidationError as error:
            raise FramekbError(
                f"{source.name}: <{sense}> is not a sense as framekb writes them ({error}); "
                "it needs a canonical form with a language, and a reference to a frame"
            ) from error


def _record(graph: Graph, entry: Node, sense: Node) -> dict[str, object]:
    def said(subject: Node, *names: str) -> dict[str, object]:
        return {name: str(value) for name in names for value in graph.objects(subject, LEX[name])}

    def named(prefix: str, subject: Node, predicate: URIRef) -> str:
        iri = str(graph.value(subject, predicate))
        return unquote(iri[len(PREFIXES[prefix]) :]) if iri.startswith(PREFIXES[prefix]) else ""

    def valent(argument: Node) -> dict[str, object]:
        known = {"role": named("role", argument, LEX.role), "phrase": "", "relation": ""}
        return known | said(argument, "phrase", "relation", "marker", "case")

    written = next(graph.objects(entry, ONTOLEX.canonicalForm / ONTOLEX.writtenRep), "")
    return {
        "lang": getattr(written, "language", None),
        "lemma": str(written),
        "pos": said(entry, "pos").get("pos", ""),
        "frame": named("frame", sense, ONTOLEX.reference),
        "patterns": [
            said(pattern, "count")
            | {"valents": [valent(argument) for argument in graph.objects(pattern, SYNSEM.synArg)]}
            for pattern in graph.objects(sense, LEX.pattern)
        ],
    } | said(sense, "count", "origin", "via", "score")
