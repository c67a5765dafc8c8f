"""The JSON API: `KnowledgeBase`'s methods over HTTP, described by their own signatures."""
