import json
import lzma
import subprocess
import sys

import pytest

import framekb
from framekb import Article, FramekbError
from framekb.ontology.annotation import Element, FrameInstance, Sentence
from framekb.pipeline.formats.jsonl import sentence_lines
from framekb.pipeline.transfer.bitext import locate
from framekb.pipeline.transfer.projector import METHODS
from framekb.pipeline.transfer.records import Cause

HIRED = "The company hired Ada Moreno."
ASSUNTO = "L'azienda ha assunto Ada Moreno."


def span(text, words):
    return text.index(words), text.index(words) + len(words)


def marked(text, frame, target, lang="en", **roles):
    elements = tuple(Element(name, span(text, words)) for name, words in roles.items())
    instance = FrameInstance(frame, (span(text, target),), elements=elements)
    return Sentence(text, lang, frames=(instance,))


def roles(sentence, frame):
    [instance] = [one for one in sentence.frames if one.frame == frame]
    return {element.name: sentence.at(element.span) for element in instance.elements}


def written(path, *lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


HIRING = marked(HIRED, "Hiring", "hired", Employer="The company", Employee="Ada Moreno")


@pytest.mark.parametrize("method", METHODS)
def test_each_method_carries_a_frame_with_its_source_and_confidence(method):
    [found] = framekb.project([HIRING], [ASSUNTO], lang="it", method=method)
    [instance] = found.target.frames
    assert (instance.lu, instance.origin) == ("assumere.v", "projected")
    assert instance.original == HIRING.frames[0].target
    assert roles(found.target, "Hiring") == {"Employer": "L'azienda", "Employee": "Ada Moreno"}
    assert all(0 < part.confidence <= 1 for part in (instance, *instance.elements))
    assert found.target.original.text == HIRED


@pytest.mark.parametrize(
    ("lang", "text", "amount"),
    [
        ("it", "Acme ha pagato 4,5 milioni di euro per la fabbrica.", "4,5 milioni di euro"),
        ("cs", "Acme zaplatila 4,5 milionu eur za továrnu.", "4,5 milionu eur"),
    ],
)
def test_an_amount_stays_whole_though_only_its_number_is_linked(lang, text, amount, tmp_path):
    source = marked("Acme paid €4.5m for the factory.", "Commerce_pay", "paid", Money="€4.5m")
    number = text.split().index("4,5")
    links = written(tmp_path / "links.txt", f"1-{number - 1} 2-{number}")
    for options in ({}, {"links": links, "method": "words"}, {"links": links, "method": "head"}):
        [found] = framekb.project([source], [text], lang=lang, **options)
        assert roles(found.target, "Commerce_pay") == {"Money": amount}


def test_unrelated_sentences_score_low_and_are_a_loss_but_no_bad_input(notices):
    other = "Domani pioverà su tutte le montagne del nord."
    [found] = framekb.project([HIRING], [other], lang="it", report=notices.append)
    assert found.alignment.score < 0.3
    assert found.target.frames == ()
    assert [loss.cause for loss in found.lost] == [Cause.UNRELATED] * 3
    assert [(notice.where, notice.skipped) for notice in notices] == [("pair 1", False)]


def test_a_missing_translation_is_reported_and_the_others_are_done(cli, tmp_path):
    source = written(tmp_path / "en.txt", HIRED, "The police arrested him.", HIRED)
    target = written(tmp_path / "it.txt", ASSUNTO, "", ASSUNTO)
    done = cli("project", source, target, "--lang", "it", "--format", "jsonl", status=1)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [bool(line["frames"]) for line in lines] == [True, False, True]
    assert "pair 2: the sentence has no translation" in done.stderr
    assert "in 3 pairs" in done.stderr
    original = lines[2]["original"]
    assert original["article"] == str(source.resolve()) != lines[2]["article"]
    assert source.read_text()[original["start"] :].strip() == HIRED


def test_files_of_different_lengths_are_refused_before_any_output(tmp_path):
    source = written(tmp_path / "en.txt", HIRED, HIRED, HIRED)
    target = written(tmp_path / "it.txt", ASSUNTO, ASSUNTO)
    with pytest.raises(FramekbError, match=r"en\.txt has 3 and .*it\.txt has 2"):
        framekb.project(source, target, lang="it")


def test_streams_of_different_lengths_are_refused_with_both_counts():
    with pytest.raises(FramekbError, match="source has 1 and the translation has 3"):
        list(framekb.project(iter([HIRING]), iter([ASSUNTO] * 3), lang="it"))


def test_a_projected_article_keeps_date_and_title_under_its_own_id():
    article = Article("7", HIRED, "en", "New face", "2021-03-04", sentences=(HIRING,))
    [found] = framekb.project([article], [ASSUNTO], lang="it")
    own = found.article
    assert (own.id, own.title, own.date, own.lang) == ("7@it", "New face", "2021-03-04", "it")
    assert found.target.original.article == "7"


def test_given_links_are_obeyed_and_losses_have_causes(tmp_path):
    links = written(tmp_path / "links.txt", "2-2 3-3 4-4", "0-0")
    first, second = framekb.project(
        [HIRING] * 2, [ASSUNTO] * 2, lang="it", links=links, method="words"
    )
    assert roles(first.target, "Hiring") == {"Employee": "Ada Moreno"}
    assert [(x.element, x.cause) for x in first.lost] == [("Employer", Cause.ELEMENT_UNALIGNED)]
    assert {loss.cause for loss in second.lost} == {Cause.TARGET_UNALIGNED}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("2-9", "the link 2-9 is outside"),
        (f"{ASSUNTO}\t{HIRED}\t2-2", "L'azienda ha assunto Ada Moreno.. is not the pair's 'The"),
    ],
)
def test_links_that_do_not_fit_their_pair_are_refused_before_any_output(line, message, tmp_path):
    tokenised = "the company hired ada moreno .\tl' azienda ha assunto ada moreno .\t2-3"
    links = written(tmp_path / "links.txt", tokenised, line)
    with pytest.raises(FramekbError, match=rf"links\.txt, line 2: .?{message}"):
        framekb.project([HIRING] * 2, [ASSUNTO] * 2, lang="it", links=links)


