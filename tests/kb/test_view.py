"""The RDF view follows the store, however many triples a change brings."""

import errno
import shutil

import pytest

from framekb import FramekbError
from framekb.kb.rdf import loading, projector

from .casts import QUILLON, TESSERA, Desk, named


@pytest.mark.parametrize("resent", [1, 12])
def test_changes_loaded_in_bulk_give_what_a_new_view_has(tmp_path, monkeypatch, resent):
    desk = Desk(tmp_path / "kb")
    desk.add(*[[named("Ivo Marsh", born="1941", employer=1), QUILLON]] * 60)
    desk.kb.graph()
    for number in range(resent):
        desk.send(number, [named("Oto Lind", born="1950", employer=1), TESSERA])
    with monkeypatch.context() as patch:
        patch.setattr(loading, "SMALL", 10)
        patch.setattr(loading, "BATCH", 40)
        followed = set(desk.kb.graph())
    shutil.rmtree(desk.kb.folder / "graph")
    assert followed == set(desk.kb.graph())


def test_a_view_that_fails_gives_its_space_back(tmp_path, monkeypatch):
    desk = Desk(tmp_path / "kb")
    desk.add(named("Ivo Marsh"))
    desk.kb.graph()
    before = set((desk.kb.folder / "graph").iterdir())
    desk.add(named("Oto Lind"))

    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(projector, "load", fill_the_disk)
    with pytest.raises(FramekbError, match="No space"):
        desk.kb.graph()
    assert set((desk.kb.folder / "graph").iterdir()) == before
