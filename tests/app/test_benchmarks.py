"""The benchmarks' command still runs. No time is asserted."""

import subprocess
import sys


def test_a_feature_is_timed_in_each_of_its_ways(root):
    line = [sys.executable, root / "benchmarks/speed.py", "features", root / "examples"]
    done = subprocess.run([*line, "--size=6", "--only=^search"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    [row] = [own for own in done.stdout.splitlines() if own.startswith("| search |")]
    figures = [float(cell.replace(",", "")) for cell in row.split("|")[2:7]]
    assert min(figures) > 0
