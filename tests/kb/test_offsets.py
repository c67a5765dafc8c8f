"""Every offset slices the text as it was given, however that was typed and wrapped."""

import random
import re
import textwrap
import unicodedata

import pytest

from framekb import KnowledgeBase
from framekb.ontology.names import tidy

SENTENCES = {
    "en": [
        "Acme hired Žofie Malá in 2019.",
        "René Lefèvre, who works for Société Norvel, lives in São Paulo.",
        "“We will win,” said Zoë Brontë, and she called off the strike.",
        "Police allege that Iñigo Muñoz murdered Åsa Öberg.",
    ],
    "cs": ["Společnost Acme najala inženýrku Evu Novákovou.", "Jiří Dvořák se narodil v Plzni."],
    "ko": ["김민수는 서울에서 태어났다.", "삼성전자는 이지은을 고용했다."],
}
ORNAMENTS = ["🙂", "👩‍👩‍👧", "🇱🇻", "𝐀𝐁", "ﬁ", "İ", "\u200b", "\u00a0", "\t", "\n", "\n", "", ""]


def typed(draw, lang):
    sentences = draw.sample(SENTENCES[lang], len(SENTENCES[lang]))
    text = " ".join(f"{draw.choice(ORNAMENTS)} {sentence}" for sentence in sentences)
    paragraphs = (textwrap.fill(own, draw.choice([30, 60, 999])) for own in text.split("\n"))
    text = "\n\n".join(paragraphs).replace("\n", draw.choice(["\n", "\r\n"]))
    return unicodedata.normalize(draw.choice(["NFC", "NFD", "NFD"]), f"🙂 {text}")


@pytest.fixture(scope="module")
def texts():
    draw = random.Random(0)
    return {f"{lang}{n}": typed(draw, lang) for lang in SENTENCES for n in range(8)}


@pytest.fixture(scope="module")
def built(tmp_path_factory, texts):
    kb = KnowledgeBase(tmp_path_factory.mktemp("offsets") / "kb")
    kb.add({"id": id_, "text": text, "lang": id_[:2]} for id_, text in texts.items())
    return kb


def test_sentences_and_words_cover_the_text_and_annotation_keeps_to_words(built, texts):
    for id_, text in texts.items():
        article, read = built.article(id_), []
        assert article.text == text
        for sentence in article.sentences:
            assert text[sentence.start :].startswith(sentence.text)
            read += [sentence.at(word.span) for word in sentence.words]
            spans = [name.span for name in sentence.names]
            for instance in sentence.frames:
                spans += [*instance.target, *(role.span for role in instance.elements)]
            starts, ends = zip(*(word.span for word in sentence.words), strict=True)
            assert all(start in starts and start < end <= max(ends) for start, end in spans)
            # A Korean name ends before its particle, but nothing ends before its accent.
            cuts = [cut for span in spans for cut in span] + [*starts, *ends]
            assert not any(map(unicodedata.combining, (f"{sentence.text} "[cut] for cut in cuts)))
        assert re.findall(r"\w", "".join(read)) == re.findall(r"\w", text)


def test_mentions_targets_and_roles_slice_their_words(built, texts):
    mentions = list(built.mentions(names_only=False))
    assert [texts[own.article][slice(*own.span)] for own in mentions] == [m.text for m in mentions]
    assert {own.name for own in built.mentions(entity="zofie mala")} == {"Žofie Malá"}
    for id_, text in texts.items():
        marked = built.annotated(id_)
        assert marked.frames
        for own in (*marked.mentions, *(role for frame in marked.frames for role in frame.roles)):
            assert tidy(text[slice(*own.span)]) == tidy(own.words)
        for frame in marked.frames:
            assert tidy(frame.words).startswith(tidy(text[slice(*frame.target[0])]))


def test_evidence_slices_its_sentence_and_its_parties(built, texts):
    employees = set()
    for said in (*built.facts(), *built.claims()):
        for own in said.evidence:
            text, end = texts[own.article], own.sentence_start + len(own.sentence)
            assert text[own.sentence_start : end] == own.sentence
            spans = (own.subject_span, own.object_span)
            assert all(own.sentence_start <= start < stop <= end for start, stop in spans)
            if (said.subject.name, said.relation) == ("Žofie Malá", "works_for"):
                employees.add(tuple(tidy(text[slice(*span)]) for span in spans))
    assert employees == {("Žofie Malá", "Acme")}


def test_the_graph_s_offsets_slice_its_labels(built, texts, rows):
    found = rows(
        built,
        """SELECT ?id ?words ?begin ?end { ?sentence prov:wasQuotedFrom/schema:identifier ?id .
        ?i kb:sentence ?sentence ; kb:element [ rdfs:label ?words ; nif:beginIndex ?begin ;
        nif:endIndex ?end ] }""",
    )
    assert {id_ for id_, *_ in found} == texts.keys()
    for id_, words, begin, end in found:
        assert tidy(texts[id_][int(begin) : int(end)]) == words
