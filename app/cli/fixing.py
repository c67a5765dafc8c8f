"""What `fix-frame` and `fix-role` share."""

import re
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from framekb.cli.deciding import announce
from framekb.cli.terminal import print_table, say

if TYPE_CHECKING:
    from framekb.api.base.annotating import Fixed
    from framekb.api.pointing import Words

ArticleId = Annotated[str, Argument(metavar="ARTICLE", help="The article's id.")]
Target = Annotated[
    str,
    Argument(
        metavar="TARGET",
        help="The words that evoke the frame, or START:END. 'took ... over' has a gap.",
    ),
]


def words_of(argument: str) -> "Words":
    """Offsets such as 12:16,21:25, or else words."""
    if not re.fullmatch(r"[0-9]{1,9}:[0-9]{1,9}(,[0-9]{1,9}:[0-9]{1,9})*", argument):
        return argument
    spans = [(int(start), int(end)) for start, end in re.findall(r"(\d+):(\d+)", argument)]
    return spans if all(start < end for start, end in spans) else argument


def tell(fixed: "Fixed") -> None:
    announce(fixed)
    changes = {
        "gone": fixed.gone,
        "stands on other evidence": fixed.elsewhere,
        "added": fixed.added,
        "still given": fixed.standing,
    }
    rows = [[change, said.text, said.id] for change, found in changes.items() for said in found]
    if rows:
        print_table(("change", "fact or claim", "id"), rows)
    else:
        say("The sentence gives no fact. `framekb add-fact` adds one.")
    if fixed.standing or fixed.elsewhere:
        say("`framekb reject ID` removes one that is wrong.")
