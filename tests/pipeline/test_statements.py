"""Sentences in, statements out, with the real parser."""

import pytest

import framekb
from framekb.ontology.relations import built_in, news_frames, with_own
from framekb.pipeline.extraction import Extractor


def extract(text, lang="en", extractor=None):
    [article] = framekb.parse({"text": text, "lang": lang, "date": "2024-03-14"})
    return article, (extractor or Extractor())(article)


def asserted(text, lang="en", extractor=None):
    """The statements that are no claims, by their words."""
    _, found = extract(text, lang, extractor)

    def name(end):
        return end if isinstance(end, str) else found.referents[end].name

    facts = (statement for statement in found.statements if not statement.stance.is_claim)
    return {f"{name(s.subject)} {s.relation} {name(s.object)}": s for s in facts}


@pytest.mark.parametrize(
    "text",
    [
        "Halvard Marine bought Orlen Foods.",
        "Orlen Foods was sold to Halvard Marine.",
        "Halvard Marine completed its acquisition of Orlen Foods.",
        "Halvard Marine took over Orlen Foods in May.",
        "Orlen Foods, a subsidiary of Halvard Marine, makes jam.",
    ],
)
def test_buying_selling_and_an_acquisition_give_one_fact(text):
    assert list(asserted(text)) == ["Halvard Marine owns Orlen Foods"]


@pytest.mark.parametrize(
    ("lang", "text", "fact"),
    [
        ("en", "Born in Leeds, Ada Moreno writes novels.", "Ada Moreno born_in Leeds"),
        ("en", "Ada Moreno founded and runs Orlen Foods.", "Orlen Foods founded_by Ada Moreno"),
        ("en", "Ada Moreno joined the Harbour Party.", "Ada Moreno member_of Harbour Party"),
        ("en", "Ada Moreno is a pilot for Orlen Airways.", "Ada Moreno works_for Orlen Airways"),
        ("en", "Ada Moreno died at her home in York.", "Ada Moreno died_in York"),
        ("cs", "Firmu Tessoria založila Eva Malá.", "Tessoria founded_by Eva Malá"),
        ("it", "La società Tessoria, con sede a Lucca, cresce.", "Tessoria based_in Lucca"),
        ("ko", "서해린은 1983년 부산에서 태어났다.", "서해린 born_in 부산"),
        ("lv", "Andris Kalns dzīvo Liepājā.", "Andris Kalns lives_in Liepāja"),
        ("en", "A native of Leeds, Ada Moreno writes novels.", "Ada Moreno born_in Leeds"),
        ("en", "Orlen Foods is a Leeds-based bakery.", "Orlen Foods based_in Leeds"),
        ("en", "Ada Moreno has made her home in York.", "Ada Moreno lives_in York"),
        ("en", "Ada Moreno died Sunday night.", "Ada Moreno died_on 2024-03-10"),
        ("en", "Ada Moreno won. The poet, who lives in York, wept.", "Ada Moreno lives_in York"),
        ("en", "YORK - Ada Moreno, a poet, has died in York.", "Ada Moreno died_in York"),
        ("en", "Eva Orme is the daughter of Eva Lind Orme.", "Eva Orme child_of Eva Lind Orme"),
        (
            "en",
            "The board of Orlen Foods named Ada Moreno chairman.",
            "Ada Moreno leads Orlen Foods",
        ),
        ("cs", "Pivovar Hořčák koupila skupina Velmora.", "Velmora owns Pivovar Hořčák"),
        ("cs", "Firma Tessoria nesídlí v Brně, ale v Plzni.", "Tessoria based_in Plzeň"),
        ("cs", "Firma Tessoria roste. Sídlí v Plzni.", "Tessoria based_in Plzeň"),
        ("cs", "Firma Tessoria funguje od roku 2003.", "Tessoria founded_on 2003"),
        ("it", "Carlo Neri dirige la Meccanotec.", "Carlo Neri leads Meccanotec"),
        ("it", "Carlo Neri vive con la moglie Rita Bianchi.", "Rita Bianchi spouse_of Carlo Neri"),
        (
            "it",
            "Carlo Neri ha sposato Rita Bianchi. I due vivono a Pisa.",
            "Carlo Neri lives_in Pisa",
        ),
        ("ko", "한빛전자가 신제품을 출시했다. 본사는 수원에 있다.", "한빛전자 based_in 수원"),
        ("ko", "시인 목단비의 아버지는 화가 목진우다.", "목단비 child_of 목진우"),
        (
            "ko",
            "한국물결연구원(물결연)이 커졌다. 물결연의 원장은 차보람이다.",
            "차보람 leads 한국물결연구원",
        ),
        ("lv", 'Holdingam "Baltmežs" pieder veikals "Rasa".', "Baltmežs owns Rasa"),
        ("lv", 'Uzņēmums "Rasa" aug. To vada Ojārs Skuja.', "Ojārs Skuja leads Rasa"),
    ],
)
def test_a_way_is_found_whatever_the_syntax(lang, text, fact):
    assert fact in asserted(text, lang)


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("Ada Moreno is a friend of Leo Brandt.", "spouse_of"),
        ("Leo Brandt is the son-in-law of Ada Moreno.", "child_of"),
        ("Ada Moreno is the deputy chairman of Orlen Foods.", "leads"),
        ("Ada Moreno, former vice-president of Namibia, died.", "leads"),
        ("Ada Moreno, a British mathematician, died.", "holds_post"),
        ("Ada Moreno is head of sales at Orlen Foods.", "leads"),
        ("The brother of Ada Moreno was born in Leeds.", "born_in"),
        ("Ada Moreno attended a United Nations summit.", "educated_at"),
        ("Ada Moreno received a grant from Norvel University.", "educated_at"),
        ("Leo Brandt met Ada Moreno, with whom he has a contract.", "spouse_of"),
        ("Leo Brandt grew apples in Kent.", "lives_in"),
        ("Leo Brandt moved the talks to Geneva.", "lives_in"),
        ("Ada Moreno has at no point worked for Orlen Foods.", "works_for"),
        ("Ada Moreno was born in Leeds or York.", "born_in"),
        ("It was not Ada Moreno who founded Orlen Foods.", "founded_by"),
        ("Orlen Foods has operated in Spain since 1990.", "founded_on"),
        ("Orlen Foods is part of the Northern Growers Association.", "owns"),
    ],
)
def test_a_near_miss_gives_no_fact(text, relation):
    assert [fact for fact in asserted(text) if relation in fact] == []


