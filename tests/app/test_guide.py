"""The guide's commands run as written, and print what it shows."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
import rdflib

from .manual import cells, steps


def follow(page, files, tmp_path):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    framekb = f'framekb() {{ {shlex.quote(sys.executable)} -P -m framekb "$@"; }}'
    guide = steps(page)
    for command, shown in guide:
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f"{framekb}\n{command}"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, command + done.stderr
        assert cells(done.stdout) == cells(shown), command
    return guide


@pytest.mark.slow
@pytest.mark.torch
def test_forty_sentences_add_a_frame_to_the_graph(root, tmp_path):
    guide = follow(root / "docs" / "guide-own-frame.md", root / "docs" / "own-frame", tmp_path)
    assert any("frame:Product_recall" in command and shown for command, shown in guide)


@pytest.mark.slow
def test_parallel_text_becomes_a_corpus_a_lexicon_and_a_graph(root, tmp_path):
    guide = follow(root / "docs" / "guide-new-language.md", root / "docs" / "guide", tmp_path)
    assert any("kb:originalText" in command and shown for command, shown in guide)
    lexicon = rdflib.Graph().parse(tmp_path / "lexicon.ttl")
    assert rdflib.Literal("koupit", lang="cs") in set(lexicon.objects())
    assert (tmp_path / "pairs.html").read_text("utf-8").count("<section") == 12
