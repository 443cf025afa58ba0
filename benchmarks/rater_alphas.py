"""Every alpha that the data's README states, beside evenhand's and the krippendorff package's.

uv run --group test python -m benchmarks.rater_alphas DATA
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import krippendorff
import numpy as np

from evenhand.domain.rating import FileRating
from evenhand.formats.ratings import read_ratings
from evenhand.stats.grade_table import numbered
from evenhand.workflows.raters.agreement import agreement

ALPHA = re.compile(r"-?\.\d{3}")
STAGES = [
    ("basse_es_round0", "d01", "d10"),
    ("basse_es", "d01", "d10"),
    ("basse_es", "d11", "d15"),
]


def stated(data: Path):
    """The set, a range of groups or None, the criterion and its alpha, from the README's tables."""
    text = (data / "README.md").read_text("utf-8").partition("## Criteria and agreement")[2]
    rows = [[c.strip() for c in line.split("|")[1:-1]] for line in text.splitlines()]
    name = ""
    for first, criterion, _, figures in (row for row in rows if len(row) == 4):
        name = first.split("`")[1] if "`" in first else name
        for folder, alpha in zip((name, f"{name}_round0"), ALPHA.findall(figures), strict=False):
            yield folder, None, criterion, float(alpha)
    headings, _, *stages = (row for row in rows if len(row) == 7)
    for (folder, *groups), row in zip(STAGES, stages, strict=True):
        for criterion, alpha in zip(headings[2:], row[2:], strict=True):
            yield folder, groups, criterion, float(alpha)


def oracle(rows: list[FileRating]) -> float:
    items, raters = numbered(r.case for r in rows)[0], numbered(r.rater for r in rows)[0]
    matrix = np.full((raters.max() + 1, items.max() + 1), np.nan)
    matrix[raters, items] = [row.grade for row in rows]
    return krippendorff.alpha(matrix, level_of_measurement="ordinal")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    misses, gaps = 0, []
    for folder, groups, criterion, alpha in stated(data):
        rows = read_ratings(data / folder / "ratings.csv")
        if groups:
            raters = Counter(case for case, _ in {(row.case, row.rater) for row in rows})
            rows = [r for r in rows if raters[r.case] == 3 and groups[0] <= r.case[:3] <= groups[1]]
        rows = [row for row in rows if row.criterion == criterion]
        ours = agreement(rows).criteria[criterion].alpha["ordinal"]
        misses += round(ours, 3) != alpha
        gaps.append(abs(ours - oracle(rows)))
        print(f"{folder:16} {'-'.join(groups or ()):8} {criterion:16} {alpha:6.3f} {ours:7.4f}")
    print(f"{len(gaps) - misses} of {len(gaps)} match to three places.")
    print(f"The largest gap to the krippendorff package is {max(gaps):.0e}.")
    raise SystemExit(bool(misses))


if __name__ == "__main__":
    main()
