"""`--frames` changes what is kept and how much is parsed, and never what the articles say."""

import io
import json
import shutil

import pytest

from framekb import KnowledgeBase
from framekb.pipeline.extraction import Extractor
from framekb.pipeline.parser import Parser

TOLD = "Ada Moreno told Leo Brandt the news. She bought a bakery and painted its door."
STORY = {"id": "a", "lang": "en", "text": f"Acme Ltd hired Eva Holm in 2021. {TOLD}"}
TELLING = """
[informed]
subject = ["PER"]
object = ["PER"]
says = "{subject} informed {object}."
ways = [{frames = ["Telling"], subject = ["Speaker"], object = ["Addressee"]}]
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    def build(frames):
        kb = KnowledgeBase(tmp_path_factory.mktemp(frames) / "kb")
        kb.add(STORY, frames=frames)
        return kb

    return {frames: build(frames) for frames in ("all", "news")}


@pytest.fixture
def news(built, tmp_path):
    return KnowledgeBase(shutil.copytree(built["news"].folder, tmp_path / "news"))


@pytest.fixture
def parsed(monkeypatch):
    """The sentences that the parser has been given since, already split."""
    texts, pipe = [], Parser.pipe

    def noting(self, articles, *others, **options):
        articles = list(articles)
        texts.extend(sentence.text for article in articles for sentence in article.sentences)
        return pipe(self, articles, *others, **options)

    monkeypatch.setattr(Parser, "pipe", noting)
    return texts


def graph(kb, format_="ntriples"):
    kb.export(stream := io.BytesIO(), format_)
    return set(stream.getvalue().decode().splitlines())


def said(kb):
    return list(kb.facts()), list(kb.claims()), list(kb.mentions(names_only=False))


@pytest.mark.parametrize("frames", ["entities", "news"])
def test_the_examples_say_the_same_in_five_languages(examples_kb, kb, root, frames):
    kb.build(root / "examples", frames=frames)
    assert all(said(kb)) and said(kb) == said(examples_kb)


def test_skipping_roles_changes_no_other_instance(examples_kb, root):
    lines = (root / "examples/news.en.jsonl").read_text().splitlines()
    whole = [examples_kb.article(json.loads(line)["id"]) for line in lines]
    needs = Extractor("news").needs
    quick = Parser().pipe(whole, roles_of=needs)
    before, after = (
        [f for a in own for s in a.sentences for f in s.frames] for own in (whole, quick)
    )
    assert sum(own.is_sketch for own in after) > len(after) / 3
    for full, own in zip(before, after, strict=True):
        if own.frame in needs:
            assert own == full
        else:
            assert own.is_sketch and not own.elements
            assert (own.frame, own.target[0][0]) == (full.frame, full.target[0][0])


def test_no_sketch_reaches_a_reader(built, parsed):
    everything, news = built["all"], built["news"]
    assert news.article("a", sentences=False).text == STORY["text"]
    shown = {own.words: own.roles for own in news.annotated("a").frames}
    assert "hired" in shown and "told" not in shown and not parsed
    assert graph(news, "nif") and graph(news) < graph(everything)
    assert "Telling" in str(graph(everything, "nif")) and "Telling" not in str(graph(news, "nif"))
    assert news.article("a") == everything.article("a")
    assert TOLD.startswith(parsed[0])


def test_more_frames_get_their_roles_once(built, news, parsed):
    news.add([], frames="all")
    assert parsed and graph(news) == graph(built["all"])
    parsed.clear()
    news.add([], frames="news")
    news.add([], frames="entities")
    assert not parsed


def test_a_new_relation_gets_the_roles_of_its_frame(news, parsed, tmp_path):
    (relations := tmp_path / "own.toml").write_text(TELLING)
    news.add([], relations=relations)
    [fact] = news.facts(relation="informed")
    assert (fact.subject.name, fact.object.name) == ("Ada Moreno", "Leo Brandt")
    assert parsed == ["Ada Moreno told Leo Brandt the news."]


def test_a_fix_finds_the_roles_that_were_skipped_and_so_does_a_resent_copy(news):
    news.fix_frame("a", "told", "Telling", with_roles=True)
    for story in (STORY, STORY | {"title": "Resent"}):
        news.add(story)
        [[sentence]] = (article.sentences for article in news.corrections())
        [told] = sentence.frames
        roles = {own.name: sentence.at(own.span) for own in told.elements}
        assert (roles["Speaker"], roles["Addressee"]) == ("Ada Moreno", "Leo Brandt")
        assert not told.unann


def test_an_article_whose_extraction_fails_is_reported_and_tried_again(kb, notices, monkeypatch):
    extract, stories = Extractor.__call__, [STORY | {"id": own} for own in "abc"]

    def failing(self, article, *corrections):
        if article.id == "b":
            raise IndexError("no such word")
        return extract(self, article, *corrections)

    with monkeypatch.context() as patch:
        patch.setattr(Extractor, "__call__", failing)
        kb.add(stories)
    [notice] = notices
    assert notice.skipped and "article b" in str(notice) and "IndexError" in str(notice)
    assert [kb.has_article(own) for own in "abc"] == [True, False, True]
    kb.add(stories)
    assert kb.has_article("b")
