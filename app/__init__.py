"""News in, knowledge graph out. `KnowledgeBase` and `parse` are where to start."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from framekb.api.aligning import align as align
    from framekb.api.aligning import align_files as align_files
    from framekb.api.amending import amend as amend
    from framekb.api.conversion import convert as convert
    from framekb.api.conversion import read_corpus as read_corpus
    from framekb.api.conversion import write_corpus as write_corpus
    from framekb.api.correction import apply_review as apply_review
    from framekb.api.correction import filter_corpus as filter_corpus
    from framekb.api.correction import write_review as write_review
    from framekb.api.endpoint import Endpoint as Endpoint
    from framekb.api.evaluation import evaluate as evaluate
    from framekb.api.fine_tuning import fine_tune as fine_tune
    from framekb.api.frame_evaluation import evaluate_frames as evaluate_frames
    from framekb.api.knowledge_base import KnowledgeBase as KnowledgeBase
    from framekb.api.lexicon import Lexicon as Lexicon
    from framekb.api.model_export import export_model as export_model
    from framekb.api.ontology import draw_frame as draw_frame
    from framekb.api.ontology import load_ontology as load_ontology
    from framekb.api.ontology import write_ontology as write_ontology
    from framekb.api.parsing import parse as parse
    from framekb.api.parsing import parse_files as parse_files
    from framekb.api.projection import project as project
    from framekb.api.recipe import train_recipe as train_recipe
    from framekb.api.selection import select as select
    from framekb.api.training import train_classical as train_classical
    from framekb.api.translation import translate as translate
    from framekb.api.view import write_view as write_view
    from framekb.ontology.annotation import Article as Article
    from framekb.ontology.errors import FramekbError as FramekbError
    from framekb.pipeline.formats.reading import reading as reading
    from framekb.queries.library import library as library
    from framekb.web.serving import serving as serving

# ONNX Runtime reports its use to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {
    "Article": "ontology.annotation",
    "Endpoint": "api.endpoint",
    "FramekbError": "ontology.errors",
    "KnowledgeBase": "api.knowledge_base",
    "Lexicon": "api.lexicon",
    "align": "api.aligning",
    "align_files": "api.aligning",
    "amend": "api.amending",
    "apply_review": "api.correction",
    "convert": "api.conversion",
    "draw_frame": "api.ontology",
    "evaluate": "api.evaluation",
    "evaluate_frames": "api.frame_evaluation",
    "export_model": "api.model_export",
    "filter_corpus": "api.correction",
    "fine_tune": "api.fine_tuning",
    "library": "queries.library",
    "load_ontology": "api.ontology",
    "parse": "api.parsing",
    "parse_files": "api.parsing",
    "project": "api.projection",
    "read_corpus": "api.conversion",
    "reading": "pipeline.formats.reading",
    "select": "api.selection",
    "serving": "web.serving",
    "train_classical": "api.training",
    "train_recipe": "api.recipe",
    "translate": "api.translation",
    "write_corpus": "api.conversion",
    "write_ontology": "api.ontology",
    "write_review": "api.correction",
    "write_view": "api.view",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line starts quickly.
    if name not in _HOMES:
        raise AttributeError(f"module 'framekb' has no attribute {name!r}")
    return getattr(import_module(f"framekb.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
