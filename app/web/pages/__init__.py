"""The pages: a module each, with a `router`."""

PAGES: tuple[str, ...] = (
    "search",
    "profile",
    "fact",
    "article",
    "review",
    "decisions",
    "frames",
    "parse",
    "query",
)
