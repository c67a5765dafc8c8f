"""Choosing sentences, translating them, and looking at the result."""

import json

import pytest
from lxml import html

from framekb import FramekbError
from framekb.api.projection import project
from framekb.api.selection import select
from framekb.api.translation import to_translate, translate
from framekb.api.view import write_view
from framekb.pipeline.transfer import translation
from framekb.pipeline.transfer.translation import Translator
from framekb.pipeline.transfer.translation_text import natural

T5 = "google-t5/t5-small"


def example(text, frame, unit, target, lang="en", **roles):
    def span(words):
        return text.index(words), text.index(words) + len(words)

    elements = [{"name": name, "span": span(words)} for name, words in roles.items()]
    instance = {"frame": frame, "lu": unit, "target": [span(target)], "elements": elements}
    return {"text": text, "lang": lang, "frames": [instance]}


def bought(text, buyer, goods, target="bought", unit="buy.v", lang="en"):
    return example(text, "Commerce_buy", unit, target, lang, Buyer=buyer, Goods=goods)


HOUSE = bought("The farmer bought a house .", "The farmer", "a house")


@pytest.fixture
def written(tmp_path):
    def write(name, *lines):
        lines = (line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return tmp_path / name

    return write


def roles(sentence):
    [instance] = sentence.frames
    return {element.name: sentence.at(element.span) for element in instance.elements}


def test_the_commonest_units_shortest_example_beyond_pronouns_is_chosen(written, notices):
    corpus = written(
        "corpus.jsonl",
        bought("Oto purchased milk .", "Oto", "milk", "purchased", "purchase.v"),
        bought("My old neighbour bought a boat .", "My old neighbour", "a boat"),
        bought("She bought it .", "She", "it"),
        example("Well bought .", "Commerce_buy", "buy.v", "bought"),
        HOUSE,
        example("We slept .", "Sleep", "sleep.v", "slept", Sleeper="We"),
        example("Oto ran .", "Self_motion", "run.v", "ran", Self_mover="Oto"),
    )
    known = written("known.jsonl", example("Eva swam .", "Self_motion", "swim.v", "swam"))
    [choice] = select(corpus, besides=known, report=notices.append)
    assert (choice.unit, choice.attestations, choice.sentence.text) == ("buy.v", 4, HOUSE["text"])
    assert [notice.message.rpartition(": ")[2] for notice in notices] == ["Sleep"]


def test_there_is_nothing_to_choose_from_bare_text(written):
    with pytest.raises(FramekbError, match=r"no frames in .*bare\.txt"):
        select(written("bare.txt", "Oto ran."))


@pytest.mark.parametrize(
    ("tokenised", "expected"),
    [
        ("Oto 's dog did n't bark ( yet ) .", "Oto's dog didn't bark (yet)."),
        ("` We 'll pay $ 5 , \" she said . ", '"We\'ll pay $5," she said.'),
        ("Go home , '' he said -- twice .", 'Go home," he said – twice.'),
        ("The girls ' share\nis 5 % ...", "The girls' share is 5%..."),
        ('Ada said: "It\'s .5 of a mile."', 'Ada said: "It\'s .5 of a mile."'),
    ],
)
def test_tokenised_text_is_made_natural(tokenised, expected):
    assert natural(tokenised, "en") == expected


def test_chosen_sentences_go_out_to_a_translator_and_come_back_as_exemplars(cli, written):
    chosen = cli("select", written("corpus.jsonl", HOUSE), "--format", "jsonl").stdout
    assert to_translate(written("chosen.jsonl", chosen.strip())) == ["The farmer bought a house."]
    czech = written("czech.txt", "Farmář koupil dům.")
    done = cli("translate", "-", "--lang", "cs", "--translations", czech, stdin=chosen)
    line = json.loads(done.stdout)
    assert (line["exemplar"], line["original"]["text"]) == (True, HOUSE["text"])
    assert [(f["frame"], f["lu"]) for f in line["frames"]] == [("Commerce_buy", "koupit.v")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lang": "cs"}, "either a model"),
        ({"lang": "en", "translator": T5}, "other than en"),
        ({"lang": "de", "source_lang": "it", "translator": T5}, "sentences in en"),
    ],
)
def test_what_cannot_be_translated_is_refused_at_once(written, options, message):
    with pytest.raises(FramekbError, match=message):
        translate(written("corpus.jsonl", HOUSE), **options)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(translation, "find_spec", lambda _: None)
    with pytest.raises(FramekbError, match=r"pip install 'framekb\[translate\]'"):
        Translator(T5, "en", "de")


