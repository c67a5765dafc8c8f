import itertools
import json
import random
import shutil
import subprocess
import sys
import threading
import unicodedata

import joblib
import numpy as np
import onnxruntime
import psutil
import pytest

from framekb.ontology.annotation import ROOT, Article, FrameInstance, Sentence
from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser import Parser, engine, gpu, processes
from framekb.pipeline.parser.folder import SHIPPED
from framekb.pipeline.parser.pieces import Table

NEWS = {
    "en": "Acme hired Ada Moreno in 2021.",
    "cs": "Žofie Dvořáková koupila v Brně dům.",
    "it": "Ieri Luca Bianchi ha comprato una casa a Roma.",
    "ko": "김민수는 서울에서 집을 샀다.",
    "lv": "Anna Bērziņa vakar nopirka māju Rīgā.",
}
RUSSIAN = "Президент вчера купил большой дом в Москве и уехал"


@pytest.fixture(scope="module")
def parser():
    return Parser(workers=2)


@pytest.fixture(scope="module")
def parse(parser):
    def one_sentence(text, lang="en"):
        [article] = parser.pipe([Article("a", text, lang, sentences=(Sentence(text),))])
        return article.sentences[0]

    return one_sentence


def roles(sentence, frame):
    instance = next(i for i in sentence.frames if i.frame == frame)
    return {element.name: sentence.at(element.span) for element in instance.elements}


def names(sentence):
    return [sentence.at(name.span) for name in sentence.names]


def assert_is_tree(words):
    assert [word.relation for word in words if word.head == ROOT] == ["root"]
    assert sum(word.relation == "root" for word in words) == 1
    for word in words:
        for _ in words:
            if word.head == ROOT:
                break
            word = words[word.head]
        assert word.head == ROOT


def test_an_article_gets_sentences_frames_names_and_trees(parser):
    text = "It rained.  Acme hired Ada Moreno in 2021."
    [article] = parser.pipe([Article("1", text, title="Kept")])
    sentence = article.sentences[1]

    assert (article.lang, article.title, sentence.start) == ("en", "Kept", 12)
    assert roles(sentence, "Hiring") == {
        "Employer": "Acme",
        "Employee": "Ada Moreno",
        "Time": "in 2021",
    }
    hiring = sentence.frames[0]
    assert (hiring.lu, hiring.origin) == ("hire.v", "predicted")
    assert all(0.5 < x.confidence <= 1 for x in (hiring, *hiring.elements, sentence.names[1]))
    assert [(sentence.at(n.span), n.type) for n in sentence.names] == [
        ("Acme", "ORG"),
        ("Ada Moreno", "PER"),
    ]
    acme, hired = sentence.words[:2]
    assert (acme.lemma, acme.head, acme.relation) == ("Acme", 1, "nsubj")
    assert (hired.lemma, hired.upos, hired.head) == ("hire", "VERB", ROOT)
    assert "Tense=Past" in hired.features.split("|")


@pytest.mark.parametrize(
    ("lang", "lu"), [("cs", "koupit.v"), ("it", "comprare.v"), ("ko", "사다.v")]
)
def test_other_languages_get_the_same_frames_with_their_own_units(parse, lang, lu):
    assert ("Commerce_buy", lu) in [(i.frame, i.lu) for i in parse(NEWS[lang], lang).frames]


def test_the_same_words_twice_are_two_roles(parse):
    sentence = parse("The mayor thanked the mayor.")
    [thanks] = [instance for instance in sentence.frames if instance.lu == "thank.v"]
    assert [element.span for element in thanks.elements] == [(0, 9), (18, 27)]


def test_a_target_can_be_in_two_pieces(parse):
    sentence = parse("They put the meeting off.")
    [instance] = [instance for instance in sentence.frames if instance.lu == "put off.v"]
    assert [sentence.at(span) for span in instance.target] == ["put", "off"]


