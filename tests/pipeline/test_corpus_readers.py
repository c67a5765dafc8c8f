"""Files as other tools write them, and as people break them."""

import json

import pytest

from framekb.ontology.alignment import Link
from framekb.ontology.errors import FramekbError
from framekb.pipeline.formats.files import read_file
from framekb.pipeline.formats.jsonl import sentence_lines
from framekb.pipeline.formats.treex import read_treex_pairs


def tabbed(text):
    lines = (line.strip() for line in text.strip().splitlines())
    return "\n".join(line if line[:1] == "#" else "\t".join(line.split()) for line in lines) + "\n"


@pytest.fixture
def read(tmp_path):
    def sentences(name, content):
        (path := tmp_path / name).write_text(content, "utf-8")
        notices = []
        articles = list(read_file(path, notices.append))
        return [s for article in articles for s in article.sentences], list(map(str, notices))

    return sentences


def tree(sentence):
    return [(sentence.at(word.span), word.head, word.relation) for word in sentence.words]


def roles(sentence):
    return [(f.frame, e.name, sentence.at(e.span)) for f in sentence.frames for e in f.elements]


TREEBANK = tabbed("""
    # text = Ada  va al porto.
    1 Ada Ada PROPN _ _ 2 nsubj:pass _ _
    2 va andare VERB _ Mood=Ind 0 root _ _
    2.1 va andare VERB _ _ _ _ 2:conj _
    3-4 al _ _ _ _ _ _ _ _
    3 a a ADP _ _ 5 case _ _
    4 il il DET _ _ 5 det _ _
    5 porto porto NOUN _ _ 2 obl:arg _ SpaceAfter=No
    6 . . PUNCT _ _ 2 punct _ _

    1-2 Don't _ _ _ _ _ _ _ _
    1 Do do AUX _ _ 3 aux _ _
    2 n't not PART _ _ 3 advmod _ _
    3 go go VERB _ _ 0 root _ _
""")


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a"])
def test_a_treebank_gives_words_in_the_text_as_written(read, name):
    (italian, english), notices = read(name, TREEBANK)
    assert (italian.text, english.text, notices) == ("Ada  va al porto.", "Don't go", [])
    assert tree(italian) == [
        ("Ada", 1, "nsubj:pass"),
        ("va", -1, "root"),
        ("al", 3, "case"),
        ("porto", 1, "obl"),
        (".", 1, "punct"),
    ]
    assert tree(english) == [("Do", 2, "aux"), ("n't", 2, "advmod"), ("go", -1, "root")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Mood=Ind\t0", "Mood=Ind\t1", "line 1: the heads run in a circle"),
        ("Mood=Ind\t0", "Mood=Ind\t9", "line 1: the head of 'va' is none of"),
        ("al porto.", "al mare.", "line 1: the token 'porto' is not next in the text"),
        ("6\t.", "7\t.", "line 9: the ID is 7"),
        ("\tPUNCT", "", "line 9: expected CoNLL-U, with 10 filled columns"),
    ],
)
def test_a_broken_tree_costs_only_its_sentence(read, old, new, message):
    [kept], [notice] = read("a.conllu", TREEBANK.replace(old, new))
    assert kept.text == "Don't go"
    assert message in notice


@pytest.mark.parametrize(
    ("name", "expected"),
    [("a.conllu", "CoNLL-U"), ("a.conll", "open-sesame's CoNLL"), ("a.tsv", "a header")],
)
def test_prose_is_refused_with_the_file_the_line_and_the_format(read, name, expected):
    with pytest.raises(FramekbError, match=f"{name}, line 2: expected {expected}"):
        read(name, "\nThe mayor thanked the mayor.\n\nThen she left.\n")


def test_unknown_xml_is_refused_with_the_formats_that_are_known(read):
    with pytest.raises(FramekbError, match="starts <book><p> is none of: framenet, semeval, salsa"):
        read("a.xml", "<book><p>Hm.</p></book>")


