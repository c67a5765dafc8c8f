"""Filters and review, on a small projected corpus."""

import csv
import json

import pytest
from python_calamine import CalamineWorkbook

from framekb import FramekbError, apply_review, filter_corpus, reading, write_review

CORPUS = [
    ("Firma koupila továrnu.", "koupila", "Commerce_buy", 0.9, "bought"),
    ("Město koupilo pozemek.", "koupilo", "Commerce_buy", 0.8, "purchased"),
    ("Včera jsem koupil auto.", "jsem koupil", "Commerce_buy", 0.9, "bought"),
    ("Před obchodem stála dlouhá řada.", "řada", "Quarreling", 0.7, "row"),
    ("Ministr odjel do Brna.", "do", "Motion", 0.9, "went"),
    ("Včera jsem cítil otřes.", "jsem", "Perception_experience", 0.9, "felt"),
    ("Vláda musí odstoupit.", "musí", "Required_event", 0.9, "must"),
    ("=1+1 napsal žák.", "napsal", "Text_creation", 0.2, "wrote"),
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    def line(text, target, frame, confidence, source):
        start = text.index(target)
        roles = [{"name": name, "span": [0, 5]} for name in ("Buyer", "Money")]
        instance = {
            "frame": frame,
            "target": [[start, start + len(target)]],
            "elements": roles if target == "koupila" else [],
            "origin": "projected",
            "confidence": confidence,
            "original": [[0, len(source)]],
        }
        original = {"text": f"{source} it", "lang": "en"}
        return json.dumps({"text": text, "lang": "cs", "frames": [instance], "original": original})

    path = tmp_path_factory.mktemp("corpus") / "projected.jsonl"
    path.write_text("\n".join(line(*each) for each in CORPUS))
    return path


@pytest.fixture(scope="module")
def pairs(corpus):
    write_review(corpus, corpus.with_name("pairs.csv"))
    return rows_of(corpus.with_name("pairs.csv"))


@pytest.fixture(scope="module")
def sample(corpus):
    write_review(corpus, corpus.with_name("sample.csv"), sample=100)
    return rows_of(corpus.with_name("sample.csv"))


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def saved(path, rows, *marks, encoding="utf-8-sig", delimiter=","):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, ["my note", *rows[0]], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(row | mark for row, mark in zip(rows, marks, strict=False))
    return path


def frames(text):
    return [frame for line in text.splitlines() for frame in json.loads(line)["frames"]]


def test_each_filter_is_counted_and_every_sentence_stays(corpus, cli):
    done = cli("filter", "-", "--top", 1, "--min-confidence", 0.5, stdin=corpus.read_bytes())
    assert [frame["frame"] for frame in frames(done.stdout)] == ["Commerce_buy"] * 3
    assert len(done.stdout.splitlines()) == len(CORPUS)
    assert " ".join(done.stderr.split()) == (
        "Kept 3 of 8 frames. Dropped: 1 confidence 1 part of speech 2 auxiliary or modal "
        "1 rare lemma"
    )


def test_filters_can_be_turned_off_and_never_overwrite_their_input(corpus, tmp_path):
    out = tmp_path / "out.jsonl"
    assert filter_corpus(corpus, out, keep_function_words=True, keep_auxiliaries=True).kept == 8
    with pytest.raises(FramekbError, match="part of the input"):
        filter_corpus(out, out)


def test_a_pair_has_its_count_examples_and_source_words(pairs):
    assert (pairs[0]["unit"], pairs[0]["count"]) == ("koupit.v", "3")
    assert pairs[0]["source words"] == "bought (2), purchased (1)"
    assert "Firma «koupila» továrnu." in pairs[0]["examples"]
    assert [row["examples"] for row in pairs if "1+1" in row["examples"]] == ["'=1+1 «napsal» žák."]


def test_marked_pairs_are_dropped_or_corrected_throughout(corpus, pairs, tmp_path):
    marks = {"koupit.v": {"new frame": "getting"}, "řada.n": {"correct": "NE"}}
    rows = [row | marks[row["unit"]] for row in reversed(pairs) if row["unit"] in marks]
    done = apply_review(corpus, saved(tmp_path / "s.csv", rows, {}, {}), tmp_path / "out.jsonl")
    assert (done.corrected, done.dropped, done.unmarked, done.precision) == (3, 1, 4, None)
    found = frames((tmp_path / "out.jsonl").read_text("utf-8"))
    assert "Quarreling" not in [frame["frame"] for frame in found]
    assert found[0]["frame"] == "Getting"
    assert [element["name"] for element in found[0]["elements"]] == ["Recipient"]
    assert done.elements_lost == 1


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1250", ";"), ("utf-16", "\t")]
)
def test_a_sample_gives_precision_however_it_is_saved(
    corpus, sample, tmp_path, notices, encoding, delimiter
):
    marks = [{"correct": mark} for mark in ("yes", "Y", "x", "ano", "TRUE")]
    marks += [{"correct": "no", "error": "Align"}, {"error": "translation + language"}]
    sheet = saved(tmp_path / "s.csv", sample, *marks, encoding=encoding, delimiter=delimiter)
    with reading(encoding=encoding):
        precision = apply_review(corpus, sheet, report=notices.append).precision
    assert (precision.correct, precision.marked) == (5, 7)
    assert precision.interval == pytest.approx((0.3589, 0.9178), abs=1e-4)
    assert {kind for kind, n in precision.errors.items() if n} == {"alignment", "multiple"}
    assert not any(notice.skipped for notice in notices)


def test_x_beside_circles_means_no(corpus, sample, tmp_path, notices):
    sheet = saved(tmp_path / "s.csv", sample, {"correct": "O"}, {"correct": "X"})
    done = apply_review(corpus, sheet, report=notices.append)
    assert (done.confirmed, done.dropped) == (1, 1)


def test_unclear_and_unmatched_rows_are_named_and_not_counted(corpus, sample, tmp_path, cli):
    marks = [
        {"correct": "yes"},
        {"correct": "maybe"},
        {"correct": "no", "id": "s-0"},
        {"correct": "yes", "error": "alignment"},
        {"new frame": "Comerce_sell"},
    ]
    done = cli("review", corpus, "--apply", saved(tmp_path / "s.csv", sample, *marks), status=1)
    assert "line 3: 'maybe'" in done.stderr
    assert "line 4: 's-0' matches nothing" in done.stderr
    assert "line 5: 'yes' says that it is correct" in done.stderr
    assert "line 6: there is no frame 'Comerce_sell'; did you mean Commerce_sell" in done.stderr
    assert "(1 of 1)" in done.stdout


def test_a_seed_fixes_the_sample_and_a_workbook_holds_text(corpus, sample, tmp_path):
    def drawn(name, size, seed):
        write_review(corpus, tmp_path / name, sample=size, seed=seed)
        book = CalamineWorkbook.from_path(tmp_path / name)
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]

    assert [row[-1] for row in drawn("a.xlsx", 4, 0)] == [row["id"] for row in sample[:4]]
    other = drawn("b.xlsx", 8, 1)
    assert [row[-1] for row in other] != [row["id"] for row in sample]
    assert "=1+1 «napsal» žák." in [row[0] for row in other]
    with pytest.raises(FramekbError, match="may hold marks"):
        drawn("a.xlsx", 4, 0)
    with pytest.raises(FramekbError, match="no row is marked"):
        apply_review(corpus, tmp_path / "a.xlsx")
