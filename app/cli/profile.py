from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from framekb.cli.options import Kb, Offset
from framekb.cli.sentences import Format, Quotes, line, print_said
from framekb.cli.terminal import count, print_jsonl

if TYPE_CHECKING:
    from framekb.queries.profiles import Profile, Topic


def profile(
    name: Annotated[list[str], Argument(metavar="NAME...", help="An entity's name, or its id.")],
    kb: Kb,
    topic: Annotated[str, Option(metavar="TITLE", help="Only this one, such as Career.")] = "",
    limit: Annotated[int, Option(metavar="N", help="The most sentences for each topic.")] = 10,
    offset: Offset = 0,
    evidence: Quotes = False,
    format_: Format = "text",
) -> None:
    """Say what is known of an entity in plain sentences, with its claims apart.

    Example: framekb profile --kb news-kb Whitcombe --evidence
    """
    from framekb.api import KnowledgeBase

    found = KnowledgeBase(kb).profile(" ".join(name), topic=topic, limit=limit, offset=offset)
    if format_ == "jsonl":
        print_jsonl([found])
        return
    line(f"{found.entity.name}: {found.description}")
    line(", ".join([found.entity.id or "", *found.links, f"in {count(found.articles, 'article')}"]))
    if found.aliases:
        line(f"Also called {'; '.join(found.aliases)}")
    if not found.topics and not found.claims:
        _heading(
            "No facts or claims are on this page." if topic or offset else "No facts are known."
        )
    for own in found.topics:
        _print_topic(own, own.title, offset + limit, evidence)
    if found.timeline:
        _heading("Timeline")
    for moment in found.timeline:
        line(
            f"{moment.date}{', the end' if moment.event == 'ended' else ''}: {moment.fact.text}", 1
        )
    for own in found.claims:
        _print_topic(own, f"{own.title} (not facts)", offset + limit, evidence)
    _print_frames(found, evidence)


def _heading(title: str) -> None:
    line()
    line(title)


def _print_topic(topic: "Topic", heading: str, shown: int, evidence: bool) -> None:
    _heading(heading)
    for said in topic.said:
        print_said(said, 1, evidence)
    if topic.more:
        line(f"There are more: --topic '{topic.title}' --offset {shown}", 1)


def _print_frames(found: "Profile", evidence: bool) -> None:
    if found.frames:
        _heading("Roles in frames (sentences as they were parsed, not facts)")
    for frame in found.frames:
        line(f"{frame.frame}: {', '.join(f'{own.role} {own.count:,}' for own in frame.roles)}", 1)
        for own in frame.roles:
            if evidence and own.sentence:
                line(f"{own.role}, from {own.article}: {own.sentence}", 2)
