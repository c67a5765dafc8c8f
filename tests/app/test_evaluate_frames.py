import json
import lzma
import random
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

import framekb
from framekb.pipeline.evaluation.comparison import p_value


def sentence(text, target, frame, lu, doc="d", **roles):
    def span(words):
        return [text.index(words), text.index(words) + len(words)]

    elements = [{"name": name, "span": span(words)} for name, words in roles.items()]
    instance = {"frame": frame, "lu": lu, "target": [span(target)], "elements": elements}
    return {"doc": doc, "text": text, "lang": "en", "frames": [instance]}


def hiring(employee="Ada Moreno", frame="Hiring", doc="d"):
    text = f"Acme hired {employee} in May."
    roles = {"Employer": "Acme", "Employee": employee, "Time": "in May"}
    return sentence(text, "hired", frame, "hire.v", doc, **roles)


@pytest.fixture
def file(tmp_path):
    def write(records, name="gold"):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


def counts(score):
    return score.right, score.predicted, score.gold


def test_a_right_span_in_a_wrong_frame_counts_only_given_the_frame(file):
    roles = {"Employer": "Acme", "Employee": "Ada Moreno"}
    gold = sentence("Acme hired Ada Moreno.", "hired", "Employing", "hire.v", **roles)
    scores = framekb.evaluate("frames", file([gold]))
    assert scores["end to end: targets"].f1 == scores["gold frames: roles"].f1 == 100
    assert scores["end to end: roles"].f1 == scores["gold targets: frames"].f1 == 0
    assert "gold frames: roles by head" not in scores


def test_ambiguity_and_no_frame_are_judged_by_the_lexicon(file):
    gold = [
        sentence("Acme hired Oto.", "hired", "Hiring", "hire.v"),
        sentence("Acme took on Oto.", "took on", "Hiring", "take on.v"),
        sentence("Oto purchased bread.", "purchased", "Commerce_buy", "purchase.v"),
    ]
    scores = framekb.evaluate("frames", file(gold))
    sizes = [scores[f"gold targets: {row}"].gold for row in ("frames", "ambiguous one-word")]
    assert sizes == [3, 1]
    # FrameNet has acme.n and bread.n, which the gold leaves alone. The parser takes "bread".
    assert counts(scores["frame or no frame: all"]) == (5, 6, 6)


def test_roles_that_were_never_marked_are_not_asked_for(file):
    unmarked = hiring("Leo Brandt")
    unmarked["frames"][0] |= {"elements": [], "unann": True}
    scores = framekb.evaluate("frames", file([hiring(), unmarked]))
    assert counts(scores["gold frames: roles"]) == (3, 3, 3)


@pytest.mark.slow
def test_a_file_is_scored_with_weights_heads_and_by_frame(file, cli):
    gold, found = hiring(), hiring()
    gold["frames"][0]["elements"][2]["head"] = found["frames"][0]["elements"][2]["span"] = [25, 28]
    unannotated = hiring("Oto") | {"frames": []}
    files = file([unannotated, gold]), "--predicted", file([hiring("Oto"), found], "found")
    scores = framekb.evaluate("frames", files[0], predicted=files[2])
    assert counts(scores["end to end: roles"]) == (2, 3, 3)
    assert counts(scores["end to end: SemEval"]) == (3, 3.5, 3.5)
    assert scores["found targets: roles by head"].f1 == 100
    done = cli("evaluate", "frames", *files, "--by-frame")
    assert done.stdout.split()[-4:] == ["Hiring", "1", "100.0", "66.7"]
    assert "precision and F1" in done.stderr


def test_systems_are_tested_against_the_best(file):
    people = [
        f"{given} Moreno" for given in ["Ada", "Eva", "Leo", "Oto", "Ian", "Tom", "Ann", "Sam"]
    ]
    poor = file([hiring(name, "Firing") for name in people], "poor")
    found = framekb.evaluate_frames(file(map(hiring, people)), models="shipped", predicted=poor)
    best, worst = (own.scores["end to end: frames"] for own in found.values())
    assert (best.recall, best.p_value, worst.recall) == (100, None, 0)
    assert worst.p_value == pytest.approx(2 / 2**8, abs=0.003)


