"""The alternative annotator test beside its authors' published results.

uv run python -m benchmarks.alternative_annotator DATA

The published figures are the output of the notebook in github.com/nitaytech/AltTest.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.recorded_pairs import rows
from evenhand.stats.alternative_annotator import alternative_annotator
from evenhand.stats.ceiling import human_ceiling

JUDGES = ["gemini_flash", "gemini_pro", "gpt-4o", "llama-31", "gpt-4o-mini", "mistral-v03"]
PUBLISHED = {
    # The allowance, and each judge's winning rate and advantage.
    "summeval": (0.2, [(0, 0.46), (0, 0.44), (0, 0.48), (0, 0.58), (0, 0.54), (0, 0.62)]),
    "prompts_10k": (
        0.15,
        [(0.31, 0.67), (0.08, 0.63), (0.69, 0.76), (0.15, 0.67), (0.92, 0.8), (0.15, 0.67)],
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print("| Set | Judge | Published | Here | `replaces_rater` on |\n" + "|---" * 5 + "|")
    for name, (allowance, published) in PUBLISHED.items():
        people, judges = defaultdict(dict), defaultdict(dict)
        for row in rows(data / name / "ratings.csv"):
            people[row["criterion"], row["case"]][row["rater"]] = int(row["grade"])
        for row in rows(data / name / "judge.csv"):
            judges[row["judge"]][row["criterion"], row["case"]] = int(row["grade"])
        criteria = sorted({criterion for criterion, _ in people})
        judges["always 5"] = dict.fromkeys(people, 5)
        for judge, theirs in zip([*JUDGES, "always 5"], [*published, None], strict=True):
            grades = judges[judge]
            patterns = Counter((grade, tuple(people[key].items())) for key, grade in grades.items())
            found = alternative_annotator(patterns, allowance)
            replaces = [
                criterion
                for criterion in criteria
                if human_ceiling(
                    people, {key: grade for key, grade in grades.items() if key[0] == criterion}
                ).replaces_rater
            ]
            print(
                f"| {name} | {judge} | {f'{theirs[0]:.2f}, {theirs[1]:.2f}' if theirs else ''} "
                f"| {found.winning_rate:.2f}, {found.advantage:.2f} | {', '.join(replaces)} |"
            )


if __name__ == "__main__":
    main()
