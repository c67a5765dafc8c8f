"""The model that a knowledge base parses with. It is remembered from one build to the next."""

from pathlib import Path

from framekb.api.inputs import PathLike
from framekb.api.parsing import load_parser
from framekb.kb.store import Store
from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.folder import SHIPPED

SHIPPED_NAME = "shipped"
"""Stands for the shipped model, where leaving the option out would mean something else."""


def model_folder(model: PathLike) -> Path:
    return SHIPPED if str(model) == SHIPPED_NAME else Path(model)


class ModelChoice:
    def __init__(self, model: PathLike | None, workers: int | None) -> None:
        """Check the options before anything is written. None means as last time."""
        self.named = model is not None
        self._folder = (SHIPPED if model is None else model_folder(model)).resolve()
        self._parser, self._workers = load_parser(model and model_folder(model), workers), workers

    def adopt(self, store: Store) -> Parser:
        """Remember the model that was named, or else load the one that `store` remembers."""
        if self.named:
            # The shipped model moves with the installation, so it is remembered by no path.
            store.set("model", "" if self._folder == SHIPPED.resolve() else str(self._folder))
        elif store.setting("model"):
            return remembered_parser(store, self._workers)
        return self._parser


def remembered_parser(store: Store, workers: int | None) -> Parser:
    if not (remembered := store.setting("model")):
        return load_parser(None, workers)
    try:
        return load_parser(remembered, workers)
    except FramekbError as error:
        cause = "cannot be loaded" if Path(remembered).exists() else "is gone"
        raise FramekbError(
            f"{store.folder} was last built with the model in {remembered}, which {cause}; "
            f"name its new place or another model with --model, or --model {SHIPPED_NAME}"
        ) from error
