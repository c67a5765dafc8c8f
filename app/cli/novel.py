import os
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from framekb.cli.file_options import reads_articles
from framekb.cli.options import Kb, Lang
from framekb.cli.sentences import Format, line, support
from framekb.cli.terminal import Notices, print_jsonl
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.queries.novelty import Novelty

_HEADINGS = {
    "contradiction": "Contradicts",
    "new_fact": "New facts",
    "ending": "Endings",
    "finer_date": "Finer dates",
    "new_claim": "New claims (not facts)",
    "confirmation": "Confirms",
    "repetition": "Repeats a claim, or reprints a known source",
}


@reads_articles
def novel(
    kb: Kb,
    article: Annotated[
        str,
        Argument(
            metavar="[ARTICLE]", help="A stored article's id, a file, or - for standard input."
        ),
    ] = "",
    text: Annotated[
        str, Option("--text", metavar="TEXT", help="A story, in place of ARTICLE.")
    ] = "",
    lang: Lang = "",
    format_: Format = "text",
) -> None:
    """Show what a story adds to what is known, and what it confirms or contradicts.

    A stored article is compared with the earlier ones. A file or a text is compared with all of
    them, and is not stored. Write ./NAME for a file whose name is also an article's id.

    Example: framekb novel --kb news-kb draft.txt
    """
    from framekb.api import KnowledgeBase

    notices = Notices()
    base = KnowledgeBase(kb, notices)
    stories: Iterable[Novelty]
    if bool(article) == bool(text):
        raise FramekbError("give a stored article's id, a file, or --text, and only one of them")
    if text:
        stories = [base.novel_text(text, lang=lang)]
    elif article.isprintable() and base.has_article(article):
        stories = [base.novel(article)]
    elif article == "-" or os.path.lexists(article):
        stories = base.novel_file(Path(article), lang=lang)
    else:
        raise FramekbError(
            f"{article!r} is neither a file nor the id of an article in {kb}; "
            "give a story's own words with --text"
        )
    for number, story in enumerate(stories):
        if format_ == "jsonl":
            print_jsonl([story])
            continue
        if number:
            line()
        _print(story)
    notices.exit()


def _print(story: "Novelty") -> None:
    from framekb.kb.search.descriptions import KINDS

    line(", ".join(filter(None, [story.article, story.date, story.title])))
    if not story.findings:
        line("No fact or claim was found in it.")
    for kind, findings in groupby(story.findings, lambda finding: finding.kind):
        line()
        line(_HEADINGS[kind])
        for finding in findings:
            line(finding.said.text + (f" ({finding.note})" if finding.note else ""), 1)
            if kind not in ("confirmation", "repetition") and finding.said.evidence:
                line(f"The story: {finding.said.evidence.sentence}", 2)
            for known in finding.known:
                differs = known.text != finding.said.text
                line(f"Known: {known.text if differs else ''} {support(known)}", 2)
    if story.new_entities:
        line()
        line("New entities")
    for new in story.new_entities:
        others = ", ".join(f"{other.name} ({other.id})" for other in new.namesakes)
        kind_of = KINDS[new.entity.type or ""]
        line(f"{new.entity.name}, {kind_of}{others and f'; not taken to be {others}'}", 1)