def test_a_divorce_ends_what_a_wedding_starts():
    [married] = asserted("Ada Moreno married Leo Brandt in 2001.").values()
    [divorced] = asserted("Ada Moreno divorced Leo Brandt in 2009.").values()
    assert (married.relation, married.start, married.ended) == ("spouse_of", "2001", False)
    assert (divorced.relation, divorced.end, divorced.ended) == ("spouse_of", "2009", True)


def test_a_post_has_its_title_its_organisation_and_its_years():
    text = "Ada Moreno was finance director of Orlen Foods from 2001 to March 2009."
    _, found = extract(text)
    [post] = [statement for statement in found.statements if statement.relation == "holds_post"]
    assert found.referents[post.object].name == "finance director"
    assert found.referents[post.at].name == "Orlen Foods"
    assert (post.start, post.end, post.ended) == ("2001", "2009-03", True)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("it", "Circola la voce, mai confermata, che Carlo Neri abbia sposato Rita Bianchi."),
        ("ko", "김도윤이 결승에서 이기면 은하수컵을 차지하게 된다."),
    ],
)
def test_a_rumour_or_a_prospect_gives_no_fact(lang, text):
    assert asserted(text, lang) == {}


def test_a_latvian_prize_is_named_in_quotation_marks():
    [fact] = asserted('Balvu "Sudraba ola" saņēma Anna Liepa.', "lv")
    assert fact.startswith("Anna Liepa won") and "Sudraba ola" in fact


def test_a_verb_left_out_pairs_each_name_with_its_own_place():
    found = asserted("Ada Moreno lives in Derby and Leo Brandt in Exeter.")
    assert set(found) == {"Ada Moreno lives_in Derby", "Leo Brandt lives_in Exeter"}


def test_respectively_pairs_in_order():
    found = asserted("Ada Moreno and Leo Brandt live in Leeds and York respectively.")
    assert set(found) == {"Ada Moreno lives_in Leeds", "Leo Brandt lives_in York"}


def test_a_users_relation_is_found_like_any_other():
    sued = """[sued]
        subject = ["PER", "ORG"]
        object = ["PER", "ORG"]
        says = "{subject} sued {object}"
        ways = [{ words.en = ["sue"], subject = ["subject"], object = ["object"] }]"""
    found = asserted("Orlen Foods was sued by Ada Moreno.", "en", Extractor("all", with_own(sued)))
    assert list(found) == ["Ada Moreno sued Orlen Foods"]


def test_the_news_set_keeps_fewer_frames_and_the_same_statements():
    text = "The old bridge collapsed. Orlen Foods hired Ada Moreno."
    (article, news), (_, everything) = extract(text, "en", Extractor("news")), extract(text)
    frames = {article.sentences[f.sentence].frames[f.instance].frame for f in news.fillings}
    assert {"Hiring"} <= frames <= news_frames(built_in())
    assert len(news.fillings) < len(everything.fillings)
    assert news.statements == everything.statements


@pytest.mark.parametrize(
    "text",
    [
        "Orlen Foods was founded ten years ago this month.",
        "This month ten years ago, Orlen Foods was founded.",
    ],
)
def test_a_date_in_two_parts_is_not_the_articles_whichever_comes_first(text):
    assert list(asserted(text)) == ["Orlen Foods founded_on 2014"]
