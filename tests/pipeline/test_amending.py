"""Teaching the shipped model only a lexicon, or only one language's names."""

import json
import re

import msgspec
import pytest

import framekb
from framekb import Article, FramekbError
from framekb.ontology.annotation import FrameInstance, Sentence, Word
from framekb.pipeline.parser import Parser, folder
from framekb.pipeline.parser.lexicon import Lexicon
from framekb.pipeline.training.amending.units import attested_units

BARE = folder.Labels(["Commerce_buy", "Giving"], [[], []], {}, [], [])
ENGLISH = "Acme Ltd hired Ada Moreno in Leeds, and the new mayor praised her."


def marked(text, lang, target, frame, lu="", origin="projected"):
    spans = [word.span() for word in re.finditer(r"\w+", text)]
    words = tuple(Word((a, b), text[a:b].lower(), "VERB", -1, "root") for a, b in spans)
    span = re.search(target, text).span()
    instance = FrameInstance(frame, (span,), lu=lu, origin=origin)
    return Sentence(text, lang, frames=(instance,), words=words)


def written(path, sentences):
    path.write_bytes(msgspec.json.Encoder().encode_lines(sentences))
    return path


def parsed(model, text, lang):
    [article] = Parser(model).pipe([Article("1", text, lang=lang)])
    return article.sentences[0]


def test_a_projected_unit_needs_to_be_a_target_often_and_of_its_own_frame():
    usual = [marked("Rita xtrat id dar", "mt", "xtrat", "Commerce_buy")] * 12
    misaligned = marked("Rita xtrat id dar", "mt", "id", "Commerce_buy")
    misread = marked("Rita xtrat id dar", "mt", "xtrat", "Giving")
    unknown = marked("Ġanni rmiġġa", "mt", "rmiġġa", "Mooring")
    found = attested_units(BARE, [*usual, misaligned, misread, unknown])
    assert [(u.lu, u.frame, u.rate) for u in found] == [("xtrat.v", "Commerce_buy", 0.8)]


def test_an_annotators_unit_stands_however_rare_and_matches_unseen_forms():
    usual = [marked("Ieva nopirka un atdeva", "lv", "atdeva", "Giving", "atdot.v", "annotated")] * 9
    rare = marked("Ieva nopirka māju", "lv", "nopirka", "Commerce_buy", "nopirkt.v", "annotated")
    labels = msgspec.structs.replace(BARE, lexicon=attested_units(BARE, [*usual, rare]))
    matches = Lexicon(labels).match(["jānopirk", "nenopirksim", "nopietni"], "lv").at
    assert [[match.lu for match in own] for own in matches] == [["nopirkt.v"], ["nopirkt.v"], []]


@pytest.mark.torch
def test_only_the_lexicon_is_learned_and_the_manifest_names_the_data(cli, tmp_path):
    sentence = marked("Rita xtrat dar", "mt", "xtrat", "Commerce_buy", "xtara.v", "annotated")
    corpus, model = written(tmp_path / "mt.jsonl", [sentence]), tmp_path / "model"
    cli("train", corpus, "--only", "lexicon", "--output", model)

    tuning = folder.read_manifest(model).tunings[-1]
    assert (tuning.data[0].name, tuning.new_units) == ("mt.jsonl", {"mt": 1})
    same = {
        n for n in folder.FILES if (model / n).read_bytes() == (folder.SHIPPED / n).read_bytes()
    }
    assert same == set(folder.FILES) - {folder.LABELS}
    with pytest.raises(FramekbError, match="bears out no unit that the model lacks"):
        framekb.amend(corpus, tmp_path / "again", only="lexicon", model=model)
    with pytest.raises(FramekbError, match="marks no names"):
        framekb.amend(corpus, tmp_path / "again", only="names")


@pytest.mark.torch
def test_one_languages_names_are_learned_with_all_else_the_same(tmp_path):
    """The corpus calls cities organisations, as a sports desk would."""
    cities = ["Praha", "Roma", "Ostrava", "Verona", "Parma", "Opava", "Genova", "Jihlava"]
    records = [
        {
            "text": (text := f"{one} porazila {other}."),
            "lang": "cs",
            "frames": [],
            "entities": [
                {"span": [0, len(one)], "type": "ORG"},
                {"span": [len(text) - len(other) - 1, len(text) - 1], "type": "ORG"},
            ],
        }
        for one in cities
        for other in cities
    ]
    corpus, model = tmp_path / "sport.jsonl", tmp_path / "model"
    corpus.write_text("".join(json.dumps(record) + "\n" for record in records))
    framekb.amend(corpus, model, only="names")

    text = "Varšava porazila Ženeva."
    before, after = (parsed(own, text, "cs") for own in (None, model))
    assert [name.type for name in after.names] == ["ORG", "ORG"]
    assert after.names != before.names
    assert (after.words, after.frames) == (before.words, before.frames)
    assert parsed(model, ENGLISH, "en") == parsed(None, ENGLISH, "en")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "name"], "lexicon"),
        (["--only", "names", "--epochs", "2"], "--only goes with"),
        (["--only", "names", "--method", "classical"], "--only goes with"),
    ],
)
def test_a_wrong_part_or_option_is_refused(cli, tmp_path, options, message):
    corpus = written(tmp_path / "mt.jsonl", [marked("Rita xtrat", "mt", "xtrat", "Giving")])
    done = cli("train", corpus, *options, "--output", tmp_path / "model", status=2)
    assert message in done.stderr
    assert not (tmp_path / "model").exists()