@pytest.mark.parametrize(
    ("text", "lang", "word", "lemma"),
    [
        ("They found the children.", "en", "found", "find"),
        ("They want to found a firm.", "en", "found", "found"),
        ("They found the children.", "en", "children", "child"),
        ("She didn't go.", "en", "t", "not"),
        ("Pan Černý přijel do Prahy.", "cs", "Černý", "Černý"),
        ("Pan Černý přijel do Prahy.", "cs", "Prahy", "Praha"),
        ("Il voto è finito.", "it", "voto", "voto"),
        (NEWS["ko"], "ko", "서울에서", "서울"),
    ],
)
def test_lemmas(parse, text, lang, word, lemma):
    sentence = parse(text, lang)
    assert {sentence.at(w.span): w.lemma for w in sentence.words}[word] == lemma


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("The U.N. sent Ban Ki-moon to the U.S. on Monday.", "en", ["U.N.", "Ban Ki-moon", "U.S."]),
        ("Dominique Strauss-Kahn met al-Qaeda.", "en", ["Dominique Strauss-Kahn", "al-Qaeda"]),
        ("O'Brien's firm in Chicago sued AT&T.", "en", ["O'Brien", "Chicago", "AT&T"]),
        ("Harry Reid, D-Nevada, spoke.", "en", ["Harry Reid", "Nevada"]),
        ("Il presidente dell’Indonesia è arrivato.", "it", ["Indonesia"]),
    ],
)
def test_a_name_is_whole_tokens(parse, text, lang, expected):
    assert names(parse(text, lang)) == expected


@pytest.mark.parametrize("lang", ["cs", "ko"])
def test_decomposed_text_and_invisible_characters_change_only_offsets(parser, lang):
    plain = f"{NEWS[lang]} 🙂 {NEWS[lang]}"
    decomposed = unicodedata.normalize("NFD", plain)
    hyphenated = "\ufeff" + plain.replace("kou", "kou\xad").replace("서울", "서\u200b울")

    def reading(article):
        def seen(sentence, span):
            text = article.text[sentence.start + span[0] : sentence.start + span[1]]
            return unicodedata.normalize("NFC", text).replace("\xad", "").replace("\u200b", "")

        return [
            (
                [(seen(s, word.span), word.lemma, word.head) for word in s.words],
                [(i.frame, i.confidence, [seen(s, e.span) for e in i.elements]) for i in s.frames],
            )
            for s in article.sentences
        ]

    first, *others = parser.pipe(Article("a", t, lang) for t in (plain, decomposed, hyphenated))
    assert first.sentences[0].frames
    assert [reading(other) for other in others] == [reading(first)] * 2


def test_given_sentences_are_not_split_and_are_annotated_afresh(parser):
    stale = (FrameInstance("Killing", ((0, 3),)),)
    texts = ["Oto ran. Oto won.", "", "Hm.", RUSSIAN * 2]
    given = tuple(Sentence(text, start=10 * i, frames=stale) for i, text in enumerate(texts))
    notices = []
    [article] = parser.pipe([Article("a", "", "en", sentences=given)], notices.append)

    assert [(s.text, s.start) for s in article.sentences] == [(s.text, s.start) for s in given]
    assert [bool(sentence.frames) for sentence in article.sentences] == [True, False, False, False]
    assert "Killing" not in [instance.frame for instance in article.sentences[0].frames]
    assert [notice.skipped for notice in notices] == [False]


def test_annotation_is_the_same_alone_in_any_batch_and_with_any_workers(parser, monkeypatch):
    chance = random.Random(0)
    articles = [
        Article(str(i), " ".join(chance.choices(NEWS[lang].split(), k=chance.randint(1, 7))), lang)
        for i, lang in enumerate(chance.choices(list(NEWS), k=80))
    ]
    alone = [next(parser.pipe([article])) for article in articles]
    assert list(parser.pipe(articles)) == alone
    monkeypatch.setattr(engine, "SENTENCES_A_WORKER", 7)
    assert list(Parser(workers=3).pipe(reversed(articles))) == alone[::-1]

    words = [article.text.split() for article in articles]
    for own, together in zip(words, parser.vectors(words), strict=True):
        assert parser.vectors([own])[0].tobytes() == together.tobytes()


