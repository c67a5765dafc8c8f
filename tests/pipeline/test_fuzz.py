"""Damaged files give articles or a `FramekbError`, and never a traceback.

FRAMEKB_FUZZ sets how many are tried on each reader.
"""

import json
import os
import random
import re

import pytest

import framekb
from framekb import Article, FramekbError
from framekb.ontology.annotation import Element, FrameInstance, Name, Original, Sentence, Word
from framekb.pipeline.formats.authority import read_authority
from framekb.pipeline.formats.files import read_file
from framekb.pipeline.formats.pharaoh import read_alignments, read_pairs
from framekb.pipeline.formats.source import open_source
from framekb.pipeline.formats.tables import read_table
from framekb.pipeline.formats.treex import read_treex_pairs

from .test_corpus_readers import TREEBANK, TREEX
from .test_round_trips import SUFFIXES
from .test_tables_and_json import TABLES

TRIES = int(os.environ.get("FRAMEKB_FUZZ", "100"))
ODD = [
    *(
        text.encode()
        for text in ("", " ", "\n", "\n\n", "\r", "\t", "\0", "🙂", "²", "\u0301", "\ufeff")
    ),
    *b"-1 0 1 2 99 1.5 1-2 1e999 nan null true [] {} [[0,1]]".split(),
    *b"_ * | ; , : # = \\ \" ' < > & % [ ] \xff \\ud800".split(),
    b"9" * 30,
    b"9" * 5000,
    b"[" * 2000,
]
SPANS = [(0, 5), (6, 12), (13, 16), (17, 20), (20, 21)]
SENTENCE = Sentence(
    "Žofie called Oto off.",
    "en",
    frames=(
        FrameInstance("Halt", (SPANS[1], SPANS[3]), "call off.v", (Element("Agent", SPANS[0]),)),
        FrameInstance("People", (SPANS[2],), "oto.n", (Element("Person", (13, 20), 0.5),)),
    ),
    names=(Name(SPANS[0], "PER"),),
    words=tuple(
        Word(span=span, lemma="x", upos="X", head=-1 if i == 1 else 1, relation="dep")
        for i, span in enumerate(SPANS)
    ),
    original=Original("Žofie volala.", "cs"),
)
CORPUS = [Article("a", "", title="A call", date="2024-03-14", sentences=(SENTENCE, SENTENCE))]
AUTHORITY = [
    {
        "id": "Q1",
        "name": "Oto Vale",
        "aliases": ["Oto"],
        "type": "PER",
        "popularity": 12,
        "born": 1970,
    },
    {
        "id": "Q2",
        "labels": {"en": {"value": "Leeds"}},
        "aliases": {"en": [{"value": "Loidis"}]},
        "descriptions": {"en": {"value": "a city"}},
        "sitelinks": {"enwiki": {}},
        "claims": {
            "P31": [{"mainsnak": {"datavalue": {"value": {"id": "Q5"}}}}],
            "P569": [{"mainsnak": {"datavalue": {"value": {"time": "+1970-01-01T00:00:00Z"}}}}],
        },
    },
]
LINKS = "Oto ran home\tOto běžel\t0-0 1-1 2p1\nYes ||| Ano\n"


def pairs(path, report):
    with open_source(path, report) as source:
        return list(read_pairs(source))


READERS = {
    **{name: (suffix, None, read_file) for name, suffix in SUFFIXES.items()},
    "treebank": (".conllu", TREEBANK, read_file),
    "treex": (".treex", TREEX, read_file),
    "treex pairs": (".treex", TREEX, read_treex_pairs),
    "csv": (".csv", TABLES["excel.csv"] + "c;;14 March 2024;;;<p>AT&T</p>", read_file),
    "tsv": (".tsv", TABLES["tabs.tsv"] + "c\t\t3/14/2024 10:00\t\t\tx", read_file),
    "json": (".json", TABLES["wrapped.json"] + TABLES["array.json"], read_file),
    "bitext": (".tsv", LINKS, pairs),
    "pharaoh": (".tsv", LINKS.partition("\n")[0], lambda path, _: read_alignments(path)),
    "authority": (".jsonl", "\n".join(map(json.dumps, AUTHORITY)), read_authority),
    "authority table": (".csv", "id,name,type,popularity\nQ1,Oto,PER,12\n", read_authority),
    "sheet": (".csv", "id,correct\ns-1,yes\n", lambda p, _: read_table(p, ("id", "correct"), 2)),
}


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        pattern = chance.choice(
            [
                rb"\d+",
                rb"\w+",
                rb'(?<=")[^"]*(?=")',
                rb"[^\n]*\n",
                rb"[^\t\n]+",
                rb" \w+=\"[^\"]*\"",
                rb"\W",
            ]
        )
        if not (found := list(re.finditer(pattern, data))):
            continue
        piece, other = chance.choice(found), chance.choice(found)[0]
        odd = chance.choice(ODD)
        new = chance.choice([b"", other, other, odd, odd, piece[0] + odd, piece[0] * 2])
        data = (
            data[: piece.start()] + new + (data[piece.end() :] if chance.random() > 0.02 else b"")
        )
    return data


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_never_gives_a_traceback(name, tmp_path, notices):
    suffix, sample, read = READERS[name]
    path = tmp_path / f"damaged{suffix}"
    if sample:
        path.write_text(sample, "utf-8")
    else:
        framekb.write_corpus(CORPUS, path, format=name, report=notices.append)
    whole = path.read_bytes()
    assert list(read(path, notices.append))
    assert not [notice for notice in notices if notice.skipped]
    for seed in range(TRIES):
        path.write_bytes(data := damaged(whole, random.Random(seed)))
        try:
            found = list(read(path, lambda notice: None))
        except FramekbError:
            continue
        except Exception as error:
            error.add_note(f"seed {seed}: {data!r:.3000}")
            raise
        for article in (own for own in found if isinstance(own, Article)):
            for own in article.sentences:
                assert article.text[own.start :].startswith(own.text), seed
                spans = [e.span for frame in own.frames for e in frame.elements]
                assert all(0 <= start < end <= len(own.text) for start, end in spans), seed
