"""The desk as an ASGI application."""

from importlib import import_module
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from framekb.api.knowledge_base import KnowledgeBase
from framekb.web.failures import handle_failures
from framekb.web.pages import PAGES


def create_app(kb: KnowledgeBase, *, read_only: bool = False) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.kb, app.state.read_only = kb, read_only
    handle_failures(app)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")), name="static")
    for name in PAGES:
        app.include_router(import_module(f"framekb.web.pages.{name}").router)
    return app
