"""Text that a spreadsheet shows as it was written."""

import re

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(t|e|y|ch|il|ust|[a-z]*(ary|ber))?"
# Without a letter, it may be a number, a date, a time or money in someone's locale.
_CONVERTED = re.compile(
    rf"(?=\D*\d)[\W\d]*(({_MONTH}|[ap]m?|e|t)[\W\d]*)?|\s*(true|false|#[a-z/0]+[!?]?)\s*",
    re.IGNORECASE,
)
# A spreadsheet converts these too, but loses nothing. From 12 digits it shows an exponent.
_HARMLESS = re.compile(r"0|[1-9][0-9]{0,10}|(19|2[0-9])[0-9]{2}-[01][0-9]-[0-3][0-9]")


def spreadsheet_text(cell: str) -> str:
    """`cell`, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def exact_text(cell: str) -> str:
    """As `spreadsheet_text`, and also if it would become a date or a number: 2021-03, 007, 1E5.

    A cell's own leading apostrophe is doubled, so that dropping one always gives the text back.
    """
    converted = _CONVERTED.fullmatch(cell) and not _HARMLESS.fullmatch(cell)
    return f"'{cell}" if converted or _FORMULA.match(cell) or cell.startswith("'") else cell
