import pytest

from framekb.ontology.annotation import ROOT, Article, Element, FrameInstance, Name, Sentence, Word
from framekb.ontology.extraction import Period
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.fillings import find_fillings
from framekb.pipeline.extraction.stance import Judge
from framekb.pipeline.parser import Parser

# Language, text with a word in brackets, and a part of each name that the word stands for.
TITLES = [
    ("en", "Tessaly Freight [chief] Ada Moreno resigned.", "Moreno"),
    ("en", "Acme [founder] and CEO Ada Moreno resigned.", "Moreno"),
    ("en", "Acme founder and [CEO] Ada Moreno resigned.", "Moreno"),
    ("en", "Ada Moreno, a poet and a [critic], resigned.", "Moreno"),
    ("en", "The [chairman] of Tessaly Freight, Colm Arkady, resigned.", "Arkady"),
    ("en", "She is the daughter of the [sailor] Gaspard Thuillet.", "Thuillet"),
    ("en", "She is the [daughter] of the sailor Gaspard Thuillet.", ""),
    ("en", "They moved to the [city] of Leeds.", "Leeds"),
    ("en", "They moved to the [capital] of France.", ""),
    ("en", "The Leeds biscuit [maker] closed.", ""),
    ("en", "Ada Moreno's [lawyer] resigned.", ""),
    ("en", "A [competitor] of Tessaly Freight closed.", ""),
    ("cs", "[Ředitelka] společnosti Lomtex Jana Horáková odstoupila.", "Horáková"),
    ("cs", "Ředitelka [společnosti] Lomtex Jana Horáková odstoupila.", "Lomtex"),
    ("cs", "[Bratr] Petra Horáka pracuje v Brně.", ""),
    ("it", "La [società] Ferrandola ha chiuso.", "Ferrandola"),
    ("it", "Il [fratello] di Marta Bellini lavora a Roma.", ""),
    ("ko", "김민준 [교수는] 부산에서 태어났다.", "김민준"),
    ("ko", "김민준의 [아버지는] 부산에서 태어났다.", ""),
    ("lv", "[Gleznotājs] Andris Liepa dzīvo Rīgā.", "Liepa"),
    ("lv", "Jāņa Bērziņa [brālis] strādā Rīgā.", ""),
]
ANAPHORS = [
    ("en", "Ada Moreno, [who] lives in Cork, resigned.", "Moreno"),
    ("en", "Mary Okafor hired Peter Marsh. [He] lives in Cork.", "Marsh"),
    ("en", "Mary Okafor hired Peter Marsh. [She] lives in Cork.", "Okafor"),
    ("en", "David Okafor hired Peter Marsh. [He] lives in Cork.", ""),
    ("en", "Mary Valcourt's mother died. [She] was born in Nice.", ""),
    ("en", "Acme hired Tom Brandt. A spokesman said [he] had no comment.", ""),
    ("en", "In [her] speech, Mary Okafor thanked Susan Marsh.", "Okafor"),
    ("en", "Peter Marsh thanked [him].", ""),
    ("en", "Mary Okafor and Peter Marsh resigned. [Both] live in Cork.", "Okafor Marsh"),
    ("en", "Mary Okafor married Peter Marsh. The [couple] live in Cork.", "Okafor Marsh"),
    ("en", "Ada Moreno joined Acme Systems. The [company] is based in Leeds.", "Acme"),
    ("en", "Garrowby Holdings bought Pindle Dairies. The [company] is based in Leeds.", ""),
    ("en", "Ada Moreno left Leeds University. The [company] is based in Cork.", ""),
    ("en", "Acme Systems closed a plant. [It] is unclear why.", ""),
    ("en", "The singer Ada Moreno retired. The [singer] lives in Cork.", "Moreno"),
    ("en", "The singer Ada Moreno met the singer Leo Marsh. The [singer] lives in Cork.", ""),
    ("en", '"[I] founded Acme," said Ada Moreno.', "Moreno"),
    ("en", '"[We] founded Acme," said Ada Moreno.', ""),
    ("en", '"[He] founded Acme," Peter Marsh said.', ""),
    ("cs", "Jan Novák potkal Evu Dvořákovou. [Narodila] se v Brně.", "Dvořákov"),
    ("cs", "Petr Horák prodal [svůj] dům.", "Horák"),
    ("cs", "Petr Horák prodal [jeho] dům.", ""),
    ("cs", "Petr Horák odešel. [Narodil] jsem se v Brně.", ""),
    ("cs", "Petr Horák odešel. Jeho bratr žije v Praze. [Narodil] se v Plzni.", ""),
    ("it", "Marta Bellini lavora a Roma. È [nata] a Pisa.", "Bellini"),
    ("it", "Marta Bellini lavora a Roma. Si [tratta] di un errore.", ""),
    ("it", "Il fratello di Luca Bellini lavora a Roma. È [nato] a Pisa.", ""),
    ("ko", "가람누리전자는 신제품을 공개했다. 이 [회사는] 2003년 설립됐다.", "가람누리전자"),
    ("ko", "김민준 교수는 부산에서 태어났다. 1990년 서울대학교를 [졸업했다].", "김민준"),
    ("ko", "김민준의 아버지는 의사다. 부산에서 [태어났다].", ""),
    ("lv", "Andris Liepa ir gleznotājs. [Dzimis] Cēsīs.", "Liepa"),
    ("lv", "Andris Liepa ir gleznotājs. [Viņa] sieva dzīvo Rīgā.", "Liepa"),
    ("lv", "Andris Liepa ir gleznotājs. [Viņa] dzīvo Rīgā.", ""),
    ("lv", "Jāņa Bērziņa brālis strādā Rīgā. [Viņš] dzimis Cēsīs.", ""),
]


