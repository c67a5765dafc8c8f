"""Who may log in: lines of `name:hash`, from a file or from the environment."""

import os
import re
from pathlib import Path

from argon2 import PasswordHasher, extract_parameters
from argon2.exceptions import InvalidHashError, VerificationError

from framekb.api.inputs import PathLike
from framekb.ontology.errors import FramekbError
from framekb.ontology.utf8 import read_utf8

VARIABLE = "FRAMEKB_USERS"
SHORTEST_PASSWORD = 8

Users = dict[str, str]
"""Each name's password, hashed by Argon2."""

_HASHER = PasswordHasher()


def user_line(name: str, password: str) -> str:
    """A line for the file of users."""
    if not name.isprintable() or not re.fullmatch(r"[^\s:#]([^:]*[^\s:])?", name):
        raise FramekbError(f"{name!r} cannot be a user's name; use letters and digits, and no ':'")
    if len(password) < SHORTEST_PASSWORD or not password.isprintable():
        raise FramekbError(f"a password needs at least {SHORTEST_PASSWORD} printable characters")
    return f"{name}:{_HASHER.hash(password)}"


def read_users(path: PathLike | None) -> Users:
    """Those in the file, or else in the environment. Of a name's lines, the last counts."""
    if path is None:
        text = os.environ.get(VARIABLE)
        return {} if text is None else _parsed(text, VARIABLE)
    return _parsed(read_utf8(Path(path)), str(path))


def is_right(users: Users, name: str, password: str) -> bool:
    """An unknown name takes as long as a wrong password, so that time does not tell them apart."""
    try:
        _HASHER.verify(users.get(name) or next(iter(users.values())), password)
    except VerificationError:
        return False
    return name in users


def _parsed(text: str, where: str) -> Users:
    users, remedy = {}, "make a line with `framekb password NAME`"
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line and not line.startswith("#"):
            name, _, hashed = map(str.strip, line.partition(":"))
            try:
                extract_parameters(hashed if name and hashed.isascii() else "")
            except InvalidHashError:
                # The line is not quoted, since it may hold a bare password.
                raise FramekbError(f"{where}, line {number}: not NAME:HASH; {remedy}") from None
            users[name] = hashed
    if not users:
        raise FramekbError(f"{where} names no user; {remedy}")
    return users
