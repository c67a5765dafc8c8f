import sys
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from framekb.cli.file_options import reads_articles
from framekb.cli.options import Inputs, Lang, Model, Workers
from framekb.cli.terminal import Notices, console, harmless
from framekb.ontology.annotation import Sentence, Span

if TYPE_CHECKING:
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
    from framekb.api.parsing import parse_files
    from framekb.pipeline.formats.jsonl import sentence_lines

    notices = Notices()
    articles = parse_files(
        inputs, lang=lang, sentences=sentences, model=model, workers=workers, report=notices
    )
    if format_ == "jsonl":
        for article in articles:
            sys.stdout.buffer.writelines(sentence_lines(article))
    else:
        output = console()
        for article in articles:
            if article.title:
                output.print(f"{harmless(article.title)}\n", style="bold underline")
            for sentence in article.sentences:
                output.print(_shown(sentence), soft_wrap=True)
    notices.exit()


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
