"""Oxigraph's syntax errors, put so that the query's author can act on them."""

import re

from framekb.ontology.vocabulary import PREFIXES

_PLACE = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_PROLOGUE = re.compile(r"(?:\s+|#.*|PREFIX\s+\S*\s*<[^>]*>|BASE\s*<[^>]*>)*+(\w*)", re.IGNORECASE)
_KEYWORDS = re.compile(r"expected (?:one of )?([A-Z_\d]+(?:,\s+[A-Z_\d]+)*)")
_PREFIXED = re.compile(r"([^\W\d][\w.-]*):")
PADDING = " " * 32
"""Follows a query, since Oxigraph does not say which keyword it tried if the text ends first."""
FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "COPY", "MOVE", "ADD", "WITH")


def explain(message: str, sparql: str) -> str:
    if not (place := _PLACE.match(message)):
        return f"SPARQL error: {message}"
    lines, expected = sparql.split("\n"), place[3]
    at = sum(len(own) + 1 for own in lines[: int(place[1]) - 1]) + int(place[2]) - 1
    # Oxigraph places a wrong word at the end of the keyword that it tried there.
    if tried := _KEYWORDS.fullmatch(expected):
        at -= min(len(keyword.strip()) for keyword in tried[1].split(","))
    at = max(0, min(at, len(sparql.rstrip())))
    cause = _cause("Prefix not found" if _is_undeclared(sparql, at) else expected)
    opening = _PROLOGUE.match(sparql)
    if opening and opening[1].upper() not in (*FORMS, "PREFIX", "BASE", "VERSION"):
        at = opening.start(1)
        cause = f"expected {', '.join(FORMS[:-1])} or {FORMS[-1]}"
        if opening[1].upper() in _UPDATES:
            cause += "; a query cannot change the knowledge base"
    line, column = sparql.count("\n", 0, at) + 1, at - sparql.rfind("\n", 0, at)
    text = lines[line - 1].rstrip("\r").replace("\t", " ")
    skip = max(0, column - 80)
    return (
        f"SPARQL error at line {line}, column {column}: {cause}\n"
        f"  {text[skip : column + 20]}\n  {' ' * (column - 1 - skip)}^"
    )


def _is_undeclared(sparql: str, at: int) -> bool:
    if not (name := _PREFIXED.match(sparql, at)) or name[1] in PREFIXES:
        return False
    return not re.search(rf"(?i:PREFIX)\s+{re.escape(name[0])}", sparql)


def _cause(expected: str) -> str:
    if "Prefix not found" in expected:
        return f"unknown prefix; declare it, or use one of {', '.join(PREFIXES)}"
    if "variable that is unbound" in expected:
        return "a selected variable is neither in GROUP BY nor in an aggregate"
    return "the query cannot be read beyond here; look at this word and those around it"
