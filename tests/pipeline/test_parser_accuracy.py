"""The shipped model on the test sets, by the reference scorer."""

import json
import subprocess
import sys

import msgspec
import pytest
from xopen import xopen

from framekb.ontology.annotation import Article, Sentence
from framekb.pipeline.parser import Parser

pytestmark = [pytest.mark.shared, pytest.mark.slow]

# About half a point under what is measured.
FLOORS = {
    "framenet/test.jsonl.xz": {"target.f1": 77.8, "frame.f1": 70.4, "end_to_end.f1": 53.7},
    "frames/lv.test.jsonl.xz": {"target.r": 93.6, "frame.r": 78.0, "end_to_end.r": 65.2},
    "frames/ko.test.jsonl.xz": {"target.r": 71.1, "frame.r": 47.7, "end_to_end.r": 24.2},
    "frames/it.test.jsonl.xz": {"target.f1": 60.9, "frame.f1": 37.4, "end_to_end.f1": 13.7},
    "names/en.test.jsonl": {"exact.f1": 80.2},
    "names/cs.test.jsonl": {"exact.f1": 68.1},
    "names/it.test.jsonl": {"exact.f1": 77.0},
    "names/ko.test.jsonl": {"overlap.f1": 85.3},
    "names/lv.test.jsonl": {"exact.f1": 82.4},
}


@pytest.mark.parametrize("name", FLOORS)
def test_accuracy(name, shared, tmp_path):
    gold, predicted = shared / "data" / name, tmp_path / "predicted.jsonl"
    with xopen(gold, encoding="utf-8") as lines:
        given = tuple(Sentence(row["text"], row["lang"]) for row in map(json.loads, lines))
    [article] = Parser().pipe([Article(name, "", sentences=given)])
    predicted.write_bytes(msgspec.json.Encoder().encode_lines(article.sentences))

    kind = "names" if name.startswith("names") else "frames"
    command = [sys.executable, shared / "bin" / "score", kind, gold, predicted]
    scores = json.loads(subprocess.check_output(command))
    print(name, scores)
    for measure, floor in FLOORS[name].items():
        level, statistic = measure.split(".")
        assert scores[level][statistic] >= floor, measure
