"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Kb = Annotated[Path, Option("--kb", metavar="DIR", help="The knowledge base's folder.")]
Inputs = Annotated[
    list[Path],
    Argument(
        metavar="FILE_OR_DIR...",
        readable=False,  # one unreadable file must not stop the others
        help="Tables, JSON, text, pages, feeds or corpora, compressed or not; - is standard input.",
    ),
]
Lang = Annotated[
    str,
    Option(metavar="CODE", help="The language of articles that give none. [default: identify it]"),
]
Model = Annotated[
    Path | None, Option(metavar="DIR", help="A model folder to use in place of the shipped one.")
]
Workers = Annotated[
    int | None, Option(min=1, max=1024, metavar="N", help="Cores to parse on. [default: all]")
]
Authority = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Names to link to: JSON Lines, CSV or a Wikidata dump. [default: as last time]",
    ),
]
Method = Annotated[
    Literal["combined", "words", "head", "dependent"],
    Option(help="How to project: head and dependent are Tonelli and Pianta's algorithms 1 and 2."),
]
TargetLang = Annotated[str, Option(metavar="CODE", help="The translation's language.")]
SourceLang = Annotated[
    str, Option(metavar="CODE", help="The source's, if it gives none. [default: identify it]")
]
Links = Annotated[
    Path | None,
    Option(metavar="FILE", help="Pharaoh links over space-separated tokens, a line a pair."),
]
ListFormat = Annotated[Literal["table", "jsonl"], Option("--format", help="How to print them.")]
AlignWith = Annotated[
    str | None, Option(metavar="NAME", help="A hub model to align with, as for `align`.")
]
Entity = Annotated[str, Option(metavar="NAME", help="Words of a party's name, or its id.")]
Output = Annotated[
    Path, Option(metavar="PATH", help="Compressed if it ends in .gz, .bz2, .xz or .zst.")
]
Base = Annotated[
    str, Option(metavar="IRI", help="Your own IRI, in place of https://framekb.example/.")
]
Limit = Annotated[int, Option(metavar="N", help="The most to show.")]
Offset = Annotated[int, Option(metavar="N", help="How many to pass over first.")]
