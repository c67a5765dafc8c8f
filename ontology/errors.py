"""What goes wrong: errors that stop a job, and notices that let it go on."""

import warnings
from collections.abc import Callable, Collection

from msgspec import Struct


class FramekbError(Exception):
    """A failure that the user can put right. The message names the cause and the remedy."""


class NotFoundError(FramekbError):
    """An id stands for nothing."""


def as_bug(step: str, error: Exception) -> str:
    return f"{step} failed ({type(error).__name__}: {error}); this is a bug, so please report it"


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise FramekbError(f"{option} cannot be {value!r}; choose one of {', '.join(choices)}")


class Notice(Struct, frozen=True):
    """A problem with one piece of input. If `skipped`, that piece is missing from the result."""

    where: str
    message: str
    skipped: bool = False

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


Report = Callable[[Notice], None]


def warn(notice: Notice) -> None:
    """The `Report` for callers that give none."""
    warnings.warn(str(notice), stacklevel=2)