def test_the_paired_test_agrees_with_the_sign_test():
    right, wrong = [1.0, 1, 1], [0.0, 1, 1]
    one, other = (
        np.array([right] * 28 + [wrong] * 2),
        np.array([right] * 20 + [wrong] * 8 + [right] * 2),
    )
    assert p_value(one, other) == pytest.approx(2 * (1 + 10 + 45) / 2**10, abs=0.01)
    assert p_value(one, one) == 1


def test_folds_keep_a_scattered_document_whole_and_give_a_spread(file):
    gold = [hiring(name, doc=doc) for name, doc in zip(["Ada", "Eva", "Leo"], "aba", strict=True)]
    found = file([gold[0], hiring("Eva", "Firing"), gold[2]], "found")
    [own] = framekb.evaluate_frames(file(gold), predicted=found, folds=2).values()
    assert (own.scores["end to end: frames"].f1, own.scores["end to end: frames"].spread) == (
        66.67,
        70.71,
    )
    with pytest.raises(framekb.FramekbError, match="3 folds of 2 annotated documents"):
        framekb.evaluate_frames(file(gold), folds=3)


def test_a_test_sentence_in_the_training_data_is_warned_of(file, notices):
    gold = file([hiring(), hiring("Leo")])
    respaced = sentence("Acme hired Leo in May .", "hired", "Hiring", "hire.v")
    train = file([respaced, hiring("Oto")], "train")
    framekb.evaluate_frames(gold, predicted=gold, train=train, report=notices.append)
    assert "1 of 2 test sentences are also in the training data" in str(notices[0])


def test_methods_learn_from_the_other_folds_alone(file):
    gold = [hiring("Ada", doc="a"), hiring("Eva", doc="b"), hiring("Leo", "Employing", doc="c")]
    gold[2]["frames"][0]["lu"] = "engage.v"
    found = framekb.evaluate_frames(file(gold), methods="most-frequent", folds=3)
    assert counts(found["most-frequent"].scores["gold targets: frames"]) == (2, 3, 3)


def test_an_unknown_unit_is_wrong_but_not_answered(file):
    gold = file([hiring(), sentence("Acme glorped Oto.", "glorped", "Hiring", "glorp.v")])
    train = file([hiring("Eva")], "train")
    [own] = framekb.evaluate_frames(gold, methods="most-frequent", train=train).values()
    assert counts(own.scores["gold targets: frames"]) == (1, 2, 2)
    assert counts(own.scores["gold targets: answered"]) == (1, 1, 1)


@pytest.mark.slow
def test_models_and_methods_share_a_table(file, cli, tmp_path):
    train = file(
        [hiring(name, "Firing") for name in ("Ada", "Eva", "Leo", "Oto", "Ian", "Tom", "Ann")]
    )
    cli("train", train, "--method", "most-frequent", "--output", tmp_path / "mine")
    options = "--model", "shipped", "--model", "mine", "--method", "most-frequent", "--train", train
    done = cli("evaluate", "frames", train, *options, cwd=tmp_path)
    rows = [line.split() for line in done.stdout.splitlines()[-3:]]
    assert rows[0][:3] == ["shipped", "0.0", "0.0"]
    assert rows[1][:3] == ["mine", "100.0", "*"]
    assert rows[2] == ["most-frequent", *rows[1][1:]]
    assert "mine: it learned from a file with the name or the content" in done.stderr


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        ([{"text": "Oto ran."}], {}, "has no frames"),
        ([hiring(), hiring() | {"text": "Short."}], {}, "gold.jsonl, line 2: the span"),
        ([hiring()], {"predicted": [hiring(), hiring()]}, "has 1 sentences and .* has 2"),
        ([hiring()], {"predicted": [hiring("Oto")]}, "sentence 1 is 'Acme hired Oto"),
        ([hiring()], {"methods": ["svm"]}, "give --train FILE or --folds K"),
        ([hiring()], {"methods": ["smv"], "folds": 2}, "there is no method 'smv'"),
        ([hiring()], {"models": ["typo"]}, "typo is not a framekb model"),
        ([hiring()], {"models": ["shipped"] * 2}, "named 2 times"),
    ],
)
def test_bad_input_is_refused_with_its_cause(file, gold, options, message):
    if "predicted" in options:
        options = {"predicted": file(options["predicted"], "found")}
    with pytest.raises(framekb.FramekbError, match=message):
        framekb.evaluate_frames(file(gold), **options)


