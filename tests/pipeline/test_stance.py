import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import framekb
from framekb.ontology.annotation import Article
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.stance import Judge

LINES = (Path(__file__).parent / "data" / "stances.txt").read_text("utf-8").splitlines()
CASES = [tuple(line.split(" | ")) for line in LINES if not line.startswith("#")]
OWN_AFFAIRS = [
    ("en", "Halvard Marine said it had [hired] Ada Moreno.", "Halvard", "Halvard Marine"),
    ("en", '"We met. I [married] Tom Reed," Ada Moreno said.', "Moreno", "Ada Moreno"),
    (
        "en",
        "Halvard Marine spokesman Tom Reed said the firm had [hired] Ada Moreno.",
        "Halvard",
        "Tom Reed",
    ),
    ("cs", "Jana Novotná řekla, že [žije] v Brně.", "Novotn", "Jana Novotná"),
    ("it", "Anna Neri ha detto di [vivere] a Parma.", "Neri", "Anna Neri"),
    ("lv", "Jānis Ozols teica, ka [dzīvo] Rīgā.", "Ozols", "Jānis Ozols"),
    ("ko", "한빛전자는 새솔화학을 [인수했다고] 밝혔다.", "한빛전자", "한빛전자"),
    ("ko", "한빛전자가 새솔화학을 [인수했다고] 발표했다.", "한빛전자", "한빛전자"),
]
OUTSIDERS = [
    "Tom Reed said Halvard Marine had announced that it [hired] Ada Moreno.",
    "Former Halvard Marine spokesman Tom Reed said the firm had [hired] Ada Moreno.",
]
KILLING = "Ada Moreno said that Tom Reed, who [killed] {Ivo Lind}, had fled."
OPEN_QUOTATION = 'Tom Reed said: "It is over.\n\nAda Moreno [lives] in Leeds.'
DATED = "Ada Moreno [joins] Acme on 1 June 2024."


def plain(marked):
    return re.sub(r"[][{}]", "", marked)


def judged(article, marked, parties=()):
    """The stance on the word in [brackets], and the name of its speaker."""
    discourse = Discourse(article)

    def find(bracket):
        offset = len(plain(marked[: marked.index(bracket)]))
        number = max(n for n, sentence in enumerate(article.sentences) if sentence.start <= offset)
        offset -= article.sentences[number].start
        return number, discourse.trees[number].within((offset, offset + 1))[0]

    names = [referent.name for referent in discourse.referents]
    numbers = [n for n, name in enumerate(names) if any(party in name for party in parties)]
    arguments = [find("{")[1]] if "{" in marked else []
    stance = Judge(discourse).stance(*find("["), arguments, numbers)
    return stance, None if stance.speaker is None else names[stance.speaker]


@pytest.fixture(scope="module")
def parsed():
    """Every text's article. They are parsed together, so that the model loads once."""
    texts = {text: lang for lang, _, text in CASES}
    texts |= {text: lang for lang, text, *_ in OWN_AFFAIRS}
    texts |= dict.fromkeys([*OUTSIDERS, KILLING, OPEN_QUOTATION, DATED], "en")
    given = [Article(str(n), plain(text), lang) for n, (text, lang) in enumerate(texts.items())]
    return dict(zip(texts, framekb.parse(given), strict=True))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[2])
def test_stance(parsed, case):
    stance, _ = judged(parsed[case[2]], case[2])
    assert ("negated" if stance.negated else stance.modality or "fact") == case[1]


@pytest.mark.parametrize(("lang", "text", "party", "speaker"), OWN_AFFAIRS)
def test_a_party_is_believed_about_itself_and_nobody_else_is(parsed, lang, text, party, speaker):
    article = parsed[text]
    own, name = judged(article, text, [party])
    assert (own.is_claim, name) == (False, speaker)
    other, name = judged(article, text)
    assert (other.modality, name) == ("said", speaker)


@pytest.mark.parametrize("text", OUTSIDERS)
def test_an_outsider_does_not_speak_for_a_party(parsed, text):
    stance, speaker = judged(parsed[text], text, ["Halvard"])
    assert (stance.modality, speaker) == ("said", "Tom Reed")


def test_what_no_party_can_vouch_for_is_not_presupposed_in_a_report(parsed):
    text = KILLING
    assert judged(parsed[text], text)[0].modality == "said"


def test_an_open_quotation_ends_with_its_paragraph(parsed):
    text = OPEN_QUOTATION
    assert not judged(parsed[text], text)[0].is_claim


def test_what_is_dated_after_the_article_is_planned(parsed):
    text = DATED
    assert judged(replace(parsed[text], date="2024-03-14"), text)[0].modality == "planned"
    assert not judged(replace(parsed[text], date="2024-06-01"), text)[0].is_claim