def test_open_sesames_copies_of_a_sentence_are_joined(read):
    content = tabbed("""
        0 Oto _ _ _ _ 4 _ _ _ _ _ _ _ S_runner
        1 ran _ _ _ _ 4 _ _ _ _ _ run.v Self_motion O

        0 Oto _ _ _ _ 4 _ _ _ _ _ oto.n People B_who
        1 ran _ _ _ _ 4 _ _ _ _ _ _ _ I_who extra
    """)
    [sentence], [note] = read("a.conll", content)
    assert roles(sentence) == [("Self_motion", "runner", "Oto"), ("People", "who", "Oto ran")]
    assert "line 5: columns after the 15th are ignored" in note


SALSA = """<corpus><body><s id="s"><graph><terminals>
<t id="1" word="Der"/><t id="2" word="neue"/><t id="3" word="Hafenmeister"/></terminals>
<nonterminals><nt id="9"><edge idref="1"/><edge idref="2"/><edge idref="9"/></nt></nonterminals>
</graph><sem><splitwords><splitword idref="3"><part id="a" word="Hafen"/>
<part id="b" word="meister"/></splitword></splitwords>
<frames><frame name="Leadership"><target><fenode idref="b"/></target>
<fe name="Governed"><fenode idref="a"/></fe><fe name="Descriptor"><fenode idref="9"/></fe>
<fe name="Time"><flag name="Definite_Interpretation"/></fe>
<fe name="Leader"><fenode idref="elsewhere"/></fe></frame></frames></sem></s></body></corpus>"""


def test_salsa_points_at_phrases_and_at_parts_of_compounds(read):
    [sentence], [notice] = read("a.xml", SALSA)
    assert sentence.at(sentence.frames[0].target[0]) == "meister"
    assert [role[1:] for role in roles(sentence)] == [
        ("Governed", "Hafen"),
        ("Descriptor", "Der neue"),
    ]
    assert "a.xml:9: the element Leadership.Leader is left out" in notice


WEBANNO = tabbed("""
    #FORMAT=WebAnno TSV 3.2
    #T_SP=my.Filler|
    #T_SP=my.Event|kind|ROLE_my.Event:args_my.Link|my.Filler
    #T_RL=my.Relation|label|BT_my.Filler

    #Text=🙂 Seaborne won
    1-1 10-12 🙂 _ _ _ _ _ _
    1-2 13-21 Seaborne _ _ _ _ _ _
    1-2.1 13-16 Sea * _ _ _ _ _
    1-3 22-25 won _ Win\\_prize Competitor 1-2.1 _ _
""")


def test_webanno_counts_utf16_units_and_has_parts_of_tokens(read):
    [sentence], notices = read("a.tsv", WEBANNO)
    assert (roles(sentence), notices) == ([("Win_prize", "Competitor", "Sea")], [])
    _, [notice] = read("a.tsv", WEBANNO.replace("13-21", "12-20"))
    assert "line 8: 'Seaborne' is not at 12-20" in notice


def node(id_, form, tag, order, afun, inside=""):
    fields = f"<form>{form}</form><tag>{tag}</tag><ord>{order}</ord><afun>{afun}</afun>"
    return f'<children id="{id_}">{fields}{inside}</children>'


def links(*pairs):
    found = (f"<LM><counterpart.rf>{to}</counterpart.rf><type>{t}</type></LM>" for to, t in pairs)
    return f"<alignment>{''.join(found)}</alignment>"


def zone(lang, text, nodes):
    trees = f"<trees><a_tree>{nodes}</a_tree></trees>"
    return f'<zone language="{lang}"><sentence>{text}</sentence>{trees}</zone>'