def test_any_characters_give_a_tree_with_spans_in_order(parser):
    chance = random.Random(1)
    scraps = [*"Aa1 .,-'\"(“)&\n\x00\u0301\u200d\ud800½中🇨🇿", "U.S.", " Ada ", " hired ", "\r\n"]
    texts = ["".join(chance.choices(scraps, k=chance.randint(0, 25))) for _ in range(80)]
    articles = list(parser.pipe((Article("a", text, "en") for text in texts), lambda _: None))
    assert len(articles) > 70
    for article in articles:
        for sentence in article.sentences:
            assert article.text[sentence.start :].startswith(sentence.text)
            assert_is_tree(sentence.words)
            for things in (sentence.words, sentence.names):
                edges = [edge for thing in things for edge in thing.span]
                assert edges == sorted(edges)
            assert all(any(map(str.isalpha, name)) for name in names(sentence))


def test_a_sentence_of_700_words_is_parsed_to_the_end(parse):
    sentence = parse("the council met in the town hall, " * 100 + "and Acme hired Ada Moreno.")
    assert len(sentence.words) == 806
    assert_is_tree(sentence.words)
    assert roles(sentence, "Hiring")["Employee"] == "Ada Moreno"


def test_words_of_many_pieces_do_not_overrun_the_encoder(parse):
    assert_is_tree(parse("xqzjvkwxqzjvkwxqzj " * 100 + "x" * 90_000).words)


def test_the_language_is_identified_and_short_english_keeps_its_lexicon(parser):
    texts = [*NEWS.values(), "Oto ran.", "Hm.", "2021", ""]
    parsed = parser.pipe(Article("a", text) for text in texts)
    assert [article.lang for article in parsed] == [*NEWS, "en", "en", "en", "en"]


def test_a_table_of_figures_does_not_hide_its_language(parser):
    rows = (f"Net {n * 7_919_237:,} vs {n * 6_104_729:,} Shr {n}.16 vs {n}.23" for n in range(1, 9))
    [article] = parser.pipe([Article("a", "Norvel third quarter. " + " ".join(rows))])
    assert article.lang == "en"


def test_an_untrained_language_is_parsed_with_one_notice(parser):
    notices = []
    german = Article("de", "Die Firma hat gestern ein Haus gekauft. Dr. Weber war z. B. dagegen.")
    first, _ = parser.pipe([german, german], notices.append)
    assert (first.lang, len(first.sentences)) == ("de", 2)
    assert first.sentences[0].frames
    [notice] = notices
    assert "'de'" in notice.message
    assert not notice.skipped


def test_an_unreadable_script_skips_an_article_but_not_one_that_quotes_it(parser):
    notices = []
    quoting = f'Ada Moreno told the reporters who had waited outside all night: "{RUSSIAN}".'
    [article] = parser.pipe([Article("ru", RUSSIAN), Article("en", quoting)], notices.append)
    [sentence] = article.sentences

    assert [(notice.where, notice.skipped) for notice in notices] == [("article ru", True)]
    assert names(sentence) == ["Ada Moreno"]
    assert sentence.frames
    assert all(sentence.at(span).isascii() for i in sentence.frames for span in i.target)


def test_it_streams_on_the_callers_thread_and_stops_when_closed(parser, monkeypatch):
    monkeypatch.setattr(engine, "SENTENCES_A_WORKER", 10)
    readers = []

    def endless():
        for number in itertools.count():
            readers.append(threading.current_thread())
            yield Article(str(number), NEWS["en"], "en")

    stream = parser.pipe(endless())
    assert [article.id for article in itertools.islice(stream, 30)] == list(map(str, range(30)))
    stream.close()
    assert len(readers) <= 60
    assert set(readers) == {threading.current_thread()}
    assert not [t for t in threading.enumerate() if t.name.startswith("framekb-parser")]


def children():
    found = psutil.Process().children()
    return [child for child in found if processes.__name__ in child.cmdline()]


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="one core gets no child process")
def test_a_long_run_has_a_child_process_and_says_so_if_that_dies(parser, monkeypatch):
    monkeypatch.setattr(engine, "SENTENCES_A_WORKER", 5)
    article = Article("a", "Acme hired Ada Moreno, who bought a house.", "en")
    [alone] = parser.pipe([article], roles_of={"Hiring"})
    stream = parser.pipe(itertools.repeat(article), roles_of={"Hiring"})
    assert list(itertools.islice(stream, 60)) == [alone] * 60
    [child] = children()
    child.kill()
    with pytest.raises(FramekbError, match="give fewer --workers"):
        list(itertools.islice(stream, 1000))
    assert not children()


