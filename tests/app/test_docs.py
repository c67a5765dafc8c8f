"""The manual's examples run, and it leaves out no command."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest
import typer
from typer.testing import CliRunner

from framekb.cli import app

from .manual import PAGES, ROOT, blocks, cells, steps

COMMANDS = typer.main.get_command(app).commands
# test_guide.py follows the guides, which bring their own files.
SHOWING = [page for page in PAGES if steps(page) and not page.name.startswith("guide-")]
# A comment, or `framekb` with its arguments, up to a pipe, a redirection or the end of the line.
CALL = re.compile(r"""\s#.*|(?<![^\s(])framekb ((?:'[^']*'|"[^"]*"|\\\n|(?! #)[^|&;<>)\n])*)""")


def calls(script):
    """Each call of framekb: the text before it, its arguments, and the text after it."""
    return [
        (script[: found.start()], shlex.split(found[1].replace("\\\n", "")), script[found.end() :])
        for found in CALL.finditer(script)
        if found[1]
    ]


def require_understood(script):
    """The real command line parses each call, which is not run."""
    for _, (name, *arguments), _ in calls(script):
        if "--help" not in (name, *arguments):
            COMMANDS[name].make_context(name, arguments).close()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def shell(script, stdin=b""):
    return subprocess.check_output(["bash", "-o", "pipefail", "-c", script], input=stdin)


def printed(command):
    """What a command prints. framekb runs in this process, and the rest of a pipeline in bash."""
    if not calls(command):
        return shell(command).decode()
    [(before, arguments, after)] = calls(command)
    stdin = shell(f"{before} cat") if before else b""
    done = CliRunner().invoke(app, arguments, stdin, catch_exceptions=False)
    assert done.exit_code == 0, command + done.stderr
    return shell(f"cat {after}", done.stdout_bytes).decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_their_options_exist(page):
    for script in [*blocks(page, "sh"), *(command for command, _ in steps(page))]:
        require_understood(script)


@pytest.mark.parametrize("page", SHOWING, ids=lambda page: page.name)
def test_commands_print_what_is_shown(page, examples_kb, tmp_path, monkeypatch):
    shutil.copytree(examples_kb.folder, tmp_path / "demo-kb")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    for command, shown in steps(page):
        assert cells(printed(command)) == cells(shown), command


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_python_examples_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_queries_find_something_in_the_examples(examples_kb):
    for sparql in (block for page in PAGES for block in blocks(page, "sparql")):
        assert examples_kb.query(sparql), sparql


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_is_in_the_manual(name):
    assert f"framekb {name}" in COMMANDS[name].help
    require_understood(COMMANDS[name].help.partition("Example")[2])
    assert any(re.search(f"(`|framekb ){name}[` ]", page.read_text("utf-8")) for page in PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