def test_names_are_scored_exactly_and_by_overlap(file):
    entities = [{"span": [0, 4], "type": "ORG"}, {"span": [15, 21], "type": "PER"}]
    gold = file([{"text": "Acme hired Ada Moreno.", "lang": "en", "entities": entities}])
    scores = framekb.evaluate("names", gold)
    assert [scores[row].f1 for row in ("exact", "overlap", "ORG", "PER")] == [50, 100, 100, 0]


def spoilt(rng, line):
    def moved(span):
        return [max(0, span[0] - rng.choice([0, 0, 0, 0, 1, 7])), span[1]]

    def some(items):
        return rng.choices(items, k=len(items))

    def instance(own):
        elements = [{"name": e["name"], "span": moved(e["span"])} for e in some(own["elements"])]
        frame = rng.choice([own["frame"]] * 5 + ["Hiring"])
        return {"frame": frame, "target": list(map(moved, own["target"])), "elements": elements}

    names = [name | {"span": moved(name["span"])} for name in some(line.get("entities", []))]
    return line | {"frames": list(map(instance, some(line.get("frames", [])))), "entities": names}


def reference(shared, kind, gold, found):
    return json.loads(
        subprocess.check_output([sys.executable, shared / "bin/score", kind, gold, found])
    )


def figures(score):
    names = ("p", "r", "f1", "right", "predicted", "gold")
    return dict(zip(names, (score.precision, score.recall, score.f1, *counts(score)), strict=True))


@pytest.mark.shared
@pytest.mark.parametrize("name", ["framenet/test", "frames/lv.test", "frames/ko.test"])
def test_the_frame_scores_agree_with_the_reference(shared, file, name):
    with lzma.open(shared / "data" / f"{name}.jsonl.xz") as lines:
        records, rng = list(map(json.loads, islice(lines, 1000))), random.Random(1)
    gold, found = file(records), file([spoilt(rng, line) for line in records], "found")
    theirs = reference(shared, "frames", gold, found)
    ours, on_found = framekb.evaluate("frames", gold, predicted=found), theirs["on_shared_targets"]
    assert ours["found targets: frames"].f1 == on_found["frame_accuracy"]
    for measure, expected in {
        "end to end: targets": theirs["target"],
        "end to end: frames": theirs["frame"],
        "end to end: roles": theirs["end_to_end"],
        "found targets: roles": on_found["roles"],
        "found targets: roles, weighted": on_found["roles_weighted"],
        "found targets: roles by overlap": on_found["roles_overlap"],
        "found targets: roles by head": on_found["roles_head"],
    }.items():
        assert (figures(ours[measure]) if measure in ours else None) == expected
        assert not expected or 10 < expected["f1"] < 95


@pytest.mark.shared
def test_the_name_scores_agree_with_the_reference(shared, file):
    gold, rng = shared / "data/names/cs.test.jsonl", random.Random(1)
    found = file(spoilt(rng, json.loads(line)) for line in gold.read_bytes().splitlines())
    theirs = reference(shared, "names", gold, found)
    ours = framekb.evaluate("names", gold, predicted=found)
    assert {row: figures(score) for row, score in ours.items()} == {
        "exact": theirs["exact"],
        "overlap": theirs["overlap"],
    } | theirs["exact_by_type"]
