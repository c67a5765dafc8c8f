"""The manual's pages, and the examples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def steps(page):
    """Each command with the output shown for it. A command goes on in indented lines."""
    pattern = re.compile(r"^\$ (.*\n(?:    .*\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)
    return [step for block in blocks(page, "console") for step in pattern.findall(block)]


def cells(output):
    return [line.split() for line in output.splitlines() if line.strip("─ ")]
