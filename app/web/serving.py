"""Listening for requests."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from framekb.api.knowledge_base import KnowledgeBase
from framekb.web.application import create_app


@contextmanager
def serving(
    kb: KnowledgeBase, *, host: str = "127.0.0.1", port: int = 0, read_only: bool = False
) -> Iterator[str]:
    """Serve the desk from a thread, and give its address."""
    with socket.create_server((host, port)) as listener:
        server = uvicorn.Server(
            uvicorn.Config(create_app(kb, read_only=read_only), log_level="warning")
        )
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{host}:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
