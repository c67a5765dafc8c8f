"""`framekb lexicon`"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec.structs import asdict
from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import Lang, ListFormat, Model, Workers
from framekb.cli.terminal import Notices, count, print_jsonl, print_table, say
from framekb.ontology.errors import FramekbError

if TYPE_CHECKING:
    from framekb.api.lexicon import Lexicon
    from framekb.pipeline.lexicon.coverage import Coverage


@reads_text
def lexicon(
    corpus: Annotated[
        list[Path] | None,
        Argument(metavar="[CORPUS]...", help="Annotated files or folders to induce units from."),
    ] = None,
    load: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A saved lexicon to start from. Repeatable.")
    ] = None,
    relemmatise: Annotated[
        bool, Option("--relemmatise", help="Name units from their words, ignoring the corpus's lu.")
    ] = False,
    min_count: Annotated[
        int, Option(min=1, metavar="N", help="Leave out units that were seen less often.")
    ] = 1,
    dictionary: Annotated[
        Path | None,
        Option(metavar="FILE", help="Add units from a table with the columns word, english, pos."),
    ] = None,
    similarity: Annotated[
        float, Option(metavar="S", help="How like an English unit a translation must be, up to 1.")
    ] = 0.95,
    coverage: Annotated[
        list[Path] | None,
        Option(metavar="CORPUS", help="Show how much of this the lexicon knows. Repeatable."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Save as .jsonl, or as OntoLex-Lemon .ttl."),
    ] = None,
    relation: Annotated[
        str, Option(metavar="NAME", help="With no corpus, only this relation's constructions.")
    ] = "",
    constructicon: Annotated[
        Path | None,
        Option(metavar="FILE", help="What learn-constructions wrote. [default: the shipped one]"),
    ] = None,
    format: ListFormat = "table",
    lang: Lang = "",
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Induce lexical units from a corpus, or show the learned constructions.

    Units come with counts and valence patterns. With no corpus, lexicon or dictionary, it shows
    the constructions, and how often each was right and wrong in training.

    \b
    Example: framekb lexicon projected.jsonl -o lexicon.jsonl
             framekb lexicon --relation based_in
    """
    if not (corpus or load or dictionary):
        if coverage or output or relemmatise or min_count > 1:
            raise FramekbError("name a corpus, or a lexicon with --load, to take the units from")
        _show_constructions(relation, constructicon, format)
        return
    if relation or constructicon:
        raise FramekbError("--relation and --constructicon show constructions; give them alone")

    from framekb.api.annotated import require_other
    from framekb.api.lexicon import Lexicon, lexicon_suffix

    if output:
        lexicon_suffix(output)
        require_other(output, [*(corpus or ()), *(coverage or ())])
    notices = Notices()
    units = [unit for path in load or () for unit in Lexicon.load(path)]
    if corpus:
        units += Lexicon.induce(
            corpus, relemmatise=relemmatise, lang=lang, model=model, workers=workers, report=notices
        )
    made = Lexicon(unit for unit in Lexicon(units) if not 0 < unit.count < min_count)
    if dictionary:
        made = made.extended(dictionary, lang=lang, similarity=similarity, report=notices)
    if output:
        made.save(output)
    if coverage:
        rows = made.coverage(coverage, lang=lang, model=model, workers=workers, report=notices)
        _show_coverage(rows, format)
    elif not output:
        _show_units(made, format)
    origins = ", ".join(f"{n:,} {name}" for name, n in Counter(u.origin for u in made).items())
    frames = count(len({unit.frame for unit in made}), "frame")
    say(f"{count(len(made), 'unit')} of {frames}{f' ({origins})' if origins else ''}.")
    notices.exit()


def _show_units(units: "Lexicon", format: str) -> None:
    if format == "jsonl":
        print_jsonl(units)
        return
    print_table(
        ("unit", "language", "frame", "count", "origin", "commonest pattern"),
        (
            (
                unit.name,
                unit.lang,
                unit.frame,
                str(unit.count),
                f"{unit.origin}: {unit.via} {unit.score}" if unit.via else unit.origin,
                " ".join(map(str, unit.patterns[0].valents)) if unit.patterns else "",
            )
            for unit in units
        ),
    )


def _show_coverage(rows: "list[Coverage]", format: str) -> None:
    def share(known: int, total: int) -> str:
        return f"{known / total:.1%} of {total:,}" if total else "-"

    if format == "jsonl":
        print_jsonl(rows)
        return
    print_table(
        ("part of speech", "words", "lemmas", "annotated frames"),
        (
            (
                row.pos,
                share(row.known_words, row.words),
                share(row.known_lemmas, row.lemmas),
                share(row.known_targets, row.targets),
            )
            for row in rows
        ),
    )


def _show_constructions(relation: str, constructicon: Path | None, format: str) -> None:
    from framekb.api.constructions import constructions

    found = constructions(relation, source=constructicon)
    if format == "jsonl":
        print_jsonl(asdict(each) | {"laplace": round(each.laplace, 3)} for each in found)
        return
    print_table(
        ("relation", "ends", "language", "conditions", "right", "wrong", "Laplace"),
        (
            (
                each.relation,
                each.ends,
                each.lang or "others",
                " & ".join(each.conditions),
                str(each.right),
                str(each.wrong),
                f"{each.laplace:.2f}",
            )
            for each in found
        ),
    )
