import textwrap
import unicodedata

import pytest

from framekb.pipeline.parser.sentences import split_sentences


def split(text, lang="en"):
    return [text[start:end] for start, end in split_sentences(text, lang)]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "Mr. Li met Sen. J. K. Moreno.|She was No. 1 on Jan. 5.|He said no.|We left."),
        ("en", "The U.S. Senate met at 5 p.m. Eastern time.|It left the U.S.|The rest stayed."),
        ("en", 'Li will not leave Bolt Ltd.|"Moreno lied," said Oduya.'),
        ("en", "Acme Corp. Chairman Li quit.|He joined Bolt Inc.|It makes 4.5 m of wire."),
        ("en", 'He said: "I went.|It was good.|Really."|"Why?" she asked.|(Nobody knew.)|Fine!'),
        ("en", "Žofie 🙂 waited... and left.|Yahoo! bought it."),
        ("cs", "Přijel 14. května 2020.|Mluvil např. Ing. Ž. Novák.|Hrál za 1. FC Brno."),
        ("cs", "Narodil se 14. 5. 1970 v Brně.|Vyhráli 3:1.|Trenér odešel.|72letý muž zůstal."),
        ("cs", "Vládl Karel IV. Lucemburský.|Pak Václav IV.|Ten zemřel.|„Škoda.“|Konec."),
        (
            "lv",
            "Dzimis 1975. gada 12. jūnijā.|Ievēlēts 13. Saeimā plkst. 10.30.|Runāja A. Bērziņš.",
        ),
        ("it", "Il dott. Rossi è nato 18 anni fa.|Lavora alla NATO.|«Basta».|Vedi l'art. 5."),
        ("ko", '그는 갔다.|그녀는 "좋다." 라고 말했다.|"가자"고 했습니다.|3.5% 올랐다.'),
        ("de", "Er kam z. B. mit Prof. Weber.|„Gut.|Sehr gut.“|Dann ging er."),
    ],
)
def test_sentences_end_where_a_reader_ends_them(lang, marked, form):
    expected = unicodedata.normalize(form, marked).split("|")
    assert split(" ".join(expected), lang) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n", "\r"])
def test_a_headline_or_an_item_is_a_sentence_without_a_full_stop(newline):
    lines = [
        "Acme hires Ada Moreno",
        "By Jo Li",
        "Acme hired Ada Moreno on Monday, and gave two reasons:",
        "- her record",
        "- her price",
    ]
    assert split(newline.join(lines) + newline) == lines


def test_headlines_of_like_length_are_not_taken_for_wrapped_text():
    lines = [f"Acme hires Ada Moreno to lead its office number {n}" for n in range(4)]
    assert split("\n".join(lines)) == lines


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", range(40, 81, 4))
def test_wrapped_lines_are_joined(width, newline):
    sentences = [
        "The board of Norvel Limited said on Monday that Dr. Ada Moreno of Leeds would succeed "
        "Mr. Tomas Vale as head of the Northern Ferry Company in March 2021.",
        "She has led Delta Lines, Bolt Freight and the Port of Hull since leaving Acme.",
    ]
    lines = ["Norvel names chief", "", *textwrap.wrap(" ".join(sentences), width)]
    found = [" ".join(sentence.split()) for sentence in split(newline.join(lines))]
    assert found == [lines[0], *sentences]


@pytest.mark.parametrize(
    "headline",
    [
        "NORVEL LTD <NVL> COMPLETES SALE OF ITS YARD",
        "Norvel sells its yard to a rival in the north",
    ],
)
def test_a_headline_stands_apart_from_the_indented_and_wrapped_text_under_it(headline):
    text = (
        f"{headline}\n  Norvel Ltd said on Monday that\n"
        "  it has completed the sale of its yard at the old harbour to\n"
        "  Quillon Foods, which already owns the two piers and the\n"
        "  Tessera warehouse\n"
        "      The company gave no price.\n"
    )
    found = [" ".join(text[start:end].split()) for start, end in split_sentences(text, "en")]
    assert [found[0], found[2:]] == [headline, ["The company gave no price."]]


def test_no_break_spaces_throughout_are_spaces():
    assert split_sentences("Oto ran. Eva won.".replace(" ", "\xa0"), "en") == [(0, 8), (9, 17)]


def test_a_text_of_no_words_has_no_sentences():
    assert split("") == split(" \n\u200b\r\n") == []


def test_a_paragraph_that_has_wrapped_goes_on_over_a_short_line():
    text = "The firm was founded by Ada Moreno and\nher sister in May\n1996 in San\nJose."
    assert split_sentences(text, "en") == [(0, len(text))]
