"""What `profile`, `connect` and `novel` share: printing sentences with what they rest on."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from framekb.cli.terminal import count, harmless

if TYPE_CHECKING:
    from framekb.queries.verbalising import Said

Format = Annotated[Literal["text", "jsonl"], Option("--format", help="How to print it.")]
Quotes = Annotated[bool, Option("--evidence", help="Quote a sentence for each, and give its id.")]


def line(text: str = "", depth: int = 0) -> None:
    print("  " * depth + harmless(" ".join(text.split())))


def support(said: "Said") -> str:
    """The confidence of a claim is only that it was made, so it is left out."""
    notes = [
        count(said.sources, "source") if said.sources else "",
        "" if said.is_claim or said.added else f"confidence {min(said.confidence, 0.99):.2f}",
        said.added.note if said.added else "approved" if said.approved else "",
        f"last reported {said.last_reported}" if said.last_reported else "",
    ]
    return f"[{', '.join(filter(None, notes))}]"


def print_said(said: "Said", depth: int, quotes: bool) -> None:
    line(f"{said.text} {support(said)}", depth)
    if quotes:
        quoted = (
            f", from {said.evidence.article}: {said.evidence.sentence}" if said.evidence else ""
        )
        line(said.id + quoted, depth + 1)
