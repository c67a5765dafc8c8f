"""The main parts of a query's text, so that another query can be built around it."""

import re
from collections.abc import Iterator
from typing import Self

import pyoxigraph as ox
from msgspec import Struct

from framekb.ontology.errors import FramekbError
from framekb.queries.mistakes import FORMS, explain
from framekb.queries.worker import calls_service

_TOKEN = re.compile(
    r"""(?:\s|\#[^\r\n]*)*+(
    "{3}(?:\\.|[^\\])*?"{3} | '{3}(?:\\.|[^\\])*?'{3} | "(?:\\.|[^"\\])*+" | '(?:\\.|[^'\\])*+'
    | <(?:[^<>"{}|^`\\\x00-\x20]|\\[uU])*+>
    | [?$][\w\u00b7\u0300-\u036f]+
    | (?:[^\W\d][\w.-]*)?:(?:\\.|[\w:%-]|\.(?=[\w:%-]))*+
    | \w+ | .)""",
    re.VERBOSE | re.DOTALL,
)
_TEST_WORDS = (
    "! = < > & | IN NOT EXISTS BOUND REGEX CONTAINS STRSTARTS STRENDS LANGMATCHES SAMETERM ISIRI"
    " ISURI ISBLANK ISLITERAL ISNUMERIC TRUE FALSE"
)
_TESTS = frozenset(_TEST_WORDS.split())


class _Token(Struct, frozen=True):
    text: str
    spaced: str
    """With a space before it, if there was any space or a comment."""
    depth: int
    """How many brackets lie around it. A bracket is outside itself."""

    @property
    def word(self) -> str:
        return self.text.upper()


class Outline(Struct, frozen=True):
    form: str
    prologue: str
    head: str
    """The projection, the template, or what is described."""
    dataset: str
    rest: str
    sorted_rest: str
    """`rest`, ordered by the variables wherever its own order leaves a choice."""
    variables: list[str]
    """A SELECT's columns, or else the variables in `head`."""
    resources: list[str]
    """The IRIs in `head`, as they are written."""
    truths: frozenset[str]
    """The variables that are bound to the outcome of a test."""

    @classmethod
    def of(cls, sparql: str, prefixes: dict[str, str]) -> Self:
        """Refuses what is not a query. The prologue declares those `prefixes` that are used."""
        tokens = list(_tokens(sparql))
        columns = _checked(sparql, prefixes)
        start = next(n for n, token in enumerate(tokens) if token.word in FORMS)
        form, prologue, tokens = tokens[start].word, tokens[:start], tokens[start + 1 :]
        outer = [(n, token.word) for n, token in enumerate(tokens) if not token.depth]
        if form == "CONSTRUCT" and tokens[0].text == "{":
            outer = outer[2:]
        ends = ("FROM", "WHERE", "{", "GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES")
        middle = end = next((n for n, word in outer if word in ends), len(tokens))
        while end < len(tokens) and tokens[end].word == "FROM":
            end += 3 if tokens[end + 1].word == "NAMED" else 2
        head, rest = tokens[:middle], tokens[end:]
        if form == "CONSTRUCT" and not head:  # the pattern is the template
            head = rest[1 : next(n for n, t in enumerate(rest) if t.text == "}") + 1]
        if form == "DESCRIBE" and head[0].text == "*":
            columns = _checked(f"{_text(prologue)} SELECT * {_text(rest) or '{}'}", prefixes)
        named = dict.fromkeys(t.text[1:] for t in head if t.text[0] in "?$" and t.text[1:])
        used = {token.text.partition(":")[0] for token in tokens if ":" in token.text}
        used -= {token.text.removesuffix(":") for token in prologue}
        declared = "".join(f"PREFIX {p}: <{iri}> " for p, iri in prefixes.items() if p in used)
        has_pattern = any(token.text == "{" for token in rest)
        variables, pattern = columns or list(named), "" if has_pattern else "{} "
        return cls(
            form,
            declared + _text(prologue),
            _text(head),
            _text(tokens[middle:end]),
            pattern + _text(rest),
            pattern + _sorted(rest, variables),
            variables,
            [token.text for token in head if token.text[0] == "<" or ":" in token.text],
            frozenset(_truths(tokens)),
        )


def _tokens(sparql: str) -> Iterator[_Token]:
    depth = position = 0
    while found := _TOKEN.match(sparql, position):
        text, position = found[1], found.end()
        depth -= text in (")", "}")
        yield _Token(text, text if found[0] == text else f" {text}", depth)
        depth += text in ("(", "{")


def _text(tokens: list[_Token]) -> str:
    return "".join(token.spaced for token in tokens).strip()


def _sorted(rest: list[_Token], variables: list[str]) -> str:
    outer = {token.word: n for n, token in enumerate(rest) if not token.depth}
    end = min(outer.get(word, len(rest)) for word in ("LIMIT", "OFFSET", "VALUES"))
    keys = " ".join(f"?{name}" for name in variables)
    return (
        f"{_text(rest[:end])} {'' if 'ORDER' in outer else 'ORDER BY'} {keys} {_text(rest[end:])}"
    )


def _checked(sparql: str, prefixes: dict[str, str]) -> list[str]:
    """The columns, found by asking an empty store."""
    try:
        if calls_service(sparql, prefixes):
            raise FramekbError("SERVICE is refused: a query reads the named server and no other")
        answer = ox.Store().query(sparql, prefixes=prefixes)
    except SyntaxError as error:
        raise FramekbError(explain(str(error), sparql)) from None
    except (RuntimeError, ValueError) as error:
        raise FramekbError(f"the query failed: {error}") from None
    return [v.value for v in answer.variables] if isinstance(answer, ox.QuerySolutions) else []


def _truths(tokens: list[_Token]) -> Iterator[str]:
    for end, token in enumerate(tokens):
        if token.word == "AS":
            start = next(n for n in range(end, -1, -1) if tokens[n].depth < token.depth) + 1
            expression = tokens[start:end]
            while expression[0].text == "(" and all(
                inner.depth > expression[0].depth for inner in expression[1:-1]
            ):
                expression = expression[1:-1]
            if any(t.word in _TESTS for t in expression if t.depth == expression[0].depth):
                yield tokens[end + 1].text[1:]
