"""What fitting the embedded judge's score to human grades does on other groups.

uv run python -m benchmarks.embedded_correction DATA [--keep FOLDER] [--grades 50 200]

The judge really grades the cases that benchmarks/embedded_judge.py measures on, and `--keep`
shares its results with that script. A draw takes cases at random from a random half of the groups,
and is scored on the other half.
"""

import argparse
import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.correction import HARM, figures
from benchmarks.embedded_judge import held_out, judged
from benchmarks.recorded_pairs import rows
from evenhand.domain.proof import ProofVerdict
from evenhand.stats.correction import Sample, cross_fit, fit_correction
from evenhand.stats.proof import numbered, prove_correction

PAIRS = ["feedbackqa_who.quality", "summeval.consistency"]


def load(data: Path, pair: str, keep: Path) -> tuple[Sample, np.ndarray]:
    name, criterion = pair.split(".")
    questions = held_out(data / name, criterion)
    results = asyncio.run(judged(questions, None, keep / f"{pair}.jsonl"))
    people = defaultdict(list)
    for rating in rows(data / name / "ratings.csv"):
        if rating["criterion"] == criterion:
            people[rating["case"]].append(int(rating["grade"]))
    sample = Sample(
        judge=[result["grade"] for result in results],
        human=[median_low(people[result["case"]]) for result in results],
        scores=[result["score"] for result in results],
        scale=questions[0].rubric.scale,
    )
    return sample, numbered([result["group"] for result in results])


def one_draw(sample: Sample, groups: np.ndarray, size: int, random: np.random.Generator):
    """The figures of each way to grade the unseen half, and whether the proof passed."""
    first_half = random.permutation(groups.max() + 1)[groups] <= groups.max() / 2
    drawn = random.choice(np.flatnonzero(first_half), size, replace=False)
    known, unseen = sample.take(drawn), sample.take(np.flatnonzero(~first_half))
    correction, its_groups = fit_correction(known), groups[drawn].tolist()
    proof = prove_correction(
        known.human, known.judge, cross_fit(known, its_groups), its_groups, scale=sample.scale
    )
    proven, fitted = proof.verdict is ProofVerdict.BETTER, unseen.corrected(correction)
    constant = min(
        sample.scale.grades, key=lambda grade: np.abs(np.subtract(unseen.human, grade)).sum()
    )
    ways = {
        "uncorrected": unseen.judge,
        "constant guess": [constant] * len(fitted),
        "grades mapped": [correction.grades[grade] for grade in unseen.judge],
        "score fitted": fitted,
        "score fitted, if proven": fitted if proven else unseen.judge,
    }
    human = np.array(unseen.human)
    return {way: figures(np.array(ways[way]), human, sample.scale) for way in ways}, proven


def report(sample: Sample, groups: np.ndarray, size: int, draws: int) -> None:
    random = np.random.default_rng(size)
    outcomes, proven = zip(
        *(one_draw(sample, groups, size, random) for _ in range(draws)), strict=True
    )
    before = np.array([outcome["uncorrected"] for outcome in outcomes])
    for way in outcomes[0]:
        after = np.array([outcome[way] for outcome in outcomes])
        exact, linear, kappa = after.mean(axis=0)
        harmed = np.mean(after[:, 1] < before[:, 1] - HARM)
        label = f"{way} ({np.mean(proven):.0%})" if way.endswith("proven") else way
        print(f"| {size} | {label} | {exact:.1%} | {linear:.1%} | {kappa:z.2f} | {harmed:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", nargs="+", default=PAIRS, metavar="SET.CRITERION")
    parser.add_argument("--grades", type=int, nargs="+", default=[50, 200])
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="save each case's result here, and reuse it")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        keep = options.keep or Path(scratch)
        keep.mkdir(parents=True, exist_ok=True)
        for pair in options.pairs:
            sample, groups = load(options.data, pair, keep)
            print(f"\n{pair}: {len(groups):,} cases in {groups.max() + 1} groups\n")
            print(
                "| Grades | Judge | Exact | Linear | Weighted kappa | Harmed |\n" + "|---" * 6 + "|"
            )
            for size in options.grades:
                report(sample, groups, size, options.draws)


if __name__ == "__main__":
    main()
