"""What every way to make a model checks before the long wait."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from framekb.api.inputs import PathLike
from framekb.api.models import model_folder
from framekb.ontology.errors import FramekbError
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.folder import SHIPPED, read_manifest
from framekb.pipeline.training.tuning.settings import STATE


def require_room(output: Path, what: str, is_replaceable: Callable[[Path], object]) -> None:
    """Only an empty folder is written over, or one that holds `what` an earlier run left."""
    if output.resolve() == SHIPPED.resolve():
        raise FramekbError(f"{output} is the shipped model; name a new folder")
    try:
        free = not output.exists() or not any(output.iterdir()) or is_replaceable(output)
    except (OSError, FramekbError):
        free = False
    if not free:
        raise FramekbError(f"{output} holds something other than {what}; name a new folder")


def starting_parser(model: PathLike | None, output: Path, workers: int | None) -> Parser:
    """The model to train further, once `output` is known to have room for the result."""

    def is_tuned(folder: Path) -> bool:
        return any(folder.glob(f"{Path(STATE).stem}.*")) or bool(read_manifest(folder).tunings)

    parser = Parser(None if model is None else model_folder(model), workers)
    if output.resolve() == parser.model.resolve():
        raise FramekbError(f"{output} is the model to start from; name a new folder")
    require_room(output, "a tuned model", is_tuned)
    return parser


@contextmanager
def needing_extra() -> Iterator[None]:
    """Goes around the imports that need the `train` extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise FramekbError(f"this needs {error.name}. Run: pip install 'framekb[train]'") from error
