"""An article, with its frames, roles and entities marked in the text."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from msgspec import Struct

from framekb.ontology.annotation import Span
from framekb.ontology.inventory import framenet
from framekb.ontology.languages import LANGUAGES
from framekb.queries.novelty import Finding, Novelty
from framekb.queries.reading import Annotated as Reading
from framekb.queries.verbalising import Said
from framekb.web.desk import AtDesk
from framekb.web.rendering import render

router = APIRouter()


class Given(Struct):
    """A fact or a claim of the article."""

    said: Said
    starts: list[int]
    """Those of the sentences that give it."""
    finding: Finding | None = None


@router.get("/article")
def article(
    request: Request, desk: AtDesk, article_id: Annotated[str, Query(alias="id")]
) -> Response:
    if not desk.kb.has_article(article_id):
        raise HTTPException(404, f"No article has the id “{article_id}”. It may be retracted.")
    annotated, novelty = desk.kb.annotated(article_id), desk.kb.novel(article_id)
    known = framenet().frames
    return render(
        request,
        "article.html",
        annotated=annotated,
        novelty=novelty,
        given=_given(annotated, novelty),
        language=LANGUAGES.get(annotated.lang, annotated.lang),
        frame_names=known.keys(),
        roles={
            own.frame: [[role.name, role.is_core] for role in known[own.frame].elements.values()]
            for own in annotated.frames
            if own.frame in known
        },
    )


def _given(annotated: Reading, novelty: Novelty) -> list[Given]:
    findings = {_wording(finding.said): finding for finding in novelty.findings}
    given: dict[str, Given] = {}
    for said in annotated.said:
        own = given.setdefault(said.id, Given(said, []))
        own.starts += [said.evidence.sentence_start] if said.evidence else []
        own.finding = own.finding or findings.get(_wording(said))
    return list(given.values())


def _wording(said: Said) -> tuple[str, frozenset[Span]]:
    """Ids would not do: the graph may have merged the article's date into a finer one."""
    spans = (said.evidence.subject_span, said.evidence.object_span) if said.evidence else ()
    return said.relation, frozenset(spans)
