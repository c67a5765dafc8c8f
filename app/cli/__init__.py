"""The command line: a module a command, each a thin layer over the Python API.

Commands import what they need when they run, so that `--help` is quick.
"""

import gc
import io
import os
import signal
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
SIGNALLED = 128
"""Plus the signal's number, as shells have it."""
OBJECTS_A_COLLECTION = 10_000
"""At Python's 700, a build searches all its lasting tables for cycles again and again."""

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


def _stop(number: int, _: object) -> None:
    """Unwind, so that partial files are removed. A second signal of the kind kills at once."""
    signal.signal(number, signal.SIG_DFL)
    raise SystemExit(SIGNALLED + number)


def main() -> None:
    gc.set_threshold(OBJECTS_A_COLLECTION)
    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and nohup's wish to ignore it stands.
        if (number := getattr(signal, name, 0)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _stop)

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
    except MemoryError:
        say("framekb: out of memory; free some, or ask for fewer --workers, and run this again")
        sys.exit(FAILED)
    except Exception as error:
        # Python's own status would be 1, which here means that the job was done.
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(FAILED)
