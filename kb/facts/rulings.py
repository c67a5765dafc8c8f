"""An extraction as it reads once editors have ruled on its statements."""

from collections.abc import Collection

from msgspec.structs import replace

from framekb.ontology.extraction import Extraction, Filling, Statement


def as_ruled(extraction: Extraction, rulings: Collection[tuple[int, str]]) -> Extraction:
    """A ruling is a statement's number and a verdict. A frame instance shares its statement's fate.

    Else a query for frames would still find what was struck. An instance that makes several claims
    is asserted only once all of them are promoted.
    """
    struck = {number for number, kind in rulings if kind != "promote"}
    promoted = {number for number, _ in rulings} - struck
    statements = [
        replace(own, stance=replace(own.stance, modality=None)) if number in promoted else own
        for number, own in enumerate(extraction.statements)
    ]
    misread = {_place(statements[number]) for number in struck}
    asserted = {_place(statements[number]) for number in promoted}
    asserted -= {_place(own) for own in statements if own.stance.is_claim}
    fillings = (
        replace(own, stance=replace(own.stance, modality=None)) if _place(own) in asserted else own
        for own in extraction.fillings
        if _place(own) not in misread
    )
    standing = (own for number, own in enumerate(statements) if number not in struck)
    return replace(extraction, fillings=tuple(fillings), statements=tuple(standing))


def _place(own: Statement | Filling) -> tuple[int, int | None]:
    return own.sentence, own.instance