PORT = node("c3", "přístavu", "NNIS2", 3, "Adv", links(("e2", "gdfa.int"), ("e1", "left")))
CZECH = node("c1", "Pluj", "Vi-S", 1, "Pred", node("c2", "do", "RR--2", 2, "AuxP", PORT))
ENGLISH = node(
    "e1", "Sail", "VB", 1, "Pred", links(("c1", "gdfa")) + node("e2", "home", "NN", 2, "Adv")
)
TREEX = (
    '<treex_document xmlns="http://ufal.mff.cuni.cz/pdt/pml/"><bundles><LM><zones>'
    f"{zone('cs', 'Pluj do přístavu', CZECH)}{zone('en', 'Sail home', ENGLISH)}"
    "</zones></LM></bundles></treex_document>"
)


def test_treex_gives_trees_with_content_words_on_top_and_links(read, tmp_path):
    (english, czech), _ = read("a.treex", TREEX)
    assert tree(czech) == [("Pluj", -1, "root"), ("do", 2, "case"), ("přístavu", 0, "obl")]
    assert [word.upos for word in czech.words] == ["VERB", "ADP", "NOUN"]
    assert czech.original.text == english.text == "Sail home"
    [(source, target, alignment)] = read_treex_pairs(tmp_path / "a.treex", pytest.fail)
    assert (source.words, target.words) == (english.words, czech.words)
    assert alignment.links == (Link(0, 0, 0.5), Link(1, 2, 1.0))


def test_an_entity_is_never_read(read, tmp_path):
    (tmp_path / "other.txt").write_text("Sail home")
    declaration = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    sentences, [notice] = read("a.xml", declaration + TREEX.replace("Sail home", "&e;"))
    assert sentences == []
    assert "<sentence> holds markup or an entity" in notice


def word(start, end, head):
    return {"span": [start, end], "lemma": "x", "upos": "X", "head": head, "relation": "dep"}


FRAME = {"frame": "Self_motion", "target": [[4, 7]]}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"words": [word(4, 7, -1), word(0, 3, 0)]}, "list words in order"),
        ({"words": [word(0, 3, 1), word(4, 7, 0)]}, "circle"),
        ({"words": [word(0, 3, -2)]}, "the head of 'Oto'"),
        ({"words": [word(0, 9, -1)]}, "does not fit a text"),
        ({"frames": [FRAME | {"original": [[0, 3]]}]}, "give both or neither"),
        ({"frames": [FRAME | {"confidence": 7}]}, "between 0 and 1"),
        (
            {"frames": [FRAME | {"original": [[0, 9]]}], "original": {"text": "Hm", "lang": "en"}},
            "does not fit an original",
        ),
    ],
)
def test_json_lines_refuses_bad_trees_and_originals(read, fields, message):
    sentences, [notice] = read("a.jsonl", json.dumps({"text": "Oto ran", "frames": []} | fields))
    assert sentences == []
    assert message in notice


def test_json_lines_leaves_out_an_original_and_unann_that_are_unset(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": "Oto ran", "frames": [FRAME]}))
    [line] = sentence_lines(next(read_file(path, pytest.fail)))
    record = json.loads(line)
    assert not {"original", "unann"} & {*record, *record["frames"][0]}


SAMPLES = {
    "treex": (12, 0),
    "salsa_tiger": (3, 23),
    "webanno_tsv3": (4, 3),
    "open_sesame": (184, 625),
    "semeval2007": (5, 26),
}


@pytest.mark.shared
@pytest.mark.parametrize("folder", SAMPLES)
def test_every_real_sample_loads(folder, shared):
    paths = [p for p in (shared / "data" / "formats" / folder).iterdir() if p.suffix != ".txt"]
    notices = []
    sentences = [s for p in paths for a in read_file(p, notices.append) for s in a.sentences]
    # One WebAnno sample is a test of a role that lies in the next sentence.
    assert [str(n) for n in notices if n.skipped and "not in its sentence" not in n.message] == []
    assert (len(sentences), sum(len(s.frames) for s in sentences)) == SAMPLES[folder]
