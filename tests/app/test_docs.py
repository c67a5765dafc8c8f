"""The manual's examples run, and it leaves out no command."""

import doctest
import re
from pathlib import Path

import pytest
import typer

from framekb.cli import app

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands


def blocks(language):
    pattern = re.compile(f"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_python_examples_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_queries_find_something_in_the_examples(examples_kb):
    for sparql in blocks("sparql"):
        assert examples_kb.query(sparql), sparql


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_is_in_the_manual(name):
    assert f"framekb {name}" in COMMANDS[name].help
    assert any(re.search(f"(`|framekb ){name}[` ]", page.read_text("utf-8")) for page in PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readmes_query_prints_what_is_shown(cli, examples_kb):
    readme = PAGES[0].read_text("utf-8")
    sparql, shown = re.search(r"query --kb demo-kb '(.*?)'\n(.*?)```", readme, re.DOTALL).groups()
    assert cli("query", "--kb", examples_kb.folder, sparql).stdout == shown
