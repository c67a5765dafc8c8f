from framekb.cli.options import Kb
from framekb.cli.terminal import print_table


def relations(kb: Kb) -> None:
    """List the relations that a fact can have, with the types of their ends.

    Example: framekb relations --kb news-kb
    """
    from framekb.api import KnowledgeBase

    rows = (
        [name, " or ".join(own.subject), " or ".join(own.object), own.says]
        for name, own in KnowledgeBase(kb).relations().items()
    )
    print_table(("relation", "subject", "object", "says"), rows)
