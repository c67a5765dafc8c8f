"""The desk as an ASGI application."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from framekb.api.knowledge_base import KnowledgeBase
from framekb.kb.store import open_store
from framekb.queries.runner import Limits
from framekb.web import sparql
from framekb.web.api import routes
from framekb.web.failures import handle_failures
from framekb.web.guard import Guard
from framekb.web.pages import PAGES
from framekb.web.users import Users

LIMITS = Limits(seconds=30, rows=100_000, memory_mb=1024, answer_mb=64)


def create_app(
    kb: KnowledgeBase,
    *,
    read_only: bool = False,
    users: Users | None = None,
    allow_hosts: Collection[str] = (),
    limits: Limits = LIMITS,
) -> FastAPI:
    """Without `users` it answers loopback alone, whichever address it is served on."""
    with open_store(kb.folder):
        pass  # a wrong folder is an error now, and not at the first request
    app = FastAPI(openapi_url=None)
    app.state.folder, app.state.read_only, app.state.limits = kb.folder, read_only, limits
    app.add_middleware(Guard, users or {}, allow_hosts)
    handle_failures(app)
    # An editable install is a tree of links.
    assets = StaticFiles(directory=Path(__file__).with_name("static"), follow_symlink=True)
    app.mount("/static", assets, name="static")
    app.include_router(routes.router)
    app.include_router(sparql.router)
    for name in PAGES:
        app.include_router(import_module(f"framekb.web.pages.{name}").router)
    return app
