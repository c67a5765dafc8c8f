"""Score every method of projection under the three schemes, as a Markdown table.

python benchmarks/transfer.py SOURCE GOLD
"""

import argparse

from measuring import heading, row

from framekb import evaluate
from framekb.pipeline.transfer.projector import METHODS


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("gold")
    given = options.parse_args()
    scores = [evaluate("transfer", given.gold, source=given.source, method=m) for m in METHODS]
    heading("Scheme and measure", *(f"`{method}`" for method in METHODS))
    for measure in scores[0]:
        found = (own[measure] for own in scores)
        row([measure, *(f"{s.f1:.1f} ({s.precision:.0f}/{s.recall:.0f})" for s in found)])


if __name__ == "__main__":
    main()