def test_blank_lines_after_the_end_do_not_count_in_files_named_by_language(tmp_path):
    source, target = written(tmp_path / "a.en", HIRED, ""), written(tmp_path / "a.it", ASSUNTO)
    links = written(tmp_path / "links.txt", "2-2", "", "")
    [found] = framekb.project(source, target, lang="it", links=links)
    assert "assumere.v" in [frame.lu for frame in found.target.frames]


def test_lines_with_no_source_are_written_so_that_they_read_back(tmp_path, notices):
    found = framekb.project(
        ["", "", HIRING], ["", *[ASSUNTO] * 2], lang="it", report=notices.append
    )
    path = tmp_path / "it.jsonl"
    path.write_bytes(b"".join(line for one in found for line in sentence_lines(one.article)))
    assert len(list(framekb.read_corpus(path, report=pytest.fail))) == 3
    assert [(n.where, n.skipped) for n in notices] == [("pair 2", True)]
    assert "has no source" in notices[0].message


def test_a_folder_is_a_source_and_its_exemplars_and_bare_lines_are_taken_as_such(tmp_path):
    corpus(tmp_path / "exemplars.jsonl", HIRING)
    written(tmp_path / "more.jsonl", json.dumps({"text": HIRED}))
    example, bare = framekb.project(tmp_path, [ASSUNTO] * 2, lang="it")
    assert (example.article.exemplar, bare.article.exemplar) == (True, False)
    assert roles(bare.target, "Hiring")["Employee"] == "Ada Moreno"


