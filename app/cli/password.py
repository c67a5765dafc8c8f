import sys
from typing import Annotated

from typer import Argument, prompt


def password(
    name: Annotated[str, Argument(metavar="NAME", help="It signs this user's decisions.")],
) -> None:
    """Ask for a password, or read it from a pipe, and print a line for `serve --users`.

    Example: framekb password ilze >> users.txt
    """
    from framekb.web.users import user_line

    if sys.stdin.isatty():
        given = prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        given = sys.stdin.buffer.readline().decode(errors="surrogateescape").rstrip("\r\n")
    print(user_line(name, given))
