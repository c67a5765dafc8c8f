"""A query with a header that describes it and declares its parameters.

    # Who led an organisation in a year.
    # @param organisation entity
    # @param year year = 2020 -- A year of four digits
    # @example "Halvard Marine" year=2022
    SELECT ... { ?fact kb:object $organisation ... }

Values take the place of their variables in the text, which any server understands, and which gives
a planner constants to start from.
"""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Self, get_args

from msgspec import Struct

from framekb.ontology.errors import FramekbError
from framekb.queries.parameters import Names, Parameter, Shortlist, Type, Value, with_heirs, written

_RESERVED = ("timeout", "queries")
"""The keywords that `query` takes for itself."""

_HEIRS = "_and_heirs"
"""After a frame's variable, it stands for that frame and all that inherit from it."""

_HEADER = re.compile(r"(?:\s*#.*)*")
_PARAMETER = re.compile(
    r'@param\s+(?P<name>\w+)\s+(?P<type>[\w-]+)(?:\s*=\s*(?P<default>"[^"]*"|[^\s"]+))?'
    r"(?:\s+--\s*(?P<description>.*))?"
)
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
# Whatever may hold a "$" or a "#" that means nothing comes first, and is left as it is.
_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"""'
    r"|'''(?:\\.|[^\\])*?'''"
    r'|"(?:\\.|[^"\\\n\r])*"'
    r"|'(?:\\.|[^'\\\n\r])*'"
    r'|<[^<>"{}|^`\\\0- ]*>'
    r"|\\."
    r"|(?P<comment>#[^\n\r]*)"
    r"|\$(?P<variable>\w+)",
    re.DOTALL,
)


class NamedQuery(Struct, frozen=True):
    name: str
    summary: str
    """The first paragraph of its header."""
    description: str
    """The rest."""
    parameters: tuple[Parameter, ...]
    example: dict[str, str]
    sparql: str

    @classmethod
    def parse(cls, name: str, text: str, where: str = "") -> Self:
        """Read a query's text. Errors say that it is from `where`."""
        header, where = _HEADER.match(text), where or name
        assert header
        used = {token["variable"] for token in _TOKEN.finditer(text)}
        prose: list[str] = []
        parameters: dict[str, Parameter] = {}
        example: dict[str, str] = {}
        for number, comment in enumerate(header[0].split("\n"), 1):
            line = comment.strip().removeprefix("#").strip()
            try:
                if line.startswith("@param"):
                    parameter = _parameter(line, parameters, used)
                    parameters[parameter.name] = parameter
                elif line.startswith("@example"):
                    example = _assigned(name, [*parameters.values()], shlex.split(line)[1:])
                else:
                    prose.append(line)
            except (FramekbError, ValueError) as error:
                raise FramekbError(f"{where}, line {number}: {error}") from None
        summary, _, description = "\n".join(prose).strip().partition("\n\n")
        summary = summary.replace("\n", " ")
        return cls(name, summary, description.strip(), tuple(parameters.values()), example, text)

    def usage(self) -> str:
        return _usage(self.name, self.parameters)

    def assigned(self, arguments: Iterable[str]) -> dict[str, str]:
        """The values in a command line's `name=value` and plain arguments."""
        return _assigned(self.name, self.parameters, arguments)

    def bound(
        self, names: Names, positional: Sequence[Value], named: Mapping[str, Value | None]
    ) -> str:
        """The SPARQL with each parameter's value in its place. None stands for the default."""
        values = _matched(self.name, self.parameters, positional, named)
        terms, entity = {}, ""
        for parameter in self.parameters:
            value = values.get(parameter.name)
            if (value := parameter.default if value is None else value) is None:
                raise FramekbError(f"{parameter.name} is missing; the usage is: {self.usage()}")
            try:
                terms[parameter.name] = written(parameter.type, value, names, entity)
            except FramekbError as error:
                raise FramekbError(f"{parameter.name}: {error}") from error
            if parameter.type == "frame" and f"${parameter.name}{_HEIRS}" in self.sparql:
                terms[parameter.name + _HEIRS] = with_heirs(terms[parameter.name], names)
            entity = terms[parameter.name] if parameter.type == "entity" else entity

        def replaced(token: re.Match[str]) -> str:
            # The spaces keep a term from joining what is beside it, as in "$year." or "$a$b".
            term = terms.get(token["variable"])
            return f" {term} " if term else "" if token["comment"] else token[0]

        return _TOKEN.sub(replaced, self.sparql) if terms else self.sparql


def _parameter(line: str, earlier: Mapping[str, Parameter], used: set[str]) -> Parameter:
    if not (found := _PARAMETER.fullmatch(line)):
        raise FramekbError(f"{line!r} is not `@param NAME TYPE [= DEFAULT] [-- DESCRIPTION]`")
    name, type_, default = found["name"], found["type"], found["default"]
    if type_ not in get_args(Type):
        raise FramekbError(f"there is no type {type_!r}; use one of {', '.join(get_args(Type))}")
    if name in earlier or name in _RESERVED:
        raise FramekbError(f"the name {name!r} is taken; call the parameter something else")
    if type_ in get_args(Shortlist) and all(own.type != "entity" for own in earlier.values()):
        raise FramekbError(f"{name} is an entity's {type_}; declare an entity before it")
    if not used & {name, name + _HEIRS * (type_ == "frame")}:
        raise FramekbError(f"the query never uses ${name}; write that where the value belongs")
    default = default and default.strip('"')
    return Parameter(name, type_, found["description"] or "", default)  # type: ignore[arg-type]


def _assigned(
    query: str, parameters: Sequence[Parameter], arguments: Iterable[str]
) -> dict[str, str]:
    positional: list[str] = []
    named: dict[str, str] = {}
    for argument in arguments:
        if not (found := _ASSIGNMENT.fullmatch(argument)):
            positional.append(argument)
        elif found[1] in named:
            raise FramekbError(f"{found[1]} is given twice")
        else:
            named[found[1]] = found[2]
    return {name: str(v) for name, v in _matched(query, parameters, positional, named).items()}


def _matched(
    query: str,
    parameters: Sequence[Parameter],
    positional: Sequence[Value],
    named: Mapping[str, Value | None],
) -> dict[str, Value | None]:
    """Positional values go, in order, to the parameters that are not named."""
    known = [parameter.name for parameter in parameters]
    hint = f"the usage is: {_usage(query, parameters)}"
    if not known:
        hint = "it declares none with `# @param`"
    if unknown := sorted(named.keys() - known):
        raise FramekbError(f"{query} has no parameter {unknown[0]!r}; {hint}")
    free = [name for name in known if name not in named]
    if len(positional) > len(free):
        raise FramekbError(
            f"{query} has no parameter for {positional[len(free)]!r}"
            f" (put a value with spaces in quotes); {hint}"
        )
    return {**dict(zip(free, positional, strict=False)), **named}


def _usage(query: str, parameters: Sequence[Parameter]) -> str:
    return " ".join(
        [query]
        + [
            p.name.upper() if p.default is None else f"[{p.name}={shlex.quote(p.default)}]"
            for p in parameters
        ]
    )