def test_swapped_sides_are_noted_once(notices):
    sources = [Sentence(ASSUNTO, "it")] * 2
    list(framekb.project(sources, [HIRED] * 2, lang="it", report=notices.append))
    assert sum("the source is in it too" in notice.message for notice in notices) == 1


@pytest.fixture
def treex(tmp_path):
    def zone(lang, *words):
        def node(n, inside=""):
            form, afun = words[n].split("/")
            link = f"<alignment><counterpart.rf>en{n}</counterpart.rf><type>int</type></alignment>"
            fields = f"<form>{form}</form><ord>{n + 1}</ord><afun>{afun}</afun>"
            return f'<LM id="{lang}{n}">{fields}{link * (lang == "cs")}{inside}</LM>'

        tree = node(1, f"<children>{node(0)}{node(2)}</children>")
        trees = f"<trees><a_tree><children>{tree}</children></a_tree></trees>"
        return f'<zone language="{lang}">{trees}</zone>'

    zones = zone("cs", "Policie/Sb", "zatkla/Pred", "Adu/Obj")
    zones += zone("en", "Police/Sb", "arrested/Pred", "Ada/Obj")
    bundles = f"<bundles><LM><zones>{zones}</zones></LM></bundles>"
    return written(tmp_path / "pairs.treex", f"<treex_document>{bundles}</treex_document>")


def test_a_treex_file_gives_both_sides_and_their_links_or_either_side(treex):
    [found] = framekb.project(treex)
    assert [(k.source, k.target, k.score) for k in found.alignment.links] == [
        (n, n, 1) for n in range(3)
    ]
    [source] = framekb.project(treex, ["Policie zatkla Adu"], lang="cs")
    [target] = framekb.project(["Police arrested Ada"], treex)
    for one in (found, source, target):
        assert roles(one.target, "Arrest") == {"Authorities": "Policie", "Suspect": "Adu"}


@pytest.mark.parametrize("language", [{"lang": "en"}, {"source_lang": "it"}])
def test_a_language_that_is_not_that_side_of_a_treex_file_is_refused(treex, language):
    with pytest.raises(FramekbError, match=r"pairs\.treex: that side is in cs, not"):
        framekb.project(treex, **language)


def test_the_default_finds_an_unlinked_target_by_the_parser(tmp_path):
    source = marked("Police arrested Ada.", "Arrest", "arrested", Suspect="Ada")
    links = written(tmp_path / "links.txt", "0-1 2-4")
    [found] = framekb.project([source], ["La polizia ha arrestato Ada."], lang="it", links=links)
    assert found.target.frames[0].lu == "arrestare.v"
    assert roles(found.target, "Arrest") == {"Suspect": "Ada"}


def test_the_users_tree_decides_the_phrase(tmp_path):
    tree = [("Firma", 2, "nsubj"), ("přijala", 0, "root"), ("Adu", 2, "obj"), ("včera", 3, "dep")]
    rows = (f"{n}\t{w}\t{w}\tX\t_\t_\t{h}\t{r}\t_\t_" for n, (w, h, r) in enumerate(tree, 1))
    target = written(tmp_path / "cs.conllu", "# text = Firma přijala Adu včera", *rows, "")
    links = written(tmp_path / "links.txt", "1-0 2-1 3-2 4-2")
    for method in ("head", "dependent"):
        [found] = framekb.project([HIRING], target, lang="cs", links=links, method=method)
        assert roles(found.target, "Hiring")["Employee"] == "Adu včera"


def test_korean_spans_are_whole_spaced_words():
    [found] = framekb.project([HIRING], ["그 회사는 에이다 모레노를 고용했다."], lang="ko")
    [instance] = found.target.frames
    assert (found.target.at(instance.target[0]), instance.lu) == ("고용했다.", "고용하다.v")


def test_a_book_on_one_line_is_reported_and_not_aligned(notices):
    [found] = framekb.project([HIRING], [ASSUNTO * 60], lang="it", report=notices.append)
    assert {loss.cause for loss in found.lost} == {Cause.TOO_LONG}


