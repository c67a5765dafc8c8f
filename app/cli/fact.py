from typing import Annotated

from typer import Argument

from framekb.cli.options import Kb
from framekb.cli.sentences import Format, line, support
from framekb.cli.terminal import print_jsonl


def fact(
    id_: Annotated[str, Argument(metavar="ID", help="A fact's or a claim's id.")],
    kb: Kb,
    format_: Format = "text",
) -> None:
    """Show one fact or claim, with every sentence that states it.

    Example: framekb fact --kb news-kb f-3c1d07a9e5b24f68d0c7
    """
    from framekb.api import KnowledgeBase
    from framekb.queries.verbalising import verbalise

    base = KnowledgeBase(kb)
    found = base.fact(id_)
    if format_ == "jsonl":
        print_jsonl([found])
        return
    said = verbalise(found, base.relations())
    line(f"{said.text} {support(said)}")
    if added := said.added:
        reason = f": {added.why}" if added.why else ""
        line(f"{added.note}, {added.made}, in decision {added.decision}{reason}", 1)
    for piece in found.evidence:
        speaker = f"according to {piece.speaker.name}" if piece.speaker else ""
        where = filter(None, [piece.article, piece.outlet, piece.reported, speaker])
        line(f"{', '.join(where)}: {piece.sentence}", 1)
