"""Erasing a person, and backing up."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from framekb.api.base.curating import Signed, signature_of
from framekb.api.base.folder import Folder
from framekb.api.inputs import PathLike
from framekb.kb.backup import Backup, back_up
from framekb.kb.store import open_store

if TYPE_CHECKING:
    from framekb.kb.erasure.erasing import Erasure, Preview


class Safekeeping(Folder):
    def erase_preview(self, person: str) -> "Preview":
        """What `erase` would remove, and who bears the name and would stay. Nothing changes."""
        from framekb.kb.erasure import erasing

        with self._settled() as store:
            return erasing.preview(store, person, _is_common)

    def erase(self, person: str, **signed: Unpack[Signed]) -> "Erasure":
        """Remove the person with this id or whole name from every file, and keep them out.

        It cannot be undone, and backups and exports are untouched. If it is stopped, call it again.
        """
        from framekb.api.upholding import uphold
        from framekb.kb.erasure import erasing

        with open_store(self.folder) as store:
            return erasing.erase(store, person, signature_of(signed), _is_common, uphold)

    def backup(self, path: PathLike) -> Backup:
        """Copy the knowledge base, as it is at one moment, to a new or empty folder."""
        with open_store(self.folder) as store:
            return back_up(store, Path(path))


def _is_common(word: str, lang: str) -> bool:
    from framekb.pipeline.extraction.naming.dictionary import listed_lemma

    return listed_lemma(word, lang).islower()
