import sys
import time
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from framekb.cli.file_options import reads_articles
from framekb.cli.options import Inputs, Lang, Model, Workers
from framekb.cli.terminal import Notices, console, count, harmless, say
from framekb.ontology.annotation import Article, Sentence, Span

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text


@reads_articles
def parse(
    inputs: Inputs,
    format_: Annotated[
        Literal["text", "jsonl"], Option("--format", help="For people, or a JSON line a sentence.")
    ] = "text",
    sentences: Annotated[
        bool, Option("--sentences", help="Each line is one sentence, and gets one line out.")
    ] = False,
    lang: Lang = "",
    model: Model = None,
    workers: Workers = None,
) -> None:
    """Annotate text, and store nothing.

    Finds sentences, frames with their elements, names, lemmas, tags and trees. Annotation in the
    input is ignored.

    Example: echo "Acme hired Ada Moreno in 2021." | framekb parse -
    """
    started, notices = time.perf_counter(), Notices()
    from framekb.api.parsing import parse_files
    from framekb.pipeline.parser import Parser

    articles = parse_files(
        inputs, lang=lang, sentences=sentences, model=model, workers=workers, report=notices
    )
    show, parsed = _write if format_ == "jsonl" else partial(_print, console()), 0
    for article in articles:
        show(article)
        parsed += len(article.sentences)
    if parsed:
        sys.stdout.flush()
        seconds, device = time.perf_counter() - started, Parser(workers=workers).device
        say(f"{count(parsed, 'sentence')} in {seconds:.1f} s, parsed on {device}")
    notices.exit()


def _write(article: Article) -> None:
    from framekb.pipeline.formats.jsonl import sentence_lines

    sys.stdout.buffer.writelines(sentence_lines(article))


def _print(output: "Console", article: Article) -> None:
    if article.title:
        output.print(f"{harmless(article.title)}\n", style="bold underline")
    for sentence in article.sentences:
        output.print(_shown(sentence), soft_wrap=True)


def _shown(sentence: Sentence) -> "Text":
    from rich.text import Text

    def words(*spans: Span) -> str:
        return harmless(" ".join(" ".join(map(sentence.at, spans)).split()))

    text = Text.assemble((words((0, len(sentence.text))), "bold"), "\n")
    for frame in sentence.frames:
        text.append(f"  {frame.frame}", "cyan").append(f"  {words(*frame.target)}")
        text.append(f"  {frame.confidence:.2f}\n", "dim")
        width = max((len(element.name) for element in frame.elements), default=0)
        for element in frame.elements:
            text.append(f"    {element.name:{width}}  ", "green").append(f"{words(element.span)}\n")
    for name in sentence.names:
        text.append(f"  {name.type}", "magenta").append(f"  {words(name.span)}\n")
    return text