@pytest.fixture(scope="module")
def read():
    parser = Parser(workers=1)

    def discourse(text, lang="en", **fields):
        [article] = parser.pipe([Article("a", text, lang, **fields)])
        return Discourse(article)

    return discourse


def all_fillings(discourse):
    wanted = (range(len(tree.sentence.frames)) for tree in discourse.trees)
    return find_fillings(discourse, Judge(discourse), wanted)


def values(discourse, frame):
    """The values of the first instance of `frame`, by element."""
    for filling in all_fillings(discourse):
        instance = discourse.trees[filling.sentence].sentence.frames[filling.instance]
        if instance.frame == frame:
            return dict(zip((e.name for e in instance.elements), filling.values, strict=True))
    raise AssertionError(f"no {frame}")


@pytest.mark.parametrize(("lang", "text", "expected"), TITLES + ANAPHORS)
def test_what_a_word_stands_for(read, lang, text, expected):
    discourse, at = read(text.replace("[", "").replace("]", ""), lang), text.index("[")
    number = max(n for n, tree in enumerate(discourse.trees) if tree.sentence.start <= at)
    at -= discourse.trees[number].sentence.start
    [word] = discourse.trees[number].within((at, at + 1))
    names = [discourse.referents[m.referent].name for m in discourse.denoted(number, word)]
    assert len(names) == len(expected.split()), names
    assert all(part in name for part, name in zip(expected.split(), names, strict=True)), names


def test_resolved_words_are_mentions_that_are_no_surer_than_their_antecedents(read):
    discourse = read("Acme Systems made a profit. The company is old. It employs Ada Moreno.")
    name, description, pronoun = (m for m in discourse.mentions if m.referent == 0)
    assert [m.kind for m in (name, description, pronoun)] == ["name", "description", "pronoun"]
    assert pronoun.confidence <= description.confidence < name.confidence


def test_a_dictionarys_examples_do_not_refer_to_each_other(read):
    discourse = read("Mary Okafor resigned. She lives in Cork.", exemplar=True)
    assert {mention.kind for mention in discourse.mentions} == {"name"}


@pytest.mark.parametrize(
    ("phrase", "count"),
    [("Ada Moreno and Leo Marsh", 2), ("Ada Moreno with Leo Marsh", 1), ("Ada Moreno's son", 0)],
)
def test_an_element_stands_for_each_conjunct_that_heads_it(read, phrase, count):
    assert len(read(f"{phrase} arrived.").heading(0, (0, len(phrase)))) == count


def test_elements_are_referents_periods_or_words(read):
    found = values(read("Acme Systems bought Bolt Motors for $40 million in 2021."), "Commerce_buy")
    assert found["Buyer"].referents == (0,)
    assert found["Time"].period == Period("2021", "2021")
    assert (found["Money"].referents, found["Money"].instance) == ((), None)


def test_a_reported_clause_is_nested_and_a_quotation_keeps_its_words(read):
    reported = read("Ada Moreno said that Acme hired Leo Marsh.")
    nested = values(reported, "Statement")["Message"].instance
    assert reported.trees[0].sentence.frames[nested].frame == "Hiring"
    quoted = read('Ada Moreno said: "Acme hired Leo Marsh."')
    assert values(quoted, "Statement")["Message"].instance is None


def test_instances_that_fill_each_other_nest_one_way_only():
    words = (Word((0, 3), "try", "VERB", ROOT, "root"), Word((4, 8), "fail", "VERB", 0, "conj"))
    frames = (
        FrameInstance("Ours", ((0, 3),), elements=(Element("Goal", (4, 8)),)),
        FrameInstance("Ours", ((4, 8),), elements=(Element("Goal", (0, 3)),)),
    )
    sentence = Sentence("try fail", "en", frames=frames, words=words)
    fillings = all_fillings(Discourse(Article("a", sentence.text, "en", sentences=(sentence,))))
    assert [filling.values[0].instance for filling in fillings] == [1, None]


def test_a_very_deep_tree_takes_no_recursion_and_little_time():
    kinds = [("Ada", "PROPN", "appos"), ("boy", "NOUN", "appos"), ("his", "PRON", "nmod:poss")]
    chain = kinds * 1000
    words = tuple(
        Word((4 * n, 4 * n + 3), form, upos, n - 1, relation if n else "root")
        for n, (form, upos, relation) in enumerate(chain)
    )
    names = tuple(Name(word.span, "PER") for word in words[::3])
    sentence = Sentence(" ".join(form for form, *_ in chain), "en", names=names, words=words)
    discourse = Discourse(Article("a", sentence.text, "en", sentences=(sentence,)))
    assert discourse.denoted(0, 1)
