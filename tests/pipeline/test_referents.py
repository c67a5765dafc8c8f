import unicodedata

import pytest

from framekb.ontology.annotation import Article
from framekb.pipeline.extraction.referents import marked_lines, referents_in
from framekb.pipeline.parser import Parser
from framekb.pipeline.tree import Tree

WRAPPED = """The harbour board has hired the engineer Ida
Marlock to build a new pier, which is due to
open in the spring."""


@pytest.fixture(scope="module")
def named():
    """Each mention in a text, as its words, its referent and itself."""
    parser = Parser()

    def read(text, lang="en"):
        (article,) = parser.pipe([Article("a", text, lang)])
        referents, mentions = referents_in(marked_lines([Tree(s) for s in article.sentences], {}))
        assert {mention.referent for mention in mentions} == set(range(len(referents)))
        return [
            (article.sentences[m.sentence].at(m.span), referents[m.referent], m) for m in mentions
        ]

    return read


@pytest.mark.parametrize(
    ("lang", "text", "words", "type_", "name"),
    [
        ("en", "Hull-based Orrin Shipping grew.", "Hull", "LOC", "Hull"),
        ("en", "She left Norvel, Inc. in May.", "Norvel, Inc.", "ORG", "Norvel, Inc."),
        ("en", "We met Judge Ida Marlock.", "Ida Marlock", "PER", "Ida Marlock"),
        ("en", "Ida Marlock runs Tansy Cement.", "Tansy Cement", "ORG", "Tansy Cement"),
        ("en", "Ida Marlock spoke. Marlock left.", "Marlock", "PER", "Ida Marlock"),
        ("en", "Ida Jo Orme spoke. I. J. Orme left.", "I. J. Orme", "PER", "Ida Jo Orme"),
        ("en", "Halvard Marine grew. Halvard hired staff.", "Halvard", "ORG", "Halvard Marine"),
        ("en", "The Wool Growers Union met. The WGU voted.", "WGU", "ORG", "Wool Growers Union"),
        ("en", "ORRIN STEEL SHUTS\n\nOrrin Steel has shut.", "ORRIN STEEL", "ORG", "Orrin Steel"),
        ("en", WRAPPED, "Ida\nMarlock", "PER", "Ida Marlock"),
        ("en", "He won the Tansy Prize in Oslo.", "Tansy Prize", "PRIZE", "Tansy Prize"),
        ("en", "He won the Orme Medal for Physics.", "Orme Medal for Physics", "PRIZE", None),
        ("en", "He won the L'Orme Prize in Oslo.", "L'Orme Prize", "PRIZE", None),
        ("en", "A Norwegian sailor was rescued.", "Norwegian", "LOC", "Norway"),
        ("it", "Ha vinto il Premio Valdoro.", "Premio Valdoro", "PRIZE", None),
        ("cs", "Mluvili s Ivanem Doležským.", "Ivanem Doležským", "PER", "Ivan Doležský"),
        ("cs", "Poděkoval Janě Vrbatové.", "Janě Vrbatové", "PER", "Jana Vrbatová"),
        ("cs", "Pracuje v Lesnické bance.", "Lesnické bance", "ORG", "Lesnická banka"),
        ("cs", "Žije v Praze.", "Praze", "LOC", "Praha"),
        ("cs", "Ivan Brodek odešel. Brodkův syn zůstal.", "Brodkův", "PER", "Ivan Brodek"),
        ("lv", "Viņi pateicās Andrim Liepiņam.", "Andrim Liepiņam", "PER", "Andris Liepiņš"),
        ("lv", 'Viņa strādā SIA "Zilkalne".', 'SIA "Zilkalne"', "ORG", None),
        ("ko", "한빛누리전자는 서울에 있다.", "한빛누리전자", "ORG", None),
        ("ko", "도민재 회장이 취임했다. 도 회장은 부산 출신이다.", "도", "PER", "도민재"),
        ("ko", "그는 새벽문학상을 수상했다.", "새벽문학상", "PRIZE", None),
    ],
)  # fmt: skip
def test_words_stand_for_a_referent(named, lang, text, words, type_, name):
    found = [(said, referent.type, referent.name) for said, referent, _ in named(text, lang)]
    assert (words, type_, name or words) in found


def test_short_names_become_aliases(named):
    (_, union, _), *_ = named("The Wool Growers Union (WGU) met.")
    assert union.aliases == ("WGU",)


def test_a_shared_surname_is_in_doubt(named):
    *_, (_, who, mention) = named("Tom Marlock sang. Ida Marlock danced. Marlock bowed.")
    assert who.name == "Ida Marlock"
    assert mention.confidence < 0.7


def test_a_surname_shared_in_one_sentence_goes_to_neither(named):
    *_, (_, who, _) = named("Tom Marlock met Ida Marlock. Marlock bowed.")
    assert who.name == "Marlock"


def test_gender_chooses_between_bearers(named):
    *_, (_, who, _) = named("Mrs Ida Marlock sang. Mr Tom Marlock danced. Mrs Marlock bowed.")
    assert (who.name, who.gender) == ("Ida Marlock", "feminine")


def test_a_person_and_a_city_stay_two(named):
    found = named("Ida Lincoln is a nurse. She lives in Lincoln.")
    assert [referent.type for _, referent, _ in found] == ["PER", "LOC"]


def test_a_firm_is_not_its_division(named):
    found = named("Norvel reported a loss. Norvel Aerospace was sold.")
    assert len({referent for _, referent, _ in found}) == 2


def test_a_hurricane_is_no_person(named):
    found = named("Hurricane Odette hit Cuba. Odette killed three people.")
    assert [referent.name for _, referent, _ in found] == ["Cuba"]


def test_a_country_has_one_key_in_all_languages(named):
    texts = {"en": "She lives in Germany.", "cs": "Žije v Německu.", "it": "È un pittore tedesco."}
    assert {named(text, lang)[0][1].key for lang, text in texts.items()} == {"germany"}


def test_particles_are_left_out_of_decomposed_text(named):
    text = unicodedata.normalize("NFD", "그는 부산에서 태어났다.")
    assert [words for words, *_ in named(text, "ko")] == [unicodedata.normalize("NFD", "부산")]


@pytest.mark.parametrize("text", ["Hm.", '"" ( ) - .', "Mr.", "Inc. Ltd. The", "Prize"])
def test_scraps_name_no_person(named, text):
    assert "PER" not in {referent.type for _, referent, _ in named(text)}
