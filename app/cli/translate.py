from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from framekb.cli.file_options import reads_text
from framekb.cli.options import AlignWith, Method, Model, Workers
from framekb.cli.project import print_projections
from framekb.cli.terminal import Notices
from framekb.ontology.errors import FramekbError


@reads_text
def translate(
    corpus: Annotated[
        Path, Argument(metavar="CORPUS", help="An annotated corpus, or a sentence a line.")
    ],
    lang: Annotated[str, Option(metavar="CODE", help="The language to translate to.")] = "",
    translator: Annotated[
        str | None, Option(metavar="NAME", help="A Marian or T5 model: a hub name or a folder.")
    ] = None,
    translations: Annotated[
        Path | None, Option(metavar="FILE", help="Your own translations, a line a sentence.")
    ] = None,
    list_: Annotated[
        bool, Option("--list", help="Only print the sentences, a line each, to be translated.")
    ] = False,
    source_lang: Annotated[str, Option(metavar="CODE", help="The corpus's language.")] = "en",
    exemplars: Annotated[
        bool, Option("--exemplars", help="Mark the result as examples, which yield no facts.")
    ] = False,
    method: Method = "combined",
    encoder: AlignWith = None,
    format_: Annotated[
        Literal["jsonl"], Option("--format", help="A JSON line for each sentence.")
    ] = "jsonl",
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Translate a corpus, and carry its frames to the translation.

    Example: framekb translate chosen.jsonl --lang de --translator google-t5/t5-small > de.jsonl
    """
    from framekb.api import translation

    notices = Notices()
    if list_:
        if translator or translations:
            raise FramekbError("--list translates nothing; leave out either it or the translator")
        for line in translation.to_translate(corpus, source_lang=source_lang, report=notices):
            print(line)
        return notices.exit()
    found = translation.translate(
        corpus,
        lang=lang,
        translator=translator,
        translations=translations,
        source_lang=source_lang,
        method=method,
        exemplars=exemplars,
        encoder=encoder,
        model=model,
        workers=workers,
        report=notices,
    )
    print_projections(found)
    return notices.exit()
