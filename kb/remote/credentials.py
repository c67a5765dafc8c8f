"""Who we are to a server. That comes from the environment alone, and is never shown."""

import os
import re
from base64 import b64encode

from msgspec import Struct

from framekb.ontology.errors import FramekbError

USER, PASSWORD = "FRAMEKB_SPARQL_USER", "FRAMEKB_SPARQL_PASSWORD"
SCHEME, TOKEN = "FRAMEKB_SPARQL_AUTH", "FRAMEKB_SPARQL_TOKEN"
REMEDY = f"set {USER} and {PASSWORD}, or {TOKEN}"


class Credentials(Struct, frozen=True):
    user: str
    password: str
    is_digest: bool
    token: str

    def __repr__(self) -> str:
        return "Credentials(...)"

    def hidden_in(self, text: str) -> str:
        """`text` without the secrets, which a server's message may quote."""
        pair = b64encode(f"{self.user}:{self.password}".encode()).decode()
        for secret in (self.token, self.password and pair, self.password):
            text = text.replace(secret, "***") if secret else text
        return text


def from_environment() -> Credentials:
    user, password, token = (os.environ.get(name, "") for name in (USER, PASSWORD, TOKEN))
    scheme = os.environ.get(SCHEME, "").lower() or "basic"
    if scheme not in ("basic", "digest"):
        raise FramekbError(f"{SCHEME} must be basic or digest; for a bearer token, set {TOKEN}")
    if bool(user) != bool(password) or (user and token):
        raise FramekbError(f"set both {USER} and {PASSWORD}, or else {TOKEN} alone")
    if not (user + password).isprintable() or not re.fullmatch("[!-~]*", token.strip()):
        raise FramekbError(f"{USER}, {PASSWORD} or {TOKEN} holds a character that cannot be sent")
    return Credentials(user, password, scheme == "digest", token.strip())
