"""What the commands that make decisions share."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from framekb.cli.terminal import harmless

if TYPE_CHECKING:
    from framekb.kb.decisions.records import Decision

By = Annotated[
    str, Option(metavar="NAME", envvar="FRAMEKB_EDITOR", help="Who decides. [default: your login]")
]
Entity = Annotated[str, Argument(help="An entity, by its name or by any id that it ever had.")]
Why = Annotated[str, Option(metavar="TEXT", help="The reason, for the record.")]


def announce(decision: "Decision") -> None:
    print(harmless(f"Decision {decision.id}, {decision.kind}: {decision.summary}"))
    if decision.fact:
        print(f"The fact's id is {decision.fact}")