def test_tokens_are_found_in_text_that_is_spelled_otherwise():
    text = "He said “don't” twice"
    spans = locate(["He", "said", "``", "do", "n't", "''", "twice"], text)
    assert [text[a:b] for a, b in spans] == ["He", "said", "“", "do", "n't", "”", "twice"]


def corpus(path, *sentences):
    path.write_bytes(b"".join(sentence_lines(Article("", "", sentences=sentences))))
    return path


def test_the_three_schemes_differ_in_what_they_forgive(tmp_path):
    text = "La nuova azienda ha assunto Ada ieri."
    both = {"Employer": "La nuova azienda", "Employee": "Ada"}
    gold = marked(text, "Hiring", "assunto", "it", **both, Time="ieri")
    found = marked(text, "Hiring", "assunto", "it", **both | {"Employer": "azienda"})
    scores = framekb.evaluate(
        "transfer",
        corpus(tmp_path / "gold.jsonl", gold),
        source=corpus(tmp_path / "source.jsonl", HIRING),
        predicted=corpus(tmp_path / "found.jsonl", found),
    )
    counts = {name: (s.right, s.predicted, s.gold) for name, s in scores.items()}
    assert counts["1 elements, exact"] == (1, 2, 3)
    assert counts["2 elements, perfect"] == (1, 2, 2)
    assert counts["2 elements, partial"] == (2, 2, 2)
    assert counts["2 all, tokens"] == (3, 3, 5)
    assert counts["3 elements, type 1"] == counts["element parallelism"] == (2, 2, 3)
    assert counts["frame parallelism"] == counts["3 targets"] == (1, 1, 1)


def test_type_2_forgives_a_wrong_frame_and_type_1_does_not(tmp_path):
    gold = marked(ASSUNTO, "Employing", "assunto", "it", Employer="L'azienda")
    source = corpus(tmp_path / "source.jsonl", HIRING)
    scores = framekb.evaluate("transfer", corpus(tmp_path / "gold.jsonl", gold), source=source)
    assert [scores[f"3 elements, type {n}"].right for n in (1, 2)] == [0, 1]
    assert scores["frame parallelism"].right == 0


@pytest.mark.shared
@pytest.mark.slow
def test_english_frames_reach_korean(shared, cli, tmp_path):
    source, gold = (shared / f"data/frames/{x}.parallel.dev.jsonl.xz" for x in ("en", "ko"))
    texts = (json.loads(line)["text"] for line in lzma.decompress(gold.read_bytes()).splitlines())
    target = written(tmp_path / "ko.txt", *texts)
    found = written(tmp_path / "ko.jsonl", cli("project", source, target, "--lang", "ko").stdout)
    command = [sys.executable, shared / "bin/score", "frames", gold, found]
    scores = json.loads(subprocess.check_output(command))
    assert scores["frame"]["r"] >= 84
    assert scores["on_shared_targets"]["roles"]["f1"] >= 78


@pytest.mark.parametrize(
    ("source", "target", "names"),
    [
        (
            "Ada Moreno flew to the United States.",
            "Ada Morenová odletěla do Spojených států.",
            [("Ada Morenová", "PER"), ("Spojených států", "LOC")],
        ),
        (
            "Ada Moreno met the France coach.",
            "Ada Morenová potkala francouzského trenéra.",
            [("Ada Morenová", "PER")],
        ),
        ("Ada Moreno flew home yesterday.", "Ada Morenová včera odletěla domů do Brna.", []),
    ],
    ids=["whole", "less one that became an adjective", "none if a capital is unexplained"],
)
def test_names_are_carried_when_asked_for(source, target, names):
    [found] = framekb.project([source], [target], lang="cs", source_lang="en", names=True)
    assert [(found.target.at(name.span), name.type) for name in found.target.names] == names