@pytest.mark.torch
@pytest.mark.slow
def test_t5_translates_and_the_roles_follow(written, notices):
    endless = bought("Oto bought " + "more and " * 300 + "milk .", "Oto", "milk")
    corpus = written("corpus.jsonl", endless, HOUSE)
    lost, done = translate(
        corpus, lang="de", translator=T5, exemplars=True, workers=1, report=notices.append
    )
    assert roles(done.target)["Goods"] == "ein Haus"
    assert done.article.exemplar
    assert (lost.target.text, [n.where for n in notices if n.skipped]) == ("", ["pair 1"])
    with pytest.raises(FramekbError, match="does not translate en to cs, only en to de"):
        Translator(T5, "en", "cs")


@pytest.mark.torch
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize(("target", "tokens"), [("ces", []), ("sla", [">>ces<<", ">>pol<<"])])
def test_a_marian_folder_is_run_only_in_its_own_direction(root, tmp_path, target, tokens):
    import sentencepiece
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    sentencepiece.SentencePieceTrainer.train(
        input=root / "docs/guide/english.txt", model_prefix=tmp_path / "pieces", vocab_size=60
    )
    vocabulary = {piece: n for n, piece in enumerate(["</s>", "<unk>", "<pad>", "▁ano", *tokens])}
    (tmp_path / "words.json").write_text(json.dumps(vocabulary))
    files = [str(tmp_path / name) for name in ("pieces.model", "pieces.model", "words.json")]
    MarianTokenizer(*files, source_lang="eng", target_lang=target).save_pretrained(tmp_path)
    sizes = {"vocab_size": len(vocabulary), "d_model": 16, "encoder_layers": 1, "decoder_layers": 1}
    model = MarianMTModel(MarianConfig(pad_token_id=2, decoder_start_token_id=2, **sizes))
    model.final_logits_bias[0, [0, 3]] = torch.tensor([20.0, 10.0])  # says "ano", and stops
    model.generation_config.min_new_tokens = 1
    model.save_pretrained(tmp_path)
    assert Translator(str(tmp_path), "en", "cs", 1)(["Yes.", "", "Yes, sir."]) == ["ano", "", "ano"]
    for direction in [("en", "ko"), ("it", "cs")]:
        with pytest.raises(FramekbError, match="does not translate"):
            Translator(str(tmp_path), *direction)
    with pytest.raises(FramekbError, match="cannot load the translator"):
        Translator(str(root / "docs"), "en", "cs")


def test_the_page_sets_roles_and_losses_beside_the_gold_and_text_stays_text(written, notices):
    korean, markup = "농부가 집을 샀다.", "<script>Oto</script> bought <b>milk</b> ."
    source = written("en.jsonl", HOUSE, bought(markup, "Oto", "<b>milk</b>"))
    right = bought(korean, "농부가", "집을 샀다", "샀다", "사다.v", "ko")
    gold = written("gold.jsonl", right, {"text": "없다.", "lang": "ko", "frames": []})
    output = source.with_name("pairs.html")
    projections = list(project(source, [korean, ""], lang="ko", report=notices.append))
    write_view(projections, output, gold=gold, title="</title><img>")
    page = html.parse(output)
    assert page.xpath("//script | //img | //link | //*[@src]") == []
    assert markup in page.xpath("//td/text()")
    first, second = page.xpath("//section")
    assert len(first.xpath(".//line")) == len(projections[0].alignment.links) > 2
    [buyer] = first.xpath(".//tr[th='Buyer']")
    assert buyer.xpath(".//mark/text()") == ["The farmer", "농부가", "농부가"]
    assert len(set(buyer.xpath(".//mark/@class"))) == 1
    assert first.xpath(".//tbody//td[3]/small/text()")[1:] == ["same", "partly"]
    assert second.xpath(".//em/text()") == ["lost: the sentence has no translation"]

    before = output.read_bytes()
    with pytest.raises(FramekbError, match=r"sentence 1: .* is not the translation"):
        write_view(projections, output, gold=source)
    with pytest.raises(FramekbError, match="has 1 and the translation has 2"):
        write_view(projections, output, gold=written("short.jsonl", right))
    assert output.read_bytes() == before
    write_view(projections, output, limit=1, report=notices.append)
    assert "stops at pair 1" in notices[-1].message
