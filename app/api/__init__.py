"""The Python API, which the command line calls too. It alone joins the pipeline to the store."""

from framekb.api.knowledge_base import KnowledgeBase

__all__ = ["KnowledgeBase"]
