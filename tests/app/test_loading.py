import pytest

from framekb.api.analysis import Analysed
from framekb.api.loading import Loader, Summary
from framekb.api.rules import Rules
from framekb.kb.store import open_store
from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.extraction import Extraction, Mention, Referent


def story(id_, sentence=0):
    """Any sentence but the first is one that it does not have, as after a bug in extraction."""
    article = Article(id_, "Norvel", "en", sentences=(Sentence("Norvel", "en"),))
    mention = Mention(sentence, (0, 6), 0)
    extraction = Extraction((Referent("Norvel", "ORG", "norvel"),), (mention,), ())
    return Analysed(article, extraction, "model"), id_


def load(folder, *stories):
    summary, notices = Summary(), []
    with open_store(folder, create=True) as store, store.writing():
        loader = Loader(store, Rules("news", None).adopt(store), summary, notices.append)
        list(loader.load(stories, len(stories)))
        return [own for (own,) in store.db.execute("SELECT id FROM articles")], summary, notices


def test_an_article_that_cannot_be_stored_is_skipped_alone(tmp_path):
    ids, summary, [notice] = load(tmp_path, story("a"), story("b", sentence=5), story("c"))
    assert (ids, summary.added, summary.sentences) == (["a", "c"], 2, 2)
    assert (notice.where, notice.skipped) == ("article b", True)


def test_a_load_stops_if_no_article_can_be_stored(tmp_path):
    with pytest.raises(IndexError):
        load(tmp_path, story("a", sentence=5), story("b", sentence=5))
