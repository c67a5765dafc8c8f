"""The options that shape extraction. A knowledge base remembers them, and holds to one set."""

from pathlib import Path
from typing import cast, get_args

from framekb.api.inputs import PathLike
from framekb.kb.facts.relations import relations_of, remember_relations
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError, require_choice
from framekb.ontology.extraction import FrameSet
from framekb.ontology.relations import with_own
from framekb.ontology.utf8 import read_utf8
from framekb.ontology.vocabulary import vocabulary
from framekb.pipeline.extraction import Extractor


class Rules:
    def __init__(self, frames: FrameSet | None, relations: PathLike | None) -> None:
        """Check the options before anything is written. None means as last time."""
        if frames is not None:
            require_choice("frames", frames, get_args(FrameSet))
        self._frames = frames
        self._relations = None if relations is None else read_relations(Path(relations))

    def adopt(self, store: Store) -> Extractor:
        """Remember what was given, and make the extractor that `store` uses from now on."""
        with store.transaction():
            if self._frames:
                store.set("frames", self._frames)
            if self._relations is not None:
                remember_relations(store, self._relations)
            extractor = remembered_extractor(store)
            # The setting vouches for every stored article, which it cannot while they change.
            if store.setting("extractor") != extractor.name:
                store.set("extractor", "")
        return extractor


def remembered_extractor(store: Store) -> Extractor:
    return Extractor(cast("FrameSet", store.setting("frames") or "all"), relations_of(store))


def read_relations(path: Path) -> str:
    text = read_utf8(path)
    if taken := vocabulary().reserved & with_own(text, path).keys():
        raise FramekbError(f"{path}: the graph uses the name {min(taken)!r}; choose another")
    return text
