"""The pages: a module each, with a `router`."""

PAGES: tuple[str, ...] = (
)
