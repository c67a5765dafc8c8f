"""The command line: a module a command, each a thin layer over the Python API.

Commands import what they need when they run, so that `--help` is quick.
"""

import io
import os
import sys
from importlib import import_module

import typer

COMMANDS = (
    "build",
    "parse",
    "serve",
    "password",
    "search",
    "profile",
    "connect",
    "novel",
    "query",
    "facts",
    "claims",
    "fact",
    "relations",
    "mentions",
    "link",
    "status",
    "check",
    "export",
    "ontology",
    "publish",
    "approve",
    "reject",
    "add_fact",
    "edit_fact",
    "promote",
    "merge",
    "split",
    "keep_apart",
    "rename",
    "set_link",
    "queue",
    "dismiss",
    "fix_frame",
    "fix_role",
    "retract",
    "erase",
    "backup",
    "undo",
    "decisions",
    "corrections",
    "convert",
    "train",
    "evaluate",
    "align",
    "select",
    "translate",
    "view",
    "filter",
    "review",
    "project",
    "lexicon",
    "learn_constructions",
    "inventory",
    "export_model",
)

FAILED = 2

app = typer.Typer(
    help="News in, knowledge graph out: FrameNet frames and the entities that fill them.\n\n"
    "Example: framekb build articles.jsonl --kb news-kb",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _name in COMMANDS:
    app.command(_name.replace("_", "-"))(getattr(import_module(f"{__name__}.{_name}"), _name))


def main() -> None:
    from framekb.cli.terminal import say
    from framekb.ontology.errors import FramekbError

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="framekb")
    except FramekbError as error:
        say(f"framekb: {error}")
        sys.exit(FAILED)
    except OSError as error:
        say(f"framekb: {error}")
        # Python would fail again, with a traceback, when it flushes the output on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(FAILED)
