"""Text for XML and spreadsheets, which cannot hold most control characters."""

import re

from framekb.ontology.errors import Notice, Report

_UNFIT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def writable(text: str, where: str, report: Report) -> str:
    """`text` with U+FFFD for each such character, so that offsets into it still hold."""
    if not _UNFIT.search(text):
        return text
    codes = ", ".join(f"U+{ord(found):04X}" for found in sorted(set(_UNFIT.findall(text))))
    report(Notice(where, f"this format cannot hold {codes}, so U+FFFD is written; Turtle can"))
    return _UNFIT.sub("\ufffd", text)
