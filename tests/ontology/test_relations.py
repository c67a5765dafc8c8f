import pytest

from framekb.ontology.errors import FramekbError
from framekb.ontology.inventory import framenet
from framekb.ontology.languages import LANGUAGES
from framekb.ontology.relations import built_in, news_frames, relation_words, with_own

WAYS = [way for relation in built_in().values() for way in relation.ways]


def test_every_frame_and_role_is_framenets():
    frames = framenet().frames
    assert news_frames(built_in()) <= frames.keys()
    for way in WAYS:
        roles = {place for place in way.subject + way.object if place[0].isupper()}
        assert roles <= {role for frame in way.frames for role in frames[frame].elements}, way


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_language_has_words_for_each_relation_and_no_list_goes_unused(lang):
    for name, relation in built_in().items():
        assert any(way.words_in(lang) for way in relation.ways), name
    used = {name for way in WAYS for name in (way.words, way.named, way.not_named)}
    assert relation_words(lang).words.keys() <= used


@pytest.mark.parametrize(
    ("name", "way", "message"),
    [
        ("owns", 'words.en = ["own"], subject = ["subject"]', "is taken"),
        ("sued", 'words.en = ["sue"], subject = ["subj"]', "'subj' is neither"),
        ("sued", 'words = "sue", subject = ["subject"]', "no list is named"),
        ("sued", 'subject = ["subject"]', "needs `words` or `frames`"),
        ("sued", 'words.eng = ["sue"], subject = ["subject"]', "words.eng is no language"),
        ("sued", 'words.en = ["sue"], subject = ["Subject"]', "'Subject' needs `frames`"),
        ("sued", 'words.en = ["sue"], subject = ["subject"], named = "court"', "named 'court'"),
    ],
)
def test_a_mistake_in_a_users_relation_is_named(name, way, message):
    text = f"""[{name}]
        subject = ["ORG"]
        object = ["ORG"]
        says = "{{subject}} sued {{object}}"
        ways = [{{ {way}, object = ["object"] }}]"""
    with pytest.raises(FramekbError, match=f"mine.toml: .*{message}"):
        with_own(text, "mine.toml")


def test_a_relation_is_said_with_both_its_ends():
    text = 'sued = { subject = ["ORG"], object = ["ORG"], says = "{subject} sued {obj}" }'
    with pytest.raises(FramekbError, match=r"needs both \{subject\} and \{object\}"):
        with_own(text)
