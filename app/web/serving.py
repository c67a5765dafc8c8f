"""Listening for requests."""

import socket
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypedDict, Unpack

import uvicorn
from msgspec.structs import replace

from framekb.api.inputs import PathLike
from framekb.api.knowledge_base import KnowledgeBase
from framekb.ontology.errors import FramekbError
from framekb.web.application import LIMITS, create_app
from framekb.web.origins import is_loopback
from framekb.web.users import VARIABLE, read_users

SECONDS_TO_FINISH = 10
"""What requests under way are given, when the desk stops."""


class Options(TypedDict, total=False):
    read_only: bool
    users: PathLike | None
    """A file of `name:hash` lines. Without one, they are read from FRAMEKB_USERS."""
    allow_hosts: Collection[str]
    """Further names by which the desk is reached."""
    certificate: PathLike | None
    """A PEM file with a private key and its certificate chain, for HTTPS."""
    timeout: float
    max_rows: int
    max_memory: int
    """In MB. These three are a query's limits."""


@contextmanager
def serving(
    kb: KnowledgeBase, *, host: str = "127.0.0.1", port: int = 0, **options: Unpack[Options]
) -> Iterator[str]:
    """Serve the desk from a thread, and give its address. Port 0 is any that is free."""
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    config = _configured(kb, host, options)
    with _listening(host, port) as listener:
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        name = f"[{host}]" if ":" in host else host
        url = f"http{'s' if config.is_ssl else ''}://{name}:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def _configured(kb: KnowledgeBase, host: str, options: Options) -> uvicorn.Config:
    users, names = read_users(options.get("users")), [host, *options.get("allow_hosts", ())]
    if not users and (public := [name for name in names if not is_loopback(name)]):
        raise FramekbError(
            f"{public[0]!r} is not loopback, so the desk needs a login; write a user with "
            f"`framekb password NAME >> users.txt`, and give --users users.txt or set {VARIABLE}"
        )
    limits = replace(
        LIMITS,
        seconds=options.get("timeout", LIMITS.seconds),
        rows=options.get("max_rows", LIMITS.rows),
        memory_mb=options.get("max_memory", LIMITS.memory_mb),
    )
    app = create_app(
        kb,
        read_only=options.get("read_only", False),
        users=users,
        allow_hosts=[*names, socket.gethostname()] if users else (),
        limits=limits,
    )
    config = uvicorn.Config(
        app,
        ssl_certfile=(certificate := options.get("certificate")),
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    try:
        config.load()
    except OSError as error:
        raise FramekbError(
            f"cannot use {certificate}: {error.strerror}; it needs a key and a certificate, as PEM"
        ) from error
    return config


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError, TypeError) as error:
        raise FramekbError(
            f"cannot listen on {host}, port {port}: {error}; choose another --host or --port"
        ) from error
    # Or else the body of each response would wait 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
