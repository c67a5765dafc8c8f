"""A small knowledge base in each released format, which every later framekb must open.

`python -m tests.kb.released` writes that of the present format. Never rewrite a released one.
"""

import json
import lzma
from pathlib import Path
from tempfile import TemporaryDirectory

from framekb import KnowledgeBase
from framekb.kb.store import DATABASE, VERSION

FOLDER = Path(__file__).parent / "formats"
NEWS = Path(__file__).parents[2] / "examples" / "news.en.jsonl"
RETRACTED, ERASED = "en-seo-hired", "Callum Redpath"


def contents(kb):
    """What a user would miss, in lines of text."""
    lines = [
        f"{own.id} {own.subject.name} {own.relation} {own.object.name} {own.start} {own.end} "
        f"{own.sources} {[(e.article, e.subject_span, e.object_span) for e in own.evidence]}"
        for own in (*kb.facts(ended=True), *kb.claims())
    ]
    lines += [f"{d.id} {d.kind} {d.state} {d.by} {d.made} {d.fact}" for d in kb.decisions()]
    entities = {(own.entity, own.name, own.wikidata) for own in kb.mentions()}
    return sorted([*lines, *(" ".join(map(str, own)) for own in entities)])


def _decide(kb):
    def fact(entity, relation):
        return next(kb.facts(entity=entity, relation=relation)).id

    by = {"by": "editor"}
    kb.erase(ERASED, **by)
    kb.approve(fact("Tessoria", "based_in"), **by)
    kb.reject(fact("Nuribada Shipping", "based_in"), why="It moved.", **by)
    kb.edit_fact(fact("Ilze Dzelzkalne", "born_on"), object="1979-03-02", **by)
    kb.add_fact("Nora Whitcombe", "spouse_of", "new:PER:Oto Lind", **by)
    kb.promote(next(kb.claims(relation="owns", entity="Nuribada Shipping")).id, **by)
    kb.merge("Ventmala Institute", "Aldermoor Foundation", **by)
    kb.split("Nora Whitcombe", "en-tessoria-acquired", **by)
    kb.keep_apart("Isla Halvard", "Moira Halvard", **by)
    kb.set_link("Ondaviva", "Q42", **by)
    kb.rename("Ondaviva", "Ondaviva Srl", **by)
    kb.fix_frame("en-ferry-order", "said", None, **by)
    kb.fix_role("en-wedding", "married", "Place", None, **by)
    kb.retract(RETRACTED, **by)
    kb.undo(kb.retract("en-birth", **by).decision.id, **by)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        kb = KnowledgeBase(Path(scratch, "kb"))
        kb.build(NEWS, frames="news")
        _decide(kb)
        kb.backup(Path(scratch, "copy"))
        FOLDER.mkdir(exist_ok=True)
        packed = lzma.compress(Path(scratch, "copy", DATABASE).read_bytes())
        (FOLDER / f"{VERSION}.sqlite.xz").write_bytes(packed)
        listed = json.dumps(contents(kb), indent=0, ensure_ascii=False)
        (FOLDER / f"{VERSION}.json").write_text(f"{listed}\n", "utf-8")