@pytest.mark.torch
def test_the_graph_for_a_gpu_computes_what_the_integer_one_does():
    import onnx

    file = SHIPPED / "encoder.onnx"
    feed = {"pieces": Table(SHIPPED)[np.arange(24)[None]], "cases": np.zeros((1, 24), np.int64)}
    graphs = (onnxruntime.InferenceSession(graph) for graph in (file, gpu.in_floats(file)))
    integers, floats = (graph.run(["layer1"], feed)[0] for graph in graphs)
    nodes = onnx.load_from_string(gpu.in_floats(file)).graph.node
    assert "MatMulIntegerToFloat" not in {node.op_type for node in nodes}
    np.testing.assert_allclose(floats, integers, atol=1e-3)


def test_vectors_bring_translations_together(parser):
    sentences = [["The", "dog", "didn't", "sleep"], ["Pes", "nespal"], [], ["", "word"] * 200]
    english, czech, empty, long = parser.vectors(sentences, layer=8)
    assert (english.shape, empty.shape, long.shape) == ((4, 384), (0, 384), (400, 384))
    assert (english @ czech[0] / np.linalg.norm(english, axis=1)).argmax() == 1
    assert not np.allclose(english, parser.vectors(sentences[:1])[0])
    with pytest.raises(FramekbError, match="no layer 13"):
        parser.vectors(sentences, layer=13)


def test_a_parser_with_nothing_to_parse_loads_nothing(tmp_path):
    script = (
        "import sys; from framekb.pipeline.parser import Parser\n"
        "parser = Parser(); list(parser.pipe([]))\n"
        "print(len(parser.name), {'numpy', 'onnxruntime', 'simplemma'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.strip() == "12 set()"


def test_what_is_not_a_whole_model_is_refused_by_name(tmp_path):
    with pytest.raises(FramekbError, match=r"typo is not a framekb model: there is no such folder"):
        Parser(tmp_path / "typo")
    with pytest.raises(FramekbError, match=r"no readable manifest\.json"):
        Parser(tmp_path)

    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    roles_graph = tmp_path / "roles.onnx"
    roles_graph.write_bytes(bytes(roles_graph.stat().st_size))
    with pytest.raises(FramekbError, match=r"roles\.onnx is damaged"):
        list(Parser(tmp_path).pipe([Article("a", NEWS["en"], "en")]))
    roles_graph.write_bytes(b"half")
    with pytest.raises(FramekbError, match=r"roles\.onnx is cut short"):
        Parser(tmp_path)
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(FramekbError, match="it has format 99"):
        Parser(tmp_path)


def test_the_shipped_model_fits_in_60_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 60_000_000


@pytest.mark.slow
def test_a_text_with_no_full_stop_is_parsed_to_its_end(parse):
    assert len(parse("the council met in the town hall and " * 2500).words) == 8 * 2500


def test_a_korean_target_takes_its_closing_marks_as_in_korean_framenet(parse):
    sentence = parse(NEWS["ko"], "ko")
    [buying] = [instance for instance in sentence.frames if instance.frame == "Commerce_buy"]
    assert (sentence.at(buying.target[0]), buying.lu) == ("샀다.", "사다.v")
    sentence = parse("The house was bought.")
    assert "bought" in [sentence.at(instance.target[0]) for instance in sentence.frames]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Letadlo přistálo ve Frankfurtu nad Mohanem.", ["Frankfurtu nad Mohanem"]),
        ("Pro zákon hlasovali senátoři Demokratické strany.", ["Demokratické strany"]),
        ("Berlínská policie zadržela Petra Nováka.", ["Petra Nováka"]),
    ],
)
def test_a_czech_name_is_its_whole_phrase(parse, text, expected):
    assert names(parse(text, "cs")) == expected


def test_a_word_that_the_lexicon_vouches_for_is_a_target(parse):
    """The network alone passes over this noun."""
    sentence = parse("그는 선거에서 이겼다.", "ko")
    found = {sentence.at(instance.target[0]): instance.frame for instance in sentence.frames}
    assert found["선거에서"] == "Change_of_leadership"
